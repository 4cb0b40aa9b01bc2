"""Nothing outlives the judge, however it ends."""

import signal
from functools import partial

import psutil
import pytest
from harness import ADD, SUM_CASES, eventually

LINGERING = """
import os, signal, time
for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
    signal.signal(number, signal.SIG_IGN)
if not os.fork():
    os.setsid()
    if os.fork():
        os._exit(0)
    open("ready", "w")
time.sleep(20)
"""


def still_running(processes):
    def runs(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(runs, processes))


@pytest.mark.parametrize("flags", [(), ("--no-sandbox",)], ids=["sandbox", "no-sandbox"])
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
@pytest.mark.slow
def test_a_signal_ends_every_child_and_leaves_no_file(cli, ending, flags):
    cli.write(SUM_CASES, "p")
    cli.write({"my.py": LINGERING, "right.py": ADD})
    (scratch := cli.folder / "tmp").mkdir()
    # Under nohup the judge would inherit, and rightly keep, an ignored SIGHUP.
    hear_hang_ups = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)
    settings = {"env": {"TMPDIR": str(scratch)}, "preexec_fn": hear_hang_ups}
    with cli.start("run", "p", "my.py", "-j2", "--time-limit=30", *flags, **settings) as judge:
        eventually(lambda: len(list(scratch.glob("*/*/ready"))) == 2)
        family = psutil.Process(judge.pid).children(recursive=True)
        judge.send_signal(ending)
        assert judge.wait(15) == (-ending if ending == signal.SIGKILL else 128 + ending)
        if ending == signal.SIGKILL:
            eventually(lambda: not still_running(family), 10)
        assert len(family) >= 8
        assert (still_running(family), list(scratch.iterdir()), judge.stderr.read()) == ([], [], b"")
    assert cli.verdict("p", "right.py") == "AC"


def test_what_a_program_leaves_running_is_ended_before_the_next_case(cli):
    code = f"""
import os, sys, time
mark = {str(cli.folder / "left")!r}
if os.path.exists(mark) and os.path.exists("/proc/" + open(mark).read()):
    sys.exit("it is still there")
if not (child := os.fork()):
    os.setsid(); time.sleep(15); os._exit(0)
open(mark, "w").write(str(child))
"""
    cli.write(SUM_CASES | {"my.py": code + ADD}, "p")
    assert cli.verdict("p", "p/my.py", "-j1", "--no-sandbox") == "AC"


def test_judges_at_once_share_a_new_cache(cli):
    cli.write(SUM_CASES | {"my.py": ADD}, "p")
    judges = [
        cli.start("run", "p", "p/my.py", env={"JUDGE_CACHE_DIR": str(cli.folder / "new")}) for _ in range(6)
    ]
    assert [(judge.communicate()[1], judge.returncode) for judge in judges] == [(b"", 0)] * 6


@pytest.mark.parametrize("flags", [(), ("--no-sandbox",)], ids=["sandbox", "no-sandbox"])
def test_a_killed_launcher_leaves_no_sleeping_program(cli, flags):
    # The program has been through some samples by the time it says that it is ready.
    code = LINGERING.replace('open("ready"', 'time.sleep(0.5); open("ready"')
    cli.write({"p/1.in": "", "p/1.out": "", "my.py": code})
    (scratch := cli.folder / "tmp").mkdir()
    with cli.start(
        "run", "p", "my.py", "-j1", "--time-limit=30", *flags, env={"TMPDIR": str(scratch)}
    ) as judge:
        eventually(lambda: list(scratch.glob("*/*/ready")))
        (launcher,) = psutil.Process(judge.pid).children()
        family = launcher.children(recursive=True)
        launcher.kill()
        eventually(lambda: not still_running(family), 10)
        judge.terminate()
    assert len(family) >= 3
    assert list(scratch.iterdir()) == []

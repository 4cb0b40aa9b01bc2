"""A host's fault is never the program's, and a program's result does not hang on the host's mood."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from harness import ADD, COMMAND, SUM_CASES, eventually, needs

from judge.judging.doctor import shared_folders

DEEP = '#include <stdio.h>\nint f(int n) { volatile char b[100]; b[0] = 1; return n ? f(n - 1) + b[0] : 0; }\nint main() { printf("%d", f(500000) - 499997); }'
POOL = "from multiprocessing import Pool\nif __name__ == '__main__':\n    print(sum(Pool(2).map(int, input().split())))"
ONE_CASE = {"p/1.in": "1 2\n", "p/1.out": "3\n"}


def under(cli, prefix, *args):
    """Runs the judge by way of another command."""
    return subprocess.run([*prefix, *COMMAND, *args], cwd=cli.folder, capture_output=True, text=True)


def shell(setting):
    return ["bash", "-c", f'{setting} && exec "$@"', "bash"]


def graded(cli, prefix, solution, *flags):
    done = under(cli, prefix, "grade", solution, "--problem=./p", "--json=-", *flags)
    assert done.stdout, done.stderr
    (case,) = json.loads(done.stdout)["results"][0]["cases"]
    return case["verdict"], case["message"]


@pytest.mark.parametrize(
    ("option", "value", "name", "code"),
    [
        pytest.param("-s", 8192, "my.c", DEEP, marks=needs("gcc"), id="stack"),
        pytest.param("-f", 2000, "my.py", "print(' ' * 3_000_000, 3)", id="file size"),
        pytest.param("-n", 100, "my.py", "kept = [open(__file__) for _ in range(600)]; print(3)", id="files"),
        pytest.param("-v", 2 << 20, "my.py", "import mmap; mmap.mmap(-1, 3 << 30); print(3)", id="addresses"),
    ],
)
@pytest.mark.slow
def test_a_low_ulimit_is_named_and_not_kept(cli, option, value, name, code):
    cli.write(ONE_CASE | {name: code, "easy.py": ADD})
    limited = shell(f"ulimit {option} {value}")
    verdict, message = graded(cli, limited, name)
    assert (verdict, f"ulimit -H {option}" in message) == ("JE", True), message
    assert graded(cli, limited, "easy.py") == ("AC", "")
    assert graded(cli, shell(f"ulimit -S {option} {value}"), name) == ("AC", "")


@pytest.mark.slow
def test_doctor_shows_a_low_ulimit(cli):
    report = under(cli, shell("ulimit -s 8192 && export PATH=/nowhere"), "doctor").stdout
    assert "! ulimit" in report
    assert "the stack to 8 MiB" in report


def test_a_disk_that_fills_is_named_and_not_kept(cli):
    if subprocess.run(["unshare", "-Urm", "true"]).returncode:
        pytest.skip("this host forbids user namespaces, so the test cannot have a small disk of its own")

    def disk(size):
        return [
            "unshare",
            "-Urm",
            *shell(f"mount -t tmpfs -o size={size} none small && export TMPDIR=$PWD/small"),
        ]

    code = "import os\nout = os.open('a', os.O_RDWR | os.O_CREAT)\nprint(3 * os.write(out, bytes(4 << 20)) >> 22)"
    cli.write(ONE_CASE | {"my.py": code, "small/.keep": ""})
    verdict, message = graded(cli, disk("2m"), "my.py")
    assert (verdict, "small is full" in message) == ("JE", True), message
    assert graded(cli, [], "my.py") == ("AC", "")
    done = under(cli, disk("100k"), "doctor")
    assert (done.returncode, "✗ disk" in done.stdout) == (2, True)


@needs("gcc")
def test_other_hosts(cli):
    subprocess.run(
        ["gcc", Path(__file__).parent / "data/like_another_host.c", "-o", cli.folder / "like"], check=True
    )
    cli.write(ONE_CASE | {"my.py": ADD, "pool.py": POOL})
    assert "networkingMode=nat" in under(cli, ["./like", "wsl-mirrored"], "run", "p", "my.py").stderr
    assert "wsl --update" in under(cli, ["./like", "no-landlock"], "run", "p", "my.py").stderr
    assert graded(cli, ["./like", "mac-stack"], "my.py", "--no-sandbox") == ("AC", "")
    assert graded(cli, ["./like", "no-unshare"], "pool.py") == ("AC", "")


def interactive(cli, interactor_prelude):
    spec = "limits: {time: 250ms}\ninteractor: {program: talk.py, protocol: plain}"
    talk = f"import sys, time\n{interactor_prelude}\nprint('1 2', flush=True); sys.exit(input() != '3')"
    cli.write({"p/problem.yaml": spec, "p/1.in": "", "p/talk.py": talk, "my.py": ADD})


@pytest.mark.slow
def test_an_interactor_that_waits_for_a_core_is_not_the_solutions_fault(cli):
    interactive(cli, "while time.process_time() < 0.5: pass")
    on_one_core = ["taskset", "-c", str(max(os.sched_getaffinity(0)))]
    spin = "import time\nend = time.time() + 30\nwhile time.time() < end: pass"
    busy = [
        subprocess.Popen([*on_one_core, sys.executable, "-c", spin], start_new_session=True) for _ in range(4)
    ]
    try:
        assert graded(cli, on_one_core, "my.py") == ("AC", "")
    finally:
        for process in busy:
            process.kill()
            process.wait()


@pytest.mark.slow
@pytest.mark.parametrize("whole_machine", [True, False], ids=["machine", "judge"])
def test_a_pause_is_not_the_solutions_fault(cli, whole_machine):
    interactive(cli, "open('ready', 'w'); time.sleep(0.5)")
    (scratch := cli.folder / "tmp").mkdir()
    with cli.start("run", "p", "my.py", env={"TMPDIR": str(scratch)}) as judge:
        eventually(lambda: list(scratch.glob("*/*/ready")))
        paused = [psutil.Process(judge.pid)]
        if whole_machine:
            paused += paused[0].children(recursive=True)
        for process in paused:
            process.send_signal(signal.SIGSTOP)
        time.sleep(2)
        for process in reversed(paused):
            process.send_signal(signal.SIGCONT)
        assert judge.wait() == 0


# It ends as glibc 2.39 does, which crashes if exit_group returns. Its timer is too quick for any launcher.
TICKING = r"""
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>
void tick(int number) {}
int main() {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick}, 0);
    write(1, "3\n", 2);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 30}, {0, 30}}, 0);
    for (int n = 0; n < 20; n++) fclose(fopen("/dev/null", "r"));
    syscall(SYS_exit_group, 0);
    __builtin_trap();
}
"""


@needs("gcc")
def test_a_signal_does_not_make_a_supervised_call_fail(cli):
    cli.write({f"p/{n}.{end}": "3\n" for n in range(30) for end in ("in", "out")} | {"my.c": TICKING})
    assert cli.verdict("p", "my.c") == "AC"


GARBAGE = r"""
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
int main(int count, char **arguments) {
    printf("%p %p %p %p %lx\n", &count, arguments[0], malloc(1), malloc(1 << 20), *(long *)getauxval(AT_RANDOM));
}
"""


@pytest.mark.slow
@needs("gcc")
def test_addresses_and_canaries_are_the_same_in_each_run(cli):
    if subprocess.run(["setarch", "-R", "true"]).returncode:
        pytest.skip("this host does not let a program turn off address randomisation")
    cli.write(SUM_CASES, "p")
    cli.write({"my.c": GARBAGE})
    results = [cli.result("p", "my.c", jobs) for jobs in ("-j1", "-j2")]
    assert len({case["evidence"]["diff"][0]["got"] for result in results for case in result["cases"]}) == 1


@pytest.mark.parametrize(
    ("name", "code", "verdict"),
    [
        ("my.py", "1 / 0", "RE"),
        pytest.param("my.py", "def", "CE", marks=pytest.mark.slow),
        pytest.param(
            "my.c", "int main() { return *(volatile int *)0; }", "RE", marks=[pytest.mark.slow, needs("gcc")]
        ),
    ],
)
def test_an_ordinary_failure_is_not_put_down_to_a_ulimit(cli, name, code, verdict):
    cli.write(ONE_CASE | {name: code})
    done = under(cli, shell("ulimit -v 4000000 -n 512"), "run", "p", name, "--json=-")
    assert json.loads(done.stdout)["results"][0]["verdict"] == verdict


@needs("gcc")
def test_the_stack_is_raised_where_python_may_not_do_it(cli):
    """So it is on macOS. The launcher reads no settings of Python's, so its own step is taken here."""
    cli.write({"my.c": DEEP})
    subprocess.run(["gcc", "my.c", "-o", "deep"], cwd=cli.folder, check=True)
    code = """if True:
        import os, resource
        from judge.sandbox import rlimits
        usual = resource.setrlimit
        resource.setrlimit = lambda limit, values: usual(limit, (2, 1) if limit == resource.RLIMIT_STACK else values)
        argv = [*rlimits.set_for_program(256 << 20), "./deep"]
        assert rlimits.fixed_stack() is None
        os.execv(argv[0], argv)
    """
    argv = [*shell("ulimit -S -s 8192"), sys.executable, "-c", code]
    assert subprocess.run(argv, cwd=cli.folder, capture_output=True).stdout == b"3"


@needs("gcc")
@pytest.mark.slow
def test_a_stack_that_nothing_can_raise_is_the_host_s_fault(cli):
    refuse = Path(__file__).parents[1] / "data/hosts/fixed_stack.c"
    subprocess.run(["gcc", refuse, "-o", "refuse"], cwd=cli.folder, check=True)
    cli.write(ONE_CASE | {"my.c": DEEP})
    verdict, message = graded(cli, [*shell("ulimit -S -s 8192"), "./refuse"], "my.c", "--no-sandbox")
    assert (verdict, "the stack to 8 MiB" in message) == ("JE", True)


def test_doctor_names_a_folder_of_docker_desktop_only_if_programs_need_it():
    mounts = "overlay / overlay rw 0 0\n/run/a /app fakeowner rw 0 0\n/run/b /hand-ins fakeowner rw 0 0\n"
    (check,) = shared_folders(mounts, ["/app/.venv", "/tmp"])
    assert "shares /app," in " ".join(map(str, check))

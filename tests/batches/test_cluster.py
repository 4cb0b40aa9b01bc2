"""A real Dask scheduler and two workers on loopback."""

import json
import os
import socket
import subprocess
import sys
import zipfile
from contextlib import ExitStack

import psutil
import pytest
from harness import ADD, ROOT, SUM_CASES, eventually, needs

pytest.importorskip("distributed")
pytestmark = pytest.mark.slow


@pytest.fixture
def cluster(cli):
    def start(stack, name, *args):
        (home := cli.folder / f".{name}").mkdir()
        env = os.environ | {"JUDGE_CACHE_DIR": str(home / "cache"), "DASK_TEMPORARY_DIRECTORY": str(home)}
        command = [
            sys.executable,
            "-m",
            "dask",
            *args,
            "--host=127.0.0.1",
            "--no-dashboard",
            "--dashboard-address=127.0.0.1:0",
        ]
        process = stack.enter_context(subprocess.Popen(command, cwd=home, env=env, stderr=subprocess.DEVNULL))
        stack.callback(process.kill)
        return process

    with ExitStack() as stack:
        start(stack, "scheduler", "scheduler", "--port=0", "--scheduler-file=address.json")
        file = cli.folder / ".scheduler/address.json"
        eventually(lambda: file.exists() and file.read_text().endswith("}"), 90)
        address = json.loads(file.read_text())["address"]
        yield (
            address,
            [start(stack, name, "worker", address, "--nthreads=1", "--no-nanny") for name in ("a", "b")],
        )


def verdicts(text):
    return [
        (each["solution"], each["verdict"], each["score"], [case["verdict"] for case in each["cases"]])
        for each in json.loads(text)["results"]
    ]


def test_the_verdicts_equal_the_local_ones_though_a_worker_is_killed(cli, cluster):
    address, workers = cluster
    checker = "import sys\nfrom shared import same\nsys.exit(not same(*sys.argv[2:]))"
    spec = (
        "include: [../../lib/shared.py]\ngroups: {one: {cases: 1, points: 40}, two: {cases: 2, points: 60}}"
    )
    cli.write(SUM_CASES | {"checker.py": checker, "problem.yaml": spec}, "problems/sum")
    cli.write({"lib/shared.py": "same = lambda a, b: open(a).read() == open(b).read()"})
    cli.write(
        {
            f"c/{n}/sum.py": f"import time; time.sleep(0.2)  # {n}\n" + (ADD if n % 2 else "print(3)")
            for n in range(24)
        }
    )
    cli.write(
        {
            "c/ce/sum.py": "(",
            "c/spy/sum.py": f"print(open({str(cli.folder / 'problems/sum/1.out')!r}).read())",
        }
    )
    with cli.start("grade", "c", "--scheduler", address, "--json", "remote.json") as remote:
        eventually(
            lambda: all(len(list(cli.folder.glob(f".{name}/cache/builds/*"))) > 2 for name in "ab"), 120
        )
        workers[0].kill()
        assert (remote.communicate(timeout=240)[1], remote.returncode) == (b"", 1)
    local = verdicts(cli("grade", "c", "--json", "-", status=1).stdout)
    assert verdicts((cli.folder / "remote.json").read_text()) == local
    assert {row[1] for row in local} == {"AC", "WA", "CE", "RE"}
    assert len(list(cli.folder.glob(".b/cache/problems/*"))) == 1


def test_a_worker_outlives_its_launcher_and_the_client_outlives_the_workers(cli, cluster):
    address, workers = cluster
    workers[1].kill()
    cli.write(SUM_CASES, "problems/sum")
    cli.write({"c/sum.py": ADD})
    cli("grade", "c", "--scheduler", address)
    launchers = [
        child for child in psutil.Process(workers[0].pid).children() if "launcher" in str(child.cmdline())
    ]
    assert launchers
    for launcher in launchers:
        launcher.kill()
    cli("grade", "c", "--scheduler", address, "--no-cache")

    cli.write({"c/sum.py": "import time; time.sleep(4)"})
    with cli.start("grade", "c", "--scheduler", address) as remote:
        eventually(lambda: len(list(cli.folder.glob(".a/cache/builds/[0-9a-f]*[0-9a-f]/files/sum.py"))) == 2)
        workers[0].kill()
        assert (b"lost all its workers" in remote.communicate(timeout=120)[1], remote.returncode) == (True, 2)


def test_a_lost_scheduler_is_one_clear_error(cli, cluster):
    cli.write(SUM_CASES, "problems/sum")
    cli.write({"c/sum.py": "import time; time.sleep(4)"})
    with cli.start("grade", "c", "--scheduler", cluster[0]) as remote:
        eventually(lambda: list(cli.folder.glob(".[ab]/cache/builds/*")), 120)
        (scheduler,) = [each for each in psutil.Process().children() if "scheduler" in each.cmdline()]
        scheduler.kill()
        (error,) = remote.communicate(timeout=120)[1].splitlines()
        assert (b"has gone" in error, remote.returncode) == (True, 2)


def test_whole_runs_reach_the_workers(cli, cluster):
    problem = ROOT / "examples/command_line"
    solutions = (problem / "reference.py", problem / "solutions/counts_from_zero.py")
    cli.write({f"c/{path.name}": path.read_bytes() for path in solutions})
    done = cli("grade", "c", "--problem", problem, "--scheduler", cluster[0], "--json", "-", status=1)
    assert [result["score"] for result in json.loads(done.stdout)["results"]] == [40, 100]


def test_unit_tests_reach_the_workers(cli, cluster):
    tests = "from calc import add\ndef test_plain(): assert add(1, 0) == 1\ndef test_two(two): assert add(two, two) == 4"
    conftest = "import pytest\n@pytest.fixture\ndef two(): return 2"
    spec = "tests: test_calc.py\nlibraries: conftest.py\nscoring: each"
    cli.write({"problem.yaml": spec, "test_calc.py": tests, "conftest.py": conftest}, "p")
    cli.write({"c/s01/a.py": "def add(a, b): return a + b", "c/s02/a.py": "def add(a, b): return a - b"})
    done = cli("grade", "c", "--problem", "p", "--scheduler", cluster[0], "--json", "-", status=1)
    assert [each[2:] for each in verdicts(done.stdout)] == [(100, ["AC", "AC"]), (50, ["AC", "WA"])]


def test_a_server_that_is_no_such_scheduler_is_a_clear_error(cli):
    cli.write(SUM_CASES, "problems/sum")
    cli.write({"c/sum.py": ADD})
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"tcp://127.0.0.1:{server.getsockname()[1]}"
        assert "cannot use a Dask scheduler" in cli("grade", "c", "--scheduler", address, status=2).stderr


@needs("gcc")
def test_a_driver_data_flags_prompts_and_a_library_reach_the_workers(cli, cluster):
    address, _ = cluster
    files = {
        "problem.yaml": "driver: [d.c, d.py]\ndata: [two.txt]\nflags: {c: -DONE=1}\nprompts: true\nchecker: c.c",
        "d.py": "import solution\nprint('Well?', solution.value())",
        "d.c": '#include <stdio.h>\nint value(void);\nint main(void) { printf("Well? %d\\n", value()); }',
        "c.c": "#include <same.h>\nint main(int n, char **v) { return differ(v[2], v[3]); }",
        "two.txt": "2",
        "1.in": "",
        "1.out": "3",
    }
    cli.write(files, "problems/sum")
    library = {
        "lib/same.h": '#include <stdio.h>\n#define differ(a, b) getc(fopen(a, "r")) != getc(fopen(b, "r"))\n',
        "lib/two.h": "#define TWO 2\n",
        "lib/one.py": "ONE = 1",
    }
    hand_ins = {
        "c/s01/sum.py": "from one import ONE\ndef value(): return ONE + int(open('two.txt').read())",
        "c/s02/sum.c": "#include <two.h>\nint value(void) { return ONE + TWO; }",
    }
    cli.write(library | hand_ins)
    args = ("grade", "c", "-I", "lib", "--scheduler", address, "--json", "-")
    assert [row[1] for row in verdicts(cli(*args).stdout)] == ["AC", "AC"]
    cli.write({"lib/two.h": "#define TWO 5\n", "problems/sum/two.txt": "5"})
    assert [row[1] for row in verdicts(cli(*args, status=1).stdout)] == ["WA", "WA"]


def test_a_sample_runs_after_timeouts(cli, cluster):
    cases = {f"{name}.{ending}": "1" for name in (1, 2, 3, "sample") for ending in ("in", "out")}
    cli.write(cases | {"problem.yaml": "limits: {time: 100ms}"}, "problems/slow")
    cli.write({"c/s01/slow.py": "for _ in range(10**9): pass"})
    done = cli("grade", "c", "--scheduler", cluster[0], "--json", "-", status=1)
    assert [case["name"] for case in json.loads(done.stdout)["results"][0]["cases"]] == ["1", "2", "sample"]


def test_a_driver_s_fault_is_told_from_a_student_s_on_the_workers(cli, cluster):
    files = {"problem.yaml": "driver: d.py", "1.in": "", "1.out": "3"}
    cli.write(files | {"d.py": "import solution\nprnt(solution.value())"}, "p")
    cli.write({"c/a.py": "def value(): return 3", "c/b.py": "def value("})
    done = cli("grade", "c", "--problem=p", "--scheduler", cluster[0], "--json=-", status=2)
    assert [each["verdict"] for each in json.loads(done.stdout)["results"]] == ["JE", "CE"]


@needs("make")
@needs("valgrind")
def test_a_makefile_and_the_checks_of_leaks_and_of_the_source_travel(cli, cluster):
    spec = "make: a\nentry: a.c\nlibraries: [Makefile]\ncases: {leak: {leaks: none}, text: {source: ban.py}}"
    ban = "import sys\nsys.exit('malloc' in open(sys.argv[1]).read())"
    cli.write({"problem.yaml": spec, "Makefile": "CFLAGS = -g\n", "ban.py": ban}, "p")
    cli.write({"c/1/a.c": "int main() {}", "c/2/a.c": "#include <stdlib.h>\nint main() { malloc(4); }"})
    done = cli("grade", "c", "--problem", "p", "--scheduler", cluster[0], "--json", "-", status=1)
    assert [each[-1] for each in verdicts(done.stdout)] == [["AC", "AC"], ["WA", "WA"]]


def test_a_hand_in_that_cannot_be_read_is_named_by_its_place_in_the_archive(cli, cluster):
    cli.write(SUM_CASES, "p")
    with zipfile.ZipFile(cli.folder / "c.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("s01/main.py", "#" * (129 << 20))
    done = cli("grade", "c.zip", "--problem=p", "--scheduler", cluster[0], "--json=-", status=1)
    (result,) = json.loads(done.stdout)["results"]
    assert result["message"].startswith("c.zip/s01 is too large")

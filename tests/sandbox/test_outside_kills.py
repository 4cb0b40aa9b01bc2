"""What the host kills or starves is tried again, and is then JE. What a program does to itself is its own."""

import json
import signal
from contextlib import suppress
from types import SimpleNamespace

import psutil
import pytest
from harness import ADD, eventually, needs

from judge.model.errors import JudgeError
from judge.model.execution import Execution
from judge.running.builder import _compiler_runner
from judge.running.runs import Invocation
from judge.sandbox.runner import Command

slow = pytest.mark.slow
ONE_CASE = {"p/1.in": "1 2\n", "p/1.out": "3\n"}
# The program shows that it has begun by a second thread.
SLEEPS = "import threading, time\nthreading.Timer(1.5, int).start()\ntime.sleep(1.5)\n" + ADD
SLOW_TO_BUILD = '#include <regex>\n#include <cstdio>\nint main() { std::regex r("a"); puts("3"); }'


def grade_and_kill(cli, name, is_target, kills, number=signal.SIGKILL):
    judge = cli.start("grade", name, "--problem=./p", "--json=out.json", "--no-cache")
    killed = []

    def target():
        with suppress(psutil.Error):
            own = psutil.Process(judge.pid).children(recursive=True)
            return next((each for each in own if each not in killed and is_target(each)), None)

    for _ in range(kills):
        killed.append(eventually(target))
        killed[-1].send_signal(number)
    judge.communicate()
    return json.loads((cli.folder / "out.json").read_text())["results"][0]


@pytest.mark.parametrize(
    ("kills", "number", "verdict"),
    [(2, signal.SIGKILL, "JE"), (1, signal.SIGKILL, "AC"), pytest.param(1, signal.SIGTERM, "AC", marks=slow)],
)
def test_a_program_that_is_killed_is_run_again(cli, kills, number, verdict):
    def is_program(process):
        return process.num_threads() == 2

    cli.write(ONE_CASE | {"my.py": SLEEPS})
    result = grade_and_kill(cli, "my.py", is_program, kills, number)
    assert (result["verdict"], result["score"]) == (verdict, 100 if verdict == "AC" else None)


@slow
@needs("g++")
@pytest.mark.parametrize(
    ("step", "kills", "verdict"), [("cc1plus", 1, "AC"), ("cc1plus", 2, "JE"), ("g++", 2, "JE")]
)
def test_a_compiler_that_is_killed_is_run_again(cli, step, kills, verdict):
    def is_step(process):
        is_own = step in process.name() and step not in process.parent().name()
        return is_own and "./my.cpp" in process.cmdline()

    cli.write(ONE_CASE | {"my.cpp": f"// {cli.folder}\n{SLOW_TO_BUILD}"})
    assert grade_and_kill(cli, "my.cpp", is_step, kills)["verdict"] == verdict


def test_a_compiler_that_is_starved_twice_is_the_host_s_fault():
    starved, runs = Execution(-9, 0, 999, 0, "wall", True, b""), []

    def run(invocation):
        runs.append(invocation)
        return SimpleNamespace(execution=starved, close=list)

    with pytest.raises(JudgeError, match="too busy"):
        _compiler_runner((), run)(Invocation(Command(("gcc",), None)))
    assert len(runs) == 2


@pytest.mark.parametrize(
    ("name", "code", "verdict"),
    [
        ("my.py", "import os; os.kill(os.getpid(), 9)", "RE"),
        pytest.param("my.py", "import signal; signal.raise_signal(15)", "RE", marks=slow),
        pytest.param(
            "my.py", "import resource as r; r.setrlimit(0, (0, 0)); sum(range(10**9))", "RE", marks=slow
        ),
        pytest.param("my.py", "raise SystemExit(143)", "RE", marks=slow),
        pytest.param(
            "my.c",
            '_Static_assert(0, "\\ngcc: fatal error: Killed signal terminated program cc1");',
            "CE",
            marks=[slow, needs("gcc")],
        ),
    ],
)
def test_a_kill_cannot_be_feigned(cli, name, code, verdict):
    cli.write(ONE_CASE | {name: code})
    assert cli.verdict("p", name) == verdict

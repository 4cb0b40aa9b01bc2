"""Checker programs, interactors and groups."""

import pytest
from harness import ADD, SUM_CASES, needs

CHECKERS = {
    "plain": "sys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())",
    "testlib": "sys.exit(2 * (open(sys.argv[2]).read() != open(sys.argv[3]).read()))",
    "icpc": "sys.exit(42 + (sys.stdin.read() != open(sys.argv[2]).read()))",
}
# It asks for the double of its input, twice.
INTERACTOR = """
import sys
number = int(open(sys.argv[1]).read())
for _ in range(2):
    print(number, flush=True)
    {pause}
    if sys.stdin.readline().strip() != str(2 * number):
        print("not the double", file=sys.stderr)
        sys.exit({reject})
sys.exit({accept})
"""
DOUBLE = "print(2 * int(input()), flush=True)\n"


def with_checker(cli, code, protocol):
    spec = f"checker: {{program: check.py, protocol: {protocol}}}"
    cli.write(SUM_CASES | {"problem.yaml": spec, "check.py": f"import os, sys\n{code}"}, "p")
    cli.write({"right.py": ADD, "wrong.py": "print(0)"})


@pytest.mark.parametrize("protocol", CHECKERS)
def test_the_checker_s_word_decides(cli, protocol):
    with_checker(cli, CHECKERS[protocol], protocol)
    assert (cli.verdict("p", "right.py"), cli.verdict("p", "wrong.py")) == ("AC", "WA")


@pytest.mark.slow
@pytest.mark.parametrize("protocol", CHECKERS)
@pytest.mark.parametrize("code", ["1 / 0", "os.abort()", "sys.exit(9)", "held = b'x' * (2100 << 20)"])
def test_a_checker_that_crashes_is_a_judge_error(cli, code, protocol):
    with_checker(cli, code, protocol)
    assert cli.verdict("p", "right.py", "--case=1") == "JE"


@pytest.mark.slow
def test_a_checker_that_hangs_is_a_judge_error(cli):
    from judge.formats.loading import load_problem
    from judge.judging.batch import Entry, judge_entries
    from judge.model.limits import Limits
    from judge.model.source import Source
    from judge.running.pool import Pool

    with_checker(cli, "import time; time.sleep(15)", "plain")
    problem = load_problem(cli.folder / "p")._replace(helper_limits=Limits(time_s=0.1))
    with Pool() as pool:
        (result,) = judge_entries(pool, [Entry(problem, Source(cli.folder / "right.py"), "right.py")])
    assert (result.verdict, "wall guard" in result.cases[0].message) == ("JE", True)


def test_one_judge_error_outranks_an_earlier_failure(cli):
    with_checker(cli, "sys.exit(1 if open(sys.argv[3]).read() == '3\\n' else 5)", "plain")
    result = cli.result("p", "right.py")
    assert (result["verdict"], [case["verdict"] for case in result["cases"]]) == ("JE", ["WA", "JE"])


@needs("g++")
def test_where_testlib_is_looked_for(cli):
    cli.write(SUM_CASES | {"checker.cpp": '#include "testlib.h"\nint main() { return STATUS; }'}, "p")
    cli.write({"my.py": ADD, "headers/testlib.h": "#define STATUS 2"})
    assert "github.com/MikeMirzayanov/testlib" in cli("run", "p", "my.py", status=2).stderr
    assert cli.verdict("p", "my.py", env={"JUDGE_TESTLIB": "headers"}) == "WA"
    cli.write({"p/testlib.h": "#define STATUS 0"})
    assert cli.verdict("p", "my.py", env={"JUDGE_TESTLIB": "headers"}) == "AC"


@pytest.mark.slow
@pytest.mark.parametrize(
    "pause", ["pass", "import time; time.sleep(0.4)"], ids=["interactor first", "solution first"]
)
@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        (DOUBLE * 2, "AC"),
        (DOUBLE * 2 + "import sys; sys.stdin.read()", "AC"),
        (DOUBLE, "WA"),
        ("", "WA"),
        ("print(0, flush=True); input(); input()", "WA"),
        ("print(0, flush=True); 1 / 0", "WA"),
        ("print(0, flush=True); sum(range(10**9))", "WA"),
        ("for _ in range(10**6): print(0)", "WA"),
        (DOUBLE + "1 / 0", "RE"),
        (DOUBLE * 2 + "1 / 0", "RE"),
        (DOUBLE + "sum(range(10**9))", "TLE"),
        (DOUBLE * 2 + "sum(range(10**9))", "TLE"),
        ("print(2 * int(input())); import os; os.read(0, 1)", "TLE"),
    ],
)
def test_interaction_does_not_depend_on_who_exits_first(cli, code, verdict, pause):
    interactor = INTERACTOR.format(pause=pause, accept=42, reject=43)
    spec = "limits: {time: 300ms}\ninteractor: {program: talk.py, protocol: icpc}"
    cli.write({"problem.yaml": spec, "talk.py": interactor, "1.in": "21\n"}, "p")
    cli.write({"my.py": code})
    assert cli.verdict("p", "my.py") == verdict


@pytest.mark.slow
def test_an_interactor_s_backlog_is_no_judge_error(cli):
    interactor = "import sys, time\nfor _ in zip(range(900), sys.stdin): time.sleep(0.02)\nsys.exit(9)"
    cli.write({"p/interactor.py": interactor, "p/1.in": "", "my.py": "print('?\\n' * 9999); 1 / 0"})
    assert cli.verdict("p", "my.py") == "RE"


@pytest.mark.slow
def test_the_end_of_each_side_s_output_is_passed_on(cli):
    interactor = "import os, sys\nos.write(1, b'x' * 3_000_000)\nsys.exit(sys.stdin.read() != 'seen')"
    cli.write({"interactor.py": interactor, "1.in": ""}, "p")
    cli.write({"my.py": "print(end='seen')"})
    assert cli.verdict("p", "my.py") == "AC"
    cli.write({"p/interactor.py": "import os, sys\nos.write(1, sys.stdin.buffer.read()); os.close(1)"})
    cli.write(
        {"my.py": "import os, sys\nos.write(1, b'echo'); os.close(1)\nassert sys.stdin.read() == 'echo'"}
    )
    assert cli.verdict("p", "my.py") == "AC"


@pytest.mark.slow
def test_a_testlib_interactor_hands_its_file_to_the_checker(cli):
    interactor = (
        "import sys\nprint(open(sys.argv[1]).read(), flush=True)\nopen(sys.argv[2], 'w').write(input())"
    )
    spec = "interactor: {program: talk.py, protocol: testlib}\nchecker: tokens"
    cli.write(SUM_CASES | {"problem.yaml": spec, "talk.py": interactor}, "p")
    cli.write({"right.py": ADD, "wrong.py": "print(0)"})
    assert (cli.verdict("p", "right.py"), cli.verdict("p", "wrong.py")) == ("AC", "WA")


@pytest.mark.parametrize(
    ("failing", "scores"),
    [((), [20, 30, 50]), ((2,), [0, 30, 0]), ((3,), [20, 20, 50]), ((6,), [20, 30, 0])],
)
def test_groups(cli, failing, scores):
    spec = """
        groups:
          small: {points: 20}
          middle: {cases: "m*", points: 30, scoring: each}
          large: {points: 50, needs: [small]}
    """
    names = ["small-1", "small-2", "m1", "m2", "m3", "large/1"]
    cli.write(
        {f"cases/{name}.{end}": f"{n}\n" for n, name in enumerate(names, 1) for end in ("in", "out")}, "p"
    )
    cli.write({"p/problem.yaml": spec, "my.py": f"n = int(input()); print(n + (n in {failing}))"})
    result = cli.result("p", "my.py")
    assert [group["score"] for group in result["groups"]] == scores
    assert (result["verdict"], result["score"], result["max_score"]) == (
        "WA" if failing else "AC",
        sum(scores),
        100,
    )

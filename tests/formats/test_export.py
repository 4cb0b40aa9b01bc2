import os
import random
import shutil
import subprocess
import sys

import pytest
from harness import ADD, SUM_CASES, needs

from judge.api.authoring import export
from judge.checkers.comparisons import find_mismatch
from judge.files.streams import scratch_file
from judge.formats.loading import load_problem

SMALL_ONLY = "a, b = map(int, input().split())\nprint(a + b if a < 10 else 0)\n"


@pytest.mark.slow
def test_a_package_reads_back_with_its_verdicts(cli):
    spec = """
        title: Sum
        limits: {time: 100ms, memory: 64MiB, languages: {python: {extra_memory: 136MiB}, java: {time_factor: 15}}}
        include: [../adding.py, ../unused.py]
        solutions: {small.py: WA, slow.py: TLE, crash.py: RE, fancy.py: AC}
        input: [{line: {a: 1..50, b: 1..50}}]
    """
    programs = {
        "reference.py": "import adding",
        "small.py": "# The word unused is no import.\n" + SMALL_ONLY,
        "slow.py": "import time\nwhile time.process_time() < 0.3: pass\n" + ADD,
        "crash.py": "1 / 0",
        "fancy.py": "import numpy\n" + ADD,
    }
    cases = {"cases/sample 1.in": b"\xef\xbb\xbf4 4\r\n", "cases/sample 1.out": "8", "cases/big.in": "20 1"}
    cli.write({"adding.py": ADD, "unused.py": "import numpy"})
    cli.write({"problem.yaml": spec, "cases/big.out": "21", **programs, **cases}, "my_sum")
    shown = cli("export", "my_sum", "out/mysum").stdout
    assert "left out slow.py: its verdict changes" in shown and "left out fancy.py: it imports numpy" in shown

    problem = load_problem(cli.folder / "out/mysum")
    assert (problem.format, problem.title, *problem.limits[:2]) == ("icpc", "Sum", 1.5, 200 << 20)
    assert [case.name for case in problem.cases] == ["sample/1-sample_1", "secret/1-big"]
    assert problem.cases[0].input.read_bytes() == b"4 4\n"
    assert [known.name.removeprefix("submissions/") for known in problem.authoring.known_solutions] == [
        *("accepted/reference", "run_time_error/crash.py", "wrong_answer/small.py")
    ]
    assert "3 of 3 got the expected verdict" in cli("verify", "out/mysum").stdout
    cli.write({"data/secret/1-big.in": "51 1\n"}, "out/mysum")
    assert "description refuses it" in cli("verify", "out/mysum", status=None).stdout


def test_a_solution_that_is_wrongly_listed_is_not_blamed_on_the_package(cli):
    cli.write(SUM_CASES | {"reference.py": ADD, "w.py": ADD, "problem.yaml": "solutions: {w.py: WA}"}, "p")
    shown = " ".join(cli("export", "p", "out").stdout.split())
    assert "left out w.py: it does not get its verdict in p either: expected WA, got AC; run" in shown


@pytest.mark.slow
@pytest.mark.parametrize("python", [sys.executable, pytest.param("pypy3", marks=needs("pypy3"))])
@pytest.mark.parametrize("checker", ["lines", "tokens", "exact", "float"])
def test_the_exported_validator_agrees_with_our_comparison(cli, checker, python):
    cli.write(SUM_CASES | {"problem.yaml": f"checker: {checker}"}, "p")
    cli("export", "p", "out")
    script, rng = cli.folder / "out/output_validator/validator.py", random.Random(checker)
    answer, seen = b"a 1.0\n5\n", set()
    cli.write({"answer": answer, "feedback/.keep": ""})
    for _ in range(12):
        choices = (
            [b"a"] * 5 + [b"A"],
            [b" "] * 3 + [b"  ", b"\n"],
            [b"1.0"] * 3 + [b"1.0000001"],
            [b"\n5\n"],
        )
        output = b"".join(map(rng.choice, choices))
        with scratch_file(answer) as expected, scratch_file(output) as got:
            status = 43 if find_mismatch(checker, expected, got, 1e-6) else 42
        command = [shutil.which(python), "-I", script, "answer", "answer", "feedback/"]
        assert subprocess.run(command, input=output, cwd=cli.folder).returncode == status, output
        with scratch_file(output) as file:
            assert subprocess.run(command, stdin=file, cwd=cli.folder).returncode == status, output
        seen.add(status)
    assert seen == {42, 43}


@pytest.mark.slow
def test_exact_takes_an_answer_without_its_last_line_break_both_ways(cli):
    cli.write({"problem.yaml": "checker: exact", "1.in": "", "1.out": "3"}, "p")
    cli("export", "p", "out")
    for end in ("", "\n", "\n\n"):
        cli.write({"my.py": f"print(3, end={end!r})"})
        assert cli.verdict("out", "my.py") == cli.verdict("p", "my.py") == ("WA" if end == "\n\n" else "AC")


C_CHECKER = """
    #include <stdio.h>
    int main(int count, char **names) {
        int got, wanted;
        fscanf(fopen(names[3], "r"), "%d", &wanted);
        return fscanf(fopen(names[2], "r"), "%d", &got) != 1 ? 2 : got == 13 ? 3 : got != wanted;
    }
"""
PYTHON_CHECKER = "import sys\ngot = int(open(sys.argv[2]).read())\n1 / (got - 13)\nsys.exit(got == 0)"
ICPC_CHECKER = "import sys\nsys.exit({0: 43, 13: 0}.get(int(input()), 42))"
TALK = "import sys\nprint(open(sys.argv[1]).read(), end='', flush=True)\nsaid = input()\n"


@pytest.mark.slow
@needs("python3")
@pytest.mark.parametrize(
    ("spec", "files"),
    [
        pytest.param("checker: {program: c.c, protocol: testlib}", {"c.c": C_CHECKER}, marks=needs("gcc")),
        ("checker: c.py", {"c.py": PYTHON_CHECKER}),
        ("checker: {program: c.py, protocol: icpc}", {"c.py": ICPC_CHECKER}),
        ("interactor: i.py", {"i.py": TALK + "sys.exit({'0': 1, '13': 5}.get(said, 0))"}),
        (
            "interactor: {program: i.py, protocol: testlib}\nchecker: tokens",
            {"i.py": TALK + "open(sys.argv[2], 'w').write(said)\nsys.exit(3 * (said == '13'))"},
        ),
    ],
)
def test_checker_programs_and_interactors_keep_their_verdicts(cli, spec, files):
    cli.write(SUM_CASES | files | {"problem.yaml": spec}, "p")
    cli("export", "p", "out")
    for verdict, solution in {"AC": ADD, "WA": SMALL_ONLY, "JE": "print(13)"}.items():
        cli.write({"my.py": solution})
        assert cli.verdict("p", "my.py") == cli.verdict("out", "my.py") == verdict


@pytest.mark.slow
@needs("python3")
def test_a_validator_program_is_wrapped(cli):
    cli.write(SUM_CASES | {"validator.py": "assert len(input()) < 6"}, "p")
    cli("export", "p", "out")
    cli("verify", "out")
    cli.write({"data/secret/1-1.in": "100 100\n"}, "out")
    assert "refuses it" in cli("verify", "out", status=None).stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("groups", "score"),
    [
        ("a: {cases: '1', points: 30}, b: {cases: '[23]', points: 70}", 30),
        ("a: {cases: '1', points: 30}, b: {cases: '[23]', points: 70, scoring: each, needs: a}", 65),
        ("a: {cases: '2', points: 30}, b: {cases: '3', points: 70, needs: a}", 0),
        ("a: {cases: '2', points: 30}, b: {cases: '3', points: 70, needs: a, scoring: each}", 0),
        ("a: {cases: '3', points: 12.5}", 12.5),
    ],
)
def test_groups_keep_their_scores(cli, groups, score):
    cli.write(SUM_CASES | {"3.in": "2 2", "3.out": "4", "problem.yaml": f"groups: {{{groups}}}"}, "p")
    cli.write({"my.py": SMALL_ONLY})
    cli("export", "p", "out")
    ours, theirs = (cli.result(problem, "my.py") for problem in ("p", "out"))
    assert (theirs["verdict"], theirs["score"], theirs["max_score"]) == ("WA", score, ours["max_score"])
    assert ours["score"] == score


@pytest.mark.slow
@pytest.mark.parametrize(("needs_large", "is_checked"), [("", True), (", needs: large", False)])
def test_a_groups_limits_hold_for_its_generated_cases_and_in_the_package(cli, needs_large, is_checked):
    """A folder that holds copies of a needed group's larger cases cannot be held to its own limits."""
    spec = f"""
        input: [line: {{a: 1..1000, b: 1..1000}}]
        generate: {{large: {{count: 6}}, small: {{count: 4}}}}
        groups: {{large: {{points: 70}}, small: {{points: 30, require: a + b <= 9{needs_large}}}}}
    """
    problem = cli.write({"problem.yaml": spec, "reference.py": ADD}, "p")
    cli("generate", "p")
    assert [int(path.read_text()) <= 9 for path in problem.glob("cases/small-*.out")] == [True] * 4
    cli("export", "p", "out")
    max((cli.folder / "out/data/secret/2-small").glob("*-small-*.in")).write_text("5 5\n")
    report = " ".join(cli("verify", "out", status=None).stdout.split())
    assert ("expected a + b <= 9 in the group small, found a = 5, b = 5" in report) == is_checked
    assert report.count("description refuses it") == is_checked


def test_another_judges_problem_is_exported(cli):
    cli.write(SUM_CASES | {"3.in": "2 2", "3.out": "4", "config.yaml": "time: 1s"}, "p")
    cli.write({"my.py": SMALL_ONLY})
    cli("export", "p", "out")
    assert cli.result("out", "my.py")["score"] == 67


def test_a_checker_that_reads_the_solutions_source_is_refused(cli):
    config = "checker_type: testlib\nchecker: c.py"
    cli.write(SUM_CASES | {"config.yaml": config, "c.py": "exit('sum' in open('user_code').read())"}, "p")
    assert "reads the solution's source" in cli("export", "p", "out", status=2).stderr


def test_nothing_is_overwritten_or_left_half_written(cli):
    cli.write(SUM_CASES, "p")
    cli.write({"full/mine.txt": "keep", "file": "keep"})
    for target in ("full", "file"):
        assert "nothing was written" in cli("export", "p", target, status=2).stderr
    assert "export to out/eattrees" in cli("export", "p", "out/eat_trees", status=2).stderr
    for spec, words in {
        "files: sum": "named files",
        "flags: {c: -ansi}": "'flags'",
        "checker: c.py": "imports numpy",
    }.items():
        cli.write({"problem.yaml": spec, "c.py": "import numpy"}, "p")
        assert words in cli("export", "p", "new", status=2).stderr
    assert sorted(path.name for path in cli.folder.iterdir()) == ["file", "full", "p"]
    assert (cli.folder / "full/mine.txt").read_text() == (cli.folder / "file").read_text() == "keep"
    (cli.folder / "empty").mkdir()
    cli.write({"problem.yaml": ""}, "p")
    cli("export", "p", "empty")
    assert "already" in cli("export", "empty", "again", status=2).stderr


def test_the_api_returns_what_was_written(cli):
    problem = cli.write(SUM_CASES | {"reference.py": ADD, "problem.yaml": "limits: {time: 2s}"}, "p")
    written = export(problem, cli.folder / "out")
    assert (written.cases, written.solutions) == (2, ["submissions/accepted/reference.py"])
    assert "no input validator" in written.notes[0]


@pytest.mark.slow
@needs("verifyproblem")
@pytest.mark.parametrize(
    "more",
    ["", "checker: c.py\ngroups: {a: {cases: '1', points: 30}, b: {cases: '2', points: 70}}"],
    ids=["plain", "checker and groups"],
)
def test_problemtools_accepts_a_package(cli, more):
    spec = f"title: Sum\nsolutions: {{small.py: WA}}\ninput: [line: {{a: 1..50, b: 1..50}}]\n{more}"
    checker = "import sys\nsys.exit(open(sys.argv[2], 'rb').read().split() != open(sys.argv[3], 'rb').read().split())"
    programs = {
        "reference.py": ADD,
        "small.py": SMALL_ONLY,
        "c.py": checker,
        "validator.py": "assert len(input()) < 6",
    }
    cli.write(SUM_CASES | programs | {"problem.yaml": spec, "sample.in": "2 2", "sample.out": "4"}, "p")
    cli("export", "p", "sum")

    def verified(*parts):
        command = ["verifyproblem", "sum", "--parts", *parts]
        return subprocess.run(command, cwd=cli.folder, capture_output=True, text=True, timeout=600).stdout

    report = verified("config", "validators", "data", "submissions")
    assert "sum tested: 0 errors" in report and "small.py" in report, report
    cli.write({"data/sample/1-sample.in": "51 1\n"}, "sum")
    assert "expected a whole number from 1 to 50 for a" in verified("data")


TESTLIB_CHECKER = """
    #include "testlib.h"
    int main(int count, char **names) {
        registerTestlibCmd(count, names);
        int wanted = ans.readInt(), got = ouf.readInt();
        if (got == 13) quitf(_fail, "unlucky");
        if (got == -wanted) quitp(0.5, "the sign is wrong");
        quitf(got == wanted ? _ok : _wa, "the sum is %d", wanted);
    }
"""
TESTLIB = os.environ.get("JUDGE_TESTLIB", "")


@pytest.mark.slow
@needs("g++")
@pytest.mark.skipif(not TESTLIB and not os.environ.get("CI"), reason="JUDGE_TESTLIB is not set")
def test_a_checker_on_the_real_testlib_rules_alike_at_home_and_exported(cli):
    spec = "groups: {all: {cases: '*', points: 100}}"
    cli.write(SUM_CASES | {"problem.yaml": spec, "checker.cpp": TESTLIB_CHECKER}, "p")
    environment = {"JUDGE_TESTLIB": TESTLIB}
    cli("export", "p", "out", env=environment)
    for code, verdict, score, words in [
        (ADD, "AC", 100, "ok the sum is 3"),
        ("print(0)", "WA", 0, "wrong answer the sum is 3"),
        ("print('three')", "WA", 0, "Expected integer"),
        ("print(13)", "JE", None, "unlucky"),
        (ADD.replace("a + b", "-a - b"), "WA", 50, "the sign is wrong"),
    ]:
        cli.write({"my.py": code})
        ours, theirs = cli.result("p", "my.py", env=environment), cli.result("out", "my.py")
        assert (ours["verdict"], ours["score"], theirs["score"]) == (verdict, score, score)
        assert words in ours["cases"][0]["message"] and words in theirs["cases"][0]["message"]


@pytest.mark.slow
@needs("g++")
def test_the_markers_of_a_library_checker_statement_are_filled_in(cli):
    files = dict.fromkeys(["checker.cpp", "verifier.cpp", "sol/correct.cpp"], "int main() {}\n")
    files |= {"common/random.h": "", "common/testlib.h": "", "gen/example_00.in": "1 2\n"}
    files["info.toml"] = 'timelimit = 1.0\n[[tests]]\nname = "example.in"\nnumber = 1\n[params]\nN = 200\n'
    files["task.md"] = "## @{keyword.constraints}\nN < @{param.N}\n"
    cli("export", cli.write(files, "p"), "out")
    assert (cli.folder / "out/statement/problem.en.md").read_text() == "## Constraints\nN < 200\n"

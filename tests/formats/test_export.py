import random
import shutil
import subprocess
import sys

import pytest
from harness import ADD, SUM_CASES, needs

from judge.checkers.comparisons import compare
from judge.files.streams import scratch_file
from judge.formats.loading import load_problem
from judge.model.problem import Comparison

SMALL_ONLY = "a, b = map(int, input().split())\nprint(a + b if a < 10 else 0)\n"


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
    assert [known.name.removeprefix("submissions/") for known in problem.known_solutions] == [
        *("accepted/reference", "run_time_error/crash.py", "wrong_answer/small.py")
    ]
    assert "3 of 3 got the expected verdict" in cli("verify", "out/mysum").stdout
    cli.write({"data/secret/1-big.in": "51 1\n"}, "out/mysum")
    assert "description refuses it" in cli("verify", "out/mysum", status=None).stdout


def test_a_solution_that_is_wrongly_listed_is_not_blamed_on_the_package(cli):
    cli.write(SUM_CASES | {"reference.py": ADD, "w.py": ADD, "problem.yaml": "solutions: {w.py: WA}"}, "p")
    shown = " ".join(cli("export", "p", "out").stdout.split())
    assert "left out w.py: it does not get its verdict in p either: expected WA, got AC; run" in shown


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
            status = 43 if compare(Comparison(checker, 1e-6), expected, got) else 42
        command = [shutil.which(python), "-I", script, "answer", "answer", "feedback/"]
        assert subprocess.run(command, input=output, cwd=cli.folder).returncode == status, output
        seen.add(status)
    assert seen == {42, 43}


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


@needs("python3")
def test_a_validator_program_is_wrapped(cli):
    cli.write(SUM_CASES | {"validator.py": "assert len(input()) < 6"}, "p")
    cli("export", "p", "out")
    cli("verify", "out")
    cli.write({"data/secret/1-1.in": "100 100\n"}, "out")
    assert "refuses it" in cli("verify", "out", status=None).stdout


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
    for spec, words in {"files: sum": "named files", "checker: c.py": "imports numpy"}.items():
        cli.write({"problem.yaml": spec, "c.py": "import numpy"}, "p")
        assert words in cli("export", "p", "new", status=2).stderr
    assert sorted(path.name for path in cli.folder.iterdir()) == ["file", "full", "p"]
    assert (cli.folder / "full/mine.txt").read_text() == (cli.folder / "file").read_text() == "keep"
    (cli.folder / "empty").mkdir()
    cli.write({"problem.yaml": ""}, "p")
    cli("export", "p", "empty")
    assert "already" in cli("export", "empty", "again", status=2).stderr

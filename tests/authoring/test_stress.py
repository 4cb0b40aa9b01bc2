import json
import re
import shlex
import shutil

import pytest
from harness import ADD, ROOT

from judge.api import authoring
from judge.model.checks import Status

READ = "a, b = map(int, input().split())\n"
LISTS = {
    "reference.py": "input()\nprint(max(map(int, input().split())))",
    "generator.py": """\
        import random, sys
        random.seed(sys.argv[1])
        print(n := random.randint(8, 12))
        print(*random.choices(range(1, 100), k=n))
        """,
}


def shrunk(cli, *args, status=1):
    done = cli("stress", *args, "--seed", 1, "-o", "found", status=status)
    return (cli.folder / "found").read_text(), " ".join(done.stdout.split())


def test_a_right_solution_passes(cli, sums, stress):
    cli.write({"my.py": ADD})
    result = stress("sum", "my.py", "--runs", 30, status=0)
    assert (result["format"], result["against"], result["counterexample"]) == (1, "reference.py", None)
    assert (result["search"]["passed"], result["search"]["largest_size"]) == (30, 100)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "verdict", "shown"),
    [
        ("a += 1", "WA", "expected got ≠ 1 │ 40↵ │ 41↵"),
        ("1 / 0", "RE", "expected │ 40"),
        pytest.param("while True: pass", "TLE", "expected │ 40", marks=pytest.mark.slow),
    ],
)
def test_each_kind_of_failure_is_shrunk(cli, sums, extend, fault, verdict, shown):
    extend(sums, "limits: {time: 300ms}")
    cli.write({"my.py": f"{READ}if a >= 37 and b >= 3:\n    {fault}\nprint(a + b)"})
    data, report = shrunk(cli, "sum", "my.py", "--json", "out.json")
    trial = json.loads((cli.folder / "out.json").read_text())["counterexample"]["shrunk"]
    assert (data, trial["input"], trial["answer"]) == ("37 3\n", "37 3\n", "40\n")
    assert trial["result"]["verdict"] == verdict
    assert shown in report


@pytest.mark.slow
def test_time_spent_waiting_does_not_cut_shrinking_short(cli, sums, extend, stress):
    cli.write({"sum/validator.py": "import time\ntime.sleep(0.8)"})
    cli.write({"my.py": f"{READ}print(a + b + (a >= 437 and b >= 213))"})
    example = stress("sum", "my.py", "--runs", 4)["counterexample"]
    assert example["tries"] * 0.8 > 15
    assert (example["shrunk"]["input"], example["ran_out_of_time"]) == ("437 213\n", False)


@pytest.mark.slow
def test_a_slow_solution_is_shrunk_only_while_it_passes_the_real_limit(cli, sums, extend):
    extend(sums, "limits: {time: 400ms}")
    spin = "import time\nwhile time.process_time() < (a > 10) * 0.2 + (a > 20) * 5: pass\n"
    cli.write({"my.py": f"{READ}{spin}print(a + b)"})
    assert int(shrunk(cli, "sum", "my.py")[0].split()[0]) > 20


@pytest.mark.slow
def test_shrinking_keeps_to_the_same_crash(cli, sums):
    cli.write({"validator.py": "assert int(input().split()[1]) >= 5"}, "sum")
    cli.write({"my.py": f"{READ}if a > 6: [][0]\nif (a, b) == (6, 5): 1 / 0\nprint(a + b)"})
    assert shrunk(cli, "sum", "my.py")[0] == "7 5\n"


@pytest.mark.slow
def test_the_printed_command_repeats_the_search_with_any_number_of_jobs(cli, sums):
    cli.write({"my.py": f"{READ}print(a + b + (a % 10 == 7))"})
    first = cli("stress", "sum", "my.py", "-j", 3, status=1).stdout
    command = shlex.split(re.search(r"again +judge (.*)", first)[1])
    assert cli(*command, "-j", 1, status=1).stdout == first


def test_save_keeps_the_case_with_the_right_answer(cli, sums):
    cli.write({"my.py": f"{READ}print(a + b + (a > 30))", "sum/brute.py": "assert False"})
    assert "the brute force crashes" in cli("stress", "sum", "my.py", "--save", status=1).stdout
    assert [(sums / f"cases/3.{end}").read_text() for end in ("in", "out")] == ["31 0\n", "31\n"]


def test_a_reference_that_fails_against_another_program_gives_no_saved_answer(cli, sums):
    cli.write({"sum/reference.py": f"{READ}print(a + b + (a > 30))", "right.py": ADD})
    done = cli("stress", "sum", "sum/reference.py", "--against", "right.py", "--save", status=2)
    assert "disagrees with the reference" in done.stderr
    assert not (sums / "cases/3.in").exists()


@pytest.mark.slow
def test_with_no_description_counts_stay_true_and_the_original_is_what_is_kept(cli):
    # Both programs would get through an input whose count is wrong, and disagree on it.
    solution = "n = int(input())\na = list(map(int, input().split()))\nprint(max(a[:n][-3:]))"
    cli.write({"my.py": solution, **{f"p/{name}": text for name, text in LISTS.items()}})
    data, report = shrunk(cli, "./p", "my.py")
    assert "input │ 4 │ 2 1 1 1 " in report
    assert "the shrunk input is a guess" in report
    assert int(data.split()[0]) >= 8


@pytest.mark.slow
def test_programs_from_outside_do_not_get_the_problems_includes(cli, sums, extend):
    extend(sums, "include: [secret.py]")
    peek = "import importlib\nimportlib.import_module('secret')\n"
    cli.write({"sum/secret.py": "", "peek.py": peek + ADD, "make.py": peek + "print(1, 2)", "my.py": ADD})
    assert "No module named 'secret'" in cli("stress", "sum", "peek.py", status=1).stdout
    assert (
        "No module named 'secret'" in cli("stress", "sum", "my.py", "--against", "peek.py", status=2).stderr
    )
    assert (
        "No module named 'secret'" in cli("stress", "sum", "my.py", "--generator", "make.py", status=2).stderr
    )


@pytest.mark.slow
def test_sizes_that_the_trusted_program_cannot_finish_are_left_out(cli):
    make = "import os, sys\nprint(os.environ['JUDGE_SIZE'], sys.argv[1])"
    slow = f"{READ}while a > 50: pass\nprint(a + b)"
    cli.write({"p/problem.yaml": "limits: {time: 200ms}", "make.py": make, "slow.py": slow, "my.py": ADD})
    report = cli(
        "stress", "p", "my.py", "--generator", "make.py", "--against", "slow.py", "--runs", 20
    ).stdout
    assert "slow.py is too slow for sizes 55 to 100" in report
    assert "20 inputs up to size 50" in report


@pytest.mark.parametrize(
    ("files", "status", "words"),
    [
        ({"my.py": "print("}, 1, "Compile error"),
        ({"sum/generator.py": "print(5, 1001)"}, 2, "prints an invalid input: line 1, column 3"),
        pytest.param(
            {"sum/validator.py": "exit('never')"}, 2, "no input could be tried", marks=pytest.mark.slow
        ),
        ({"sum/reference.py": "1 / 0"}, 2, "reference.py failed: ZeroDivisionError"),
        ({"sum/checker.py": "exit(9)"}, 2, "Judge error"),
        ({"sum/problem.yaml": ""}, 2, "nothing to make random inputs with"),
    ],
)
def test_a_search_that_cannot_be_made_says_why(cli, sums, files, status, words):
    cli.write({"my.py": ADD} | files)
    done = cli("stress", "sum", "my.py", status=status)
    assert words in done.stdout + done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("example", "solution", "smallest"),
    [("interactor", "counting.py", "11 11\n"), ("plain_checker", "neighbours.py", "3\n(1 2 1|2 1 2)\n")],
)
def test_checker_and_interactive_problems(cli, example, solution, smallest):
    problem = ROOT / "examples" / example
    shutil.copy(problem / "reference.py", cli.folder / "right.py")
    cli("stress", problem, "right.py", "--runs", 20)
    assert re.fullmatch(smallest, shrunk(cli, problem, problem / "solutions" / solution)[0])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("problem", "solution", "right", "wrong", "most_cells"),
    [
        ("formula1", "my.py", "elif (r, c) == last:", "else:", 9),
        ("eat_trees", "eat_trees.py", "0 if state & both else", "0 if state & both == both else", 6),
        ("circle", "circle.py", ' == (symbol == "*")', " == 0", 9),
        ("bzoj1187", "bzoj1187.py", "elif not any(head + tail):", "else:", 12),
        ("bzoj3753", "bzoj3753.py", "if not needed and only_path", "if only_path", 4),
    ],
)
def test_a_fault_planted_in_a_textbook_solution_is_shrunk(cli, problem, solution, right, wrong, most_cells):
    text = (ROOT / "solutions" / solution).read_text()
    assert right in text
    cli.write({"planted.py": text.replace(right, wrong)})
    data, _ = shrunk(cli, problem, "planted.py")
    rows, columns = next(map(int, line.split()) for line in data.splitlines() if " " in line)
    assert rows * columns <= most_cells


@pytest.mark.slow
def test_the_saved_case_is_the_one_that_failed(cli):
    cli.write({"reference.py": ADD, "generator.py": "print('6 6 ')", "1.in": "6 6\n", "1.out": "12\n"}, "p")
    cli.write({"my.py": "print(sum(map(int, input().split(' '))))"})
    cli("stress", "p", "my.py", "--save", status=1)
    assert (cli.folder / "p/2.in").read_text() == "6 6 \n"
    assert cli.verdict("p", "my.py") == "RE"


@pytest.mark.slow
def test_an_interactor_that_reads_the_answer_is_never_given_an_empty_one(cli, sums):
    interactor = """\
        import sys
        given, answer = (open(name).read() for name in sys.argv[1:3])
        print(given, end="", flush=True)
        exit(input().split() != answer.split())
        """
    cli.write({"sum/interactor.py": interactor, "my.py": ADD, "answer.py": ADD})
    assert "Give --against" in cli("stress", "sum", "my.py", status=2).stderr
    cli("stress", "sum", "my.py", "--against", "answer.py", "--runs", 5)


def test_the_api_returns_typed_results(cli, sums, extend):
    cli.write({"my.py": f"{READ}print(a + b + (a > 30))"})
    result = authoring.stress(sums, cli.folder / "my.py", seed=1, save=True)
    assert (result.counterexample.shrunk.input, result.saved_as) == (b"31 0\n", "3")
    (added,) = authoring.add(sums, sums / "cases/3.in")
    assert (added.is_duplicate, added.case.name) == (True, "3")
    extend(sums, "generate: {r: {count: 1}}")
    assert [(case.name, case.state) for case in authoring.generate(sums)] == [("r-1", "new")]
    assert len(authoring.new(cli.folder / "copy", original=sums).cases) == 4
    assert authoring.verify(cli.folder / "copy").status is Status.WARNING  # No case reaches a bound.


@pytest.mark.slow
def test_two_programs_are_compared_with_no_problem(cli):
    files = {"a.py": "print(input()[0])\n", "brute.py": "print(input())\n", "gen.py": "print(12)\n"}
    cli.write(files)
    way = "judge stress . a.cpp --against brute.py --generator gen.py"
    for words in ([], ["a.py"], ["a.py", "brute.py"]):
        assert way in cli("stress", *words, status=2).stderr
    args = [".", "a.py", "--against", "brute.py", "--generator", "gen.py", "-I", ".", "--flags=-DLOCAL"]
    shown = cli("stress", *args, status=1).stdout
    assert "✗ WA" in shown
    assert "-I . --flags=-DLOCAL" in shown


def test_the_cause_of_the_failure_is_shown(cli, sums):
    cli.write({"s.py": "a, b = map(int, input().split())\nprint(a + b + 0 // (a < 7))\n"})
    done = cli("stress", sums, "s.py", "--seed", 1, "--json", "-", status=1)
    cause = json.loads(done.stdout)["explanation"]["cause"]
    assert (cause["file"], cause["line"]) == ("s.py", 2)
    assert "Cause: " in done.stderr

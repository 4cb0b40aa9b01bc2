"""`judge try`, and `judge run` with no problem named."""

import json
import subprocess

import pytest
from harness import ADD, COMMAND, ROOT, SUM_CASES

from judge.api.trying import try_input

SUM = {
    "problem.yaml": "format: 1\ninput:\n  - line: {a: 1..99, b: 1..99}\n",
    "reference.py": ADD,
    "cases/1.in": "1 2\n",
    "cases/1.out": "3\n",
}


def test_it_shows_both_streams_and_the_figures(cli):
    cli.write({"a.py": "import sys\nprint(repr(sys.stdin.read()))\nprint('\\x1b[2Jnote', file=sys.stderr)"})
    shown = cli("try", "a.py", stdin=b"\xef\xbb\xbf1 2\r\n3").stdout
    assert "│ '1 2\\n3\\n'" in shown and "│ \\x1b[2Jnote" in shown
    assert "Ended with status 0" in shown and "MiB" in shown and "AC" not in shown


def test_a_crash_gets_its_cause_and_runs_in_the_sandbox(cli):
    cli.write({"a.py": f"print('before')\nopen({str(cli.folder / 'in.txt')!r})\n", "in.txt": "1\n"})
    shown = cli("try", "a.py", "--input", "in.txt", status=1).stdout
    assert "│ before" in shown and "a.py:2" in shown.partition("Cause")[2] and "PermissionError" in shown
    assert "Cause" not in cli("try", "a.py", "--no-explain", status=1).stdout


def test_a_problem_judges_the_output_and_the_printed_command_keeps_the_case(cli):
    cli.write(SUM, "p")
    cli.write({"a.py": "print(7)"})
    shown = cli("try", "p", "a.py", stdin="20  22 \n", status=1).stdout
    assert "The input is valid" in shown and "answer\n  │ 42" in shown and "✗ WA" in shown
    keep = shown.partition("keep it as a case: ")[2].splitlines()[0]
    subprocess.run(
        keep.replace("judge add", f"{' '.join(COMMAND)} add"), shell=True, cwd=cli.folder, check=True
    )
    assert b"20 22\n" in [path.read_bytes() for path in (cli.folder / "p/cases").glob("*.in")]


def test_there_is_no_verdict_on_an_invalid_input_or_without_a_reference(cli):
    cli.write(SUM, "p")
    cli.write(SUM_CASES | {"3.in": "5 5\n"}, "bare")
    cli.write({"a.py": ADD})
    done = cli("try", "p", "a.py", "--json", "-", stdin="100 1\n", status=1)
    tryout = json.loads(done.stdout)
    assert (tryout["valid"], tryout["verdict"], tryout["run"]["evidence"]["output"]) == (False, None, "101\n")
    assert "line 1, column 1" in done.stderr and "keep it" not in done.stderr
    assert "no reference" in cli("try", "bare", "a.py", stdin="1 1\n").stdout


def test_an_interactive_problem_shows_its_dialogue(cli):
    problem = ROOT / "examples/interactor"
    shown = cli("try", problem, problem / "reference.py", stdin="3 2\n").stdout
    assert "solution    2\n  │ interactor  right" in shown and "✓ AC" in shown


def test_bad_usage_and_a_compile_error(cli):
    cli.write({"a.py": "def", "1.in": ""})
    assert "SyntaxError" in cli("try", "a.py", status=1).stdout
    assert "judge try a.py --input 1.in" in cli("try", "a.py", "1.in", status=2).stderr
    assert "no such file" in cli("try", "b.py", status=2).stderr
    assert "no such file" in cli("try", "a.py", "--input", "2.in", status=2).stderr


def test_from_python(cli):
    cli.write({"a.py": ADD})
    assert try_input(cli.folder / "a.py", "2 3").run.evidence.output == "5\n"


def test_an_input_with_no_answer_blocks_only_a_whole_run(cli):
    cli.write({"a.py": ADD, "p/1.in": "1 2\n", "p/1.out": "3\n", "p/2.in": "4 5\n"})
    assert "judge try" in cli("run", "p", "a.py", status=2).stderr
    assert cli.verdict("p", "a.py", "--case", "1") == "AC"
    assert "judge try" in cli("run", "p", "a.py", "--case", "2", status=2).stderr


@pytest.mark.slow
def test_a_solution_finds_its_problem_or_the_cases_beside_it(cli):
    cli.write(SUM_CASES, "problems/sum")
    cli.write({"sum.py": ADD, "b.py": f"# judge: sum\n{ADD}", "lost/a.py": ADD})
    cli.write({"a.py": ADD, "x.in": "2 2\n", "x.out": "4\n"}, "round 1")
    assert "2/2 passed" in cli("run", "sum.py").stdout
    assert "2/2 passed" in cli("run", "-j1", "b.py", "-x").stdout
    assert "1/1 passed" in cli("run", "round 1/a.py").stdout
    assert "1/1 passed" in cli("run", "a.py", cwd=cli.folder / "round 1").stdout
    assert "judge try lost/a.py" in cli("run", "lost/a.py", status=2).stderr
    assert "name a solution too" in cli("run", "sum", status=2).stderr


def test_two_programs_are_stressed_with_no_problem(cli):
    generator = "import sys\nprint(int(sys.argv[1]) % 9, 1)"
    cli.write({"a.py": "print(1)", "brute.py": ADD, "gen.py": generator})
    shown = cli("stress", ".", "a.py", "--against", "brute.py", "--generator", "gen.py", status=1).stdout
    assert "✗ WA" in shown

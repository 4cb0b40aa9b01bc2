import json
import os
import re

import pytest
from harness import ADD, needs

SPIN = "import time\nwhile time.process_time() < {}: pass\n" + ADD
READ = "import sys\noutput, answer = (open(name, 'rb').read().split() for name in sys.argv[2:4])\n"


def words(done):
    return " ".join(done.stdout.split())


def verdicts(result):
    return {case["name"]: case["verdict"] for case in result["cases"]}


def remarks(check):
    return {remark["text"]: remark["status"] for remark in check["remarks"]}


def test_it_shows_which_case_defeats_which_solution(cli, sums, extend, verify):
    cli.write({"three.py": "print(3)"}, "sum")
    extend(sums, "solutions: {three.py: WA}")
    found = verify("sum")
    assert [name for name, check in found["checks"].items() if check["status"] != "passed"] == ["bounds"]
    assert verdicts(found["solutions"]["three.py"]) == {"1": "AC", "2": "WA"}
    assert "suggested limit: 500 ms" in found["checks"]["time"]["remarks"][0]["text"]
    rows = [line.split() for line in cli("verify", "sum", "--all").stdout.splitlines()]
    assert ["2", "·", "WA"] in rows


@pytest.mark.parametrize(
    ("file", "text", "complaint"),
    [
        ("cases/2.out", "43\n", "2: WA, line 1: expected '43', got '42'"),
        ("cases/2.in", "20  22\n", "2: line 1, column 4"),
        ("validator.py", "exit('too dull')", "1: validator.py refuses it: too dull"),
        ("reference.py", "print(3)", "reference.py is accepted on 1 of 2"),
    ],
)
@pytest.mark.slow
def test_a_change_after_a_good_run_is_noticed(cli, sums, file, text, complaint):
    cli.write({"validator.py": "pass"}, "sum")
    cli("verify", "sum")
    cli.write({file: text}, "sum")
    assert complaint in words(cli("verify", "sum", status=1))


@pytest.mark.slow
def test_a_spoilt_answer_in_a_shipped_problem_fails(cli):
    cli("new", "mine", "--from", "formula1")
    spec = cli.folder / "problems/mine/problem.yaml"
    spec.write_text(spec.read_text().partition("solutions:")[0])
    cli.write({"cases/sample-1.out": "7\n"}, "problems/mine")
    assert "✗ sample-1: WA" in words(cli("verify", "mine", status=1))


def test_a_solution_must_get_its_verdict(cli, sums, extend, verify):
    cli.write({"fine.py": ADD}, "sum")
    extend(sums, "solutions: {fine.py: WA}")
    check = verify("sum", status=1)["checks"]["solutions"]
    assert remarks(check) == {
        "fine.py: expected WA, got AC": "failed",
        "'judge stress --save' looks for a case that defeats a solution": "passed",
    }


@needs("g++")
def test_a_solution_whose_compiler_is_missing_is_a_named_skip(cli, sums, extend):
    cli.write({"wrong.cpp": "int main() {}"}, "sum")
    extend(sums, "solutions: {wrong.cpp: WA}")
    assert "wrong.cpp was not run" in words(cli("verify", "sum", env={"PATH": os.devnull}))


@pytest.mark.parametrize(
    ("decision", "status", "complaint"),
    [
        ("exit(0)", 1, "accepts an output of nonsense"),
        ("exit(any(a != b for a, b in zip(output, answer)))", 1, "accepts an empty output on every case"),
        ("exit(not (len(output) == 1 and output[0].isdigit()))", 1, "accepts the answer with other numbers"),
        ("exit(int(output[0]) != int(answer[0]))", 1, "an empty output on 1 is JE, not WA"),
        ("exit(output[:1] != answer)", 0, "! it accepts the answer with more after it"),
        ("exit(1)", 1, "does not accept the answer of 1"),
    ],
)
@pytest.mark.slow
def test_a_faulty_checker_is_found_out(cli, sums, decision, status, complaint):
    cli.write({"checker.py": READ + decision}, "sum")
    assert complaint in words(cli("verify", "sum", status=status))


def test_an_interactor_that_accepts_silence_is_found_out(cli, sums):
    cli.write({"interactor.py": "print(1, 2)"}, "sum")
    assert "accepts an empty output" in words(cli("verify", "sum", status=1))


@pytest.mark.slow
def test_a_reference_that_is_too_slow_is_timed_for_a_suggestion(cli, sums, extend):
    cli.write({"reference.py": SPIN.format(0.5)}, "sum")
    extend(sums, "limits: {time: 200ms}")
    assert "suggested limit: 2 s" in words(cli("verify", "sum", status=1))


@pytest.mark.slow
def test_a_slow_solution_that_nearly_passes_fails_the_limit(cli, sums, extend, verify):
    cli.write({"slow.py": SPIN.format(1.03)}, "sum")
    extend(sums, "limits: {time: 1s}\nsolutions: {slow.py: TLE}")
    worst = verify("sum", status=1)["checks"]["time"]["remarks"][0]
    assert worst["status"] == "failed"
    assert "a slow one should need 150%" in worst["text"]


def test_cases_that_were_never_generated_are_named(cli, sums, extend):
    extend(sums, "generate: {r: {count: 2}}")
    assert "not generated: r-1 and 1 more" in words(cli("verify", "sum", status=1))


def test_cases_from_before_a_change_are_said_to_need_generating(cli, sums, extend, verify):
    extend(sums, "generate: {r: {count: 2}}")
    cli("generate", "sum")
    cli.write({"cases/2.out": "43\n"}, "sum")
    assert "judge generate" not in words(cli("verify", "sum", status=1))
    cli.write({"reference.py": "print(-1)"}, "sum")
    first = verify("sum", status=1)["checks"]["answers"]["remarks"][0]
    assert "not made yet. Run 'judge generate'" in first["text"]


def test_a_broken_problem_does_not_stop_the_others(cli, sums):
    cli.write({"problem.yaml": "titel: x"}, "broken")
    done = cli("verify", "broken", "sum", "--json", "out.json", status=2)
    document = json.loads((cli.folder / "out.json").read_text())
    assert (document["format"], document["command"]) == (1, "verify")
    assert [problem["status"] for problem in document["problems"]] == ["broken", "warning"]
    assert "unknown key 'titel'" in document["problems"][0]["error"]
    assert "unknown key 'titel'" in done.stderr
    assert "2 of 2 valid" in done.stdout
    assert "1 of 2 problems failed: broken" in done.stdout


@pytest.mark.slow
def test_a_slow_solution_stops_at_its_first_clear_timeout_and_has_no_score(cli, sums, extend, verify):
    cli.write({"slow.py": "import time\n" + ADD + "time.sleep(9 * (a == 1))"}, "sum")
    groups = "groups: {first: {cases: '1', points: 70}, second: {cases: '2', points: 30}}"
    extend(sums, f"limits: {{time: 200ms}}\nsolutions: {{slow.py: TLE}}\n{groups}")
    stopped = verify("sum")["solutions"]["slow.py"]
    assert (verdicts(stopped), stopped["score"]) == ({"1": "TLE"}, None)
    assert [group["verdict"] for group in stopped["groups"]] == ["TLE", None]
    assert re.search(r"slow.py ✓ TLE \? .* 1 \(stopped\)", words(cli("verify", "sum")))
    assert verify("sum", "--all")["solutions"]["slow.py"]["score"] == 30


@pytest.mark.slow
def test_a_log_hears_of_a_long_check_before_it_ends(cli, sums):
    cli.write({"validator.py": "import time\ntime.sleep(25)"}, "sum")
    with cli.start("verify", "sum") as process:
        assert any(b"validating inputs" in line for line in process.stderr)
        process.terminate()


def test_line_breaks_of_any_kind_are_valid(cli, sums):
    cli.write({"cases/1.in": b"1 2\r\r\n", "cases/2.in": b"20 22\r", "cases/2.out": b"42\r\r\n"}, "sum")
    cli("verify", "sum")


def test_a_case_in_no_group_is_named(cli, sums, extend):
    extend(sums, "groups: {first: {cases: '1', points: 100}}")
    assert "in no group, and so worth no points: 2" in words(cli("verify", "sum"))


def test_an_unknown_style_of_drawing_fails(cli, verify):
    spec = "input:\n  - grid: {rows: 1, columns: 1, chars: x, draw: {x: {text: y, style: gren}}}"
    cli.write({"problem.yaml": spec, "1.in": "x\n", "1.out": "1\n"}, "p")
    summary = verify("./p", status=1)["checks"]["drawing"]["summary"]
    assert "problem.yaml:2: unknown colour or style" in summary and "'gren'" in summary
    cli.write({"problem.yaml": spec.replace("gren", "'Bold #FF8800 on grey42'")}, "p")
    assert "drawing" not in verify("./p")["checks"]


def test_a_solution_that_is_not_listed_is_named(cli, sums):
    cli.write({"solutions/forgotten.py": "print(0)", "solutions/notes.txt": ""}, "sum")
    report = cli("verify", "sum").stdout
    assert "solutions/forgotten.py is not listed" in report and "notes" not in report

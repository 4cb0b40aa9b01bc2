"""What the class got wrong, and the causes of failures in each report."""

import re
from xml.etree import ElementTree

import pytest
from harness import ADD, SUM_CASES

from judge.classroom.mistakes import class_mistakes
from judge.classroom.standings import Standings
from judge.model.cause import Cause
from judge.model.results import CaseResult
from judge.model.verdict import Verdict
from judge.report.batch import batch_report
from judge.report.github import render_annotations
from judge.report.junit import render_junit
from judge.report.text import plain

SUBTRACTS = ADD.replace("+", "-")


def test_groups_on_the_terminal(cli):
    cli.write(SUM_CASES, "problems/add")
    programs = [ADD, *[SUBTRACTS] * 3, *["print(3)"] * 2, "print(7)", "print(8)", "print("]
    cli.write({f"s{number}/add.py": code for number, code in enumerate(programs)}, "class")
    report = cli("grade", "class", "--layout={student}", status=1).stdout
    assert report.partition("What the class got wrong\n")[2].splitlines()[:10] == [
        "  add  8 of 9 fail",
        "    7  fail  case 2  1 not run",
        "    5  fail  case 1  1 not run",
        "    3 × WA on every case",
        "        e.g. s1: line 1: expected '3', got '-1'",
        "    2 × WA on case 2",
        "        e.g. s4: line 1: expected '42', got '3'",
        "    2 × WA on every case, for various reasons",
        "        e.g. s6: line 1: expected '3', got '7'",
        "    1 × Compile error",
    ]


def test_only_the_attempt_that_counts_and_what_was_judged_is_counted(batches):
    stopped = batches.result("s2", "p", "TLE", not_run=("2",), skipped=1)
    both = (CaseResult("1", Verdict.AC), CaseResult("2", Verdict.AC))
    results = (
        batches.result("s1", "p", "WA", solution="old"),
        batches.result("s1", "p", cases=both),
        stopped,
    )
    (found,) = class_mistakes(Standings(batches.of((*results, batches.result("s3", "p", "JE")))))
    assert found.cases == [("1", 1, 1), ("2", 0, 2)]
    assert [mistake.results for mistake in found.mistakes] == [[stopped]]


def test_compile_errors_are_grouped_whatever_their_places_and_names(batches):
    errors = [
        "a.c:1:2: error: ‘x’ undeclared",
        "In main:\nb.c:7:1: error: ‘total’ undeclared",
        "c.c:1:1: error: stray",
    ]
    results = [batches.result(str(number), "p", "CE", message=error) for number, error in enumerate(errors)]
    (found,) = class_mistakes(Standings(batches.of(tuple(results))))
    assert [len(mistake.results) for mistake in found.mistakes] == [2, 1]


@pytest.mark.parametrize(
    ("solution", "files", "path"),
    [
        ("s/p.c", ("p.c",), "s/p.c"),
        ("s/p.c", ("p.c", "lib/a.h"), "s/lib/a.h"),
        ("s/p", ("main.c", "lib/a.h"), "s/p/lib/a.h"),
        ("s/p.java", ("Main.java",), "s/p.java"),
    ],
)
def test_a_cause_is_at_its_file_and_line(batches, solution, files, path):
    cause = Cause("overflow", "1", files[-1], 12, "The sum does not fit in an int.", "  total += x;")
    fields = {"solution": solution, "files": files, "cause": cause, "warnings": ("p.c:3: unused x",)}
    batch = batches.of((batches.result("s", "p", "WA", **fields),))
    annotation = render_annotations(batch)
    assert re.match(rf"::error file={path},title=[^,]*,line=12::.*does not fit.*total \+= x;", annotation)
    text = ElementTree.fromstring(render_junit(batch)).find(".//failure").text
    assert re.search(r"(?s):12.*does not fit.*total \+= x;.*unused x.*Wrong answer on 1", text)


def test_causes_are_counted_over_the_class(batches):
    kinds = ["index", "overflow", "overflow"]
    causes = [Cause(kind, "1", None, None, f"Message {number}.") for number, kind in enumerate(kinds)]
    results = [batches.result(str(number), "p", "WA", cause=cause) for number, cause in enumerate(causes)]
    report = plain(batch_report(batches.of(tuple(results)), 80))
    assert re.search(r"Causes\n  2  .*overflow.*\n  1  .*index", report, re.IGNORECASE)
    assert "2 × WA on case 1\n        e.g. 1: Message 1." in report


def test_a_cause_in_a_list_names_its_line(cli):
    cli.write({"1.in": "", "1.out": "3", "problem.yaml": "limits: {time: 300ms}"}, "problems/add")
    cli.write({"s1/add.py": "print(3)", "s2/add.py": "import time\ntime.sleep(60)"}, "class")
    report = " ".join(cli("grade", "class", "--explain", status=1).stdout.split())
    assert "e.g. s2: add.py:2: It waits at this line" in report and "TLE on 1: add.py:2: It waits" in report


def test_a_list_keeps_a_programs_own_words(cli):
    cli.write({"1.in": "", "1.out": "3"}, "problems/add")
    cli.write({"s1/add.py": "print(3)", "s2/add.py": "\nraise ValueError('this line is odd')"}, "class")
    report = " ".join(cli("grade", "class", "--explain", status=1).stdout.split())
    assert "RE on 1: add.py:2: The program stops with ValueError: this line is odd." in report

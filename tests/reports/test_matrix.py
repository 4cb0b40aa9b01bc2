"""Which solution counts, and how the reports bear sizes and scores that a quick run does not give."""

import re
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from judge.model.results import CaseResult, Change
from judge.model.verdict import Verdict
from judge.report.batch import batch_report
from judge.report.github import render_annotations, render_step_summary
from judge.report.gradebook import render_csv
from judge.report.junit import render_junit
from judge.report.text import display_width, plain


@pytest.fixture
def rows(batches):
    def rows(*results, **fields):
        """Leaves out the files, the id and the note, which follow the verdicts."""
        sheet = render_csv(batches.of(results, **fields)).decode()
        header, *body = [line.split(",") for line in sheet.replace('"', "").splitlines()]
        return [",".join(row[: header.index("p file")]) for row in body]

    return rows


@pytest.mark.parametrize(
    ("tries", "row"),
    [
        ([("WA", 40), ("TLE", 70), ("CE", 0)], "s,70,100,0,70,TLE"),
        ([("CE", 0), ("AC", 100)], "s,100,100,1,100,AC"),
        ([("JE", 0), ("AC", 100)], "s,100,100,1,100,AC"),
        ([("JE", 0), ("WA", 40)], "s,JE,100,0,JE,JE"),
        ([("WA", Fraction(100, 3))], "s,33.333333,100,0,33.333333,WA"),
        ([("WA", -5)], "s,-5,100,0,-5,WA"),
    ],
)
def test_the_best_solution_counts_in_any_order(batches, rows, tries, row):
    results = [batches.result("s", "p", *each, solution=each[0]) for each in tries]
    assert rows(*results) == rows(*reversed(results)) == [row]


def test_a_judge_error_is_never_a_score(batches, rows):
    results = (batches.result("s", "p"), batches.result("s", "q", "JE", message="the checker crashed"))
    batch = batches.of(results, changes=())
    assert rows(*results) == ["s,JE,200,1,100,JE,AC,JE"]
    assert re.search(r"s +- +✓ 100 +JE", plain(batch_report(batch, 80)))
    assert "| - | ✅ AC 100 | ⚠️ JE |" in render_step_summary(batch).decode()
    assert (
        ElementTree.fromstring(render_junit(batch)).find(".//error").get("message")
        == "JE: the checker crashed"
    )
    assert render_annotations(batch).startswith("::error file=s/q.py,")


def test_a_checker_that_does_not_build_is_not_blamed_on_the_solution(batches):
    message = "the checker does not build:\nchecks/p.py:3: SyntaxError: x"
    annotation = render_annotations(batches.of((batches.result("s", "p", "JE", message=message),)))
    assert "judged::s/p.py: JE: the checker does not build:%0A" in annotation


@pytest.mark.slow
def test_junit_keeps_every_failure_when_explanations_run_out(batches):
    cases = tuple(CaseResult(name, Verdict.WA, message="wrong " * 300) for name in "abcdef")
    results = tuple(batches.result(str(number), "p", "WA", cases=cases) for number in range(1500))
    texts = [each.text for each in ElementTree.fromstring(render_junit(batches.of(results))).iter("failure")]
    assert len(texts) == 9000 and all(text.startswith("Wrong answer: wrong") for text in texts)
    assert all("Wrong answer on a" in text for text in texts[::6])
    assert not any("Wrong answer on f" in text for text in texts)


def test_scores_without_a_bound(batches, rows):
    assert rows(batches.result("s", "p", score=1234, max_score=None)) == ["s,1234,,1,1234,AC"]


def test_accepted_with_a_failed_case_is_not_solved(batches, rows):
    result = batches.result("s", "p", score=50, cases=(CaseResult("1", Verdict.WA),))
    assert rows(result) == ["s,50,100,0,50,partly"]


def test_what_another_shard_holds_is_not_missing(batches, rows):
    results = (batches.result("s10", "p"), batches.result("s2", "q"))
    assert rows(*results, shard=(1, 2))[0] == "s2,100,200,1,,100,not in this shard,AC"


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@a", " =1", "＝1", "007", "1e5", "3-4", "1" * 16])
def test_a_spreadsheet_leaves_names_as_they_are(batches, rows, name):
    assert rows(batches.result(name, "p"))[0].startswith(f"'{name},")


@pytest.mark.parametrize("name", ["20260001", "李雷", "o'neil", "a=b", "2b"])
def test_harmless_names_are_not_touched(batches, rows, name):
    assert rows(batches.result(name, "p"))[0].startswith(f"{name},")


def test_a_fallen_score_fails_although_every_case_passes(batches):
    changes = (Change("worse", "p", "s/p.py", None, "the score was 90, now 80"),)
    root = ElementTree.fromstring(
        render_junit(batches.of((batches.result("s", "p", score=80),), changes=changes))
    )
    assert [each.get("message") for each in root.iter("failure")] == ["the score was 90, now 80"]


def test_a_slowdown_is_only_a_warning(batches):
    batch = batches.of(
        (batches.result("s", "p"),), changes=(Change("slower", "p", "s/p.py", "1", "takes 1 s"),)
    )
    assert ElementTree.fromstring(render_junit(batch)).get("failures") == "0"
    assert re.fullmatch(r"::warning file=s/p.py,.*case 1: takes 1 s\n", render_annotations(batch))


@pytest.mark.slow
@pytest.mark.parametrize(("problems", "width"), [(1, 40), (3, 80), (12, 80), (12, 40), (60, 80), (12, 120)])
def test_the_terminal_matrix_fits_and_loses_no_cell(batches, problems, width):
    text = plain(batch_report(batches.large_class(200, problems), width))
    assert max(map(display_width, text.splitlines())) <= width
    assert text.partition("What the class got wrong")[0].count("TLE") == 200 * problems


def test_twelve_problems_take_one_line_for_each_student(batches):
    lines = plain(batch_report(batches.large_class(200, 12), 80)).splitlines()
    whole_rows = [line for line in lines if line.count("TLE") == 12]
    assert len(set(whole_rows)) == 200


def test_annotations_keep_to_their_cap(batches):
    assert len(render_annotations(batches.large_class(10, 1)).splitlines()) == 10
    *named, last = render_annotations(batches.large_class(11, 1)).splitlines()
    assert len(named) == 9 and "And 2 more" in last


def test_the_step_summary_keeps_below_its_cap(batches):
    name, message = "长" * 200, "error: " + "长长长\n" * 5000
    results = [
        batches.result(author, "p", verdict, solution=f"{name}{number}", message=message)
        for number in range(1500)
        for author, verdict in ((f"{name}{number}", "CE"), ("", "JE"))
    ]
    summary = render_step_summary(batches.of(tuple(results), unmatched=(name,) * 5000))
    assert len(summary) < 1 << 19
    assert summary.decode().count("… and ") == 5

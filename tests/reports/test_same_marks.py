"""Every report shows the same marks, over made-up classes."""

import csv
import html
import io
import json
import random
import re
from fractions import Fraction

import pytest

from judge.classroom.marking import with_marks
from judge.classroom.mistakes import class_mistakes
from judge.classroom.standings import Standings
from judge.model.marks import Assignment, Doubt, format_score
from judge.model.plan import ProblemSet
from judge.model.results import BatchResult, CaseResult, Evidence
from judge.model.students import Attempt, Student
from judge.model.verdict import Verdict
from judge.report.batch import batch_report
from judge.report.feedback import FeedbackFiles
from judge.report.github import render_step_summary
from judge.report.gradebook import render_csv
from judge.report.gradescope import render_gradescope
from judge.report.html_page import render_html
from judge.report.json_results import read_json, render_json
from judge.report.text import plain

PROBLEMS = ("p", "q")
LAYOUT = "--layout '" + "*/" * 110 + "{student}'"
DOUBT = Doubt("this folder may be two people", f"Say who is who:\n{LAYOUT}")


def marked(results, students, rules):
    problems = ProblemSet({result.problem: None for result in results}, True)
    return with_marks(
        BatchResult(tuple(results), students=tuple(students), assignment=rules, problems=problems)
    )


def made_up_class(batches, dice):
    results, students, by_hand = [], [], {}
    for number in range(8):
        name, attempts = f"s{number}", []
        for problem in PROBLEMS:
            for order in "12"[: dice.choice([0, 1, 1, 1, 2])]:
                verdict, score = dice.choice(
                    [("AC", 100), ("AC", 100), ("WA", 0), ("WA", 40), ("TLE", 33), ("JE", 0)]
                )
                results.append(
                    batches.result("", problem, verdict, score, solution=f"{name}/{order}/{problem}.py")
                )
                days = dice.choice([0, 0, 0, 2, 11, None])
                attempts.append(Attempt(results[-1].solution, order, late=days != 0, days_late=days))
        doubt = DOUBT if dice.random() < 0.2 else None
        students.append(Student(name, attempts=tuple(attempts), doubt=doubt, feedback_name=f"{name}.html"))
        if dice.random() < 0.3:
            by_hand[name] = {dice.choice(["", *PROBLEMS]): Fraction(dice.randrange(15), 2)}
    weights = {problem: Fraction(dice.choice([7, 60, 100])) for problem in PROBLEMS}
    rules = Assignment(
        weights, dice.choice(["best", "last", "first"]), "", Fraction(1, 10), True, marks=by_hand
    )
    return marked(results, students, rules)


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"(?s)<(style|sup)>.*?</\1>|<[^>]*>", " ", markup)).split())


def numbers(text):
    return re.findall(r"(?<![\w.])\d[\d.]*", text)


def pages_of(batch, folder):
    FeedbackFiles(folder).write(batch)
    return {path.stem: path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize("seed", range(12))
def test_every_report_shows_the_same_marks(batches, tmp_path, seed):
    batch = made_up_class(batches, random.Random(seed))
    terminal, summary = plain(batch_report(batch, 200)), render_step_summary(batch).decode()
    sheet = {row["name"]: row for row in csv.DictReader(io.StringIO(render_csv(batch).decode("utf-8-sig")))}
    page, feedback = render_html(batch).decode(), pages_of(batch, tmp_path / "pages")
    (tmp_path / "all.json").write_bytes(render_json(batch))
    stored = {student.name: student for student in read_json(tmp_path / "all.json").students}

    def shown(values):
        return [format_score(Fraction(value)) for value in values if value is not None]

    for student in batch.students:
        name, own = student.name, feedback[student.name]
        expected = shown([student.total, *(mark.points for mark in student.marks)])
        assert numbers(re.search(rf"(?m)^  {name} .*", terminal)[0]) == expected
        assert numbers(re.search(rf"(?m)^\| ` {name} .*", summary)[0]) == expected
        row = re.search(rf"(?s)<span>{name}</span></th>.*?</tr>", page)[0]
        assert numbers(text_of(row)) == expected
        assert re.findall(r"<b>([\d.]+)</b>", own) == expected
        assert (
            shown(numbers(" ".join(sheet[name][title] for title in ("total", "p score", "q score"))))
            == expected
        )
        assert shown([stored[name].total, *(mark.points for mark in stored[name].marks)]) == expected

        solutions = {attempt.solution for attempt in student.attempts}
        alone = BatchResult(
            tuple(each for each in batch.results if each.solution in solutions), students=(student,)
        )
        gradescope = json.loads(render_gradescope(alone))
        scores = shown(each.get("score") for each in (gradescope, *gradescope["tests"]))
        assert scores == ([] if student.total is None else expected)

        for mark in student.marks:
            assert sheet[name][f"{mark.problem} steps"] == " ".join(mark.steps)
            for step in mark.steps:
                assert step in text_of(own) and step in json.dumps(gradescope)
                assert mark.state == "missing" or step in html.unescape(row)
            if mark.state == "doubt":
                assert mark.points is None and mark.advice not in text_of(own) + json.dumps(gradescope)
        if student.total is None:
            assert f"{name}  {student.reason}" in terminal.partition("No mark")[2]
            assert student.reason in summary and student.reason in page
    is_advised = any(DOUBT.advice in student.advice for student in batch.students)
    assert [text.count(LAYOUT) for text in (terminal, summary, html.unescape(page))] == [is_advised] * 3


def test_a_student_can_work_out_their_mark(batches, tmp_path):
    results = [batches.result("", "p", "WA", score, solution=f"v{score}") for score in (10, 40)]
    attempts = Attempt("v10", time="2026-03-01T09:00"), Attempt("v40", time="2026-03-03T10:00")
    rules = Assignment({"p": Fraction(60)}, "last", "2026-03-01T12:00", Fraction(1, 10), True)
    batch = marked(results, [Student("s", attempts=attempts, feedback_name="s.html")], rules)
    assert (
        "The last attempt counts: number 2 of 2, handed in on 2026-03-03 at 10:00. The score is 40 of 100, "
        "which is 24 of 60. It was 2 days late, which at 10% a day costs 4.8 and leaves 19.2."
    ) in text_of(pages_of(batch, tmp_path)["s"])


@pytest.mark.parametrize("by_hand", [{}, {"s2": {"p": Fraction(7)}}])
def test_a_team_has_one_page_with_no_marks_that_differ(batches, tmp_path, by_hand):
    team = [Student(name, attempts=(Attempt("t/p.py"),), feedback_name="t.html") for name in ("s1", "s2")]
    results = [batches.result("t", "p", "WA", 40), batches.result("", "p")]
    batch = marked(results, team, Assignment({"p": Fraction(10)}, marks=by_hand))
    pages = pages_of(batch, tmp_path)
    assert sorted(pages) == ["p.py", "t"] and "s1, s2" in pages["t"] and "Wrong answer" in pages["t"]
    assert re.findall(r"<b>(.*?)</b>", pages["t"]) == ([] if by_hand else ["4", "4"])
    assert ("different marks" in pages["t"]) == bool(by_hand)
    (mistakes,) = class_mistakes(Standings(batch))
    assert (mistakes.failed, mistakes.handed_in) == (1, 2)


def test_who_may_be_two_people_sees_no_result(batches, tmp_path):
    case = CaseResult("sample", Verdict.WA, sample=True, evidence=Evidence(stderr="theirs"))
    result = batches.result("s", "p", "WA", cases=(case,), files=("theirs.py",))
    student = Student(
        "s", attempts=(Attempt("s/p.py"),), unused=("theirs.pdf",), doubt=DOUBT, feedback_name="s.html"
    )
    (page,) = pages_of(marked([result], [student], None), tmp_path).values()
    assert "theirs" not in page and page.count(DOUBT.reason) == 1


def test_the_page_of_nobody_s_file_has_no_path_of_the_teacher_s(batches, tmp_path):
    path = "/home/teacher/class/a.zip"
    result = batches.result("", "p", "CE", solution=path, language="", message=f"{path} is damaged")
    (page,) = pages_of(BatchResult((result,)), tmp_path).values()
    assert "a.zip is damaged" in page and "teacher/" not in page and "No mark" in page


def test_a_batch_that_is_no_class_has_no_totals(batches):
    results = [batches.result(author, problem) for author in "ab" for problem in PROBLEMS]
    grid = plain(batch_report(BatchResult(tuple(results)), 80))
    assert grid.splitlines()[:2] == ["  author    p    q", "  a         ✓    ✓"]
    listed = plain(batch_report(BatchResult((*results, results[0]._replace(solution="a/other.py"))), 80))
    assert "a/other.py" in listed and "author" not in listed
    assert b"Total" not in render_step_summary(BatchResult(tuple(results)))

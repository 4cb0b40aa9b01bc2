"""The standings as CSV that a spreadsheet opens rightly."""

import csv
import io
import re
from fractions import Fraction
from pathlib import Path

from judge.classroom.standings import Row, Standings
from judge.model.marks import Mark, MarkChange
from judge.model.results import UNFINISHED, BatchResult, SolutionResult
from judge.model.students import Student
from judge.model.verdict import Verdict
from judge.report.text import escape_controls

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER_OR_DATE = re.compile(r"\s*[$(.]?[0-9][0-9\s.,:/%)+-]*(?:[eE][+-]?[0-9]+)?\s*")
_HARMLESS_NUMBER = re.compile(r"0|[1-9][0-9]{0,14}")


def render_csv(batch: BatchResult) -> bytes:
    standings = Standings(batch)
    problems = standings.problems
    text = io.StringIO()
    # Quoting all text keeps a name in one cell where the spreadsheet splits at semicolons too.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    columns = [_text(f"{problem} {what}") for what in ("score", "verdict") for problem in problems]
    if batch.students:
        columns += [*(_text(f"{problem} file") for problem in problems), "id", "note"]
    writer.writerow(["name", "total", "out of", "solved", *columns])
    rows = [(row, batch.out_of, standings.absent) for row in standings.authors]
    for result in standings.singles:
        mark = Mark(result.problem, result.score, result.max_score)
        student = Student(result.solution, marks=(mark,), total=result.score)
        rows.append((Row(student, {result.problem: [result]}), result.max_score, ""))
    for row, out_of, absent in rows:
        about = _about(row, problems) if batch.students else []
        writer.writerow(_fields(row, problems, out_of, absent) + about)
    return text.getvalue().encode("utf-8-sig")


def changed_totals(earlier: Path, batch: BatchResult) -> tuple[MarkChange, ...]:
    """Compares the students' totals with those in the gradebook that is about to be replaced."""
    with earlier.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        rows = csv.DictReader(file)
        before = {row["name"]: row["total"] for row in rows} if "total" in (rows.fieldnames or ()) else {}
    changes = []
    for row in Standings(batch).authors:
        name, total = row.student.name, str(_total(row))
        if before.get(_text(name), total) != total:
            changes.append(MarkChange(name, before[_text(name)] or "", total))
    return tuple(changes)


def _total(row: Row) -> str | float:
    return _unknown(row.unscored[0]) if row.unscored else _number(row.student.total, "")


def _fields(row: Row, problems: list[str], out_of: Fraction | None, absent: str) -> list[str | float]:
    student = row.student
    points = {mark.problem: mark.points for mark in student.marks}
    scores, outcomes = [], []
    for problem in problems:
        result = row.best(problem)
        otherwise = _unknown(result) if result and result.score is None else ""
        scores.append(_number(points.get(problem), otherwise))
        if result and not (result.is_no_program and result.author):
            outcomes.append(result.outcome)
        else:
            outcomes.append("not graded" if result or (student.unused and not row.attempts) else absent)
    solved = outcomes.count(Verdict.AC)
    return [_text(student.name), _total(row), _number(out_of, ""), solved, *scores, *outcomes]


def _about(row: Row, problems: list[str]) -> list[str | float]:
    """Gives the files that counted, the student's id, and what else a teacher should know."""
    student = row.student
    files = [result.solution if result else "" for result in map(row.best, problems)]
    notes = [student.reason] if student.reason else [mark.reason for mark in student.marks if mark.reason]
    notes += [f"{mark.problem} was late" for mark in student.marks if mark.late]
    if student.by_hand or any(mark.by_hand for mark in student.marks):
        notes.append("set by hand")
    return [_text(cell) for cell in (*files, student.id, "; ".join(dict.fromkeys(notes)))]


def _unknown(result: SolutionResult) -> str:
    """A word stands for a score that is not known, so that no sum takes it for 0."""
    return result.outcome if result.verdict is Verdict.JE else UNFINISHED


def _number(score: Fraction | None, otherwise: str) -> str | float:
    if score is None:
        return otherwise
    return int(score) if score.denominator == 1 else round(float(score), 6)


def _text(name: str) -> str:
    """An apostrophe stops a spreadsheet from running a name, and from turning 007 into 7."""
    name = escape_controls(name)
    altered = _NUMBER_OR_DATE.fullmatch(name) and not _HARMLESS_NUMBER.fullmatch(name)
    return f"'{name}" if altered or _FORMULA.match(name) else name

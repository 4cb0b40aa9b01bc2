"""The standings as CSV that a spreadsheet opens rightly."""

import csv
import io
import re
from fractions import Fraction
from pathlib import Path

from judge.classroom.standings import Cell, Standings, StudentRow
from judge.model.marks import Mark, MarkChange
from judge.model.results import UNFINISHED, BatchResult
from judge.model.students import Student
from judge.model.verdict import Verdict
from judge.report.text import escape_controls
from judge.sites.marks_sheet import FORMULA_START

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
        columns += [_text(f"{problem} steps") for problem in problems]
    writer.writerow(["name", "total", "out of", "solved", *columns])
    rows = [(row, batch.out_of) for row in standings.rows]
    rows += [(standings.row_of_single(result), result.max_score) for result in standings.singles]
    for row, out_of in rows:
        cells = [row.cells.get(problem) or Cell(Mark(problem, None, None), "") for problem in problems]
        words = [cell.word for cell in cells]
        fields = [_text(row.student.name), _total(row), _number(out_of), words.count(Verdict.AC)]
        fields += [*map(_points, cells), *words]
        if batch.students:
            files = [cell.mark.solution for cell in cells]
            steps = [" ".join(cell.mark.steps) for cell in cells]
            fields += map(_text, [*files, row.student.id, _note(row.student), *steps])
        writer.writerow(fields)
    return text.getvalue().encode("utf-8-sig")


def changed_totals(earlier: Path, batch: BatchResult) -> tuple[MarkChange, ...]:
    """Compares the students' totals with those in the gradebook that is about to be replaced."""
    with earlier.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        rows = csv.DictReader(file)
        before = {row["name"]: row["total"] for row in rows} if "total" in (rows.fieldnames or ()) else {}
    changes = []
    for row in Standings(batch).rows:
        name, total = row.student.name, str(_total(row))
        if before.get(_text(name), total) != total:
            changes.append(MarkChange(name, before[_text(name)] or "", total))
    return tuple(changes)


def _total(row: StudentRow) -> str | float:
    if row.student.total is not None:
        return _number(row.student.total)
    return next(
        (points for points in map(_points, row.cells.values()) if points in (Verdict.JE, UNFINISHED)), ""
    )


def _points(cell: Cell) -> str | float:
    """A word stands for a score that judging left unknown, so that no sum takes it for 0."""
    if cell.result and cell.mark.state == "not graded":
        return cell.word if cell.word == Verdict.JE else UNFINISHED
    return _number(cell.mark.points)


def _note(student: Student) -> str:
    notes = [student.reason] if student.reason else [mark.reason for mark in student.marks if mark.reason]
    notes += [f"{mark.problem} was late" for mark in student.marks if mark.late]
    if student.by_hand or any(mark.by_hand for mark in student.marks):
        notes.append("set by hand")
    return "; ".join(dict.fromkeys(notes))


def _number(score: Fraction | None) -> str | float:
    if score is None:
        return ""
    return int(score) if score.denominator == 1 else round(float(score), 6)


def _text(name: str) -> str:
    """An apostrophe stops a spreadsheet from running a name, and from turning 007 into 7."""
    name = escape_controls(name)
    altered = _NUMBER_OR_DATE.fullmatch(name) and not _HARMLESS_NUMBER.fullmatch(name)
    return f"'{name}" if altered or re.match(FORMULA_START, name) else name

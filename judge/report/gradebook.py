"""The matrix as CSV that a spreadsheet opens rightly."""

import csv
import io
import re
from fractions import Fraction

from judge.model.results import BatchResult
from judge.model.verdict import Verdict
from judge.report.matrix import Matrix, Row, build_matrix, cell_of
from judge.report.text import escape_controls

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER_OR_DATE = re.compile(r"\s*[$(.]?[0-9][0-9\s.,:/%)+-]*(?:[eE][+-]?[0-9]+)?\s*")
_HARMLESS_NUMBER = re.compile(r"0|[1-9][0-9]{0,14}")


def render_csv(batch: BatchResult) -> bytes:
    matrix = build_matrix(batch)
    text = io.StringIO()
    # Quoting all text keeps a name in one cell where the spreadsheet splits at semicolons too.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    columns = [_text(f"{problem} {what}") for what in ("score", "verdict") for problem in matrix.problems]
    writer.writerow(["name", "total", "out of", "solved", *columns])
    writer.writerows(_fields(matrix, row, matrix.max_total, matrix.absent) for row in matrix.authors)
    for result in matrix.singles:
        row = Row(result.solution, {result.problem: cell_of([result])})
        writer.writerow(_fields(matrix, row, result.max_score, ""))
    return text.getvalue().encode("utf-8-sig")


def _fields(matrix: Matrix, row: Row, max_total: Fraction | None, absent: str) -> list[str | float]:
    cells = [row.cells.get(problem) for problem in matrix.problems]
    return [
        _text(row.name),
        _number(row.total if row.settled else None),
        "" if max_total is None else _number(max_total),
        row.solved,
        *(_number(cell.score) if cell else "" for cell in cells),
        *(cell.outcome if cell else absent for cell in cells),
    ]


def _number(score: Fraction | None) -> str | float:
    if score is None:
        return str(Verdict.JE)
    return int(score) if score.denominator == 1 else round(float(score), 6)


def _text(name: str) -> str:
    """An apostrophe stops a spreadsheet from running a name, and from turning 007 into 7."""
    name = escape_controls(name)
    altered = _NUMBER_OR_DATE.fullmatch(name) and not _HARMLESS_NUMBER.fullmatch(name)
    return f"'{name}" if altered or _FORMULA.match(name) else name

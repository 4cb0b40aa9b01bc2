"""The standings as CSV that a spreadsheet opens rightly."""

import csv
import io
import re
from fractions import Fraction

from judge.classroom.standings import Row, Standings
from judge.model.results import UNFINISHED, BatchResult, SolutionResult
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
    writer.writerow(["name", "total", "out of", "solved", *columns])
    for row in standings.authors:
        writer.writerow(_fields(row, problems, standings.max_total, standings.absent))
    for result in standings.singles:
        row = Row(result.solution, {result.problem: [result]})
        writer.writerow(_fields(row, problems, result.max_score, ""))
    return text.getvalue().encode("utf-8-sig")


def _fields(row: Row, problems: list[str], max_total: Fraction | None, absent: str) -> list[str | float]:
    total = _number(row.total, "")
    if row.unscored:
        total = _unknown(row.unscored[0])
    scores: list[str | float] = []
    outcomes = []
    for result in map(row.best, problems):
        scores.append(_number(result.score, _unknown(result)) if result else "")
        outcomes.append(result.outcome if result else absent)
    return [_text(row.name), total, _number(max_total, ""), row.solved, *scores, *outcomes]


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

"""One failure explained in full: the input, the diff, and the end of stderr."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from judge.checkers.streams import shared_length
from judge.files.cleaning import as_text
from judge.model.description import Picture
from judge.model.limits import format_size
from judge.model.problem import Case, Problem
from judge.model.results import CaseResult, DiffRow
from judge.report.screen import VERDICT_STYLES
from judge.report.text import (
    Line,
    cut,
    display_width,
    escape_controls,
    escaped_lines,
    line_width,
    pad,
    show_whitespace,
    wrap,
)

_INPUT_LINES, _STDERR_LINES, _MESSAGE_LINES, _PICTURE_LINES = 14, 12, 8, 22
_LARGEST_DRAWN = 1 << 16


def explain(result: CaseResult, width: int, pictures: Sequence[Picture] = (), rerun: str = "") -> list[Line]:
    style = VERDICT_STYLES[result.verdict]
    lines: list[Line] = [
        [(result.verdict.meaning, style), (" on ", ""), (escape_controls(result.name), "bold")]
    ]
    message = [row for line in escaped_lines(result.message) for row in wrap(line, width - 2)]
    lines += [[("  " + row, "")] for row in message[:_MESSAGE_LINES] if row]
    if evidence := result.evidence:
        shown = text_lines(evidence.input, evidence.input_bytes, width, _INPUT_LINES, evidence.truncated)
        lines += section("input", beside(shown, pictures, width, _PICTURE_LINES))
        if evidence.diff:
            lines += [[], *side_by_side(evidence.diff, width)]
        if evidence.stderr.strip():
            rows = escaped_lines(evidence.stderr)
            title = "stderr" if len(rows) <= _STDERR_LINES else "end of stderr"
            lines += section(title, [[(cut(row, width - 4), "")] for row in rows[-_STDERR_LINES:]])
    if rerun:
        lines += [[], [("  run it alone: ", "dim"), (escape_controls(rerun), "cyan")]]
    return lines


def pictures_of(problem: Problem, case: Case) -> list[Picture]:
    if not problem.description or case.input.stat().st_size > _LARGEST_DRAWN:
        return []
    rows = as_text(case.input.read_bytes()).rstrip().splitlines()
    return problem.description.pictures("".join(row.rstrip() + "\n" for row in rows).encode())


def section(title: str, body: Iterable[Line]) -> list[Line]:
    return [[], [(f"  {title}", "bold")], *([("  │ ", "dim"), *line] for line in body)]


def text_lines(text: str, whole_bytes: int, width: int, most: int, truncated: bool = False) -> list[Line]:
    """Shows the first lines. `truncated` says that `text` is itself only the start."""
    if not text:
        return [[("(empty)", "dim")]]
    rows = escaped_lines(text)
    lines = [[(cut(row, width - 4), "")] for row in rows[:most]]
    if len(rows) > most or truncated:
        lines.append([(f"… {format_size(whole_bytes)} in all", "dim")])
    return lines


def beside(text: list[Line], pictures: Sequence[Picture], width: int, most: int) -> list[Line]:
    """Pictures go to the right of the text while they fit, and then below."""
    above: list[Line] = []
    band = text
    for picture in pictures:
        block = _framed(picture, width - 6, most)
        start = _width(band) + 3
        if start + _width(block) <= width - 4:
            pairs = zip_longest(band, block, fillvalue=Line())
            band = [[*left, (" " * (start - line_width(left)), ""), *right] for left, right in pairs]
        elif len(above) + len(band) + len(block) <= 2 * most:
            above, band = above + band, block
        else:
            break
    return above + band


def _framed(picture: Picture, width: int, most: int) -> list[Line]:
    """A broken edge shows where the picture goes on."""
    rows: list[Line] = [
        [(escape_controls(cell.text), cell.style) for cell in row[:width]] for row in picture[:most]
    ]
    edge = "│"
    while _width(rows) > width:
        rows, edge = [row[:-1] for row in rows], "┆"
    inner = _width(rows)
    bottom = "─" * inner if len(picture) <= most else "╌" * inner
    sides = [[("│", "dim"), *row, (" " * (inner - line_width(row)) + edge, "dim")] for row in rows]
    return [[(f"┌{'─' * inner}┐", "dim")], *sides, [(f"└{bottom}┘", "dim")]]


def _width(lines: list[Line]) -> int:
    return max(map(line_width, lines), default=0)


def side_by_side(rows: Sequence[DiffRow], width: int) -> list[Line]:
    gutter = max(len(str(rows[-1].line)), 2)
    pairs = [[_shown(side) for side in row.sides] for row in rows]
    widest = max(display_width(text) for pair in pairs for text in pair)
    column = min((width - gutter - 9) // 2, max(12, widest))
    lines: list[Line] = [[(" " * (gutter + 6) + pad("expected", column + 3) + "got", "bold")]]
    for row, (left, right) in zip(rows, pairs, strict=True):
        same = shared_length(left, right)
        same_at_end = shared_length(left[same:][::-1], right[same:][::-1])
        line: Line = [("  ≠" if row.differs else "   ", "red"), (f"{row.line:>{gutter}}", "dim")]
        for text, colour in ((left, "green"), (right, "red")):
            end, text = len(text) - same_at_end, pad(text, column)
            parts = [(text[:same], ""), (text[same:end], f"bold {colour}"), (text[end:], "")]
            line += [(" │ ", "dim"), *(parts if row.differs else [(text, "dim")])]
        lines.append(line)
    return lines


def _shown(side: str | None) -> str:
    return "(end)" if side is None else show_whitespace(side)

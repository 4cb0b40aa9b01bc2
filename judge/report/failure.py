"""One failure explained in full: the input, the diff, and the end of stderr."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Literal

from judge.checkers.streams import shared_length
from judge.files.cleaning import as_text
from judge.model.cause import Turn
from judge.model.description import Picture
from judge.model.limits import format_size
from judge.model.problem import Case, Problem
from judge.model.results import CaseResult, DiffRow
from judge.model.verdict import Verdict
from judge.report.screen import VERDICT_STYLES
from judge.report.text import (
    Line,
    cut,
    display_width,
    line_width,
    lines_of,
    pad,
    show_whitespace,
    unwrapped,
    wrap,
)

_INPUT_LINES, _STDERR_LINES, _MESSAGE_LINES, _PICTURE_LINES = 14, 12, 8, 22
_FIRST_TURNS, _LAST_TURNS = 5, 18
_LARGEST_DRAWN = 1 << 16

Detail = Literal["short", "stderr", "whole"]
"""How much of the evidence is shown: excerpts, excerpts with all of stderr, or everything."""


def explain(
    result: CaseResult,
    width: int,
    pictures: Sequence[Picture] = (),
    rerun: str = "",
    detail: Detail = "short",
) -> list[Line]:
    style = VERDICT_STYLES[result.verdict]
    lines: list[Line] = [[(result.verdict.meaning, style), (" on ", ""), (result.name, "bold")]]
    lines += _wrapped(result.description, width, "dim")
    lines += _wrapped(result.message, width, "")[: None if detail == "whole" else _MESSAGE_LINES]
    if evidence := result.evidence:
        if evidence.command:
            lines += section("command", unwrapped(evidence.command))
        for name, text in evidence.files:
            body = unwrapped(text) if detail == "whole" else text_lines(text, 0, width, _INPUT_LINES)
            lines += section(f"the file {name}", body)
        if detail == "whole" and evidence.input and not evidence.truncated:
            shown = unwrapped(evidence.input)
        else:
            shown = text_lines(evidence.input, evidence.input_bytes, width, _INPUT_LINES, evidence.truncated)
        if evidence.has_input:
            lines += section("input", beside(shown, pictures, width, _PICTURE_LINES))
        if evidence.diff:
            lines += [[], *side_by_side(evidence.diff, width)]
        if detail == "whole" or not evidence.diff:
            is_whole = detail == "whole" or (detail == "stderr" and result.verdict is Verdict.RE)
            lines += stream_lines("output", evidence.output, width, is_whole)
        lines += stream_lines("stderr", evidence.stderr, width, detail != "short")
    if result.hint:
        lines += [[], *_wrapped(f"Hint: {result.hint}", width, "yellow")]
    if rerun:
        lines += [[], [("  run it alone: ", "dim"), (rerun, "cyan")]]
    return lines


def _wrapped(text: str, width: int, style: str) -> list[Line]:
    return [[("  " + row, style)] for row in wrap(text, width - 2) if row]


def stream_lines(name: str, text: str, width: int, is_whole: bool) -> list[Line]:
    """Shows what a program wrote, or only the end of it."""
    if not text.strip():
        return []
    if is_whole:
        return section(name, unwrapped(text))
    rows = lines_of(text)
    title = name if len(rows) <= _STDERR_LINES else f"end of {name}"
    return section(title, [[(cut(row, width - 4), "")] for row in rows[-_STDERR_LINES:]])


def dialogue_lines(dialogue: Sequence[Turn], width: int, is_whole: bool = False) -> list[Line]:
    turns = list(dialogue)
    if not is_whole and len(turns) > _FIRST_TURNS + _LAST_TURNS + 1:
        turns[_FIRST_TURNS:-_LAST_TURNS] = [Turn("omitted", "--all shows more")]
    body: list[Line] = []
    for turn in turns:
        if turn.speaker == "omitted":
            body.append([(f"… {turn.text}", "dim")])
        else:
            text = turn.text if is_whole else cut(turn.text, width - 16)
            body.append(
                [(f"{turn.speaker:<12}", "dim"), (text, "cyan" if turn.speaker == "solution" else "")]
            )
    return section("dialogue", body) if body else []


def pictures_of(problem: Problem, case: Case) -> list[Picture]:
    if not problem.authoring.description:
        return []  # Its cases may be left to be generated, and so have no files.
    with case.input.open("rb") as file:
        return pictures_in(problem, file.read(_LARGEST_DRAWN + 1))


def pictures_in(problem: Problem, data: bytes) -> list[Picture]:
    if not problem.authoring.description or len(data) > _LARGEST_DRAWN:
        return []
    rows = as_text(data).rstrip().splitlines()
    return problem.authoring.description.pictures("".join(row.rstrip() + "\n" for row in rows).encode())


def section(title: str, body: Iterable[Line]) -> list[Line]:
    return [[], [(f"  {title}", "bold")], *([("  │ ", "dim"), *line] for line in body)]


def text_lines(text: str, whole_bytes: int, width: int, most: int, truncated: bool = False) -> list[Line]:
    """Shows the first lines. `truncated` says that `text` is itself only the start."""
    if not text:
        return [[("(empty)", "dim")]]
    rows = lines_of(text)
    lines = [[(cut(row, width - 4), "")] for row in rows[:most]]
    if len(rows) > most or truncated:
        lines.append([(f"… {format_size(whole_bytes)} in all" if whole_bytes else "…", "dim")])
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
    rows: list[Line] = [[(cell.text, cell.style) for cell in row[:width]] for row in picture[:most]]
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
    pairs = [["(end)" if side is None else show_whitespace(side) for side in row.sides] for row in rows]
    widest = max(display_width(text) for pair in pairs for text in pair)
    column = min((width - gutter - 9) // 2, max(12, widest))
    lines: list[Line] = [[(" " * (gutter + 6) + pad("expected", column + 3) + "got", "bold")]]
    for row, (left, right) in zip(rows, pairs, strict=True):
        same, same_at_end = shared_ends(left, right)
        line: Line = [("  ≠" if row.differs else "   ", "red"), (f"{row.line:>{gutter}}", "dim")]
        for text, colour in ((left, "green"), (right, "red")):
            end, text = len(text) - same_at_end, pad(text, column)
            parts = [(text[:same], ""), (text[same:end], f"bold {colour}"), (text[end:], "")]
            line += [(" │ ", "dim"), *(parts if row.differs else [(text, "dim")])]
        lines.append(line)
    return lines


def shared_ends(left: str, right: str) -> tuple[int, int]:
    """Says how many characters are the same at the start, and how many of the rest at the end."""
    start = shared_length(left, right)
    return start, shared_length(left[start:][::-1], right[start:][::-1])

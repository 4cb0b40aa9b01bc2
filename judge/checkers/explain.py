"""Putting a mismatch into words, and into the rows of a diff."""

from typing import BinaryIO

from judge.checkers import positions, streams
from judge.checkers.comparisons import Mismatch, compare
from judge.files.streams import chunks, read_at, size_of
from judge.model.problem import Comparison
from judge.model.results import DiffRow

_ROWS_BEFORE, _ROWS_FROM = 2, 6
_ROW_BYTES = 160
_BYTES_BEFORE_DIFFERENCE = 12
_ALWAYS_IN_VIEW = 24


def describe(mismatch: Mismatch, expected: BinaryIO, got: BinaryIO) -> str:
    """One line on what is wrong."""
    if not size_of(got):
        return "no output"
    if compare(Comparison("tokens"), expected, got) is None:
        return "differs only in spacing or line breaks"
    if compare(Comparison("tokens_in_any_case"), expected, got) is None:
        lines = (streams.evenly_spaced(map(bytes.lower, chunks(file)), True) for file in (expected, got))
        also_spacing = mismatch.by_line and streams.first_difference(*lines) is not None
        return "differs only in letter case" + " and spacing" * also_spacing
    wanted, found = _token_at(expected, mismatch.expected_at), _token_at(got, mismatch.got_at)
    line, got_line = (
        positions.line_at(expected, mismatch.expected_at)[0],
        positions.line_at(got, mismatch.got_at)[0],
    )
    if not found:
        return f"the output ends early: line {line} should have {wanted or 'more'}"
    if not wanted:
        return f"line {got_line}: extra output {found}"
    if mismatch.by_line and line != got_line:
        if line < got_line:
            return f"line {line}: expected {wanted}, got the end of the line"
        return f"line {got_line}: expected the end of the line, got {found}"
    return f"line {got_line}: expected {wanted}, got {found}"


def _token_at(file: BinaryIO, offset: int) -> str:
    """The token round the offset, or else the next; cut short and in quotes. Empty at the end."""
    reach = 24
    before = read_at(file, max(0, offset - reach), min(offset, reach))
    after = read_at(file, offset, reach + 1)
    head = (before + b"x").split()[-1][:-1]
    if not head and after[:1].isspace():
        after = read_at(file, positions.of_visible_byte(file, offset, 0), reach + 1)
    tail = (b"x" + after).split()[0][1:]
    text = (head + tail[:reach]).decode(errors="replace")
    return f"'{'…' * (len(head) == reach)}{text}{'…' * (len(tail) > reach)}'" if text else ""


def diff_rows(mismatch: Mismatch, expected: BinaryIO, got: BinaryIO) -> tuple[DiffRow, ...]:
    """A few lines before the first difference, and a few from it on."""
    files = (expected, got)
    offsets = (mismatch.expected_at, mismatch.got_at)
    lines, starts = map(list, zip(*map(positions.line_at, files, offsets), strict=True))
    columns = [offset - start for offset, start in zip(offsets, starts, strict=True)]
    if mismatch.by_line and lines[0] != lines[1]:
        ended = [offset >= size_of(file) for file, offset in zip(files, offsets, strict=True)]
        leader = min((0, 1), key=lambda side: (ended[side], lines[side]))
        lines, columns = [lines[leader]] * 2, [columns[leader]] * 2
        starts = [positions.of_line(file, lines[0]) for file in files]
    before = min(_ROWS_BEFORE, min(lines) - 1)
    for _ in range(before):
        starts = list(map(positions.previous_line, files, starts))
    rows: list[DiffRow] = []
    for step in range(-before, _ROWS_FROM):
        cuts = [column - _BYTES_BEFORE_DIFFERENCE if column > _ALWAYS_IN_VIEW else 0 for column in columns]
        cuts = cuts if step == 0 else [0, 0]
        left, right = map(_line_from, files, starts, cuts)
        if left is None and right is None and step > 0:
            break
        differs = step == 0 or (step > 0 and (left or "").split() != (right or "").split())
        rows.append(DiffRow(lines[1] + step, left, right, differs, (cuts[0], cuts[1])))
        starts = list(map(positions.next_line, files, starts))
    return tuple(rows)


def _line_from(file: BinaryIO, start: int, cut: int) -> str | None:
    """With its line break, if that is within reach. None past the end of the file."""
    if start >= size_of(file):
        return None
    line, newline, _ = read_at(file, start + cut, _ROW_BYTES).partition(b"\n")
    return (line + newline).decode(errors="replace") + "…" * (len(line) == _ROW_BYTES)

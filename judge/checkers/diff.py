"""The rows of a diff: a few lines of the answer and of the output, side by side."""

import re
from typing import BinaryIO

from judge.checkers.comparisons import Mismatch, find_mismatch
from judge.checkers.positions import Position, of_line, place_of
from judge.files.streams import excerpt_text, read_at, size_of
from judge.model.results import DiffRow

_ROWS_BEFORE, _ROWS_FROM = 2, 6
_UNMARKED_ROWS = 12
_ROW_BYTES = 160
_BYTES_BEFORE_DIFFERENCE = 12
_ALWAYS_IN_VIEW = 24
_NAMED_LINE = r"(?i)\b(?:line|row) #?(\d{1,9})\b|\b(\d{1,9})(?:st|nd|rd|th) (?:line|row)"


def diff_rows(mismatch: Mismatch, expected: BinaryIO, got: BinaryIO) -> tuple[DiffRow, ...]:
    """A few lines before the first difference, and a few from it on."""
    left, right = place_of(expected, mismatch.expected_at), place_of(got, mismatch.got_at)
    if mismatch.by_line and left.line != right.line:
        # Both sides show one line: the earlier, unless its file has ended there.
        left_ended, right_ended = mismatch.expected_at >= size_of(expected), mismatch.got_at >= size_of(got)
        if (left_ended, left.line) < (right_ended, right.line):
            right = left
        else:
            left = right
    rows = []
    for row in _rows(expected, left, got, right, _ROWS_FROM):
        words_differ = (row.expected or "").split() != (row.got or "").split()
        rows.append(row._replace(differs=row.line == right.line or (row.line > right.line and words_differ)))
    return tuple(rows)


def rows_beside(expected: BinaryIO, got: BinaryIO, message: str) -> tuple[DiffRow, ...]:
    """For an output that a checker program refused with this message.

    A line that differs from the answer may well be right, so only a line that the message names is marked.
    """
    mismatch = find_mismatch("lines", expected, got)
    if not mismatch:
        return ()
    named = re.search(_NAMED_LINE, message)
    line = int(named[1] or named[2]) if named else 0
    if 1 <= line <= place_of(got, size_of(got)).line:
        rows = _rows(expected, Position(line), got, Position(line), _ROWS_FROM)
        return tuple(row._replace(differs=row.line == line) for row in rows)
    first = Position(min(place_of(expected, mismatch.expected_at).line, place_of(got, mismatch.got_at).line))
    return tuple(_rows(expected, first, got, first, _UNMARKED_ROWS))


def _rows(expected: BinaryIO, left: Position, got: BinaryIO, right: Position, count: int) -> list[DiffRow]:
    """Unmarked rows: a few before the two places, and up to `count` from them on."""
    before = min(_ROWS_BEFORE, left.line - 1, right.line - 1)
    left_start = of_line(expected, 0, left.line - 1 - before)
    right_start = of_line(got, 0, right.line - 1 - before)
    rows = []
    for step in range(-before, count):
        left_skip, right_skip = (_skipped(left), _skipped(right)) if step == 0 else (0, 0)
        wanted, found = _line_from(expected, left_start, left_skip), _line_from(got, right_start, right_skip)
        if wanted is None and found is None and step > 0:
            break
        rows.append(DiffRow(right.line + step, wanted, found, False, (left_skip, right_skip)))
        left_start, right_start = of_line(expected, left_start, 1), of_line(got, right_start, 1)
    return rows


def _skipped(place: Position) -> int:
    """How much of a line's start is cut to bring the place into view."""
    return place.column - _BYTES_BEFORE_DIFFERENCE if place.column > _ALWAYS_IN_VIEW else 0


def _line_from(file: BinaryIO, start: int, skipped: int) -> str | None:
    """The line has its line break, if that is within reach. It is None past the end of the file."""
    if start >= size_of(file):
        return None
    line, newline, _ = read_at(file, start + skipped, _ROW_BYTES).partition(b"\n")
    text = excerpt_text(line + newline, skipped > 0, len(line) == _ROW_BYTES)
    return text + "…" if len(line) == _ROW_BYTES else text

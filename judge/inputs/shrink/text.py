"""Shrinks a failing input that has no description, by guessing which numbers are counts.

In `3 / a / b / c`, the guess `_rows` takes the 3 for a count of lines, so that cutting `b` gives `2 / a / c`.
Each guess is tried on each of the first numbers. A wrong one gives inputs that `still_fails` refuses.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby, islice

from judge.inputs.shrink.search import Cut, ShrinkSearch, change_spans, drop_spans, lower

Lines = list[list[bytes]]
Guess = Callable[[Lines, int, int, Cut], Lines | None]
"""It cuts what the number in this row and column counts, or returns None if the guess does not fit."""

_INTEGER = re.compile(rb"0|-?[1-9][0-9]{0,99}")
_MOST_LINES = 200
_MOST_COUNTS_ON_A_LINE = 5
_MOST_NUMBERS = 100


def shrink_text(data: bytes, still_fails: Callable[[bytes], bool]) -> bytes:
    """The smallest input found for which `still_fails` holds, which must also check that it is valid."""
    search = ShrinkSearch(data, still_fails)
    text = _TextShrinker(search)
    return search.run(text.cut_counted, text.cut_lines, text.cut_within_lines, text.lower_numbers)


class _TextShrinker:
    def __init__(self, search: ShrinkSearch) -> None:
        self._search = search
        self._ending = b"\n" if search.best.endswith(b"\n") else b""
        self._lines = [line.split(b" ") for line in search.best.removesuffix(b"\n").split(b"\n")]

    def cut_counted(self) -> None:
        guesses: list[Guess] = [partial(_blocks, counter) for counter in (0, 1, None)]
        guesses += [_square, _rows, _edges, _columns, _rest_of_line]
        for row in self._first_rows():
            if row > 1 and len(self._lines[row]) == len(self._lines[row - 1]):
                continue  # This is the middle of a table.
            for column in range(_MOST_COUNTS_ON_A_LINE):
                for guess in guesses:
                    if self._count(row, column) and guess(self._lines, row, column, Cut()):
                        attempt = partial(self._cut_counted, guess, row, column)
                        drop_spans(partial(self._count, row, column), attempt)

    def cut_lines(self) -> None:
        drop_spans(lambda: len(self._lines), lambda cut: self._offer(cut.apply(self._lines)))

    def cut_within_lines(self) -> None:
        for row in self._first_rows():
            self._cut_line(row)

    def lower_numbers(self) -> None:
        places = [
            (row, column)
            for row, line in enumerate(self._lines)
            for column, token in enumerate(line)
            if _INTEGER.fullmatch(token) and token != b"0"
        ]
        change_spans(len(places), lambda span: self._set(places[span.start : span.stop], 1))
        for row, column in places[:_MOST_NUMBERS]:
            lower(int(self._lines[row][column]), 0, partial(self._set, [(row, column)]))

    def _first_rows(self) -> Iterator[int]:
        return (row for row in range(_MOST_LINES) if row < len(self._lines))

    def _count(self, row: int, column: int) -> int:
        return _count_at(self._lines[row], column)

    def _cut_counted(self, guess: Guess, row: int, column: int, cut: Cut) -> bool:
        lines, count = guess(self._lines, row, column, cut), self._count(row, column) - cut.size
        return lines is not None and self._offer(_with(lines, [(row, column)], count))

    def _cut_line(self, row: int) -> None:
        def offer(tokens: list[bytes]) -> bool:
            return self._offer([*self._lines[:row], tokens, *self._lines[row + 1 :]])

        drop_spans(lambda: len(self._lines[row]), lambda cut: offer(cut.apply(self._lines[row])))
        if len(self._lines[row]) == 1 and not _INTEGER.fullmatch(self._lines[row][0]):
            drop_spans(lambda: len(self._lines[row][0]), lambda cut: offer(_narrowed(self._lines[row], cut)))

    def _set(self, places: list[tuple[int, int]], number: int) -> bool:
        lines = _with(self._lines, places, number)
        return lines == self._lines or self._offer(lines)

    def _offer(self, lines: Lines) -> bool:
        candidate = b"\n".join(map(b" ".join, lines)) + (self._ending if lines else b"")
        if failed := self._search.is_new(candidate) and self._search.fails(candidate):
            self._lines = lines
        return failed


def _count_at(line: list[bytes], column: int) -> int:
    return max(int(line[column]), 0) if column < len(line) and _INTEGER.fullmatch(line[column]) else 0


def _with(lines: Lines, places: list[tuple[int, int]], number: int) -> Lines:
    lines = list(lines)
    for row in {row for row, _ in places}:
        lines[row] = list(lines[row])
    for row, column in places:
        lines[row][column] = b"%d" % number
    return lines


def _narrowed(line: list[bytes], cut: Cut) -> list[bytes]:
    return [bytes(cut.apply(line[0]))] if len(line) == 1 else cut.apply(line)


def _width(line: list[bytes]) -> int:
    return len(line[0]) if len(line) == 1 else len(line)


def _runs(lines: Lines, row: int, measure: Callable[[list[bytes]], int]) -> Iterator[range]:
    """Yields the runs of lines of one measure that start just below the row, or a line or two further."""
    for start in range(row + 1, min(row + 4, len(lines))):
        _, run = next(groupby(islice(lines, start, None), measure))
        yield range(start, start + len(list(run)))


def _rows(lines: Lines, row: int, column: int, cut: Cut, fewer: int = 0) -> Lines | None:
    """It counts lines of one shape. Twice as many are two grids of the same height."""
    count = _count_at(lines[row], column) - fewer
    for run in _runs(lines, row, len):
        if 0 < count <= len(run):
            tops = run[::count] if len(run) % count == 0 and len(run) <= 4 * count else run[:1]
            spans = [range(top + span.start, top + span.stop) for top in tops for span in cut.spans]
            return Cut(spans).apply(lines)
    return None


def _edges(lines: Lines, row: int, column: int, cut: Cut) -> Lines | None:
    """A tree has one line fewer than its count."""
    if len(lines) - row > _count_at(lines[row], column) + 1:
        return None
    edges = Cut(range(max(span.start - 1, 0), span.stop - 1) for span in cut.spans)
    return _rows(lines, row, column, edges, fewer=1)


def _columns(lines: Lines, row: int, column: int, cut: Cut) -> Lines | None:
    """It counts the tokens, or the characters, of the lines that are that wide."""
    for run in _runs(lines, row, _width):
        if _width(lines[run.start]) == _count_at(lines[row], column):
            return [_narrowed(line, cut) if at in run else line for at, line in enumerate(lines)]
    return None


def _square(lines: Lines, row: int, column: int, cut: Cut) -> Lines | None:
    narrowed = _columns(lines, row, column, cut)
    return narrowed and _rows(narrowed, row, column, cut)


def _rest_of_line(lines: Lines, row: int, column: int, cut: Cut) -> Lines | None:
    head, rest = lines[row][: column + 1], lines[row][column + 1 :]
    if len(rest) != _count_at(head, column):
        return None
    return [*lines[:row], head + cut.apply(rest), *lines[row + 1 :]]


def _blocks(counter: int | None, lines: Lines, row: int, column: int, cut: Cut) -> Lines | None:
    """It counts tests that fill the input: each a few lines, plus the number at `counter` in its first."""
    count = _count_at(lines[row], column)
    for fixed in range(5):
        tops = [row + 1]
        while len(tops) <= count and tops[-1] < len(lines):
            counted = 0 if counter is None else _count_at(lines[tops[-1]], counter)
            tops.append(tops[-1] + max(fixed + counted, 1))
        if len(tops) == count + 1 and tops[-1] == len(lines):
            return Cut(range(tops[span.start], tops[span.stop]) for span in cut.spans).apply(lines)
    return None

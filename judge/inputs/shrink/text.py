"""Shrinks a failing input that has no description, by guessing which numbers are counts.

In `3 / a / b / c`, the guess `_rows` takes the 3 for a count of lines, so that cutting `b` gives `2 / a / c`.
Each guess is tried on each of the first numbers. A wrong one gives inputs that `still_fails` refuses.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, takewhile

from judge.inputs.shrink.search import Cut, Search, change_spans, drop_spans, lower

Lines = list[list[bytes]]
Cutter = Callable[[Cut], Lines]
"""Removes some of what a count counts."""
Guess = Callable[[Lines, int, int, int], Cutter | None]
"""Given the row, column and value of a number, what it may count."""

_INTEGER = re.compile(rb"0|-?[1-9][0-9]{0,99}")
_MOST_LINES = 200
_MOST_COUNTS_ON_A_LINE = 5
_MOST_NUMBERS = 100


def shrink_text(data: bytes, still_fails: Callable[[bytes], bool]) -> bytes:
    """The smallest input found for which `still_fails` holds, which must also check that it is valid."""
    search = Search(data, still_fails)
    text = _Text(search)
    return search.run(text.cut_counted, text.cut_lines, text.cut_within_lines, text.lower_numbers)


class _Text:
    def __init__(self, search: Search) -> None:
        self._search = search
        self._ending = b"\n" if search.best.endswith(b"\n") else b""
        self._lines = [line.split(b" ") for line in search.best.removesuffix(b"\n").split(b"\n")]

    def cut_counted(self) -> None:
        guesses: list[Guess] = [partial(_blocks, counter) for counter in (0, 1, None)]
        guesses += [_square, _rows, _edges, _columns, _rest_of_line]
        for row in self._first_rows():
            if row > 1 and _is_as_long(self._lines[row], self._lines[row - 1]):
                continue  # This is the middle of a table.
            for column in range(_MOST_COUNTS_ON_A_LINE):
                for guess in guesses:
                    if (count := self._count(row, column)) and guess(self._lines, row, column, count):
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
        count = self._count(row, column)
        cutter = guess(self._lines, row, column, count)
        return cutter is not None and self._offer(_with(cutter(cut), [(row, column)], count - cut.size))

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


def _run(lines: Lines, start: int, belongs: Callable[[list[bytes]], bool]) -> int:
    """Counts the lines in a row that belong."""
    return sum(1 for _ in takewhile(belongs, islice(lines, start, None)))


def _narrowed(line: list[bytes], cut: Cut) -> list[bytes]:
    return [bytes(cut.apply(line[0]))] if len(line) == 1 else cut.apply(line)


def _rows(lines: Lines, row: int, column: int, count: int) -> Cutter | None:
    """It counts lines of one shape, next or after a line or two. Twice as many are two such grids."""
    for start in range(row + 1, min(row + 4, len(lines))):
        run = _run(lines, start, partial(_is_as_long, lines[start]))
        if 0 < count <= run:
            height = run if run % count == 0 and run <= 4 * count else count
            return partial(_without_rows, lines, range(start, start + height, count))
    return None


def _is_as_long(line: list[bytes], other: list[bytes]) -> bool:
    return len(line) == len(other)


def _without_rows(lines: Lines, tops: range, cut: Cut) -> Lines:
    return Cut(range(top + span.start, top + span.stop) for top in tops for span in cut.spans).apply(lines)


def _edges(lines: Lines, row: int, column: int, count: int) -> Cutter | None:
    """A tree has one line fewer than its count."""
    cutter = _rows(lines, row, column, count - 1) if len(lines) - row <= count + 1 else None
    if cutter is None:
        return None
    return lambda cut: cutter(Cut(range(max(span.start - 1, 0), span.stop - 1) for span in cut.spans))


def _columns(lines: Lines, row: int, column: int, count: int) -> Cutter | None:
    """It counts the tokens, or the characters, of the lines that are that wide."""

    def is_as_wide(line: list[bytes]) -> bool:
        return (len(line[0]) if len(line) == 1 else len(line)) == count

    for start in range(row + 1, min(row + 4, len(lines))):
        if run := _run(lines, start, is_as_wide):
            return partial(_narrow_lines, lines, start, start + run)
    return None


def _narrow_lines(lines: Lines, start: int, stop: int, cut: Cut) -> Lines:
    return [*lines[:start], *(_narrowed(line, cut) for line in lines[start:stop]), *lines[stop:]]


def _square(lines: Lines, row: int, column: int, count: int) -> Cutter | None:
    narrow = _columns(lines, row, column, count)
    if narrow is None or _rows(lines, row, column, count) is None:
        return None

    def cutter(cut: Cut) -> Lines:
        narrowed = narrow(cut)
        shorten = _rows(narrowed, row, column, count)
        return shorten(cut) if shorten else narrowed

    return cutter


def _rest_of_line(lines: Lines, row: int, column: int, count: int) -> Cutter | None:
    head, rest = lines[row][: column + 1], lines[row][column + 1 :]
    if len(rest) != count:
        return None
    return lambda cut: [*lines[:row], head + cut.apply(rest), *lines[row + 1 :]]


def _blocks(counter: int | None, lines: Lines, row: int, column: int, count: int) -> Cutter | None:
    """It counts tests that fill the input: each a few lines, plus the number at `counter` in its first."""
    for fixed in range(5):
        tops = [row + 1]
        while len(tops) <= count and tops[-1] < len(lines):
            counted = 0 if counter is None else _count_at(lines[tops[-1]], counter)
            tops.append(tops[-1] + max(fixed + counted, 1))
        if len(tops) == count + 1 and tops[-1] == len(lines):
            return partial(_without_blocks, lines, tops)
    return None


def _without_blocks(lines: Lines, tops: list[int], cut: Cut) -> Lines:
    return Cut(range(tops[span.start], tops[span.stop]) for span in cut.spans).apply(lines)

"""What makes a reference a program: reading its input, and saying what is wrong with it."""

import gc
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from .cells import BoardError

Meaning = TypeVar("Meaning")


class Reader:
    """The words of an input, in order, however they are spaced."""

    def __init__(self, text: str) -> None:
        self._words = ((n, word) for n, line in enumerate(text.splitlines(), 1) for word in line.split())
        self._line = 1

    def number(self) -> int:
        word = self._word()
        try:
            return int(word)
        except ValueError:
            raise self._unexpected("a whole number", word) from None

    def size(self) -> int:
        size = self.number()
        if size < 1:
            raise self._unexpected("a size of at least 1", str(size))
        return size

    def numbers(self, rows: int, columns: int) -> list[list[int]]:
        return [[self.number() for _ in range(columns)] for _ in range(rows)]

    def words(self, rows: int, columns: int, meanings: Mapping[str, Meaning]) -> list[list[Meaning]]:
        """A grid with spaces between its cells."""
        return [[self._look_up(self._word(), meanings) for _ in range(columns)] for _ in range(rows)]

    def characters(self, rows: int, columns: int, meanings: Mapping[str, Meaning]) -> list[list[Meaning]]:
        """A grid with one character for each cell."""
        grid = []
        for _ in range(rows):
            row = self._word()
            if len(row) != columns:
                raise self._unexpected(f"a row of {columns} characters", row)
            grid.append([self._look_up(character, meanings) for character in row])
        return grid

    def end(self) -> None:
        self._line, word = next(self._words, (self._line, ""))
        if word:
            raise self._unexpected("the end of the input", word)

    def _word(self) -> str:
        self._line, word = next(self._words, (self._line, ""))
        if not word:
            raise BoardError(f"line {self._line}: the input ends too early")
        return word

    def _look_up(self, symbol: str, meanings: Mapping[str, Meaning]) -> Meaning:
        if symbol not in meanings:
            raise self._unexpected(" or ".join(map(repr, meanings)), symbol)
        return meanings[symbol]

    def _unexpected(self, wanted: str, found: str) -> BoardError:
        return BoardError(f"line {self._line}: expected {wanted}, found {found[:40]!r}")


def run(solve: Callable[[Reader], Iterable[object]]) -> None:
    """Print the lines that `solve` yields for standard input, or one line of error with exit status 2."""
    gc.freeze()  # Else the exit spends longer collecting NumPy's objects than most boards take.
    sys.set_int_max_str_digits(0)
    reader = Reader(sys.stdin.buffer.read().decode("utf-8-sig", "replace"))
    try:
        lines = list(solve(reader))
        reader.end()
    except BoardError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    print(*lines, sep="\n")

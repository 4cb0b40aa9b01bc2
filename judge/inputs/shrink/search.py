"""What both shrinkers share: the order in which to try things, and when to stop."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import TypeVar

T = TypeVar("T")

MOST_CALLS = 3000
_MOST_CANDIDATES = 50_000
_MOST_BYTES = 20_000_000
_MOST_BYTES_PER_INPUT_BYTE = 40
_SHORT = 256
_MOST_MISSES = 6


class OutOfEffort(Exception):
    """It ends the search. `still_fails` may raise it too, for a budget of its own."""


class ShrinkSearch:
    """Keeps the best failing input, and sees that none is offered twice and that the search ends."""

    def __init__(self, data: bytes, still_fails: Callable[[bytes], bool]) -> None:
        self.best = data
        self._still_fails = still_fails
        self._seen = {hash(data)}
        self._calls_left = MOST_CALLS
        self._candidates_left = _MOST_CANDIDATES
        self._bytes_left = _MOST_BYTES + _MOST_BYTES_PER_INPUT_BYTE * len(data)

    def is_new(self, candidate: bytes) -> bool:
        self._candidates_left -= 1
        self._bytes_left -= max(len(candidate), len(self.best) // 4)
        if min(self._candidates_left, self._bytes_left) < 0 or not self._calls_left:
            raise OutOfEffort
        is_new = hash(candidate) not in self._seen
        self._seen.add(hash(candidate))
        return is_new

    def fails(self, candidate: bytes) -> bool:
        self._calls_left -= 1
        if failed := self._still_fails(candidate):
            self.best = candidate
        return failed

    def run(self, *passes: Callable[[], None]) -> bytes:
        """A pass runs only when those before it have nothing more to give."""
        index = 0
        with suppress(OutOfEffort):
            while index < len(passes):
                before = self.best
                passes[index]()
                index = index + 1 if self.best is before else 0
        return self.best


class Cut:
    """Indices to remove from a sequence, as spans that do not overlap."""

    def __init__(self, spans: Iterable[range] = ()) -> None:
        self.spans = sorted((span for span in spans if span), key=lambda span: span.start)
        self._starts = [span.start for span in self.spans]
        self._removed = [0, *accumulate(span.stop - span.start for span in self.spans)]
        self.size = self._removed[-1]

    def __contains__(self, index: int) -> bool:
        return self.renumber(index) == self.renumber(index + 1)

    def renumber(self, index: int) -> int:
        """Where the element at this index will be, or else the next one that stays."""
        before = bisect_right(self._starts, index)
        if before:
            index = max(index, self.spans[before - 1].stop)
        return index - self._removed[before]

    def mirrored(self, length: int) -> "Cut":
        return Cut(range(length - span.stop, length - span.start) for span in self.spans)

    def apply(self, values: Sequence[T], width: int = 1) -> list[T]:
        """With a width, an index stands for a row of that many values."""
        kept: list[T] = []
        start = 0
        for span in self.spans:
            kept += values[start : span.start * width]
            start = span.stop * width
        kept += values[start:]
        return kept


def drop_spans(count: Callable[[], int], attempt: Callable[[Cut], bool]) -> None:
    """Tries to remove ever narrower spans from a sequence whose length is `count()`."""
    for kept in range(min(count(), 4)):
        if attempt(Cut([range(kept, count())])):
            break
    for width in _widths(count()):
        # Even widths keep parity. Narrow spans are tried at every offset.
        stride = width if width > 3 or count() > _SHORT else 1
        stop, misses = count(), 0
        while stop > 0 and misses < _MOST_MISSES and (stride > 1 or stop >= width):
            start = max(stop - width, 0)
            if attempt(Cut([range(start, stop)])):
                stop, misses = min(start + width - stride, count()), 0
            else:
                stop, misses = stop - stride, misses + (count() > _SHORT)


def change_spans(count: int, attempt: Callable[[range], bool]) -> None:
    """Tries a change on all of a sequence, and on the halves of each span that refuses it."""
    spans = [range(count)] if count else []
    while spans and (len(spans) <= 4 * _MOST_MISSES or count <= _SHORT):
        refused = [span for span in spans if not attempt(span) and len(span) > 1]
        spans = [half for span in refused for half in (span[: len(span) // 2], span[len(span) // 2 :])]


def _widths(count: int) -> Iterator[int]:
    for exponent in reversed(range((count - 1).bit_length())):
        yield 2**exponent
    if count > 3:
        yield 3


def lower(value: int, target: int, attempt: Callable[[int], bool]) -> None:
    """Moves a number as near to the target as it will go, in steps that are logarithmic in where it ends."""
    sign, distance = (1 if value > target else -1), abs(value - target)
    for step in range(4):
        if step >= distance or attempt(target + sign * step):
            return
    # A number that can neither be halved nor go one or two nearer is not worth a whole bisection.
    refused, accepted = 3, 0
    for step in (distance // 2, distance - 1, distance - 2):
        if attempt(target + sign * step):
            accepted = step
            break
    while accepted - refused > 1:
        middle = min(refused * refused, (refused + accepted) // 2)
        if attempt(target + sign * middle):
            accepted = middle
        else:
            refused = middle

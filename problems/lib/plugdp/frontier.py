"""Every state of the frontier, and where each move of the next cell takes it.

A state is a word of width + 1 slots, two bits each. It is read round the frontier from the next cell: the
plug on its left, the plug above it, the rest of the row above, then the plugs below this row's finished
cells. The cell consumes the first two slots, and puts its right plug first and its down plug last. So every
cell of every row has the same moves, and they are worked out once.
"""

from __future__ import annotations

from math import comb
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Words = NDArray[np.int64]

NONE, OPEN, CLOSE = 0, 1, 2


def count_states(width: int, *, paired: bool) -> int:
    if not paired:
        return 1 << width
    slots = width + 1
    return sum(comb(slots, 2 * k) * comb(2 * k, k) // (k + 1) for k in range(slots // 2 + 1))


class Frontier:
    """With `paired`, plugs are brackets that match the two ends of each path. Otherwise all are OPEN.

    States are numbered in the order of their words, so those that enter a cell alike form a slice:
    `from_nowhere`, `from_above`, `from_left` and `from_both`. The arrays `skip`, `start`, `go_right`,
    `go_down` and `join` give the state after that move, for each state of the slice that can make it.
    """

    def __init__(self, width: int, *, paired: bool) -> None:
        rest = width - 1
        # What can follow the first two slots, when these hold no plug, one plug or two.
        after_none, after_one, after_two = _bracket_tails(rest) if paired else _plain_tails(rest)
        groups = [
            (NONE, NONE, after_none),
            (NONE, OPEN, after_one),
            (OPEN, NONE, after_one),
            (OPEN, OPEN, after_two),
        ]
        if paired:
            groups.append((OPEN, CLOSE, after_none))
        self._words = np.concatenate([(left << 2 | up) << 2 * rest | tails for left, up, tails in groups])
        self._inside: dict[int, NDArray[np.bool_]] = {}
        self.size = len(self._words)

        ends = np.cumsum([len(tails) for _, _, tails in groups]).tolist()
        self.from_nowhere = slice(0, ends[0])
        self.from_above = slice(ends[0], ends[1])
        self.from_left = slice(ends[1], ends[2])
        self.from_both = slice(ends[2], ends[3])
        self.last_path: int = ends[3]
        """If paired: the state whose only path has both ends at the next cell."""

        def state(right: int, tails: Words, down: int) -> NDArray[np.intp]:
            return np.searchsorted(self._words, right << 2 * width | tails << 2 | down)

        last = CLOSE if paired else OPEN
        self.skip = state(NONE, after_none, NONE)
        self.start = state(OPEN, after_none, last)
        self.go_right = state(OPEN, after_one, NONE)
        # Once an opening bracket is gone from the front, its partner is the first end of its path.
        self.go_down = state(NONE, _reopen(after_one, rest) if paired else after_one, last)
        self.join = state(NONE, _reopen(after_two, rest) if paired else after_two, NONE)

    def inside(self, column: int) -> NDArray[np.bool_]:
        """For each state after a cell of this column: does an odd number of plugs hang from its row?"""
        if column not in self._inside:
            plugs = np.bitwise_count(self._words & (4 ** (column + 1) - 1))
            self._inside[column] = plugs & 1 == 1
        return self._inside[column]


def _bracket_tails(length: int) -> tuple[Words, Words, Words]:
    """The sorted words of this length that close exactly 0, 1 and 2 earlier brackets."""
    no_words = np.zeros(0, np.int64)
    closing: dict[int, Words] = {0: np.zeros(1, np.int64)}
    for slot in range(length):
        deepest = min(slot + 1, length - slot + 1)
        closing = {
            depth: np.concatenate(
                [
                    plug << 2 * slot | closing.get(depth + change, no_words)
                    for plug, change in ((NONE, 0), (OPEN, 1), (CLOSE, -1))
                ]
            )
            for depth in range(deepest + 1)
        }
    return closing[0], closing.get(1, no_words), closing.get(2, no_words)


def _plain_tails(length: int) -> tuple[Words, Words, Words]:
    """The sorted words of this length with an even, an odd and again an even number of plugs."""
    even: Words = np.zeros(1, np.int64)
    odd: Words = np.zeros(0, np.int64)
    for slot in range(length):
        plug = OPEN << 2 * slot
        even, odd = np.concatenate([even, plug | odd]), np.concatenate([odd, plug | even])
    return even, odd, even


def _reopen(words: Words, length: int) -> Words:
    """Turn the first unmatched closing bracket of each word into an opening one."""
    depth = np.zeros(len(words), np.int8)
    searching = np.ones(len(words), np.bool_)
    passed = np.zeros(len(words), np.int8)
    for slot in reversed(range(length)):
        plug = (words >> 2 * slot).astype(np.int8) & 3
        depth += (plug & OPEN) - (plug >> 1)
        searching &= depth >= 0
        passed += searching
    return words - (np.int64(CLOSE - OPEN) << 2 * (length - 1 - passed))

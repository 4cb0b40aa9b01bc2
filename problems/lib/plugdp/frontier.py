"""Every state of the frontier, and where each move of the next cell takes it.

A state is a word of width + 1 slots, two bits each. It is read round the frontier from the next cell: the
plug on its left, the plug above it, the rest of the row above, then the plugs below this row's finished
cells. The cell consumes the first two slots, and puts its right plug first and its down plug last. So every
cell of every row has the same moves, and they are worked out once.

Two kinds of word are left out. One plug that enters from the left has the same future as one that enters from
above, so it is written as that. And a loop that closes while other paths are open has no future at all.
"""

from __future__ import annotations

from math import comb
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .cells import Visit

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Words = NDArray[np.int64]
    States = NDArray[np.intp]

NONE, OPEN, CLOSE = 0, 1, 2


def count_states(width: int, *, paired: bool) -> int:
    """An upper bound: it includes the words that a Frontier leaves out."""
    if not paired:
        return 1 << width
    slots = width + 1
    return sum(comb(slots, 2 * k) * comb(2 * k, k) // (k + 1) for k in range(slots // 2 + 1))


class Move(NamedTuple):
    """One way to pass a cell. It takes each state of the slice `sources` to its place in `targets`."""

    sources: slice
    targets: States
    is_first: bool = False
    """Whether no earlier move of its step leaves these states, so that it need not combine values."""


class Step(NamedTuple):
    """All the moves of one cell."""

    skipping: list[Move]
    visiting: list[Move]
    visited: slice
    """The states that have a visiting move."""
    size: int
    """The number of states before the cell."""


class Frontier:
    """With `paired`, plugs are brackets that match the two ends of each path. Otherwise all are OPEN.

    States are numbered in the order of their words, so those that enter a cell alike form a slice. The first
    has no plug. If paired, the last has only one path, with both ends at the next cell.
    """

    def __init__(self, width: int, *, paired: bool) -> None:
        self.width = width
        rest = width - 1
        # What can follow the first two slots, when these hold no plug, one plug or two.
        after_none, after_one, after_two = _bracket_tails(rest) if paired else _plain_tails(rest)
        groups = [(NONE, NONE, after_none), (NONE, OPEN, after_one), (OPEN, OPEN, after_two)]
        if paired:
            groups.append((OPEN, CLOSE, after_none[:1]))
        self.words = np.concatenate([(left << 2 | up) << 2 * rest | tails for left, up, tails in groups])
        self.size = len(self.words)
        self._inside: dict[int, NDArray[np.bool_]] = {}

        last = CLOSE if paired else OPEN
        skip = self._find(NONE, after_none, NONE)
        start = self._find(OPEN, after_none, last)
        go_right = self._find(OPEN, after_one, NONE)
        # Once an opening bracket is gone from the front, its partner is the first end of its path.
        go_down = self._find(NONE, _reopen(after_one, rest) if paired else after_one, last)
        join = self._find(NONE, _reopen(after_two, rest) if paired else after_two, NONE)

        # Moves from neighbouring slices are made as one, because each call of NumPy takes time.
        targets = np.concatenate([start, go_down, join])
        one_plug = len(after_none)
        skipping = [Move(slice(0, one_plug), skip)]
        at_edge = [Move(slice(one_plug, len(targets)), targets[one_plug:], is_first=True)]
        elsewhere = [
            Move(slice(0, len(targets)), targets, is_first=True),
            Move(slice(one_plug, one_plug + len(go_right)), go_right),
        ]
        columns = [elsewhere] * (width - 1) + [at_edge]
        self.steps = {
            Visit.MUST: [Step([], moves, moves[0].sources, self.size) for moves in columns],
            Visit.MAY: [Step(skipping, moves, moves[0].sources, self.size) for moves in columns],
            Visit.NEVER: [Step(skipping, [], slice(0, 0), self.size)] * width,
        }
        """The step of a cell, by its rule and its column."""

    def _find(self, right: int, tails: Words, down: int) -> States:
        """The states after a cell that has these plugs on its right and below it."""
        words = tails << 2 | down
        if right:
            # The plug takes the second slot if that is free, and else the first.
            second = 2 * self.width - 2
            words |= np.where(words >> second == NONE, right << second, right << second + 2)
            # The words that close a loop too early are the last of these, and sort after every state.
            words = words[words <= self.words[-1]]
        return np.searchsorted(self.words, words)

    def inside(self, column: int) -> NDArray[np.bool_]:
        """For each state after a cell of this column: does an odd number of plugs hang from its row?"""
        if column not in self._inside:
            plugs = np.bitwise_count(self.words & (4 ** (column + 1) - 1))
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

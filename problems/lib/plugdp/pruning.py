"""Which states the sweep carries: all of them, or only those that the chessboard's colours allow.

Colour the cells +1 and -1, as on a chessboard, and give each plug the colour of the cell that it leads into.
A state's balance is the sum of its plugs' colours. A cell on a loop has two plugs, and each either ends in it
or leads to the other colour, so the cell takes twice its own colour from the balance. If no cell is optional,
the balance before each cell is therefore known. Only the states that have it can be reached, and on a wide
board that is under half of them.

Cells are given by their index in reading order.
"""

from __future__ import annotations

from collections import Counter
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .cells import Visit
from .frontier import Frontier, Move, Step

if TYPE_CHECKING:
    from .frontier import States

PIECE_STATES = 1 << 15


class AllStates:
    """The layers hold every state of the frontier, each at its own number."""

    def __init__(self, frontier: Frontier, visits: list[Visit]) -> None:
        self.frontier = frontier
        self.visits = visits

    def kept(self, index: int) -> States | slice:
        """The frontier's states that the layers hold just before this cell, in order."""
        return slice(None)

    def place(self, index: int, state: int) -> int | None:
        """Where the layers hold a state just before this cell, if they do."""
        return state

    def step(self, index: int) -> Step:
        """The moves of this cell, between places in the layers."""
        return self.frontier.steps[self.visits[index]][index % self.frontier.width]


class _Position(NamedTuple):
    """What decides the states before a cell. Colours are chosen so that the cell itself is +1."""

    column: int
    balance: int


class BalancedStates(AllStates):
    """The layers hold only the states with the right balance, so each step has to be renumbered.

    That costs more than taking the step, so up to `spare_bytes` of steps are saved for later rows.
    """

    def __init__(self, frontier: Frontier, visits: list[Visit], spare_bytes: int) -> None:
        super().__init__(frontier, visits)
        self._positions = _positions(visits, frontier.width)
        # Each slot has its low bit set if it holds a plug.
        self._plugs = (frontier.words | frontier.words >> 1) & 0x5555_5555_5555_5555
        # These two are scratch space. To get that much memory afresh takes longer than to use it.
        self._flipped = np.empty_like(self._plugs)
        self._places = np.empty(frontier.size, np.intp)
        self._latest: dict[_Position, States] = {}
        self._saved: dict[tuple[_Position, Visit], Step] = {}
        self._uses_left = Counter(zip(self._positions, visits, strict=False))
        self._spare_bytes = spare_bytes

    def kept(self, index: int) -> States:
        position = self._positions[index]
        if position not in self._latest:
            # Flipping the slots of colour -1 adds their number to the balance, and makes it a count of bits.
            negative = _negative_slots(position.column, self.frontier.width)
            counts = np.bitwise_count(np.bitwise_xor(self._plugs, negative, out=self._flipped))
            self._latest = {position: np.flatnonzero(counts == position.balance + negative.bit_count())}
        return self._latest[position]

    def place(self, index: int, state: int) -> int | None:
        places = np.flatnonzero(self.kept(index) == state)
        return int(places[0]) if len(places) else None

    def step(self, index: int) -> Step:
        key = self._positions[index], self.visits[index]
        if key in self._saved:
            step = self._saved.pop(key)
            self._spare_bytes += _bytes(step)
        else:
            step = self._renumber(index)
        self._uses_left[key] -= 1
        if self._uses_left[key] and _bytes(step) <= self._spare_bytes:
            self._saved[key] = step
            self._spare_bytes -= _bytes(step)
        return step

    def _renumber(self, index: int) -> Step:
        after, before = self.kept(index + 1), self.kept(index)
        self._places[after] = np.arange(len(after))
        step = super().step(index)
        skipping, visiting = self._pieces(step.skipping, before), self._pieces(step.visiting, before)
        return Step(skipping, visiting, _among(before, step.visited), len(before))

    def _pieces(self, moves: list[Move], before: States) -> list[Move]:
        """The moves from these states, in pieces. Those with nearby targets run together, for the cache."""
        spans = [_among(before, move.sources) for move in moves]
        # All moves are cut at the same places, so two pieces have the same sources or none in common.
        cuts = set(range(0, len(before), PIECE_STATES))
        for span in spans:
            cuts.update((span.start, span.stop))
        pieces = []
        for start, stop in pairwise(sorted(cuts)):
            alike = []
            for move, span in zip(moves, spans, strict=True):
                if span.start <= start < span.stop:
                    targets = move.targets[before[start:stop] - move.sources.start]
                    alike.append(Move(slice(start, stop), self._places[targets]))
            for place, piece in enumerate(sorted(alike, key=_middle_target)):
                pieces.append(piece._replace(is_first=place == 0))
        return sorted(pieces, key=_middle_target)


def _among(kept: States, states: slice) -> slice:
    """The places of those of the states that are kept."""
    return slice(*np.searchsorted(kept, [states.start, states.stop]).tolist())


def _middle_target(piece: Move) -> int:
    return int(piece.targets[len(piece.targets) // 2])


def _positions(visits: list[Visit], width: int) -> list[_Position]:
    """The position before each cell, and after the last."""
    positions = [_Position(0, 0)]
    balance = 0
    for index, visit in enumerate(visits):
        if visit is Visit.MUST:
            balance -= 2 * _colour(index, width)
        positions.append(_Position((index + 1) % width, balance * _colour(index + 1, width)))
    return positions


def _colour(index: int, width: int) -> int:
    row, column = divmod(index, width)
    return -1 if (row + column) % 2 else 1


def _negative_slots(column: int, width: int) -> int:
    """The low bit of each slot that leads into the other colour than the next cell's."""
    slots = 0
    # The first two slots lead into the next cell, and the others into the cells after it, in order.
    for index in range(column, column + width):
        slots = slots << 2 | (_colour(index, width) != _colour(column, width))
    return slots


def _bytes(step: Step) -> int:
    return sum(move.targets.nbytes for move in step.skipping + step.visiting)

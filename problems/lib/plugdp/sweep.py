"""Carry the values of all states across a board, one cell at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from .cells import Board, BoardError, Cell, Side, Visit
from .frontier import Frontier, count_states
from .tallies import CELLS_OF_ROOM, Answer, Tally

if TYPE_CHECKING:
    from .tallies import Layer

MEMORY_GIB = 4
WIDEST_WORD = 30
WORKING_LAYERS = 9
"""The most that the frontier and the temporary arrays take, in layers."""


def one_loop(board: Board, tally: Tally[Answer]) -> Answer:
    """Tally the single loops that obey every cell."""
    sweep = _Sweep(board, tally, paired=True)
    # The loop may close only where no later cell still needs it.
    earliest = 0
    for index, cell in enumerate(sweep.cells):
        if cell.side is Side.INSIDE:
            earliest = index + 1
        elif cell.visit is Visit.MUST:
            earliest = index
    endings = [
        [value + cell.gain_visited for value in sweep.values(sweep.frontier.last_path)]
        for index, cell in sweep.steps()
        if index >= earliest and cell.visit is not Visit.NEVER
    ]
    return tally.answer(endings)


def many_loops(board: Board, tally: Tally[Answer]) -> Answer:
    """Tally the sets of disjoint loops that obey every cell. The empty set is one of them."""
    sweep = _Sweep(board, tally, paired=False)
    for _ in sweep.steps():
        pass
    return tally.answer([sweep.values(0)])


class _Sweep:
    def __init__(self, board: Board, tally: Tally[object], *, paired: bool) -> None:
        if not board or not board[0] or any(len(row) != len(board[0]) for row in board):
            raise BoardError("a board must be a rectangle of at least one cell")
        if len(board[0]) > len(board):
            board = list(zip(*board, strict=True))
        self.cells = [cell for row in board for cell in row]
        self.width = len(board[0])
        self.tally = tally
        self._check_memory(paired=paired)
        self.frontier = Frontier(self.width, paired=paired)
        self.layers = [np.full(self.frontier.size, tally.impossible, np.int64)]
        self.layers[0][0] = tally.blank

    def _check_memory(self, *, paired: bool) -> None:
        gains = sum(abs(cell.gain_visited) + abs(cell.gain_inside) for cell in self.cells)
        layers = WORKING_LAYERS + self.tally.plan(len(self.cells), gains)
        if (
            self.width > WIDEST_WORD
            or 8 * layers * count_states(self.width, paired=paired) > MEMORY_GIB << 30
        ):
            raise BoardError(
                f"the board is too wide: {len(self.cells) // self.width} x {self.width} cells"
                f" could need more than {MEMORY_GIB} GiB"
            )

    def values(self, state: int) -> list[int]:
        return [int(layer[state]) for layer in self.layers]

    def steps(self) -> Iterator[tuple[int, Cell]]:
        """Pass every cell, and pause just before each."""
        spare = np.full_like(self.layers[0], self.tally.impossible)
        for index, cell in enumerate(self.cells):
            yield index, cell
            if index % CELLS_OF_ROOM == 0:
                self.tally.make_room(self.layers)
            for place, layer in enumerate(self.layers):
                self._advance(layer, spare, cell, index % self.width)
                self.layers[place], spare = spare, layer

    def _advance(self, old: Layer, new: Layer, cell: Cell, column: int) -> None:
        """Write every state that a move leads to. The others start impossible, and stay so."""
        frontier, combine, impossible = self.frontier, self.tally.combine, self.tally.impossible
        may_visit = cell.visit is not Visit.NEVER
        may_go_right = may_visit and column < self.width - 1
        untouched, passing = old[frontier.from_nowhere], old[frontier.from_above]
        combine(passing, old[frontier.from_left], out=passing)

        new[frontier.go_down] = passing if may_visit else impossible
        new[frontier.go_right] = passing if may_go_right else impossible
        new[frontier.start] = untouched if may_go_right else impossible
        # A skipped cell pays in advance for the gain that all states get below.
        new[frontier.skip] = impossible if cell.visit is Visit.MUST else untouched - cell.gain_visited
        if may_visit:
            combine.at(new, frontier.join, old[frontier.from_both])

        if cell.gain_visited:
            new += cell.gain_visited
        if cell.gain_inside:
            new += frontier.inside(column) * cell.gain_inside
        if cell.side is not Side.EITHER:
            inside = frontier.inside(column)
            np.putmask(new, inside if cell.side is Side.OUTSIDE else ~inside, impossible)

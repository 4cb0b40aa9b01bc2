"""Carry the values of all states across a board, one cell at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from .cells import Board, BoardError, Cell, Side, Visit
from .frontier import Frontier, Step, count_states
from .pruning import AllStates, BalancedStates
from .tallies import CELLS_OF_ROOM, Answer, Tally

if TYPE_CHECKING:
    from .tallies import Layer

MEMORY_GIB = 4
WIDEST_WORD = 30
WORKING_LAYERS = 9
"""The most that the frontier and the temporary arrays take, in layers."""
WORTH_PRUNING = 300_000
"""With fewer states than this, leaving some out takes longer than carrying them all."""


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
    last_path = sweep.frontier.size - 1
    endings = [
        [value + cell.gain_visited for value in sweep.values(index, last_path)]
        for index, cell in sweep.steps()
        if index >= earliest and cell.visit is not Visit.NEVER
    ]
    return tally.answer(endings)


def many_loops(board: Board, tally: Tally[Answer]) -> Answer:
    """Tally the sets of disjoint loops that obey every cell. The empty set is one of them."""
    sweep = _Sweep(board, tally, paired=False)
    for _ in sweep.steps():
        pass
    return tally.answer([sweep.values(len(sweep.cells), 0)])


class _Sweep:
    def __init__(self, board: Board, tally: Tally[object], *, paired: bool) -> None:
        if not board or not board[0] or any(len(row) != len(board[0]) for row in board):
            raise BoardError("a board must be a rectangle of at least one cell")
        if len(board[0]) > len(board):
            board = list(zip(*board, strict=True))
        self.cells = [cell for row in board for cell in row]
        self.width = len(board[0])
        self.tally = tally
        spare_bytes = self._check_memory(paired=paired)
        self.frontier = Frontier(self.width, paired=paired)
        visits = [cell.visit for cell in self.cells]
        self.states = AllStates(self.frontier, visits)
        if self.frontier.size >= WORTH_PRUNING and Visit.MAY not in visits:
            self.states = BalancedStates(self.frontier, visits, spare_bytes)
        first = np.full(self.frontier.size, tally.impossible, np.int64)
        first[0] = tally.blank
        self.layers = [first[self.states.kept(0)]]

    def _check_memory(self, *, paired: bool) -> int:
        """Refuse a board that might not fit, or return how many bytes are sure to be left."""
        gains = sum(abs(cell.gain_visited) + abs(cell.gain_inside) for cell in self.cells)
        layers = WORKING_LAYERS + self.tally.plan(len(self.cells), gains)
        if self.width <= WIDEST_WORD:
            spare_bytes = (MEMORY_GIB << 30) - 8 * layers * count_states(self.width, paired=paired)
            if spare_bytes >= 0:
                return spare_bytes
        raise BoardError(
            f"the board is too wide: {len(self.cells) // self.width} x {self.width} cells"
            f" could need more than {MEMORY_GIB} GiB"
        )

    def values(self, index: int, state: int) -> list[int]:
        """The value of a state in each layer, when the sweep has paused before this cell."""
        place = self.states.place(index, state)
        if place is None:
            return [self.tally.impossible]
        return [int(layer[place]) for layer in self.layers]

    def steps(self) -> Iterator[tuple[int, Cell]]:
        """Pass every cell, and pause just before each."""
        # Layers take turns in these arrays, because fresh memory would cost as much as the step itself.
        spare = np.empty(self.frontier.size, np.int64)
        in_use: list[Layer] = []
        for index, cell in enumerate(self.cells):
            yield index, cell
            if index % CELLS_OF_ROOM == 0:
                self.tally.make_room(self.layers)
            step = self.states.step(index)
            for place, layer in enumerate(self.layers):
                self.layers[place] = spare[: step.size]
                self._advance(layer, self.layers[place], step, cell)
                if place == len(in_use):
                    in_use.append(np.empty_like(spare))
                in_use[place], spare = spare, in_use[place]
            if cell.gain_inside or cell.side is not Side.EITHER:
                self._apply_sides(index, cell)

    def _advance(self, old: Layer, new: Layer, step: Step, cell: Cell) -> None:
        new.fill(self.tally.impossible)
        for move in step.skipping:
            new[move.targets] = old[move.sources]
        visited = old + cell.gain_visited if cell.gain_visited else old
        for move in step.visiting:
            self.tally.combine.at(new, move.targets, visited[move.sources])

    def _apply_sides(self, index: int, cell: Cell) -> None:
        inside = self.frontier.inside(index % self.width)[self.states.kept(index + 1)]
        for layer in self.layers:
            if cell.gain_inside:
                layer += inside * cell.gain_inside
            if cell.side is not Side.EITHER:
                np.putmask(layer, inside if cell.side is Side.OUTSIDE else ~inside, self.tally.impossible)

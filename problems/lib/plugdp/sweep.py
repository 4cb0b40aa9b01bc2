"""Carry the values of all states across a board, one cell at a time, from the last cell to the first.

A state's value tallies the ways to finish the drawing from it. So each step only looks up the states that its
moves lead to, which NumPy does much faster than it adds to scattered places.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .cells import Board, BoardError, Cell, Side, Visit
from .frontier import Frontier, Move, Step, count_states
from .pruning import AllStates, BalancedStates
from .tallies import CELLS_OF_ROOM, Answer, Tally

if TYPE_CHECKING:
    from .tallies import Layer

NO_PLUGS = 0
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
    for index, cell in reversed(list(enumerate(sweep.cells))):
        sweep.step_back(index)
        if index >= earliest and cell.visit is not Visit.NEVER:
            sweep.finish(index, last_path, cell.gain_visited)
    return tally.answer(sweep.first_values())


def many_loops(board: Board, tally: Tally[Answer]) -> Answer:
    """Tally the sets of disjoint loops that obey every cell. The empty set is one of them."""
    sweep = _Sweep(board, tally, paired=False)
    sweep.finish(len(sweep.cells), NO_PLUGS)
    for index in reversed(range(len(sweep.cells))):
        sweep.step_back(index)
    return tally.answer(sweep.first_values())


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
        last = np.full(self.frontier.size, tally.impossible, np.int64)
        self.layers = [last[self.states.kept(len(self.cells))]]
        # Layers take turns in these arrays, because fresh memory would cost as much as the step itself.
        self._spare = np.empty_like(last)
        self._in_use: list[Layer] = []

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

    def finish(self, index: int, state: int, gain: int = 0) -> None:
        """Have the drawing end in this state, which has no move, once the sweep is just before this cell."""
        place = self.states.place(index, state)
        if place is not None:
            self.layers[0][place] = self.tally.blank + gain

    def first_values(self) -> list[int]:
        """Before the first cell nothing is drawn. That state comes first in each layer."""
        return [int(layer[NO_PLUGS]) for layer in self.layers]

    def step_back(self, index: int) -> None:
        """Turn the values after this cell into those before it."""
        cell = self.cells[index]
        if cell.gain_inside or cell.side is not Side.EITHER:
            self._apply_sides(index, cell)
        if index % CELLS_OF_ROOM == 0:
            self.tally.make_room(self.layers)
        step = self.states.step(index)
        for place, after in enumerate(self.layers):
            self.layers[place] = self._spare[: step.size]
            self._look_up(step, cell, after, self.layers[place])
            if place == len(self._in_use):
                self._in_use.append(np.empty_like(self._spare))
            self._in_use[place], self._spare = self._spare, self._in_use[place]

    def _look_up(self, step: Step, cell: Cell, after: Layer, before: Layer) -> None:
        before[: step.visited.start] = before[step.visited.stop :] = self.tally.impossible
        self._follow(step.visiting, after, before)
        if cell.gain_visited:
            before += cell.gain_visited
        self._follow(step.skipping, after, before)

    def _follow(self, moves: list[Move], after: Layer, before: Layer) -> None:
        for move in moves:
            values = before[move.sources]
            if move.is_first:
                # In this mode NumPy writes straight into place. No index is ever out of range.
                after.take(move.targets, out=values, mode="wrap")
            else:
                self.tally.combine(values, after.take(move.targets, mode="wrap"), out=values)

    def _apply_sides(self, index: int, cell: Cell) -> None:
        inside = self.frontier.inside(index % self.width)[self.states.kept(index + 1)]
        for layer in self.layers:
            if cell.gain_inside:
                layer += inside * cell.gain_inside
            if cell.side is not Side.EITHER:
                np.putmask(layer, inside if cell.side is Side.OUTSIDE else ~inside, self.tally.impossible)

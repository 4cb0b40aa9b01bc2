"""The rule that a problem gives for each cell of its board."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple


class BoardError(ValueError):
    """A board that is malformed, or too large to solve."""


class Visit(Enum):
    MUST = auto()
    MAY = auto()
    NEVER = auto()


class Side(Enum):
    INSIDE = auto()
    OUTSIDE = auto()
    EITHER = auto()


class Cell(NamedTuple):
    """Loops run between the centres of cells.

    `side` and `gain_inside` are about the point just below and right of the centre, which is never on a
    loop. For a cell that no loop visits, that is the side of the cell itself.
    """

    visit: Visit
    side: Side = Side.EITHER
    gain_visited: int = 0
    gain_inside: int = 0


Board = Sequence[Sequence[Cell]]

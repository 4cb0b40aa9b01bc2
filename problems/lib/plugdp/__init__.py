"""Plug DP on NumPy: count the loops on a board, or find the best one. problems/README.md explains it."""

from .cells import BoardError, Cell, Side, Visit
from .program import Reader, run
from .sweep import many_loops, one_loop
from .tallies import Count, CountModulo, Maximum

__all__ = [
    "BoardError",
    "Cell",
    "Count",
    "CountModulo",
    "Maximum",
    "Reader",
    "Side",
    "Visit",
    "many_loops",
    "one_loop",
    "run",
]

"""How long solutions take beside each other."""

from typing import NamedTuple

from judge.model.growth import Growth
from judge.model.limits import Limits


class Ratio(NamedTuple):
    """One time divided by another, and the bounds of that at 99% confidence."""

    value: float
    low: float
    high: float


class SolutionTimes(NamedTuple):
    solution: str
    outcome: str
    """The verdict, as tables show it."""
    limits: Limits
    times_s: tuple[float, ...] = ()
    """For each round, the CPU time on the cases together."""
    time_s: float | None = None
    """The median of those."""
    memory_bytes: int = 0
    ratio: float | None = None
    ratio_low: float | None = None
    ratio_high: float | None = None
    comparison: str = ""
    """Against the first solution it is `faster`, `slower` or `cannot tell`."""
    growth: Growth | None = None


class Timing(NamedTuple):
    problem: str
    cases: tuple[str, ...]
    """Those on which the solutions were compared."""
    solutions: tuple[SolutionTimes, ...]
    notes: tuple[str, ...] = ()

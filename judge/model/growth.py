"""How a program's time and memory grow with its input."""

from typing import NamedTuple

from judge.model.limits import Limits, format_time

LONGEST_PREDICTION_S = 1e15
_UNITS = (("years", 365 * 86400), ("days", 86400), ("hours", 3600), ("minutes", 60))


class Point(NamedTuple):
    size: int
    time_s: float
    memory_bytes: int


class Growth(NamedTuple):
    exponent: float | None
    """The power of the variable by which the time grows. None where the runs were too short to tell."""
    variable: str
    predicted_s: float
    largest: int
    """The variable's value in the largest input, which the predictions are for."""
    margin: float = 0.0
    """How far off the exponent may be."""
    name: str = ""
    """The class of growth, where the measurements can tell it from its neighbours."""
    memory_exponent: float | None = None
    predicted_bytes: int = 0
    points: tuple[Point, ...] = ()

    @property
    def is_measured(self) -> bool:
        """Whether the largest input itself was run."""
        return any(point.size >= self.largest for point in self.points)

    def describe(self, limits: Limits) -> str:
        if self.exponent is None:
            trend = "The time is too short, or too even, to show how it grows"
        elif self.name == "exponential":
            trend = f"The time grows exponentially in {self.variable}"
        else:
            power = f"{self.variable}^{self.exponent:.1f} (±{self.margin:.1f})"
            trend = f"The time grows as {self.name or power}"
        takes = "takes" if self.is_measured else "would take about"
        where = f"at {self.variable} = {self.largest:,} it {takes} {format_long_time(self.predicted_s)}"
        return f"{trend}: {where}, and the limit is {format_time(limits.time_s)}."


def format_long_time(seconds: float) -> str:
    """A prediction is good for two digits at most."""
    if seconds >= 1000 * _UNITS[0][1]:
        return "1,000 years or more"
    for unit, unit_s in _UNITS:
        if seconds >= 2 * unit_s:
            return f"{float(f'{seconds / unit_s:.2g}'):g} {unit}"
    return format_time(float(f"{seconds:.2g}"))

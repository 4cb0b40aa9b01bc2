"""The part of its range that each name keeps to in one input.

Numbers drawn from all of `1..10^9` never tie, divide each other or add up to one another. So a name may
stay near zero: within a few units, or within any power of two.
"""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

from judge.inputs.generate.stable_random import StableRandom
from judge.inputs.language.base import clamped
from judge.inputs.language.expressions import as_list, elementwise

_TINY_WIDTHS = (1, 2, 3, 4, 6, 9, 20)


class Magnitude(Enum):
    TINY = auto()
    MIDDLE = auto()
    WHOLE = auto()


class Scales:
    """Each name picks one of the choices when it is first drawn, and keeps it in all rounds."""

    def __init__(self, random: StableRandom, choices: Sequence[Magnitude]) -> None:
        self.differ = len(choices) > 1
        self._random = random
        self._choices = choices
        self._widths: dict[str, int | None] = {}

    def window(self, name: str, low: Any, high: Any, unit: int, least_width: int) -> tuple[Any, Any]:
        """The limits are in steps, `unit` of which make 1. Either may be a list, element by element."""
        if name not in self._widths:
            self._widths[name] = self._width(max(as_list(high)) - min(as_list(low)), unit)
        width = self._widths[name]
        if width is None:
            return low, high
        width = max(width, least_width)
        centre = elementwise(clamped, 0, low, high)
        return (
            elementwise(lambda low, centre: max(low, centre - width), low, centre),
            elementwise(lambda high, centre: min(high, centre + width), high, centre),
        )

    def _width(self, span: int, unit: int) -> int | None:
        scale = self._random.pick(self._choices)
        if scale is Magnitude.TINY:
            return self._random.pick(_TINY_WIDTHS) * unit
        if scale is Magnitude.MIDDLE:
            return 1 << self._random.between(1, max(span.bit_length(), 1))
        return None

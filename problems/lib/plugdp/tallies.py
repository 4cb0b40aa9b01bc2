"""How the values of partial drawings combine: count them, count them modulo a number, or keep the best."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np

from .cells import BoardError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Layer = NDArray[np.int64]

Answer = TypeVar("Answer", covariant=True)

# A state has at most two moves, so values below CROWDED stay below 2^63 for four cells.
CROWDED = 1 << 58
CELLS_OF_ROOM = 4
DIGIT_BITS = 50
LARGEST_MODULUS = 1 << 55


class Tally(ABC, Generic[Answer]):
    """Values are kept in layers: arrays of one int64 for each state kept, which all make the same moves."""

    combine: np.ufunc = np.add
    impossible = 0
    """The value of a state from which no drawing can be finished."""
    blank = 1
    """The value of a state in which nothing is left to draw."""

    def plan(self, cells: int, gains: int) -> int:
        """The most layers that a board can need, given its size and the sum of its absolute gains."""
        if gains:
            raise BoardError("gains have no meaning in a count: use Maximum")
        return 1

    @abstractmethod
    def make_room(self, layers: list[Layer]) -> None:
        """See to it that the next CELLS_OF_ROOM cells cannot overflow."""

    @abstractmethod
    def answer(self, values: list[int]) -> Answer:
        """Read the result from one number of each layer."""


class Count(Tally[int]):
    """Exact at any size: the layers are digits in base 2^DIGIT_BITS, with carries put off until needed."""

    def plan(self, cells: int, gains: int) -> int:
        # A cell at most doubles the number of drawings.
        return super().plan(cells, gains) + cells // DIGIT_BITS

    def make_room(self, layers: list[Layer]) -> None:
        for place, digits in enumerate(layers):
            if digits.max(initial=0) >= CROWDED:
                carry = digits >> DIGIT_BITS
                digits &= (1 << DIGIT_BITS) - 1
                if place + 1 < len(layers):
                    layers[place + 1] += carry
                else:
                    layers.append(carry)

    def answer(self, values: list[int]) -> int:
        return sum(digit << DIGIT_BITS * place for place, digit in enumerate(values))


class CountModulo(Tally[int]):
    def __init__(self, modulus: int) -> None:
        if not 1 <= modulus <= LARGEST_MODULUS:
            raise ValueError("the modulus must be from 1 to 2^55: for a larger one, reduce an exact Count")
        self.modulus = modulus

    def make_room(self, layers: list[Layer]) -> None:
        if layers[0].max(initial=0) >= CROWDED:
            layers[0] %= self.modulus

    def answer(self, values: list[int]) -> int:
        return values[0] % self.modulus


class Maximum(Tally[int | None]):
    """The largest sum of gains, or None if no drawing obeys the rules."""

    combine = np.maximum
    impossible = -(1 << 62)
    blank = 0

    def plan(self, cells: int, gains: int) -> int:
        # Gains are added to impossible values too, which must stay apart from the real ones.
        if gains >= 1 << 61:
            raise BoardError("the values are too large: their sizes must add up to less than 2^61")
        return 1

    def make_room(self, layers: list[Layer]) -> None:
        """`plan` has already ruled out an overflow."""

    def answer(self, values: list[int]) -> int | None:
        return values[0] if values[0] > self.impossible // 2 else None

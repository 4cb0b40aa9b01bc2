"""Seeded choices that are the same on every version of Python."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

Item = TypeVar("Item")


class Dice:
    """Built on `Random.random` alone, the one method whose sequence Python promises to keep."""

    def __init__(self, seed: int) -> None:
        self._fraction = Random(seed).random

    def between(self, low: int, high: int) -> int:
        return low + int(self._fraction() * (high - low + 1))

    def chance(self, percent: int) -> bool:
        return self._fraction() * 100 < percent

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.between(0, len(items) - 1)]

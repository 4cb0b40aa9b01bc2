"""Random choices built on `random()` alone, the only method whose results Python promises to keep."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")
_CHUNK = 2**40


class StableRandom:
    def __init__(self, seed: str) -> None:
        generator = Random()
        generator.seed(seed, version=2)
        self._random = generator.random

    def below(self, limit: int) -> int:
        if limit <= _CHUNK:
            return int(self._random() * limit)
        number = 0
        for _ in range(limit.bit_length() // 40 + 2):
            number = number * _CHUNK + self.below(_CHUNK)
        return number % limit

    def between(self, low: int, high: int) -> int:
        return low + self.below(high - low + 1)

    def many_between(self, low: int, high: int, count: int) -> list[int]:
        span, random = high - low + 1, self._random
        if span > _CHUNK:
            return [low + self.below(span) for _ in range(count)]
        return [low + int(random() * span) for _ in range(count)]

    def chance(self, percent: int) -> bool:
        return self.below(100) < percent

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def picks(self, options: Sequence[T], count: int) -> list[T]:
        return [options[index] for index in self.many_between(0, len(options) - 1, count)]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        return sorted(options, key=lambda _: self._random())

    def distinct(self, low: int, high: int, count: int) -> list[int]:
        """The numbers come in random order. The range must hold at least `count` numbers."""
        if high - low < 2 * count:
            return self.shuffled(range(low, high + 1))[:count]
        chosen: dict[int, None] = {}
        while len(chosen) < count:
            chosen |= dict.fromkeys(self.many_between(low, high, count - len(chosen)))
        return list(chosen)

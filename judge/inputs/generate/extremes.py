"""Random numbers and symbols that favour the extremes, where programs go wrong."""

from collections import deque
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

from judge.inputs.generate.stable_random import StableRandom, T
from judge.inputs.language.base import clamped

_MOST_SYMBOLS = 8


class Habit(Enum):
    """How the values of one name are drawn. Consecutive seeds take these in turn."""

    UNIFORM = auto()
    HIGHEST = auto()
    SMALL = auto()
    """A few values next to zero, so that they tie and their sums meet."""
    ASCENDING = auto()
    EQUAL = auto()
    """All are zero where that lies inside the range, and else all are one random value."""
    DESCENDING = auto()
    ENDS = auto()
    MIXED = auto()
    """Anything: narrow windows, a few values, outliers, and echoes of earlier values."""
    PALINDROME = auto()
    LOWEST = auto()


ORDERS = (Habit.ASCENDING, Habit.DESCENDING, Habit.PALINDROME)


def reach(span: int, size: int) -> int:
    """How far above its least value a length may go: geometric in the size, and all of the span at 100."""
    doublings, fraction = divmod(span.bit_length() * size, 100)
    geometric = 2**doublings * (100 + fraction) // 100
    return min(span, max(geometric, min(span * size // 100, size // 3) + 1))


class ExtremeRandom(StableRandom):
    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self._recent: deque[int] = deque(maxlen=12)
        self._last_word = ""

    def length(self, low: int, high: int) -> int:
        roll = self.below(100)
        if roll < 45:
            return high
        if roll < 53:
            return low
        return self.between((low + high) // 2 if roll < 75 else low, high)

    def number(self, habit: Habit, low: int, high: int) -> int:
        if habit is Habit.MIXED:
            number = self._mixed_number(low, high)
        elif habit is Habit.EQUAL and low < 0 <= high:
            number = 0
        elif habit is Habit.EQUAL and self._recent and low <= self._recent[-1] <= high:
            number = self._recent[-1]
        else:
            number = self.between(*self._span(habit, low, high))
        self._recent.append(number)
        return number

    def element(self, habit: Habit, low: int, high: int) -> int:
        """Draws one of a list whose limits vary. For parents, the habits give the usual shapes of tree."""
        if habit is Habit.ASCENDING:
            return max(low, high - self.below(3))
        if habit is Habit.PALINDROME:
            return (low + high) // 2
        return self.number(habit, low, high)

    def numbers(self, habit: Habit, low: int, high: int, count: int) -> list[int]:
        if habit is Habit.MIXED:
            values = self._mixed_numbers(low, high, count)
        elif habit is Habit.EQUAL:
            values = [self.number(habit, low, high)] * count
        elif habit is Habit.ENDS:
            values = self.picks((low, high), count)
        else:
            values = self.arranged(habit, self.many_between(*self._span(habit, low, high), count))
        self._recent += self.picks(values, min(count, 4))
        return values

    def distinct_numbers(self, habit: Habit, low: int, high: int, count: int) -> list[int]:
        """The list is empty if the range has too few."""
        if count > high - low + 1:
            return []
        if habit is Habit.HIGHEST:
            low = high - count + 1
        elif habit is Habit.LOWEST:
            high = low + count - 1
        elif habit in (Habit.SMALL, Habit.MIXED, Habit.EQUAL):
            low, high = self._window(low, high, count)
        values = self.distinct(low, high, count)
        return values if habit is Habit.PALINDROME else self.arranged(habit, values)

    def symbols(self, habit: Habit, options: Sequence[T], count: int) -> list[T]:
        if habit in (Habit.MIXED, Habit.SMALL, Habit.EQUAL):
            return self._mixed_symbols(options, count)
        return [options[index] for index in self.numbers(habit, 0, len(options) - 1, count)]

    def word(self, habit: Habit, chars: str, length: int) -> str:
        if not length:
            return ""
        if habit is Habit.EQUAL:
            letters = self._echo(chars, length)
        elif habit is Habit.MIXED and self.chance(50):
            letters = self._echo(chars, length)
            if self.chance(50):
                letters = self.arranged(Habit.PALINDROME, self.picks(chars, length))
            if self.chance(70):  # It is a near miss.
                letters[self.pick((0, length - 1, (length - 1) // 2, self.below(length)))] = self.pick(chars)
        else:
            letters = self.symbols(habit, chars, length)
        self._last_word = "".join(letters)
        return self._last_word

    def _echo(self, chars: str, length: int) -> list[str]:
        """Repeats the last word, or else a few letters."""
        period = list(self._last_word)
        if not period or not set(period) <= set(chars):
            period = self.picks(chars, self.between(2, 4))
        return (period * (length // len(period) + 1))[:length]

    def arranged(self, habit: Habit, values: list[Any]) -> list[Any]:
        if habit is Habit.PALINDROME:
            half = len(values) // 2
            return values[: len(values) - half] + values[:half][::-1]
        if habit in ORDERS:
            return sorted(values, reverse=habit is Habit.DESCENDING)
        return values

    def _span(self, habit: Habit, low: int, high: int) -> tuple[int, int]:
        if habit is Habit.ENDS:
            habit = self.pick((Habit.LOWEST, Habit.HIGHEST))
        if habit is Habit.LOWEST:
            return low, low
        if habit is Habit.HIGHEST:
            return high, high
        if habit is Habit.SMALL:
            centre = clamped(0, low, high)
            return max(low, centre - 2), min(high, centre + 2)
        return low, high

    def _mixed_number(self, low: int, high: int) -> int:
        roll = self.below(100)
        if roll < 20 and self._recent:
            echo = self.pick(self._recent) + self.pick((0, 0, 0, 1, -1))
            if low <= echo <= high:
                return echo
        if roll >= 85:
            number = self._patterned(len(str(max(-low, high))))
            if low <= number <= high:
                return number
        if roll < 45:
            return self.pick((low, high, high, clamped(0, low, high)))
        if roll < 75:
            low, high = self._window(low, high, 1)
        return self.between(low, high)

    def _patterned(self, most_digits: int) -> int:
        """Draws a number with any count of digits, often with zeros or nines, and often a palindrome."""
        digits = self.picks(self.pick(("0123456789", "01", "09", "9", "012")), self.between(1, most_digits))
        return int("".join(self.arranged(self.pick((Habit.PALINDROME, Habit.UNIFORM)), digits)))

    def _mixed_numbers(self, low: int, high: int, count: int) -> list[int]:
        if high - low < _MOST_SYMBOLS:
            return self._mixed_symbols(range(low, high + 1), count)
        if self.chance(35):
            few = [self._mixed_number(low, high) for _ in range(self.between(2, 4))]
            return self._mixed_symbols(few, count)
        values = self.many_between(*self._window(low, high, 1), count)
        for _ in range(self.pick((0, 0, 1, 2))):
            values[self.pick((0, count - 1, self.below(count)))] = self._mixed_number(low, high)
        return self.arranged(self.pick(ORDERS), values) if self.chance(15) else values

    def _mixed_symbols(self, options: Sequence[T], count: int) -> list[T]:
        """They are often nearly all alike: an even mix of free and blocked cells almost never has a tour."""
        roll = self.below(100)
        if roll < 20:
            palette = []
            for option in self.picks(options, self.between(2, 5)):
                palette += [option] * self.between(1, 4)
            return self.picks(palette, count)
        common = self.pick((0, 0, 0, len(options) - 1, self.below(len(options))))
        rare = [*options[:common], *options[common + 1 :]]
        values = [options[common]] * count
        if rare and roll >= 25:
            if roll < 65:
                spots = self.between(1, 4)
            else:
                spots = 1 + self.below(count * self.pick((1, 2, 4)) // 10 + 1)
            for index in self.distinct(0, count - 1, min(spots, count // 2)):
                values[index] = self.pick(rare)
        return values

    def _window(self, low: int, high: int, count: int) -> tuple[int, int]:
        """A part of the range with at least `count` numbers: at either end, or round zero."""
        slack = self.pick((1, 3, 10, 2 ** self.below((high - low).bit_length() + 1)))
        width = min(high - low, count + slack)
        centre = self.pick((low, high, clamped(0, low, high)))
        start = clamped(centre - width // 2, low, high - width)
        return start, start + width

"""Random numbers and symbols that favour the extremes, where programs go wrong."""

from collections.abc import Sequence

from judge.inputs.generate.stable_random import StableRandom, T

_MOST_SYMBOLS = 8


def reach(span: int, size: int) -> int:
    """How far above its least value a length may go: geometric in the size, and all of the span at 100."""
    doublings, fraction = divmod(span.bit_length() * size, 100)
    geometric = 2**doublings * (100 + fraction) // 100
    return min(span, max(geometric, min(span * size // 100, size // 3) + 1))


class ExtremeRandom(StableRandom):
    def length(self, low: int, high: int) -> int:
        roll = self.below(100)
        if roll < 45:
            return high
        if roll < 53:
            return low
        return self.between((low + high) // 2 if roll < 75 else low, high)

    def number(self, low: int, high: int) -> int:
        roll = self.below(100)
        if roll < 35:
            return self.pick((low, high, high, _nearest_zero(low, high)))
        if roll < 65:
            low, high = self._window(low, high, 1)
        return self.between(low, high)

    def numbers(self, low: int, high: int, count: int) -> list[int]:
        if high - low < _MOST_SYMBOLS:
            return self.symbols(range(low, high + 1), count)
        roll = self.below(100)
        if roll < 20:
            return self.symbols([self.number(low, high) for _ in range(self.between(1, 3))], count)
        if roll < 30:
            return self.symbols([low, high], count)
        if roll < 70:
            low, high = self._window(low, high, 1)
        return self._arranged(self.many_between(low, high, count))

    def distinct_numbers(self, low: int, high: int, count: int) -> list[int]:
        if self.chance(60):
            low, high = self._window(low, high, count)
        return self._arranged(self.distinct(low, high, count))

    def symbols(self, options: Sequence[T], count: int) -> list[T]:
        """They are often nearly all alike: an even mix of free and blocked cells almost never has a tour."""
        roll = self.below(100)
        if roll < 15:
            return self.picks(options, count)
        if roll < 30:
            palette = []
            for option in self.picks(options, self.between(2, 5)):
                palette += [option] * self.between(1, 4)
            return self.picks(palette, count)
        common = self.pick((0, 0, len(options) - 1, self.below(len(options))))
        rare = [*options[:common], *options[common + 1 :]]
        values = [options[common]] * count
        if rare and roll >= 38:
            spots = (
                self.between(1, 4) if roll < 65 else 1 + self.below(count * self.pick((1, 2, 4)) // 10 + 1)
            )
            for index in self.distinct(0, count - 1, min(spots, count // 2)):
                values[index] = self.pick(rare)
        return values

    def word(self, chars: str, length: int) -> str:
        if length > 3 and self.chance(15):
            period = "".join(self.picks(chars, self.between(2, 4)))
            return (period * (length // 2))[:length]
        return "".join(self.symbols(chars, length))

    def _window(self, low: int, high: int, count: int) -> tuple[int, int]:
        """A part of the range with at least `count` numbers: at either end, or round zero."""
        slack = self.pick((1, 3, 10, 2 ** self.below((high - low).bit_length() + 1)))
        width = min(high - low, count + slack)
        centre = self.pick((low, high, _nearest_zero(low, high)))
        start = min(max(low, centre - width // 2), high - width)
        return start, start + width

    def _arranged(self, values: list[int]) -> list[int]:
        return sorted(values, reverse=self.chance(50)) if self.chance(15) else values


def _nearest_zero(low: int, high: int) -> int:
    return min(max(low, 0), high)

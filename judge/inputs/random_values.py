"""Random numbers and symbols that favour the extremes, where programs go wrong."""

from collections.abc import Sequence
from typing import TypeVar

from judge.inputs.dice import Dice

T = TypeVar("T")
_MOST_SYMBOLS = 8


def reach(span: int, size: int) -> int:
    """How far above its least value a length may go: geometric in the size, and all of the span at 100."""
    doublings, fraction = divmod(span.bit_length() * size, 100)
    geometric = 2**doublings * (100 + fraction) // 100
    return min(span, max(geometric, min(span * size // 100, size // 3) + 1))


def length(dice: Dice, low: int, high: int) -> int:
    roll = dice.below(100)
    if roll < 45:
        return high
    if roll < 53:
        return low
    return dice.between((low + high) // 2 if roll < 75 else low, high)


def number(dice: Dice, low: int, high: int) -> int:
    roll = dice.below(100)
    if roll < 35:
        return dice.pick((low, high, high, _nearest_zero(low, high)))
    return dice.between(*(_window(dice, low, high, 1) if roll < 65 else (low, high)))


def numbers(dice: Dice, low: int, high: int, count: int) -> list[int]:
    if high - low < _MOST_SYMBOLS:
        return symbols(dice, range(low, high + 1), count)
    roll = dice.below(100)
    if roll < 30:
        few = [number(dice, low, high) for _ in range(dice.between(1, 3))] if roll < 20 else [low, high]
        return symbols(dice, few, count)
    values = dice.many_between(*(_window(dice, low, high, 1) if roll < 70 else (low, high)), count)
    return _arranged(dice, values)


def distinct_numbers(dice: Dice, low: int, high: int, count: int) -> list[int]:
    window = _window(dice, low, high, count) if dice.chance(60) else (low, high)
    return _arranged(dice, dice.distinct(*window, count))


def symbols(dice: Dice, options: Sequence[T], count: int) -> list[T]:
    """Often nearly all one symbol: an even mix of free and blocked cells almost never has a tour."""
    roll = dice.below(100)
    if roll < 15:
        return dice.picks(options, count)
    if roll < 30:
        palette = [
            each for each in dice.picks(options, dice.between(2, 5)) for _ in range(dice.between(1, 4))
        ]
        return dice.picks(palette, count)
    common = dice.pick((0, 0, len(options) - 1, dice.below(len(options))))
    rare = [option for index, option in enumerate(options) if index != common]
    values = [options[common]] * count
    if rare and roll >= 38:
        spots = dice.between(1, 4) if roll < 65 else 1 + dice.below(count * dice.pick((1, 2, 4)) // 10 + 1)
        for index in dice.distinct(0, count - 1, min(spots, count // 2)):
            values[index] = dice.pick(rare)
    return values


def _nearest_zero(low: int, high: int) -> int:
    return min(max(low, 0), high)


def _window(dice: Dice, low: int, high: int, count: int) -> tuple[int, int]:
    """A part of the range with at least `count` numbers: at either end, or round zero."""
    slack = dice.pick((1, 3, 10, 2 ** dice.below((high - low).bit_length() + 1)))
    width = min(high - low, count + slack)
    centre = dice.pick((low, high, _nearest_zero(low, high)))
    start = min(max(low, centre - width // 2), high - width)
    return start, start + width


def _arranged(dice: Dice, values: list[int]) -> list[int]:
    return sorted(values, reverse=dice.chance(50)) if dice.chance(15) else values

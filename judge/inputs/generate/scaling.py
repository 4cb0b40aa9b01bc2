"""Inputs that are alike but for their size, on which to measure how a program's time grows."""

from collections.abc import Sequence
from contextlib import suppress

from judge.inputs.generate.extremes import ExtremeRandom, Habit
from judge.inputs.generate.generator import Generator, TooLarge
from judge.inputs.generate.plan import MOST_VALUES, DrawPlan
from judge.inputs.language.base import DeadEnd, Item, all_items, clamped, write
from judge.inputs.language.expressions import EvaluationError, new_scope

_ALIKE = 10
"""Lengths whose limits are within this factor of the largest grow with it. Others stay at their limits."""
_ATTEMPTS = 3


class Scaling:
    def __init__(self, items: Sequence[Item]) -> None:
        """The `variable` is the length with the highest limit or, if there is no length, such a number."""
        self._items, self._plan = items, DrawPlan(items)
        highs, self._words = {}, set()
        for item in all_items(items):
            for name, kind in item.fields.items():
                is_single = name not in item.list_names and (kind.is_whole_range or not kind.is_number)
                can_grow = kind.limits and kind.limits[0] != kind.limits[1]
                if is_single and can_grow and not kind.limits[1].names:
                    highs[name] = int(kind.limits[1].value)
                    if not kind.is_number:
                        self._words.add(name)
        lengths = self._plan.length_names | self._words
        highs = {name: high for name, high in highs.items() if name not in self._plan.few_rounds}
        highs = {name: high for name, high in highs.items() if name in lengths} or highs
        self.variable = max(highs, key=highs.__getitem__, default="")
        self.title = f"|{self.variable}|" if self.variable in self._words else self.variable
        self.largest = highs.get(self.variable, 0)
        self._shares = {name: high for name, high in highs.items() if 0 < self.largest <= _ALIKE * high}
        self._numbers = self._shares.keys() - lengths
        self._plan.length_names.update(self._numbers)
        # Lengths that share a limit, as in `n * m <= 10^6`, cannot all reach their own.
        size = self.largest
        while size and not self._allows(size):
            size = size * 49 // 50
        self.largest = size or self.largest

    def generate(self, size: int, habit: Habit) -> tuple[int, bytes] | None:
        """Gives the variable's real value, which other limits may have moved, and the input."""
        for attempt in range(_ATTEMPTS):
            generator = _Capped(self._plan, ExtremeRandom(str(attempt)), 100, habit)
            generator.caps, generator.reached, generator.numbers = self._caps(size), {}, self._numbers
            with suppress(DeadEnd, TooLarge):
                data = write(generator.block(self._items, new_scope(), self._plan.goals, MOST_VALUES))
                return generator.reached.get(self.variable, 0), data
        return None

    def _caps(self, size: int) -> dict[str, int]:
        return {name: size * high // self._shares[self.variable] for name, high in self._shares.items()}

    def _allows(self, size: int) -> bool:
        caps = {name: cap for name, cap in self._caps(size).items() if name not in self._words}
        for need in (need for item in all_items(self._items) if item.condition for need in item.needs):
            # A sum over the rounds of a repeat is taken to have one round.
            scope = {name: [cap] for name, cap in caps.items()} if need.aggregates() else caps
            with suppress(EvaluationError):
                if set(need.names) <= caps.keys() and not need.holds(new_scope() | scope):
                    return False
        return True


class _Capped(Generator):
    caps: dict[str, int]
    reached: dict[str, int]
    numbers: set[str]
    """These are drawn as lengths are, but make the input no longer."""

    def length(self, low: int, high: int, name: str = "") -> int:
        length: int = clamped(self.caps.get(name, high), low, high)
        if name not in self.numbers:
            length = super().length(low, length, name)
        self.reached[name] = max(length, self.reached.get(name, 0))
        return length

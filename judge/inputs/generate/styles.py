"""Long inputs in which each name has a habit and a scale of its own. Together those are the input's style.

A style is much the same at any length, so a slow one can be looked for among inputs that are quick to try.
"""

from collections.abc import Sequence
from contextlib import suppress

from judge.inputs.generate.extremes import ExtremeRandom, Habit
from judge.inputs.generate.generator import Generator, TooLarge
from judge.inputs.generate.plan import MOST_VALUES, DrawPlan
from judge.inputs.generate.scales import Magnitude, Scales
from judge.inputs.generate.stable_random import StableRandom
from judge.inputs.language.base import DeadEnd, Item, write
from judge.inputs.language.expressions import new_scope

_HABITS = [Habit.UNIFORM, Habit.UNIFORM, *(habit for habit in Habit if habit is not Habit.MIXED)]


def in_style(items: Sequence[Item], style: str, power: float = 1) -> bytes | None:
    """Each length is its limit to this power. A style that the requirements rule out gives nothing."""
    plan = DrawPlan(items)
    with suppress(DeadEnd, TooLarge):
        return write(_Styled(plan, style, power).block(items, new_scope(), plan.goals, MOST_VALUES))
    return None


class _Styled(Generator):
    def __init__(self, plan: DrawPlan, style: str, power: float) -> None:
        super().__init__(plan, ExtremeRandom(style), 100, Habit.UNIFORM)
        self._style, self._power = StableRandom(f"habits of {style}"), power
        self._scales = Scales(StableRandom(f"scales of {style}"), list(Magnitude))
        self._powers: dict[str, float] = {}

    def habit(self, in_place_of_order: Habit | None = None) -> Habit:
        return super().habit() if self._setbacks else self._style.pick(_HABITS)

    def keeps_whole_range(self, habit: Habit, holds_indices: bool) -> bool:
        return False

    def length(self, low: int, high: int, name: str = "") -> int:
        # One length may be short beside the others, as a few very long rounds are.
        if name not in self._powers:
            is_short = len(self.length_names) > 1 and self._style.chance(30)
            self._powers[name] = self._power * (self._style.between(1, 7) / 10 if is_short else 1)
        return super().length(low, max(low, round(min(high, MOST_VALUES) ** self._powers[name])), name)

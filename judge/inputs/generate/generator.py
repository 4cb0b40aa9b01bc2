"""Random valid inputs.

Items are generated from top to bottom, each steered towards the later requirements on its names. If one
fails all the same, the generator goes back to an item that could mend it, and at last starts again.

The seed picks a theme, which is one of the habits. At size 100 every length is at its largest and every name
follows the theme, so ten consecutive seeds give each habit and each shape of tree at full size. Apart from
its habit, each name has a scale, which is the part of its range that it keeps to.
"""

from collections.abc import Callable, Iterator, Sequence
from math import isqrt
from typing import Any

from judge.inputs.generate.extremes import ORDERS, ExtremeRandom, Habit, reach
from judge.inputs.generate.plan import MOST_VALUES, DrawPlan, blank_word
from judge.inputs.generate.random_graphs import random_edges
from judge.inputs.generate.scales import Magnitude, Scales
from judge.inputs.generate.steering import Budget, Goals, Steering, Total, goals_of, totals
from judge.inputs.language.base import DeadEnd, Item, Part, clamped, write
from judge.inputs.language.expressions import EvaluationError, Expression, Scope, names_in, new_scope
from judge.inputs.language.graphs import Edge, GraphRules, Paths
from judge.model.errors import JudgeError

_ITEM_COST = 3
"""An item counts as so many values, which bounds the time spent on many short lines."""
_MOST_ATTEMPTS = 200
_MOST_RETRIES = 20
_PATHS_TRIED = 8
_MOST_WORK = 3 * MOST_VALUES
_HABITS = list(Habit)
_THEMES_OF_BOUNDS = (Habit.UNIFORM, Habit.HIGHEST, Habit.ENDS, Habit.LOWEST)
"""At size 100 these use the whole of every range."""
_WHOLE, _TINY, _ANY_SCALE = [Magnitude.WHOLE], [Magnitude.TINY], list(Magnitude)


class TooLarge(Exception):
    pass


def generate(items: Sequence[Item], seed: int, size: int, place: str) -> bytes:
    plan = DrawPlan(items)
    random = ExtremeRandom(f"{seed}/{size}")
    size = clamped(size, 0, 100)
    theme, scales = _theme_and_scales(random, seed, size)
    work, reason = 0, ""
    for attempt in range(_MOST_ATTEMPTS):
        generator = Generator(plan, random, size, theme, scales)
        try:
            return write(generator.block(items, new_scope(), plan.goals, MOST_VALUES))
        except DeadEnd as dead_end:
            reason = str(dead_end)
        except TooLarge:
            reason = reason or f"it takes more than {MOST_VALUES:,} values, which is the limit"
        work += generator.work
        if work > _MOST_WORK:
            break
        # Most requirements are easier to meet in a small input, but some need a larger one.
        if theme is None:
            size = max(size * 9 // 10, 1) if attempt < 30 else random.between(1, attempt // 4)
        theme, scales = None, random.pick((_WHOLE, _TINY, _ANY_SCALE))
    raise JudgeError(
        f"{place}: found no input that fits this description: {reason}. "
        "Check its bounds and requirements, or write a generator program."
    )


def _theme_and_scales(random: ExtremeRandom, seed: int, size: int) -> tuple[Habit | None, list[Magnitude]]:
    theme = _HABITS[seed % len(_HABITS)]
    if size == 0:
        return Habit.LOWEST, _WHOLE
    if size == 100:
        return theme, _WHOLE if theme in _THEMES_OF_BOUNDS else _ANY_SCALE
    scales = random.pick((_WHOLE, _TINY, _ANY_SCALE))
    if scales is not _WHOLE and random.chance(60):
        return Habit.UNIFORM, scales  # Plain draws from a few small numbers meet in the most ways.
    return theme if random.chance(50) else None, scales


class Generator:
    """One attempt at one size. Without a theme, each name has a habit of its own."""

    blank_word = staticmethod(blank_word)

    def __init__(
        self,
        plan: DrawPlan,
        random: ExtremeRandom,
        size: int,
        theme: Habit | None,
        scales: list[Magnitude] = _WHOLE,
    ) -> None:
        self.random = random
        self.length_names = plan.length_names
        self.longest = MOST_VALUES
        """No length in the current item goes above this, unless its lower bound does."""
        self.work = 0
        self.hints: dict[str, int] = {}
        """A name in here takes this value when it is next drawn."""
        self._plan = plan
        self._size = size
        self._theme = theme
        self._is_full = size == 100 and theme not in (Habit.MIXED, None)
        self._habits: dict[str, Habit] = {}
        self._scales = Scales(random, scales)
        self._setbacks = 0
        """How often the current item has been tried in vain. Habits, scales and lengths then give way."""
        self._kept = 0
        self._goals: Goals = {}
        self._shares: dict[str, int] = {}

    def block(self, items: Sequence[Item], scope: Scope, goals: list[Goals], longest: int) -> list[Part]:
        """On a dead end, it goes back to an item that gave one of the names a value."""
        parts: list[Part] = []
        before: list[tuple[Scope, int]] = []
        current, retries, first_work, outer_setbacks = scope, 0, self.work, self._setbacks
        stuck_at = -1
        while len(parts) < len(items):
            index = len(parts)
            before.append((current, self._kept))
            current, self.longest, self._goals = dict(current), longest, goals[index]
            self._setbacks = outer_setbacks + (retries if index <= stuck_at else 0)
            try:
                parts.append(self._item(items[index], current))
            except DeadEnd as dead_end:
                culprits = [at for at in range(index) if set(items[at].names) & set(dead_end.names)]
                retries, stuck_at = retries + 1, index
                if not culprits or retries > _MOST_RETRIES or self.work - first_work > MOST_VALUES // 2:
                    raise
                index = culprits[-1] if retries % 3 else self.random.pick(culprits)
                current, self._kept = before[index]
                del parts[index:], before[index:]
        self._setbacks = outer_setbacks
        scope.update(current)
        return parts

    def _item(self, item: Item, scope: Scope) -> Part:
        self.spend(_ITEM_COST)
        try:
            return item.generate(self, scope)
        except EvaluationError as error:
            raise DeadEnd(str(error), list(scope)) from None

    def inner(
        self, items: Sequence[Item], scope: Scope, names: Sequence[str], gathered: Sequence[str] = ()
    ) -> list[Part]:
        """Generates items inside the current one. The goals of its names hold for them too."""
        goals = self._goals_on(names) + self._goals_for_each(gathered, scope)
        return self.block(items, scope, goals_of(items, goals), self.longest)

    def rounds(
        self, repeat: Item, times: int, scope: Scope, admits: Callable[[list[Part]], bool]
    ) -> Iterator[tuple[list[Part], Scope]]:
        """Generates the inner items so many times, and shares each limit on a sum among the rounds.

        Under `sum(n) <= 10`, the first of 3 rounds has the goal `n <= 3`. If it takes 2, the second has
        `n <= 4`, and the last has all that is left.
        """
        if times * _ITEM_COST * len(repeat.inner) > MOST_VALUES:
            raise TooLarge
        budgets = [Budget(total, repeat, scope) for total in self.shared_totals(repeat, scope)]
        for_each = self._goals_for_each(repeat.names, scope)
        goals = goals_of(repeat.inner, for_each + [budget.goal(is_last=False) for budget in budgets])
        last_goals = goals_of(repeat.inner, for_each + [budget.goal(is_last=True) for budget in budgets])
        longest, outer_shares = self.longest // max(times, 1) // len(repeat.inner), self._shares
        done, refusals, outer_setbacks = 0, 0, self._setbacks
        first_is_long = bool(budgets) and self.habit() in (Habit.ENDS, Habit.MIXED)
        try:
            while done < times:
                round_scope, self._shares = scope | {repeat.index: done + 1}, dict(outer_shares)
                for budget in budgets:
                    sharers = min(times, 2) if first_is_long and not done else times - done
                    round_scope[budget.name] = share = budget.left // sharers
                    self._shares |= dict.fromkeys(budget.term.names, share)
                parts = self.block(
                    repeat.inner, round_scope, goals if done < times - 1 else last_goals, longest
                )
                if admits(parts):
                    done, refusals, self._setbacks = done + 1, 0, outer_setbacks
                    yield parts, round_scope
                    for budget in budgets:
                        budget.spend(round_scope)
                    continue
                refusals, self._setbacks = refusals + 1, min(self._setbacks + 1, _MOST_RETRIES)
                if refusals > 8 * done + 30:
                    raise DeadEnd(f"there are not {times} rounds to choose from", list(scope))
        finally:
            self._shares = outer_shares

    def shared_totals(self, repeat: Item, scope: Scope) -> list[Total]:
        """The limits on sums that the rounds share."""
        sums = totals(self._goals_on(repeat.names), "sum", repeat.names, scope)
        return [total for total in sums if total.can_be_shared]

    def _goals_on(self, names: Sequence[str]) -> list[Expression]:
        return [goal for name in names for goal in self._goals.get(name, ())]

    def _goals_for_each(self, names: Sequence[str], scope: Scope) -> list[Expression]:
        """The goals on lists yet to be gathered that hold if they hold for each value, such as `n <= 10`."""
        goals = [goal for goal in self._goals_on(names) if not goal.aggregates()]
        lists = {name for name in names_in(*goals) if name not in names and isinstance(scope.get(name), list)}
        return [goal for goal in goals if lists.isdisjoint(goal.names)]

    def columns(
        self, line: Item, requirements: Sequence[Item], count: int, scope: Scope, redraws: int
    ) -> None:
        """Puts a column of so many values in the scope for each name of a line that is repeated."""
        outer_goals, outer_setbacks = self._goals, self._setbacks
        self._goals = goals_of([line, *requirements], self._goals_for_each(line.names, {}))[0]
        self._setbacks += redraws
        try:
            for name, kind in line.fields.items():
                habit = self.habit() if len(line.fields) == 1 else self.habit_of_column()
                scope[name] = kind.generate_many(
                    self, name, count, scope, Habit.UNIFORM if redraws else habit
                )
        finally:
            self._goals, self._setbacks = outer_goals, outer_setbacks

    def steering(self, name: str, scope: Scope) -> Steering:
        """Steers a name that the current item defines. A goal may name a value of another form of line."""
        goals = self._goals.get(name, ())
        usable = [goal for goal in goals if all(each in scope or each == name for each in goal.names)]
        return Steering(self.random, name, usable, scope)

    def spend(self, values: int) -> None:
        """An item calls this before it makes so many values."""
        if self._kept + values > MOST_VALUES or self.work > _MOST_WORK:
            raise TooLarge
        self._kept += values
        self.work += values

    def habit(self, in_place_of_order: Habit | None = None) -> Habit:
        """The habit of a list. An order means little in a grid, or in one column among several."""
        if self._setbacks:
            return self.random.pick((Habit.UNIFORM, Habit.MIXED))
        habit = self._theme or (Habit.MIXED if self.random.chance(60) else self.random.pick(_HABITS))
        return in_place_of_order if in_place_of_order and habit in ORDERS else habit

    def habit_of_grid(self) -> Habit:
        return self.habit(Habit.MIXED)

    def habit_of_column(self) -> Habit:
        return self.habit(Habit.UNIFORM)

    def habit_of(self, name: str) -> Habit:
        """A single value keeps its habit in all rounds."""
        habit = self.habit()
        if self._is_full and name in self._plan.upper_bounds and not self._setbacks:
            return Habit.HIGHEST
        return habit if self._setbacks else self._habits.setdefault(name, habit)

    def scaled(self, name: str, low: Any, high: Any, unit: int = 1, room: int = 0) -> tuple[Any, Any]:
        """The part of a range that the name's values keep to. It has room for so many, if the range has."""
        if self._is_full and name in self._plan.upper_bounds:
            return low, high
        return self._scales.window(name, low, high, unit, max(room, 4**self._setbacks))

    def keeps_whole_range(self, habit: Habit, holds_indices: bool) -> bool:
        """A long list in order is at its worst without ties, and so is a list of queries."""
        return self._is_full and (holds_indices or habit in (Habit.ASCENDING, Habit.DESCENDING))

    def length(self, low: int, high: int, name: str = "") -> int:
        high = clamped(min(self.longest, self._shares.get(name, high)), low, high)
        slack = self.random.below(2**self._setbacks)
        if self._size == 0:
            return min(high, low + slack)
        few_rounds = clamped(self._plan.few_rounds.get(name, high), low, high)
        if not self._is_full:
            # Only a few rounds leave each a share large enough to reach its own limits.
            if name in self._plan.few_rounds and self.random.chance(50):
                high = min(high, few_rounds + self.random.pick((0, 0, 0, 1, 2)))
            # One length may be tiny beside a huge one. A lone length is left to the size.
            if self._scales.differ and name in self.length_names and len(self.length_names) > 1:
                low, high = self.scaled(name, low, high)
            return self.random.length(low, low + reach(high - low, self._size))
        # Lengths that share a limit cannot all be at their largest, so the themes take turns.
        if self._theme is not Habit.SMALL:
            high = few_rounds
        if name in self._plan.rivals and self._theme in (Habit.SMALL, Habit.DESCENDING):
            high = low if self._theme is Habit.SMALL else max(low, isqrt(high))
        return max(low, high - slack)

    def forms(self, forms: int, count: int) -> list[int]:
        """Picks a form for each of so many lines. Most inputs have them all, and some nearly only one."""
        is_lopsided = count > 1 and self.habit() in (Habit.EQUAL, Habit.MIXED)
        return self.random.symbols(Habit.MIXED if is_lopsided else Habit.UNIFORM, range(forms), count)

    def edges(self, label: str, rules: GraphRules, nodes: int, count: int, scope: Scope) -> list[Edge]:
        """A goal `reaches(s, t)` gets a long path. A node that is known swaps numbers with its end."""
        edges = random_edges(self.random, self.habit(), rules, nodes, count)
        goals = [goal for goal in self._goals.get(label, ()) if goal.operation == "reaches"]
        if not goals or not edges:
            return edges
        paths = Paths([node for edge in edges for node in edge], 2, rules.directed)
        starts = [start for start, _ in self.random.picks(edges, _PATHS_TRIED)]
        reached = max((list(paths.reached_from(start)) for start in starts), key=len)
        ends = [reached[0], self.random.pick(reached[len(reached) // 2 :])]
        for place, node in enumerate(goals[0].operands[1:]):
            if not scope.keys() >= set(node.names):
                self.hints[node.value] = ends[place]
            elif (number := node.evaluate(scope)) in range(rules.first, rules.first + nodes):
                swap = {ends[place]: int(number), int(number): ends[place]}
                edges = [(swap.get(start, start), swap.get(end, end)) for start, end in edges]
                ends = [swap.get(end, end) for end in ends]
        return edges

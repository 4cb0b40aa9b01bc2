"""Nudges random values towards later requirements that luck alone would seldom meet.

Nothing here has to succeed: the generator still checks every requirement, and tries again.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from judge.inputs.generate.stable_random import StableRandom
from judge.inputs.language.base import Item, Kind, ceil_times, clamped, floor_times
from judge.inputs.language.expressions import (
    OPERATIONS,
    EvaluationError,
    Expression,
    Scope,
    as_list,
    combine,
    elementwise,
    names_in,
    variable,
)

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_FARTHEST = 1600
"""Below 2^64, no two neighbouring primes are so far apart."""

Goals = dict[str, list[Expression]]
"""Conditions, each under the last of its names to get a value."""


def goals_of(items: Sequence[Item], at_end: Sequence[Expression] = ()) -> list[Goals]:
    """The goals of each item: what the later ones need, and what must hold at the end."""
    goals: list[Goals] = []
    defined: list[tuple[str, Goals]] = []

    def add(conditions: Sequence[Expression]) -> None:
        for condition in map(_for_each_value, conditions):
            for name, item_goals in reversed(defined):
                if name in condition.names:
                    item_goals.setdefault(name, []).append(condition)
                    if condition.operation != "reaches":  # A graph is drawn with its path in mind.
                        break

    for item in items:
        add(item.needs)
        goals.append({})
        defined += [(name, goals[-1]) for name in item.names]
    add(at_end)
    return goals


def _sides(goal: Expression) -> Iterator[tuple[Expression, str, Expression]]:
    """Yields a comparison both ways round."""
    if goal.operation in _MIRRORED:
        left, right = goal.operands
        yield left, goal.operation, right
        yield right, _MIRRORED[goal.operation], left


def _for_each_value(goal: Expression) -> Expression:
    """`max(a) <= 9` and `all(a <= 9)` say the same as `a <= 9`, which is easier to steer towards."""
    if goal.operation == "all":
        return goal.operands[0]
    for side, relation, limit in _sides(goal):
        if (side.operation, relation[0]) in (("max", "<"), ("min", ">")) and not limit.names:
            return combine(relation, side.operands[0], limit)
    return goal


class Total(NamedTuple):
    """A goal of the form `aggregate(term) relation limit`, such as `sum(n * m) <= 10^6`."""

    aggregate: Expression
    term: Expression
    relation: str
    limit: Expression

    @property
    def can_be_shared(self) -> bool:
        return self.relation in ("<", "<=", "==") and not self.term.aggregates()

    def nearest(self, value: int, scope: Scope) -> int:
        """The total nearest to `value` that meets the goal."""
        limit = self.limit.as_number(scope)
        candidates = (value, int(limit) - 1, int(limit), int(limit) + 1)
        allowed = [each for each in candidates if OPERATIONS[self.relation](each, limit)]
        return min(allowed, key=lambda each: abs(each - value), default=value)


def totals(goals: Sequence[Expression], function: str, names: Sequence[str], scope: Scope) -> Iterator[Total]:
    """The goals that compare this aggregate with a single number that does not depend on the names."""
    for goal in goals:
        for aggregate, relation, limit in _sides(goal):
            is_fixed = aggregate.operation == function and set(names).isdisjoint(limit.names)
            if is_fixed and not isinstance(limit.evaluate(scope), list):
                yield Total(aggregate, aggregate.operands[0], relation, limit)


class Budget:
    """What is left of the limit on a sum over a repeat. Each round finds its share in the scope."""

    def __init__(self, total: Total, repeat: Item, scope: Scope) -> None:
        self.name = f"share {id(self)}"
        self.left = int(total.limit.as_number(scope)) - (total.relation == "<")
        self.term = total.term
        self._is_exact = total.relation == "=="
        lists = {name for item in repeat.inner for name in item.list_names}
        self._spent = total.aggregate if lists.intersection(self.term.names) else self.term

    def goal(self, is_last: bool) -> Expression:
        return combine("==" if is_last and self._is_exact else "<=", self._spent, variable(self.name))

    def spend(self, round_scope: Scope) -> None:
        self.left -= int(sum(as_list(self.term.evaluate(round_scope))))


class Steering(NamedTuple):
    """The goals of one name that is about to get its value."""

    random: StableRandom
    name: str
    goals: Sequence[Expression]
    scope: Scope

    def narrow(
        self, low: Any, high: Any, decimals: int = 0, count: int = 0, of_length: bool = False
    ) -> tuple[Any, Any]:
        """Moves the limits, in steps, to meet goals such as `n <= 10` and `a <= b`.

        For a list of `count` values, a limit may be a list too. The range never becomes empty.
        """
        measure = combine("length", variable(self.name)) if of_length else variable(self.name)
        scale = 10**decimals
        for side, relation, other in (each for goal in self.goals for each in _sides(goal)):
            if side != measure or self.name in other.names:
                continue
            with suppress(EvaluationError):
                limit = other.evaluate(self.scope)
                if isinstance(limit, list) and len(limit) != count:
                    continue
                below = elementwise(floor_times, limit, scale)
                above = elementwise(ceil_times, limit, scale)
                if relation in (">=", "==", ">"):
                    wanted = elementwise(operator.add, below, 1) if relation == ">" else above
                    low = elementwise(clamped, wanted, low, high)
                if relation in ("<=", "==", "<"):
                    wanted = elementwise(operator.sub, above, 1) if relation == "<" else below
                    high = elementwise(clamped, wanted, low, high)
        return low, high

    def allowed(self, options: Sequence[Any]) -> Sequence[Any]:
        """The options of a list that goals such as `board != "#"` leave, or else all of them."""
        goals = [goal for goal in self.goals if goal.names == (self.name,) and not goal.aggregates()]
        left = [option for option in options if all(goal.holds({self.name: option}) for goal in goals)]
        return left or options

    def choose(self, options: Sequence[Any]) -> Any:
        for option in self.random.shuffled(options):
            if all(goal.holds(self.scope | {self.name: option}) for goal in self.goals):
                break
        return option

    def steer(self, steps: int, low: int, high: int, value_of: Callable[[int], Any]) -> int:
        """A number near `steps` that meets the goals, on the guess that each changes once in the range."""

        def meets(goal: Expression, candidate: int) -> bool:
            try:
                return low <= candidate <= high and goal.holds(self.scope | {self.name: value_of(candidate)})
            except EvaluationError:
                return False

        for goal in self.goals:
            steps = _nearest_meeting(goal, steps, low, high, meets)
        return steps

    def steer_each(self, values: list[int], low: Any, high: Any, distinct: bool) -> None:
        """Moves each element that fails a goal, such as `a != i` or `prime(a)`, to the nearest that holds."""
        goals = [goal for goal in self.goals if not goal.aggregates()]
        scope, taken = self.scope | {self.name: values}, set(values if distinct and goals else ())
        lists = {name: scope[name] for name in names_in(*goals) if isinstance(scope[name], list)}
        if any(len(each) != len(values) for each in lists.values()):
            return
        with suppress(EvaluationError):
            outcomes = [as_list(goal.evaluate(scope)) for goal in goals]
            for position in sorted({at for each in outcomes for at, is_met in enumerate(each) if not is_met}):
                scope |= {name: each[position] for name, each in lists.items()}
                limits = (each[position] if isinstance(each, list) else each for each in (low, high))
                for candidate in _outwards(values[position], *limits):
                    scope[self.name] = candidate
                    if candidate not in taken and all(goal.evaluate(scope) for goal in goals):
                        break
                else:
                    return
                values[position] = candidate
                if distinct:
                    taken.add(candidate)

    def meet_totals(self, values: list[Any], kind: Kind) -> None:
        """Changes a list's values, for goals such as `sum(a) <= 10^6` and `count(board == "S") == 1`."""
        if not self.goals:
            return
        if kind.options:
            self._meet_counts(values, kind.options)
        elif kind.is_whole_range:
            if any(isinstance(limit.evaluate(self.scope), list) for limit in kind.limits):
                return
            low, high = self.narrow(*kind.steps(self.scope))
            self._meet_sums(values, low, high)
            self._meet_counts(values, range(low, min(high, low + 1000) + 1))

    def _meet_counts(self, values: list[Any], options: Sequence[Any]) -> None:
        quotas = []
        for total in totals(self.goals, "count", [self.name], self.scope):
            if total.term.operation == "==":
                counted, symbol = total.term.operands
                if counted.operation == "name" and symbol.operation == "constant" and symbol.value in options:
                    quotas.append((symbol.value, total))
        symbols = {symbol for symbol, _ in quotas}
        free = [option for option in options if option not in symbols]
        for symbol, total in quotas:
            places = [index for index, value in enumerate(values) if value == symbol]
            wanted = total.nearest(len(places), self.scope)
            if free and wanted < len(places):
                filler = self.random.pick(free)
                for index in self.random.shuffled(places)[wanted:]:
                    values[index] = filler
        for symbol, total in quotas:
            present = values.count(symbol)
            if (missing := total.nearest(present, self.scope) - present) > 0:
                places = [index for index, value in enumerate(values) if value not in symbols]
                for index in self.random.shuffled(places)[:missing]:
                    values[index] = symbol

    def _meet_sums(self, values: list[int], low: int, high: int) -> None:
        """Each value takes a part of the change, in proportion to its room."""
        for total in totals(self.goals, "sum", [self.name], self.scope):
            change = total.nearest(sum(values), self.scope) - sum(values)
            end = high if change > 0 else low
            room = sum(end - value for value in values)
            if total.term.operation != "name" or not 0 < abs(change) <= abs(room):
                continue
            for index in self.random.shuffled(range(len(values))):
                own_room = end - values[index]
                step = change * own_room // room if room else 0
                values[index] += step
                change, room = change - step, room - own_room


def _outwards(value: int, low: int, high: int) -> Iterator[int]:
    for distance in range(1, min(high - low, _FARTHEST) + 1):
        yield from (each for each in (value - distance, value + distance) if low <= each <= high)


def _nearest_meeting(
    goal: Expression, value: int, low: int, high: int, meets: Callable[[Expression, int], bool]
) -> int:
    for candidate in (value, value - 1, value + 1):
        if meets(goal, candidate):
            return candidate
    if goal.operation == "prime":
        return next((each for each in _outwards(value, low, high) if meets(goal, each)), value)
    sides = [goal._replace(operation=side) for side in ("<=", ">=")] if goal.operation == "==" else [goal]
    for side in sides:
        good = low if meets(side, low) else high
        if meets(side, good) and not meets(side, value):
            while abs(good - value) > 1:
                middle = (good + value) // 2
                if meets(side, middle):
                    good = middle
                else:
                    value = middle
            value = good
    return value

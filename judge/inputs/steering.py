"""Nudges random values towards later requirements that luck alone would seldom meet.

Nothing here has to succeed: the generator still checks every requirement, and tries again.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from judge.inputs.dice import Dice
from judge.inputs.expressions import (
    OPERATIONS,
    EvaluationError,
    Expression,
    Scope,
    aggregates_in,
    bound,
    combine,
    evaluate,
    holds,
)
from judge.inputs.items import Graph, Line, Range, Repeat, Require, Table, names_defined

if TYPE_CHECKING:
    from judge.inputs.items import Item

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}

Goals = dict[tuple[int, str], list[Expression]]
"""Conditions by the item and name that is the last of theirs to get a value."""


class Total(NamedTuple):
    """A goal of the form `aggregate relation limit`."""

    aggregate: Expression
    relation: str
    limit: Expression

    def nearest(self, value: int, scope: Scope) -> int:
        """The total nearest to `value` that meets the goal."""
        limit = bound(self.limit, scope)
        candidates = sorted(
            (value, *range(int(limit) - 1, int(limit) + 2)), key=lambda each: abs(each - value)
        )
        return next((each for each in candidates if OPERATIONS[self.relation](each, limit)), value)


class Budget:
    """What is left of the limit on a sum over a repeat. Each round finds its share in the scope."""

    def __init__(self, total: Total, repeat: Repeat, scope: Scope) -> None:
        self.name = f"share {id(self)}"
        self.left = int(bound(total.limit, scope)) - (total.relation == "<")
        self.spending = total.aggregate.operands[0]
        self._is_exact = total.relation == "=="
        singles = {name for item in repeat.each if isinstance(item, Line) for name in item.fields}
        is_list = any(name in repeat.names and name not in singles for name in self.spending.names)
        self._spent = total.aggregate if is_list else self.spending

    def goal(self, last: bool) -> Expression:
        share = Expression("name", self.name, (), (self.name,))
        return combine("==" if last and self._is_exact else "<=", self._spent, share)


def budgets_of(repeat: Repeat, goals: Sequence[Expression], scope: Scope) -> list[Budget]:
    return [
        Budget(total, repeat, scope)
        for total in _totals(goals, "sum", repeat.names, scope)
        if total.relation in ("<", "<=", "==") and not aggregates_in(total.aggregate.operands[0])
    ]


def goals_of(items: Sequence[Item], extra: Sequence[Expression] = ()) -> Goals:
    goals: Goals = {}
    defined: list[tuple[int, str]] = []

    def add(condition: Expression) -> None:
        if last := next((place for place in reversed(defined) if place[1] in condition.names), None):
            goals.setdefault(last, []).append(condition)

    for index, item in enumerate(items):
        for condition in _needs(item):
            add(condition)
        defined += [(index, name) for name in names_defined(item)]
    for condition in extra:
        add(condition)
    return goals


def _needs(item: Item) -> Iterator[Expression]:
    if isinstance(item, Require):
        yield from _conjuncts(item.condition)
    elif (
        isinstance(item, Table) and item.distinct and isinstance(item.kind, Range) and not item.kind.decimals
    ):
        room = combine("+", combine("-", item.kind.high, item.kind.low), 1)
        yield combine("<=", combine("*", item.rows, item.columns), room)
    elif isinstance(item, Graph):
        tree_edges = combine("-", item.nodes, 1)
        if item.connected:
            yield combine(">=", item.edges, tree_edges)
        if item.acyclic and not item.directed:
            yield combine("<=", item.edges, tree_edges)
        elif not item.multi_edges:
            pairs = combine(
                "//", combine("*", item.nodes, tree_edges), 1 + (item.acyclic or not item.directed)
            )
            yield combine("<=", item.edges, combine("+", pairs, item.nodes if item.loops else 0))


def _conjuncts(condition: Expression) -> Iterator[Expression]:
    if condition.operation == "and":
        for operand in condition.operands:
            yield from _conjuncts(operand)
    else:
        yield condition


def _totals(
    goals: Sequence[Expression], operation: str, names: Sequence[str], scope: Scope
) -> Iterator[Total]:
    """The goals that compare an aggregate with a single number that does not depend on the names."""
    for goal in goals:
        if goal.operation in _MIRRORED:
            left, right = goal.operands
            for total in (Total(left, goal.operation, right), Total(right, _MIRRORED[goal.operation], left)):
                if (
                    total.aggregate.operation == operation
                    and not set(names) & set(total.limit.names)
                    and not isinstance(evaluate(total.limit, scope), list)
                ):
                    yield total


def steer(value: int, low: int, high: int, goal: Expression, scope_with: Callable[[int], Scope]) -> int:
    """A number near `value` for which the goal holds, on the guess that it changes once in the range."""

    def meets(condition: Expression, candidate: int) -> bool:
        try:
            return low <= candidate <= high and holds(condition, scope_with(candidate))
        except EvaluationError:
            return False

    for candidate in (value, value - 1, value + 1):
        if meets(goal, candidate):
            return candidate
    sides = [goal._replace(operation=side) for side in ("<=", ">=")] if goal.operation == "==" else [goal]
    for side in sides:
        good = next((end for end in (low, high) if meets(side, end)), None)
        if good is not None and not meets(side, value):
            while abs(good - value) > 1:
                middle = (good + value) // 2
                good, value = (middle, value) if meets(side, middle) else (good, middle)
            value = good
    return value


def meet_counts(
    dice: Dice,
    values: list[Any],
    options: Sequence[Any],
    goals: Sequence[Expression],
    name: str,
    scope: Scope,
) -> None:
    """For goals such as `count(board == "S") == 1`."""
    quotas = []
    for total in _totals(goals, "count", [name], scope):
        test = total.aggregate.operands[0]
        if test.operation == "==" and [each.operation for each in test.operands] == ["name", "constant"]:
            quotas += [(option, total) for option in options if option == test.operands[1].value]
    counted = {symbol for symbol, _ in quotas}
    free = [option for option in options if option not in counted]
    for symbol, total in quotas:
        places = [index for index, value in enumerate(values) if value == symbol]
        wanted = total.nearest(len(places), scope)
        if free and wanted < len(places):
            filler = dice.pick(free)
            for index in dice.shuffled(places)[wanted:]:
                values[index] = filler
    for symbol, total in quotas:
        present = values.count(symbol)
        if (missing := total.nearest(present, scope) - present) > 0:
            places = [index for index, value in enumerate(values) if value not in counted]
            for index in dice.shuffled(places)[:missing]:
                values[index] = symbol


def meet_sums(
    dice: Dice, values: list[int], low: int, high: int, goals: Sequence[Expression], name: str, scope: Scope
) -> None:
    """For goals such as `sum(a) <= 10^6`."""
    for total in _totals(goals, "sum", [name], scope):
        if total.aggregate.operands[0].operation != "name":
            continue
        change = total.nearest(sum(values), scope) - sum(values)
        end = high if change > 0 else low
        room = sum(end - value for value in values)
        for index in dice.shuffled(range(len(values))) if change and abs(change) <= abs(room) else ():
            own_room = end - values[index]
            step = change * own_room // room if room else 0
            values[index] += step
            change, room = change - step, room - own_room

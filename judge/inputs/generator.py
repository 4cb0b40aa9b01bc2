"""Random valid inputs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from judge.inputs import random_values, steering
from judge.inputs.dice import Dice
from judge.inputs.expressions import (
    EvaluationError,
    Expression,
    Scope,
    aggregates_in,
    as_list,
    count_of,
    evaluate,
    holds,
    new_scope,
)
from judge.inputs.items import (
    Choice,
    Graph,
    Line,
    Part,
    Range,
    Repeat,
    Require,
    Table,
    Word,
    gather,
    limits_of,
    names_defined,
)
from judge.inputs.random_graphs import can_exist, random_edges
from judge.inputs.writer import write
from judge.model.errors import JudgeError

if TYPE_CHECKING:
    from judge.inputs.items import Item, Kind

MOST_VALUES = 5_000_000
_ITEM_COST = 3
"""In values. It bounds the time spent on many short lines."""
_MOST_ATTEMPTS = 200
_MOST_RETRIES = 20
_FEW_ROUNDS_PERCENT = 50
_MOST_WORK = 3 * MOST_VALUES


class _DeadEnd(Exception):
    """The values chosen so far lead to no valid input. Choosing `names` again may help."""

    def __init__(self, reason: str, names: Sequence[str] = ()) -> None:
        super().__init__(reason)
        self.names = names


class _TooLarge(Exception):
    pass


def generate(items: Sequence[Item], seed: int, size: int, place: str) -> bytes:
    dice = Dice(f"{seed}/{size}")
    size = min(max(size, 1), 100)
    lengths, sharers = _length_names(items), _sharer_names(items)
    work, reason = 0, ""
    for attempt in range(_MOST_ATTEMPTS):
        generator = _Generator(dice, size, lengths, sharers)
        try:
            return write(generator.block(items, new_scope(), steering.goals_of(items), MOST_VALUES))
        except _DeadEnd as dead_end:
            reason = str(dead_end)
        except _TooLarge:
            reason = reason or f"it takes more than {MOST_VALUES:,} values, which is the limit"
        work += generator.work
        if work > _MOST_WORK:
            break
        # Most requirements are easier to meet in a small input, but some need a larger one.
        size = max(size * 9 // 10, 1) if attempt < 30 else dice.between(1, attempt // 4)
    raise JudgeError(
        f"{place}: found no input that fits this description: {reason}. "
        "Check its bounds and requirements, or write a generator program."
    )


def _length_names(items: Sequence[Item]) -> frozenset[str]:
    """The names that make the input longer as they grow."""
    names: set[str] = set()
    for item in reversed(list(_flattened(items))):
        kinds: list[Kind | None] = []
        counts: list[Expression] = []
        if isinstance(item, Line):
            kinds = list(item.fields.values())
            for name, kind in reversed(item.fields.items()):
                if name in names and isinstance(kind, Range):
                    names.update(kind.low.names)
        elif isinstance(item, Table):
            kinds, counts = [item.kind], [item.rows, item.columns]
        elif isinstance(item, Graph):
            kinds, counts = [item.weights], [item.nodes, item.edges]
        elif isinstance(item, Repeat):
            counts = [item.times.low]
        counts += [kind.length.low for kind in kinds if isinstance(kind, Word)]
        names.update(name for count in counts for name in count.names)
    return frozenset(names)


def _sharer_names(items: Sequence[Item]) -> frozenset[str]:
    """The names that count the rounds among which a limit on a sum is shared."""
    flat = list(_flattened(items))
    totals = (total for item in flat if isinstance(item, Require) for total in aggregates_in(item.condition))
    summed = {name for total in totals if total.operation == "sum" for name in total.names}
    return frozenset(
        name
        for item in flat
        if isinstance(item, Repeat) and summed & set(item.names) and _has_lengths(item)
        for name in item.times.low.names
    )


def _has_lengths(repeat: Repeat) -> bool:
    """Whether a round can be long. One that is a few numbers cannot."""
    return not all(
        isinstance(item, Require)
        or (isinstance(item, Line) and not any(isinstance(kind, Word) for kind in item.fields.values()))
        for item in repeat.each
    )


def _flattened(items: Sequence[Item]) -> Iterator[Item]:
    for item in items:
        yield item
        if isinstance(item, Repeat):
            yield from _flattened(item.each)


class _Generator:
    """One attempt at one size."""

    def __init__(self, dice: Dice, size: int, lengths: frozenset[str], sharers: frozenset[str]) -> None:
        self._dice = dice
        self._size = size
        self._lengths = lengths
        self._sharers = sharers
        self._shares: dict[str, int] = {}
        self._longest = MOST_VALUES
        self._kept = 0
        self.work = 0

    def block(self, items: Sequence[Item], scope: Scope, goals: steering.Goals, allowance: int) -> list[Part]:
        """On a dead end, goes back to an item that gave one of its names a value."""
        parts: list[Part] = []
        before: list[tuple[Scope, int]] = []
        current, retries, first_work = scope, 0, self.work
        while len(parts) < len(items):
            index = len(parts)
            before.append((current, self._kept))
            current, self._longest = dict(current), allowance
            try:
                parts.append(self._item(items[index], current, index, goals))
            except _DeadEnd as dead_end:
                culprits = [at for at in range(index) if set(names_defined(items[at])) & set(dead_end.names)]
                retries += 1
                if not culprits or retries > _MOST_RETRIES or self.work - first_work > MOST_VALUES // 5:
                    raise
                index = culprits[-1] if retries % 3 else self._dice.pick(culprits)
                current, self._kept = before[index]
                del parts[index:], before[index:]
        scope.update(current)
        return parts

    def _item(self, item: Item, scope: Scope, index: int, goals: steering.Goals) -> Part:
        self._spend(_ITEM_COST)
        try:
            if isinstance(item, Line):
                for name, kind in item.fields.items():
                    scope[name] = self._field(name, kind, scope, goals.get((index, name), ()))
                return Part(item, 1, len(item.fields), [scope[name] for name in item.fields])
            if isinstance(item, Require):
                if not holds(item.condition, scope):
                    raise _DeadEnd(f"'{item.text}' does not hold", item.condition.names)
                return Part(item, 0, 0, [])
            own_goals = [goal for name in names_defined(item) for goal in goals.get((index, name), ())]
            if isinstance(item, Table):
                return self._table(item, scope, own_goals).bind(scope)
            if isinstance(item, Graph):
                return self._graph(item, scope).bind(scope)
            return self._repeat(item, scope, own_goals)
        except EvaluationError as error:
            raise _DeadEnd(str(error), list(scope)) from None

    def _spend(self, values: int) -> None:
        if self._kept + values > MOST_VALUES or self.work > _MOST_WORK:
            raise _TooLarge
        self._kept += values
        self.work += values

    def _length(self, low: int, high: int, name: str = "") -> int:
        # Only a few rounds leave each a share large enough to reach its own limits.
        if name in self._sharers and self._dice.chance(_FEW_ROUNDS_PERCENT):
            return min(high, max(low, self._dice.pick((1, 1, 1, 2, 3))))
        high = min(high, max(low, min(self._longest, self._shares.get(name, high))))
        return random_values.length(self._dice, low, low + random_values.reach(high - low, self._size))

    def _field(self, name: str, kind: Kind, scope: Scope, goals: Sequence[Expression]) -> Any:
        if isinstance(kind, Choice):
            for option in self._dice.shuffled(kind.options):
                if all(holds(goal, scope | {name: option}) for goal in goals):
                    break
            return option
        low, high = _steps(kind, scope)
        if isinstance(kind, Word) or (name in self._lengths and not kind.decimals):
            steps = self._length(low, high, name)
        else:
            steps = random_values.number(self._dice, low, high)
        stand_in: Callable[[int], Any] = kind.from_steps if isinstance(kind, Range) else _blank_word
        for goal in goals:
            steps = steering.steer(steps, low, high, goal, lambda each: scope | {name: stand_in(each)})
        return kind.from_steps(steps) if isinstance(kind, Range) else self._word(kind, steps)

    def _word(self, kind: Word, length: int) -> str:
        self._spend(length)
        if length > 3 and self._dice.chance(15):
            period = "".join(self._dice.picks(kind.chars, self._dice.between(2, 4)))
            return (period * (length // 2))[:length]
        return "".join(random_values.symbols(self._dice, kind.chars, length))

    def _table(self, table: Table, scope: Scope, goals: Sequence[Expression]) -> Part:
        rows, columns, kind = count_of(table.rows, scope), count_of(table.columns, scope), table.kind
        self._spend(rows * max(columns, 1))
        if table.distinct:
            values = self._distinct(table, rows * columns, scope)
        else:
            values = self._values(kind, rows * columns, scope)
            if values and goals and isinstance(kind, Choice):
                steering.meet_counts(self._dice, values, kind.options, goals, table.name, scope)
            elif values and goals and isinstance(kind, Range) and not kind.decimals:
                low, high = kind.steps(scope)
                steering.meet_sums(self._dice, values, low, high, goals, table.name, scope)
                options = range(low, min(high, low + 1000) + 1)
                steering.meet_counts(self._dice, values, options, goals, table.name, scope)
        return Part(table, rows, columns, sorted(values) if table.sorted else values)

    def _values(self, kind: Kind, count: int, scope: Scope) -> list[Any]:
        if not count:
            return []
        if isinstance(kind, Choice):
            return random_values.symbols(self._dice, kind.options, count)
        low, high = _steps(kind, scope)
        if isinstance(kind, Word):
            self._longest //= 2 * count
            return [self._word(kind, self._length(low, high)) for _ in range(count)]
        return _from_steps(kind, random_values.numbers(self._dice, low, high, count))

    def _distinct(self, table: Table, count: int, scope: Scope) -> list[Any]:
        kind = table.kind
        if not count:
            return []
        if isinstance(kind, Choice):
            values = self._dice.shuffled(kind.options)[:count]
        elif isinstance(kind, Word):
            values = self._distinct_words(kind, count, scope)
        else:
            low, high = _steps(kind, scope)
            enough = high - low + 1 >= count
            values = _from_steps(kind, random_values.distinct_numbers(self._dice, low, high, count * enough))
        if len(values) < count:
            names = [name for each in (table.rows, table.columns, *limits_of(kind)) for name in each.names]
            raise _DeadEnd(f"there are not {count} distinct values to choose from", names)
        return values

    def _distinct_words(self, kind: Word, count: int, scope: Scope) -> list[Any]:
        low, high = _steps(kind, scope)
        words = dict.fromkeys(self._values(kind, count, scope))
        for _ in range(5 * count + 20):
            if len(words) == count:
                break
            length = self._dice.between(low, min(high, low + count.bit_length() + 2))
            self._spend(length)
            words["".join(self._dice.picks(kind.chars, length))] = None
        return list(words)

    def _graph(self, graph: Graph, scope: Scope) -> Part:
        nodes, count = count_of(graph.nodes, scope), count_of(graph.edges, scope)
        if not can_exist(graph, nodes, count):
            reason = f"no such graph has {nodes} nodes and {count} edges"
            raise _DeadEnd(reason, graph.nodes.names + graph.edges.names)
        self._spend(count * graph.width)
        rows: list[tuple[Any, ...]] = list(random_edges(self._dice, graph, nodes, count))
        if graph.weights is not None:
            weights = self._values(graph.weights, count, scope)
            rows = [(*edge, weight) for edge, weight in zip(rows, weights, strict=True)]
        return Part(graph, count, graph.width, [value for row in rows for value in row], nodes)

    def _repeat(self, repeat: Repeat, scope: Scope, goals: Sequence[Expression]) -> Part:
        times = self._length(*repeat.rounds_allowed(scope))
        if times * _ITEM_COST * len(repeat.each) > MOST_VALUES:
            raise _TooLarge
        budgets = steering.budgets_of(repeat, goals, scope)
        round_goals = steering.goals_of(repeat.each, [budget.goal(last=False) for budget in budgets])
        last_goals = steering.goals_of(repeat.each, [budget.goal(last=True) for budget in budgets])
        rounds: list[list[Part]] = []
        gathered: Scope = {name: [] for name in repeat.names}
        allowance, outer_shares = self._longest // max(times, 1) // len(repeat.each), self._shares
        try:
            for left in range(times, 0, -1):
                shares = {budget: budget.left // left for budget in budgets}
                self._shares = {name: share for each, share in shares.items() for name in each.spending.names}
                round_scope = scope | {budget.name: share for budget, share in shares.items()}
                current_goals = round_goals if left > 1 else last_goals
                rounds.append(self.block(repeat.each, round_scope, current_goals, allowance))
                gather(gathered, round_scope)
                for budget in budgets:
                    budget.left -= int(sum(as_list(evaluate(budget.spending, round_scope))))
        finally:
            self._shares = outer_shares
        scope.update(gathered)
        return Part.of_rounds(repeat, rounds)


def _steps(kind: Range | Word, scope: Scope) -> tuple[int, int]:
    low, high = kind.steps(scope)
    if low > high:
        raise EvaluationError("a range is empty")
    return low, high


def _from_steps(kind: Range, steps: list[int]) -> list[Any]:
    return list(map(kind.from_steps, steps)) if kind.decimals else steps


def _blank_word(length: int) -> str:
    return " " * min(length, MOST_VALUES)

"""Random valid inputs.

Items are generated from top to bottom, each steered towards the later requirements on its names. If one
fails all the same, the generator goes back to an item that could mend it, and at last starts again.
"""

from collections.abc import Iterator, Sequence

from judge.inputs.generate.extremes import ExtremeRandom, reach
from judge.inputs.generate.random_graphs import random_edges
from judge.inputs.generate.steering import Budget, Goals, Steering, goals_of, totals
from judge.inputs.language.base import DeadEnd, Item, Part, all_items, write
from judge.inputs.language.expressions import EvaluationError, Scope, aggregates_in, names_in, new_scope
from judge.inputs.language.graphs import Edge, GraphRules
from judge.model.errors import JudgeError

MOST_VALUES = 5_000_000
_ITEM_COST = 3
"""An item counts as so many values, which bounds the time spent on many short lines."""
_MOST_ATTEMPTS = 200
_MOST_RETRIES = 20
_FEW_ROUNDS_PERCENT = 50
_MOST_WORK = 3 * MOST_VALUES


class _TooLarge(Exception):
    pass


def generate(items: Sequence[Item], seed: int, size: int, place: str) -> bytes:
    random = ExtremeRandom(f"{seed}/{size}")
    size = min(max(size, 1), 100)
    work, reason = 0, ""
    for attempt in range(_MOST_ATTEMPTS):
        generator = Generator(items, random, size)
        try:
            return write(generator.block(items, new_scope(), goals_of(items), MOST_VALUES))
        except DeadEnd as dead_end:
            reason = str(dead_end)
        except _TooLarge:
            reason = reason or f"it takes more than {MOST_VALUES:,} values, which is the limit"
        work += generator.work
        if work > _MOST_WORK:
            break
        # Most requirements are easier to meet in a small input, but some need a larger one.
        size = max(size * 9 // 10, 1) if attempt < 30 else random.between(1, attempt // 4)
    raise JudgeError(
        f"{place}: found no input that fits this description: {reason}. "
        "Check its bounds and requirements, or write a generator program."
    )


class Generator:
    """One attempt at one size."""

    def __init__(self, items: Sequence[Item], random: ExtremeRandom, size: int) -> None:
        self.random = random
        self.length_names: set[str] = set()
        self.longest = MOST_VALUES
        """No length in the current item goes above this, unless its lower bound does."""
        self.work = 0
        self._size = size
        self._kept = 0
        self._goals: Goals = {}
        self._shares: dict[str, int] = {}
        self._round_counts: set[str] = set()
        """These names count the rounds among which a limit on a sum is shared."""
        summed: set[str] = set()
        for item in reversed(list(all_items(items))):
            item.add_length_names(self.length_names)
            for total in aggregates_in(item.condition) if item.condition else ():
                if total.operation == "sum":
                    summed.update(total.names)
            if summed.intersection(item.names) and any(inner.lengths for inner in item.inner):
                self._round_counts.update(names_in(*item.lengths))

    def block(self, items: Sequence[Item], scope: Scope, goals: list[Goals], longest: int) -> list[Part]:
        """On a dead end, it goes back to an item that gave one of the names a value."""
        parts: list[Part] = []
        before: list[tuple[Scope, int]] = []
        current, retries, first_work = scope, 0, self.work
        while len(parts) < len(items):
            index = len(parts)
            before.append((current, self._kept))
            current, self.longest, self._goals = dict(current), longest, goals[index]
            try:
                parts.append(self._item(items[index], current))
            except DeadEnd as dead_end:
                culprits = [at for at in range(index) if set(items[at].names) & set(dead_end.names)]
                retries += 1
                if not culprits or retries > _MOST_RETRIES or self.work - first_work > MOST_VALUES // 5:
                    raise
                index = culprits[-1] if retries % 3 else self.random.pick(culprits)
                current, self._kept = before[index]
                del parts[index:], before[index:]
        scope.update(current)
        return parts

    def _item(self, item: Item, scope: Scope) -> Part:
        self.spend(_ITEM_COST)
        try:
            return item.generate(self, scope)
        except EvaluationError as error:
            raise DeadEnd(str(error), list(scope)) from None

    def rounds(self, repeat: Item, times: int, scope: Scope) -> Iterator[tuple[list[Part], Scope]]:
        """Generates the inner items so many times, and shares each limit on a sum among the rounds.

        Under `sum(n) <= 10`, the first of 3 rounds has the goal `n <= 3`. If it takes 2, the second has
        `n <= 4`, and the last has all that is left.
        """
        if times * _ITEM_COST * len(repeat.inner) > MOST_VALUES:
            raise _TooLarge
        conditions = [goal for name in repeat.names for goal in self._goals.get(name, ())]
        sums = totals(conditions, "sum", repeat.names, scope)
        budgets = [Budget(total, repeat, scope) for total in sums if total.can_be_shared]
        goals = goals_of(repeat.inner, [budget.goal(is_last=False) for budget in budgets])
        last_goals = goals_of(repeat.inner, [budget.goal(is_last=True) for budget in budgets])
        longest, outer_shares = self.longest // max(times, 1) // len(repeat.inner), self._shares
        try:
            for left in range(times, 0, -1):
                round_scope, self._shares = dict(scope), {}
                for budget in budgets:
                    round_scope[budget.name] = budget.left // left
                    self._shares |= dict.fromkeys(budget.term.names, budget.left // left)
                yield (
                    self.block(repeat.inner, round_scope, goals if left > 1 else last_goals, longest),
                    round_scope,
                )
                for budget in budgets:
                    budget.spend(round_scope)
        finally:
            self._shares = outer_shares

    def steering(self, name: str, scope: Scope) -> Steering:
        """Steers a name that the current item defines."""
        return Steering(self.random, name, self._goals.get(name, ()), scope)

    def spend(self, values: int) -> None:
        """An item calls this before it makes so many values."""
        if self._kept + values > MOST_VALUES or self.work > _MOST_WORK:
            raise _TooLarge
        self._kept += values
        self.work += values

    def length(self, low: int, high: int, name: str = "") -> int:
        # Only a few rounds leave each a share large enough to reach its own limits.
        if name in self._round_counts and self.random.chance(_FEW_ROUNDS_PERCENT):
            return min(high, max(low, self.random.pick((1, 1, 1, 2, 3))))
        high = min(high, max(low, min(self.longest, self._shares.get(name, high))))
        return self.random.length(low, low + reach(high - low, self._size))

    def word(self, chars: str, length: int) -> str:
        self.spend(length)
        return self.random.word(chars, length)

    def blank_word(self, length: int) -> str:
        """Stands in for a word while its length is being steered."""
        return " " * min(length, MOST_VALUES)

    def edges(self, rules: GraphRules, nodes: int, count: int) -> list[Edge]:
        return random_edges(self.random, rules, nodes, count)

"""What the generator works out from a description before it draws anything."""

from collections.abc import Sequence
from contextlib import suppress
from math import ceil

from judge.inputs.generate.steering import Goals, goals_of, totals
from judge.inputs.language.base import Item, all_items
from judge.inputs.language.expressions import EvaluationError, Expression, Scope, names_in, new_scope

MOST_VALUES = 5_000_000


class DrawPlan:
    def __init__(self, items: Sequence[Item]) -> None:
        self.goals: list[Goals] = goals_of(items)
        self.length_names: set[str] = set()
        """These make the input longer as they grow."""
        self.few_rounds: dict[str, int] = {}
        """Where rounds share a limit on a sum, this says how many of the longest it has room for."""
        self.rivals: set[str] = set()
        """Each is the first of several lengths that share a limit, as n is in `n * m <= 10^6`."""
        everything = list(all_items(items))
        kinds = [kind for item in everything for kind in item.fields.values()]
        self.upper_bounds = names_in(*(kind.limits[1] for kind in kinds if kind.limits))
        """These bound other values from above, as n does in `l: 1..n`."""
        conditions = [need for item in everything if item.condition for need in item.needs]
        for item in reversed(everything):
            item.add_length_names(self.length_names)
            if any(inner.lengths for inner in item.inner):
                self._share_rounds(item, conditions)
        for condition in conditions:
            lengths = [name for name in condition.names if name in self.length_names]
            if len(lengths) > 1:
                self.rivals.add(lengths[0])

    def _share_rounds(self, repeat: Item, conditions: list[Expression]) -> None:
        largest = _largest_values(repeat)
        known = [each for each in conditions if set(each.names) <= largest.keys()]
        for total in totals(known, "sum", repeat.names, largest):
            with suppress(EvaluationError, ArithmeticError):
                rounds = ceil(total.limit.evaluate(largest) / total.term.evaluate(largest))
                self.few_rounds |= dict.fromkeys((*names_in(*repeat.lengths), *repeat.fields), rounds)


def blank_word(length: int) -> str:
    """Stands in for a word of which only the length matters."""
    return " " * min(length, MOST_VALUES)


def _largest_values(repeat: Item) -> Scope:
    """The highest value of each name in the repeat whose upper bound is fixed."""
    largest = new_scope()
    for item in all_items(repeat.inner):
        for name, kind in item.fields.items():
            if kind.limits and not kind.limits[1].names:
                high = kind.limits[1].value
                largest[name] = high if kind.is_number else blank_word(int(high))
    return largest

"""Applies an edit to a parsed input, and mends the counts, shapes and values that depend on it."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from judge.inputs.language.base import Kind, Part
from judge.inputs.language.expressions import EvaluationError, Expression, Scope, names_in, new_scope
from judge.inputs.language.graphs import GraphRules, UnionFind
from judge.inputs.shrink.search import Cut

Axis = tuple[Part, int]
"""A dimension that can be cut, by the value that sets its length: a count, a word, or an open repeat."""
_MOST_CUTS = 20


class Choices(NamedTuple):
    """Where a cut can be made in two ways, these say which."""

    cuts_opposite_columns: bool = False
    """Whether a square that loses its first rows loses its last columns."""
    keeps_sums: bool = False
    """Whether the first element of a named array takes up what the others lose."""
    renumbers_indices: bool = True
    """Whether a value in `1..n` goes on pointing at the same element."""
    merges_if_connected: bool = True
    """Whether nodes are merged in a connected graph and dropped from others, or the reverse."""


class ValueColumn(NamedTuple):
    """Says where in a part the values of one kind are."""

    part: Part
    where: slice
    kind: Kind
    steps: tuple[int, int]


class _AlsoCut(Exception):
    """Cutting nodes took edges along, whose count was written earlier."""

    def __init__(self, axis: Axis, cut: Cut) -> None:
        self.cuts = {axis: cut}


def edited(
    parts: list[Part], cuts: dict[Axis, Cut], values: Mapping[Part, list[Any]], choices: Choices
) -> list[Part] | None:
    """The result may still be invalid. It is None if something would have to grow, or has no value."""
    while len(cuts) <= _MOST_CUTS:
        try:
            return Editor(cuts, values, choices).block(parts, new_scope())
        except _AlsoCut as also:
            cuts = cuts | also.cuts
        except EvaluationError:
            break
    return None


class Editor:
    """It also notes the axes and the columns that it meets, so an empty edit surveys an input."""

    def __init__(self, cuts: dict[Axis, Cut], values: Mapping[Part, list[Any]], choices: Choices) -> None:
        self.choices = choices
        self.axes: dict[Axis, int] = {}
        self.repeat_axes: set[Axis] = set()
        self.columns: list[ValueColumn] = []
        self._cuts = cuts
        self._values = values
        self._counts: dict[str, Axis] = {}

    def block(self, parts: list[Part], scope: Scope) -> list[Part]:
        return [part.item.edit(self, part, scope) for part in parts]

    def rounds(self, part: Part, cut: Cut, scope: Scope) -> Iterator[tuple[list[Part], Scope]]:
        self.repeat_axes.update([(part, 0)], self._axes_of(*part.item.lengths))
        outer_counts = self._counts
        for number, parts in enumerate(cut.apply(part.rounds), 1):
            round_scope, self._counts = scope | {part.item.index: number}, dict(outer_counts)
            yield self.block(parts, round_scope), round_scope
        self._counts = outer_counts

    def values(self, part: Part) -> list[Any]:
        return self._values.get(part, part.values)

    def count(self, name: str, part: Part, index: int) -> Any:
        """The new value of a whole number, which later items may use as a length."""
        self._counts[name] = (part, index)
        cut = self._cuts.get((part, index))
        return self.values(part)[index] - (cut.size if cut else 0)

    def own_cut(self, part: Part, index: int, length: int) -> Cut:
        """What is cut from a sequence whose length is written nowhere."""
        self.axes[part, index] = length
        return self._cuts.get((part, index)) or Cut()

    def cut_to(self, old: int, new: int, length: Expression) -> Cut:
        """What a sequence loses to reach its new length: the same indices as its count, where that fits.

        Say that n goes from 5 to 4 by losing index 1. An array of length n then loses its index 1. One of
        length 2 * n must lose two elements, and they start at the same part of its way: indices 2 and 3.
        """
        if new > old:
            raise EvaluationError("a length would have to grow")
        start = new
        for part, index in self._axes_of(length):
            count = self.axes[part, index] = part.values[index]
            if cut := self._cuts.get((part, index)):
                if cut.size == old - new and cut.spans[-1].stop <= old:
                    return cut
                start = min(cut.spans[0].start * max(old // max(count, 1), 1), new)
        return Cut([range(start, start + old - new)])

    def cut_count(self, length: Expression, lost: Cut) -> bool:
        """Says whether the length is a count. If that has yet to lose these, the edit starts again."""
        axis = self._counts.get(length.value)
        if axis and lost.size and axis not in self._cuts:
            raise _AlsoCut(axis, lost)
        return axis is not None

    def fit(
        self, part: Part, where: slice, values: list[Any], kind: Kind, scope: Scope, distinct: bool = False
    ) -> list[Any]:
        """Renumbers the values that look like indices, and brings all within their limits."""
        if not values:
            return values
        self.columns.append(ValueColumn(part, where, kind, kind.steps(scope)))
        may_be_indices = kind.is_whole_range and not distinct and (part, where.start) not in self._cuts
        if may_be_indices and self.choices.renumbers_indices:
            _, high = kind.limits
            first = 0 if high.operation == "-" else 1  # As in 0..n-1 and 1..n.
            for axis in self._axes_of(high):
                if cut := self._cuts.get(axis):
                    values = [cut.renumber(value - first) + first for value in values]
        return kind.fit(self, values, scope, distinct)

    def without_nodes(self, part: Part, rules: GraphRules, cut: Cut) -> tuple[list[Any], Cut]:
        """The edges with their nodes renumbered, and which of them cannot stay.

        Say that the path 1-2-3-4 loses node 2. Merging it into node 1 leaves the edges 1-1, 1-2 and 2-3, of
        which the first cannot stay. Dropping it leaves 1-None, None-2 and 2-3, of which only the last can.
        """
        values, width, first = list(self.values(part)), part.columns, rules.first
        if not cut.size:
            return values, Cut()
        edges = list(zip(values[::width], values[1::width], strict=True))
        used = {*values[::width], *values[1::width]}
        numbers = {node: cut.renumber(node - first) + first for node in used if node - first not in cut}
        merged = UnionFind()
        for start, end in edges if rules.connected == self.choices.merges_if_connected else ():
            if merged.find(start) not in numbers:
                merged.join(start, end)
            elif merged.find(end) not in numbers:
                merged.join(end, start)
        lost, seen = [], set()
        for index, (old_start, old_end) in enumerate(edges):
            start, end = numbers.get(merged.find(old_start)), numbers.get(merged.find(old_end))
            values[index * width : index * width + 2] = start, end
            is_new_loop = start == end and old_start != old_end
            if start is None or end is None or is_new_loop or rules.key(start, end) in seen:
                lost.append(range(index, index + 1))
            elif not rules.multi_edges:
                seen.add(rules.key(start, end))
        return values, Cut(lost)

    def _axes_of(self, *lengths: Expression) -> list[Axis]:
        return [self._counts[name] for name in names_in(*lengths) if name in self._counts]

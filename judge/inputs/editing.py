"""Applies an edit to a parsed input, and mends the counts, shapes and values that depend on it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from judge.inputs.expressions import EvaluationError, Expression, Scope, count_of, new_scope
from judge.inputs.graph_rules import Groups
from judge.inputs.items import Choice, Graph, Line, Part, Range, Repeat, Table, Word, gather
from judge.inputs.search import Cut

if TYPE_CHECKING:
    from judge.inputs.items import Kind

Axis = tuple[Part, int]
"""A dimension that can be cut, by the value that sets its length: a count, a word, or an open repeat."""
_Owners = dict[str, Axis]


class _AlsoCut(Exception):
    """Cutting nodes took edges along, whose count was written earlier."""

    def __init__(self, axis: Axis, cut: Cut) -> None:
        self.cuts = {axis: cut}


def edited(
    parts: list[Part], cuts: dict[Axis, Cut], values: Mapping[Part, list[Any]], other_way: bool = False
) -> list[Part] | None:
    """The result may still be invalid. It is None if something would have to grow, or has no value."""
    try:
        return Editor(cuts, values, other_way).block(parts, new_scope(), {})
    except _AlsoCut as also:
        return edited(parts, cuts | also.cuts, values, other_way) if len(cuts) < 20 else None
    except EvaluationError:
        return None


class Editor:
    """Also notes the axes and the simplest values that it meets, so an empty edit surveys an input.

    `other_way` takes the second choice wherever there are two: a square loses the opposite columns, a named
    array keeps its sum, values that look like indices are not renumbered, and the nodes of a graph are
    merged if they would have been removed, and the reverse.
    """

    def __init__(
        self, cuts: dict[Axis, Cut], values: Mapping[Part, list[Any]], other_way: bool = False
    ) -> None:
        self._cuts = cuts
        self._values = values
        self._other_way = other_way
        self.axes: dict[Axis, int] = {}
        self.repeat_axes: set[Axis] = set()
        self.kinds: list[tuple[Part, slice, Kind, tuple[int, int]]] = []
        """Where the values of each kind are, with their limits in steps."""

    def block(self, parts: list[Part], scope: Scope, owners: _Owners) -> list[Part]:
        result = []
        for part in parts:
            item, values = part.item, self._values.get(part, part.values)
            if isinstance(item, Line):
                result.append(self._line(part, item, values, scope, owners))
            elif isinstance(item, Table):
                result.append(self._table(part, item, values, scope, owners).bind(scope))
            elif isinstance(item, Graph):
                result.append(self._graph(part, item, values, scope, owners).bind(scope))
            elif isinstance(item, Repeat):
                result.append(self._repeat(part, item, scope, owners))
        return result

    def _line(self, part: Part, line: Line, values: list[Any], scope: Scope, owners: _Owners) -> Part:
        for index, (name, kind) in enumerate(line.fields.items()):
            value, axis = values[index], (part, index)
            cut = self._cuts.get(axis)
            if isinstance(kind, Word) and kind.length.low != kind.length.high:
                self.axes[axis] = len(value)
                value = "".join(cut.apply(value)) if cut else value
            elif isinstance(kind, Range) and not kind.decimals:
                owners[name] = axis
                value -= cut.size if cut else 0
            [scope[name]] = self._fitted(part, slice(index, index + 1), [value], kind, scope, owners)
        return Part(line, 1, part.columns, [scope[name] for name in line.fields])

    def _table(self, part: Part, table: Table, values: list[Any], scope: Scope, owners: _Owners) -> Part:
        rows = self._cut_to(part.rows, count_of(table.rows, scope), table.rows, owners)
        columns = self._cut_to(part.columns, count_of(table.columns, scope), table.columns, owners)
        if self._other_way and table.rows == table.columns:
            columns = columns.mirrored(part.columns)
        whole, values = values, rows.apply(values, part.columns)
        if columns.size:
            starts = range(0, len(values), part.columns)
            values = [value for at in starts for value in columns.apply(values[at : at + part.columns])]
        if self._other_way and table.name and part.rows == 1 and values and isinstance(table.kind, Range):
            values[0] += sum(whole) - sum(values)
        values = self._fitted(part, slice(None), values, table.kind, scope, owners, table.distinct)
        values = sorted(values) if table.sorted else values
        return Part(table, part.rows - rows.size, part.columns - columns.size, values)

    def _graph(self, part: Part, graph: Graph, values: list[Any], scope: Scope, owners: _Owners) -> Part:
        nodes = self._cut_to(part.nodes, count_of(graph.nodes, scope), graph.nodes, owners)
        edges = count_of(graph.edges, scope)
        values, lost = _without_nodes(graph, values, nodes, merge=graph.connected != self._other_way)
        counter = owners.get(graph.edges.value) if graph.edges != graph.nodes else None
        if counter and lost.size and counter not in self._cuts:
            raise _AlsoCut(counter, lost)
        cut = self._cut_to(part.rows, edges, graph.edges, owners) if counter else lost
        values = cut.apply(values, graph.width)[: edges * graph.width]
        if None in values:
            raise EvaluationError("an edge has lost a node")
        if graph.weights is not None:
            values[2::3] = self._fitted(part, slice(2, None, 3), values[2::3], graph.weights, scope, owners)
        return Part(graph, len(values) // graph.width, graph.width, values, part.nodes - nodes.size)

    def _repeat(self, part: Part, repeat: Repeat, scope: Scope, owners: _Owners) -> Part:
        if repeat.open_ended:
            self.axes[part, 0] = len(part.rounds)
            cut = self._cuts.get((part, 0), Cut())
        else:
            cut = self._cut_to(len(part.rounds), count_of(repeat.times.low, scope), repeat.times.low, owners)
        self.repeat_axes.update(
            [(part, 0)], (owners[name] for name in repeat.times.low.names if name in owners)
        )
        rounds = []
        gathered: Scope = {name: [] for name in repeat.names}
        for parts in cut.apply(part.rounds):
            round_scope = dict(scope)
            rounds.append(self.block(parts, round_scope, dict(owners)))
            gather(gathered, round_scope)
        scope.update(gathered)
        return Part.of_rounds(repeat, rounds)

    def _cut_to(self, old: int, new: int, length: Expression, owners: _Owners) -> Cut:
        """What a sequence loses to reach its new length: the same indices as its count, where that fits."""
        if new > old:
            raise EvaluationError("a length would have to grow")
        start = new
        for axis in (owners[name] for name in length.names if name in owners):
            count = self.axes[axis] = axis[0].values[axis[1]]
            if cut := self._cuts.get(axis):
                if cut.size == old - new and cut.spans[-1].stop <= old:
                    return cut
                start = min(cut.spans[0].start * max(old // max(count, 1), 1), new)
        return Cut([range(start, start + old - new)])

    def _fitted(
        self,
        part: Part,
        where: slice,
        values: list[Any],
        kind: Kind,
        scope: Scope,
        owners: _Owners,
        distinct: bool = False,
    ) -> list[Any]:
        """The values, brought back within limits that may have moved."""
        if not values:
            return values
        low, high = (0, 0) if isinstance(kind, Choice) else kind.steps(scope)
        self.kinds.append((part, where, kind, (low, high)))
        if isinstance(kind, Choice):
            return values
        if isinstance(kind, Word):
            cuts = (
                self._cut_to(len(word), min(len(word), high), kind.length.high, owners) for word in values
            )
            return ["".join(cut.apply(word)) for cut, word in zip(cuts, values, strict=True)]
        if kind.decimals:
            low, high = kind.from_steps(low), kind.from_steps(high)
        if distinct:
            return ranked(values, low) if max(values) > high else values
        if not (self._other_way or kind.decimals or (part, where.start) in self._cuts):
            for name in kind.high.names:
                if name in owners and (cut := self._cuts.get(owners[name])):
                    first = 0 if kind.high.operation == "-" else 1
                    values = [cut.renumber(value - first) + first for value in values]
        if min(values) < low or max(values) > high:
            return [min(max(value, low), high) for value in values]
        return values


def ranked(values: list[Any], first: Any) -> list[Any]:
    """Consecutive numbers from `first` that compare with each other as the values do."""
    ranks = {value: first + rank for rank, value in enumerate(sorted(set(values)))}
    return [ranks[value] for value in values]


def _without_nodes(graph: Graph, values: list[Any], cut: Cut, merge: bool) -> tuple[list[Any], Cut]:
    """The edges with their nodes renumbered, and which of them cannot stay."""
    if not cut.size:
        return values, Cut()
    values, width, first = list(values), graph.width, graph.first
    edges = list(zip(values[::width], values[1::width], strict=True))
    used = {*values[::width], *values[1::width]}
    numbers = {node: cut.renumber(node - first) + first for node in used if node - first not in cut}
    if merge:
        groups = Groups()
        for start, end in edges:
            if start not in numbers or end not in numbers:
                start, end = groups.find(start), groups.find(end)
                if start not in numbers or end not in numbers:
                    groups.join(*((end, start) if start in numbers else (start, end)))
        numbers = {node: numbers[root] for node in used if (root := groups.find(node)) in numbers}
    for column in (0, 1):
        values[column::width] = [numbers.get(node) for node in values[column::width]]
    lost, seen = [], set()
    for index, (start, end) in enumerate(zip(values[::width], values[1::width], strict=True)):
        if start is None or end is None or (start == end and edges[index][0] != edges[index][1]):
            lost.append(range(index, index + 1))
        elif not graph.multi_edges:
            key = (start, end) if graph.directed or start < end else (end, start)
            if key in seen:
                lost.append(range(index, index + 1))
            seen.add(key)
    return values, Cut(lost)

"""Graphs and trees, written as one line for each edge."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from judge.inputs.items.numbers import Range
from judge.inputs.language.base import DeadEnd, Item, Kind, Part
from judge.inputs.language.expressions import EvaluationError, Expression, Scope, combine, constant, names_in
from judge.inputs.language.graphs import GraphRules, Paths

if TYPE_CHECKING:
    from judge.files.yaml_nodes import Node
    from judge.inputs.generate.generator import Generator
    from judge.inputs.items.spec import SpecReader
    from judge.inputs.reader import Reader
    from judge.inputs.shrink.editor import Editor

_FLAGS = ("directed", "connected", "acyclic", "loops", "multi_edges")


class EdgeList(Item):
    def __init__(
        self, keys: dict[str, Node], spec: SpecReader, nodes: Expression, edges: Expression, rules: GraphRules
    ) -> None:
        self.nodes, self.edges = self.lengths = (nodes, edges)
        self.rules = rules
        self.fields = _read_columns(keys, spec)
        self.lengths += tuple(length for kind in self.fields.values() for length in kind.lengths)
        self._paths = spec.paths()
        self.list_names = tuple(filter(str.isidentifier, self.fields))
        self.names = (self._paths, *self.list_names)
        self.width = 2 + len(self.fields)
        if rules.connected:
            self.needs += (combine(">=", edges, combine("-", nodes, 1)),)
        if not rules.multi_edges:
            self.needs += (combine("<=", edges, rules.most_edges(nodes)),)

    def read(self, reader: Reader, scope: Scope) -> Part:
        nodes, edges, top = self.nodes.as_count(scope), self.edges.as_count(scope), reader.line
        node = Range(constant(self.rules.first), constant(self.rules.first + nodes - 1))
        values = reader.rows(edges, self.width, [node, node, *self.fields.values()], scope)
        starts, ends = values[:: self.width], values[1 :: self.width]
        is_accepted = reader.accepts_graph(self.rules, nodes, starts, ends)
        if not is_accepted and (fault := self.rules.fault(nodes, list(zip(starts, ends)))):
            index, reason = fault
            raise reader.invalid(reason, top + index)
        return self._part(nodes, values, scope)

    def generate(self, generator: Generator, scope: Scope) -> Part:
        nodes, count = self.nodes.as_count(scope), self.edges.as_count(scope)
        capacity = self.rules.capacity(nodes)
        are_too_many = count > capacity and not (self.rules.multi_edges and capacity)
        if are_too_many or (self.rules.connected and count < nodes - 1):
            reason = f"no such graph has {nodes} nodes and {count} edges"
            raise DeadEnd(reason, names_in(self.nodes, self.edges))
        generator.spend(count * self.width)
        columns: list[Any] = list(zip(*generator.edges(self._paths, self.rules, nodes, count, scope)))
        for name, kind in self.fields.items() if count else ():
            scope[name] = kind.generate_many(generator, name, count, scope, generator.habit_of_column())
            generator.steering(name, scope).meet_totals(scope[name], kind)
            columns.append(scope[name])
        return self._part(nodes, [value for row in zip(*columns) for value in row], scope)

    def edit(self, editor: Editor, part: Part, scope: Scope) -> Part:
        nodes = editor.cut_to(part.nodes, self.nodes.as_count(scope), self.nodes)
        edges = self.edges.as_count(scope)
        values, lost = editor.without_nodes(part, self.rules, nodes)
        if self.edges != self.nodes and editor.cut_count(self.edges, lost):
            lost = editor.cut_to(part.rows, edges, self.edges)
        values = lost.apply(values, self.width)[: edges * self.width]
        if None in values:
            raise EvaluationError("an edge has lost a node")
        for column, kind in enumerate(self.fields.values(), 2):
            where = slice(column, None, self.width)
            values[where] = editor.fit(part, where, values[where], kind, scope)
        return self._part(part.nodes - nodes.size, values, scope)

    def traits(self, part: Part) -> Iterator[str]:
        edges = list(zip(part.values[:: self.width], part.values[1 :: self.width]))
        degrees = Counter(node for edge in edges for node in edge)
        facts = {
            "has a loop": any(start == end for start, end in edges),
            "has a repeated edge": len({self.rules.key(*edge) for edge in edges}) < len(edges),
            "has a node with no edge": len(degrees) < part.nodes,
            "has no node with over two edges": len(edges) > 2 and max(degrees.values()) <= 2,
            "has a node on every edge": len(edges) > 2 and max(degrees.values()) >= len(edges),
            "has an edge from a higher node to a lower": any(start > end for start, end in edges),
        }
        return (f"the graph {fact}" for fact, is_so in facts.items() if is_so)

    def _part(self, nodes: int, values: list[Any], scope: Scope) -> Part:
        for column, name in enumerate(self.fields, 2):
            scope[name] = values[column :: self.width]
        scope[self._paths] = Paths(values, self.width, self.rules.directed)
        return Part(self, len(values) // self.width, self.width, values, nodes)


def _read_columns(keys: dict[str, Node], spec: SpecReader) -> dict[str, Kind]:
    """The values that follow the two nodes of an edge."""
    if "weights" in keys and "columns" in keys:
        raise keys["columns"].error("give either 'weights', for one column, or 'columns'")
    if "weights" in keys:
        kind = spec.kind(keys["weights"])
        return {spec.label(keys, kind, "weight"): kind}
    if "name" in keys:
        raise keys["name"].error("'name' names the weights, and there are none")
    nodes = keys["columns"].mapping() if "columns" in keys else {}
    columns = {name: spec.kind(node) for name, node in nodes.items()}
    for name, node in nodes.items():
        spec.define(node._replace(value=name), columns[name])
    return columns


class Graph(EdgeList):
    def __init__(self, node: Node, spec: SpecReader) -> None:
        keys = spec.keys(node, ("nodes", "edges"), ("name", "weights", "columns", "first", *_FLAGS))
        rules = GraphRules(spec.first(keys), **{flag: spec.flag(keys, flag) for flag in _FLAGS})
        if rules.acyclic and rules.loops:
            raise node.error("an acyclic graph cannot have loops")
        if rules.is_forest and rules.multi_edges:
            raise node.error("an acyclic graph cannot have multi_edges")
        super().__init__(keys, spec, spec.count(keys["nodes"]), spec.count(keys["edges"]), rules)


class Tree(EdgeList):
    def __init__(self, node: Node, spec: SpecReader) -> None:
        keys = spec.keys(node, ("nodes",), ("name", "weights", "columns", "first"))
        nodes = spec.count(keys["nodes"], least=1)
        rules = GraphRules(spec.first(keys), connected=True, acyclic=True)
        super().__init__(keys, spec, nodes, combine("-", nodes, 1), rules)

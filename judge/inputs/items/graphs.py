"""Graphs and trees, written as one line for each edge."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from judge.inputs.items.values import Range
from judge.inputs.language.base import DeadEnd, Item, Part
from judge.inputs.language.expressions import (
    EvaluationError,
    Expression,
    Scope,
    combine,
    constant,
    count_of,
    names_in,
)
from judge.inputs.language.graphs import GraphRules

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
        self.weights = []
        self.name = ""
        if "weights" in keys:
            self.weights = [spec.kind(keys["weights"])]
            self.name = spec.define(keys.get("name"), self.weights[0])
            self.lengths += self.weights[0].lengths
        elif "name" in keys:
            raise keys["name"].error("'name' names the weights, and there are none")
        self.names = (self.name,) if self.name else ()
        self.width = 2 + len(self.weights)
        if rules.connected:
            self.needs += (combine(">=", edges, combine("-", nodes, 1)),)
        if not rules.multi_edges:
            self.needs += (combine("<=", edges, rules.most_edges(nodes)),)

    def read(self, reader: Reader, scope: Scope) -> Part:
        nodes, edges, top = count_of(self.nodes, scope), count_of(self.edges, scope), reader.line
        node = Range(constant(self.rules.first), constant(self.rules.first + nodes - 1))
        values = reader.rows(edges, self.width, [node, node, *self.weights], scope)
        if fault := self.rules.fault(nodes, list(zip(values[:: self.width], values[1 :: self.width]))):
            index, reason = fault
            raise reader.invalid(reason, top + index)
        return self._part(nodes, values, scope)

    def generate(self, generator: Generator, scope: Scope) -> Part:
        nodes, count = count_of(self.nodes, scope), count_of(self.edges, scope)
        capacity = self.rules.capacity(nodes)
        are_too_many = count > capacity and not (self.rules.multi_edges and capacity)
        if are_too_many or (self.rules.connected and count < nodes - 1):
            reason = f"no such graph has {nodes} nodes and {count} edges"
            raise DeadEnd(reason, names_in(self.nodes, self.edges))
        generator.spend(count * self.width)
        columns: list[Any] = list(zip(*generator.edges(self.rules, nodes, count)))
        if count:
            columns += [kind.generate_many(generator, count, scope) for kind in self.weights]
        return self._part(nodes, [value for row in zip(*columns) for value in row], scope)

    def edit(self, editor: Editor, part: Part, scope: Scope) -> Part:
        nodes = editor.cut_to(part.nodes, count_of(self.nodes, scope), self.nodes)
        edges = count_of(self.edges, scope)
        values, lost = editor.without_nodes(part, self.rules, nodes)
        if self.edges != self.nodes and editor.cut_count(self.edges, lost):
            lost = editor.cut_to(part.rows, edges, self.edges)
        values = lost.apply(values, self.width)[: edges * self.width]
        if None in values:
            raise EvaluationError("an edge has lost a node")
        for column, kind in enumerate(self.weights, 2):
            where = slice(column, None, self.width)
            values[where] = editor.fit(part, where, values[where], kind, scope)
        return self._part(part.nodes - nodes.size, values, scope)

    def _part(self, nodes: int, values: list[Any], scope: Scope) -> Part:
        if self.name:
            scope[self.name] = values[2 :: self.width]
        part = Part(self, len(values) // self.width, self.width, values)
        part.nodes = nodes
        return part


class Graph(EdgeList):
    def __init__(self, node: Node, spec: SpecReader) -> None:
        keys = spec.keys(node, ("nodes", "edges"), ("name", "weights", "first", *_FLAGS))
        rules = GraphRules(spec.first(keys), **{flag: spec.flag(keys, flag) for flag in _FLAGS})
        if rules.acyclic and rules.loops:
            raise node.error("an acyclic graph cannot have loops")
        if rules.is_forest and rules.multi_edges:
            raise node.error("an acyclic graph cannot have multi_edges")
        super().__init__(keys, spec, spec.count(keys["nodes"]), spec.count(keys["edges"]), rules)


class Tree(EdgeList):
    def __init__(self, node: Node, spec: SpecReader) -> None:
        keys = spec.keys(node, ("nodes",), ("name", "weights", "first"))
        nodes = spec.count(keys["nodes"], least=1)
        rules = GraphRules(spec.first(keys), connected=True, acyclic=True)
        super().__init__(keys, spec, nodes, combine("-", nodes, 1), rules)

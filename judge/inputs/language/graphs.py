"""The rules that a graph may be held to: on loops, repeated edges, cycles and connection."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from judge.inputs.language.expressions import Expression, combine

Edge = tuple[int, int]


class GraphRules(NamedTuple):
    first: int
    """The number of the lowest node."""
    directed: bool = False
    connected: bool = False
    acyclic: bool = False
    loops: bool = False
    multi_edges: bool = False

    @property
    def is_forest(self) -> bool:
        return self.acyclic and not self.directed

    @property
    def has_both_ways(self) -> bool:
        return self.directed and not self.acyclic

    def most_edges(self, nodes: Expression | int) -> Expression:
        """How many different edges there can be."""
        others = combine("-", nodes, 1)
        if self.is_forest:
            return others
        pairs = combine("//", combine("*", nodes, others), 1 if self.has_both_ways else 2)
        return combine("+", pairs, nodes) if self.loops else pairs

    def capacity(self, nodes: int) -> int:
        return max(int(self.most_edges(nodes).evaluate({})), 0)

    def key(self, start: int, end: int) -> Edge:
        """Two edges that repeat each other have the same key."""
        return (start, end) if self.directed or start < end else (end, start)

    def fault(self, nodes: int, edges: list[Edge]) -> tuple[int, str] | None:
        """The index of an edge that breaks a rule, and what is wrong."""
        components, spare = UnionFind(), []
        if self.connected or self.is_forest:
            spare = [index for index, edge in enumerate(edges) if not components.join(*edge)]
        seen = set()
        # A forest with no spare edge has no loop or repeat either.
        for index, (start, end) in enumerate(edges) if spare or not self.is_forest else ():
            if start == end and not self.loops:
                return index, f"expected an edge between two different nodes, found a loop at node {start}"
            if not self.multi_edges:
                seen.add(self.key(start, end))
                if len(seen) <= index:
                    return index, f"expected a new edge, found a second one from {start} to {end}"
        closing = _edge_on_cycle(edges) if self.acyclic and self.directed else None
        if spare and self.is_forest:
            closing = spare[0]
        if closing is not None:
            start, end = edges[closing]
            return closing, f"expected no cycle, found one through the edge from {start} to {end}"
        if self.connected and len(edges) - len(spare) < nodes - 1:
            node = self.first
            while components.find(node) == components.find(self.first):
                node += 1
            return 0, f"expected a connected graph, found no path between nodes {self.first} and {node}"
        return None


class Paths:
    """Which nodes of one graph can be reached from which. A node reaches itself."""

    def __init__(self, values: list[int], width: int, directed: bool) -> None:
        self._values, self._width, self._directed = values, width, directed
        self._reached: dict[int, dict[int, None]] = {}

    @cached_property
    def _successors(self) -> dict[int, list[int]]:
        successors: dict[int, list[int]] = {}
        for start, end in zip(self._values[:: self._width], self._values[1 :: self._width]):
            successors.setdefault(start, []).append(end)
            if not self._directed:
                successors.setdefault(end, []).append(start)
        return successors

    def reached_from(self, start: int) -> dict[int, None]:
        """The first time, the nearest come first."""
        if start not in self._reached:
            reached, queue = {start: None}, [start]
            for node in queue:
                for end in self._successors.get(node, ()):
                    if end not in reached:
                        reached[end] = None
                        queue.append(end)
            if self._directed:
                self._reached = {start: reached}  # Keeping each would take memory by the square.
            else:
                self._reached.update(dict.fromkeys(reached, reached))
        return self._reached[start]


class UnionFind:
    """It takes memory only for the nodes that were joined."""

    def __init__(self) -> None:
        self._parents: dict[int, int] = {}

    def find(self, node: int) -> int:
        parents = self._parents
        while node in parents:
            parent = parents[node]
            parents[node] = above = parents.get(parent, parent)
            node = above
        return node

    def join(self, node: int, into: int) -> bool:
        node, into = self.find(node), self.find(into)
        if node != into:
            self._parents[node] = into
        return node != into


def _edge_on_cycle(edges: list[Edge]) -> int | None:
    successors: dict[int, list[int]] = {}
    waiting: dict[int, int] = {}
    for start, end in edges:
        successors.setdefault(start, []).append(end)
        waiting[end] = waiting.get(end, 0) + 1
    ready = [node for node in successors if node not in waiting]
    for node in ready:
        for end in successors.get(node, ()):
            waiting[end] -= 1
            if not waiting[end]:
                ready.append(end)
    # Each node still waiting has an edge from another such node, so walking back must come round.
    way_back = {end: index for index, (start, end) in enumerate(edges) if waiting.get(start)}
    if not way_back:
        return None
    node, visited = next(iter(way_back)), set()
    while node not in visited:
        visited.add(node)
        node = edges[way_back[node]][0]
    return way_back[node]

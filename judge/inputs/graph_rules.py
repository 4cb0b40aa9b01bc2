"""Loops, repeated edges, cycles and connection. Runs on Python 3.9, as part of the exported validator."""

from __future__ import annotations

from judge.inputs.items import Graph


def broken_rule(graph: Graph, nodes: int, starts: list[int], ends: list[int]) -> tuple[int, str] | None:
    """The index of an edge at fault and what is wrong, if anything is."""
    edges = list(zip(starts, ends))  # noqa: B905
    seen = set()
    for index, (start, end) in enumerate(edges):
        if start == end and not graph.loops:
            return index, f"expected an edge between two different nodes, found a loop at node {start}"
        if not graph.multi_edges:
            key = (start, end) if graph.directed or start < end else (end, start)
            if key in seen:
                return index, f"expected a new edge, found a second one from {start} to {end}"
            seen.add(key)
    closing = _edge_on_cycle(edges) if graph.acyclic and graph.directed else None
    groups = Groups()
    if graph.connected or (graph.acyclic and not graph.directed):
        spare = [index for index, edge in enumerate(edges) if not groups.join(*edge)]
        if spare and graph.acyclic and not graph.directed:
            closing = spare[0]
    if closing is not None:
        return closing, "expected no cycle, found one through the edge from {} to {}".format(*edges[closing])
    if graph.connected:
        root = groups.find(graph.first)
        for node in range(graph.first, graph.first + nodes):
            if groups.find(node) != root:
                return 0, f"expected a connected graph, found no path between nodes {graph.first} and {node}"
    return None


class Groups:
    """Union-find that takes memory only for the nodes that were joined."""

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


def _edge_on_cycle(edges: list[tuple[int, int]]) -> int | None:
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

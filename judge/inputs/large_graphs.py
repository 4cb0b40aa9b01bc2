"""Accepts a large graph with NumPy. What it does not accept goes to `graph_rules`, which says why."""

from typing import Any

from judge.inputs.items import Graph

FEWEST_EDGES = 50_000
"""Below this, importing NumPy costs more than it saves."""


def surely_obeys_rules(graph: Graph, nodes: int, starts: list[int], ends: list[int]) -> bool:
    edges = len(starts)
    if edges < FEWEST_EDGES or nodes > 20 * edges:
        return False
    import numpy as np

    tails, heads = (np.fromiter(column, np.int64, edges) - graph.first for column in (starts, ends))
    if not graph.loops and (tails == heads).any():
        return False
    if not graph.multi_edges:
        pair = (tails, heads) if graph.directed else (np.minimum(tails, heads), np.maximum(tails, heads))
        if not np.diff(np.sort(pair[0] * nodes + pair[1])).all():
            return False
    is_forest = graph.acyclic and not graph.directed
    if graph.connected or is_forest:
        components = _count_components(nodes, tails, heads)
        if (graph.connected and components > 1) or (is_forest and components != nodes - edges):
            return False
    return not (graph.acyclic and graph.directed) or _has_no_cycle(nodes, tails, heads)


def _count_components(nodes: int, tails: Any, heads: Any) -> int:
    """Hangs each root under its lowest neighbour and flattens the trees, until no edge joins two."""
    import numpy as np

    roots = np.arange(nodes)
    while len(tails):
        np.minimum.at(roots, np.maximum(tails, heads), np.minimum(tails, heads))
        while not np.array_equal(above := roots[roots], roots):
            roots = above
        tails, heads = roots[tails], roots[heads]
        apart = tails != heads
        tails, heads = tails[apart], heads[apart]
    return int(np.count_nonzero(roots == np.arange(nodes)))


def _has_no_cycle(nodes: int, tails: Any, heads: Any) -> bool:
    """Takes away the nodes that nothing points to: a layer at a time while layers are wide, then singly."""
    import numpy as np

    if (tails < heads).all() or (tails > heads).all():
        return True
    successors = np.sort(tails * nodes + heads) % nodes
    degrees = np.bincount(tails, minlength=nodes)
    offsets = np.concatenate(([0], np.cumsum(degrees)))
    waiting = np.bincount(heads, minlength=nodes)
    layer = np.flatnonzero(waiting == 0)
    while len(layer) > 30:
        counts = degrees[layer]
        reached = successors[
            np.repeat(offsets[layer + 1] - np.cumsum(counts), counts) + np.arange(counts.sum())
        ]
        reached, arrivals = np.unique(reached, return_counts=True)
        waiting[reached] -= arrivals
        layer = reached[waiting[reached] == 0]
    ready, left, targets, at = layer.tolist(), waiting.data, successors.data, offsets.data
    for node in ready:
        for target in targets[at[node] : at[node + 1]]:
            left[target] -= 1
            if not left[target]:
                ready.append(target)
    return not waiting.any()

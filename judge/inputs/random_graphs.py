"""Random trees and graphs: paths, stars, caterpillars, heaps and plain random ones."""

from collections.abc import Callable

from judge.inputs.dice import Dice
from judge.inputs.items import Graph

Edge = tuple[int, int]


def capacity(graph: Graph, nodes: int) -> int:
    """How many different edges the graph can have."""
    if graph.acyclic and not graph.directed:
        return max(nodes - 1, 0)
    return nodes * (nodes - 1) // (1 if _has_both_ways(graph) else 2) + nodes * graph.loops


def can_exist(graph: Graph, nodes: int, edges: int) -> bool:
    most = capacity(graph, nodes)
    return (edges <= most or (graph.multi_edges and most > 0)) and (edges >= nodes - 1 or not graph.connected)


def random_edges(dice: Dice, graph: Graph, nodes: int, count: int) -> list[Edge]:
    # Until the nodes are relabelled, an edge goes from low to high unless it may go both ways.
    edges: list[Edge] = []
    if graph.acyclic and not graph.directed:
        edges = dice.shuffled(_tree(dice, min(nodes, 2 * count + 1)))[:count]
    elif graph.connected or dice.chance(30):
        edges = _tree(dice, min(nodes, count + 1))
        if _has_both_ways(graph) and dice.chance(50):
            edges = _flipped(dice, edges)
    edges += _extra_edges(dice, graph, nodes, count - len(edges), set(edges))
    if dice.chance(20):
        return [(start + graph.first, end + graph.first) for start, end in sorted(edges)]
    used = sorted({node for edge in edges for node in edge})
    labels = dict(zip(used, dice.distinct(graph.first, graph.first + nodes - 1, len(used)), strict=True))
    edges = dice.shuffled([(labels[start], labels[end]) for start, end in edges])
    return edges if graph.directed else _flipped(dice, edges)


def _has_both_ways(graph: Graph) -> bool:
    return graph.directed and not graph.acyclic


def _flipped(dice: Dice, edges: list[Edge]) -> list[Edge]:
    return [(end, start) if dice.chance(50) else (start, end) for start, end in edges]


def _tree(dice: Dice, nodes: int) -> list[Edge]:
    spine = max(nodes // 2, 1)
    parents: dict[str, Callable[[int], int]] = {
        "path": lambda node: node - 1,
        "star": lambda node: 0,
        "heap": lambda node: (node - 1) // 2,
        "caterpillar": lambda node: node - 1 if node < spine else dice.below(spine),
        "broom": lambda node: min(node, spine) - 1,
        "deep": lambda node: dice.between(max(node - 3, 0), node - 1),
        "random": dice.below,
    }
    parent = parents[dice.pick([*parents, "path", "random", "random"])]
    return [(parent(node), node) for node in range(1, nodes)]


def _extra_edges(dice: Dice, graph: Graph, nodes: int, count: int, taken: set[Edge]) -> list[Edge]:
    if not count:
        return []
    both_ways = _has_both_ways(graph)
    if not graph.multi_edges and capacity(graph, nodes) < 2 * (count + len(taken)):
        pairs = ((start, end) for start in range(nodes) for end in range(0 if both_ways else start, nodes))
        free = [edge for edge in pairs if edge not in taken and (graph.loops or edge[0] != edge[1])]
        return dice.shuffled(free)[:count]
    if graph.multi_edges and nodes > 2 and dice.chance(25):
        nodes = dice.between(2, min(nodes, 5))
    edges: list[Edge] = []
    while len(edges) < count:
        start, end = dice.below(nodes), dice.below(nodes)
        edge = (start, end) if both_ways or start < end else (end, start)
        if (graph.loops or start != end) and (graph.multi_edges or edge not in taken):
            taken.add(edge)
            edges.append(edge)
    return edges

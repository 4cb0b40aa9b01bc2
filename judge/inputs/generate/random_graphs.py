"""Random trees and graphs: paths, stars, caterpillars, heaps and plain random ones."""

from collections.abc import Callable

from judge.inputs.generate.extremes import Habit
from judge.inputs.generate.stable_random import StableRandom
from judge.inputs.language.graphs import Edge, GraphRules

# A path and a star each go with uniform values too, so that queries and weights on them are not all alike.
_SHAPES = {
    Habit.UNIFORM: "random",
    Habit.HIGHEST: "path",
    Habit.SMALL: "deep",
    Habit.ASCENDING: "path",
    Habit.EQUAL: "caterpillar",
    Habit.DESCENDING: "star",
    Habit.ENDS: "broom",
    Habit.PALINDROME: "heap",
    Habit.LOWEST: "star",
}
_NUMBERED_FROM_THE_ROOT = (Habit.ASCENDING, Habit.LOWEST, Habit.ENDS)


def random_edges(random: StableRandom, habit: Habit, rules: GraphRules, nodes: int, count: int) -> list[Edge]:
    # Until the nodes are relabelled, an edge goes from low to high unless it may go both ways.
    shape = _SHAPES.get(habit) or random.pick(list(_SHAPES.values()))
    edges: list[Edge] = []
    if rules.is_forest:
        edges = random.shuffled(_tree(random, shape, min(nodes, 2 * count + 1)))[:count]
    elif rules.connected or shape != "random":
        edges = _tree(random, shape, min(nodes, count + 1))
        if not rules.connected and habit in (Habit.MIXED, Habit.EQUAL):
            edges = random.shuffled(edges)[: len(edges) // 2]
        if rules.has_both_ways and habit is not Habit.ASCENDING and random.chance(50):
            edges = _flipped(random, edges)
    edges += _extra_edges(random, rules, nodes, count - len(edges), set(edges), are_short=shape == "path")
    if habit in _NUMBERED_FROM_THE_ROOT:
        return [(start + rules.first, end + rules.first) for start, end in sorted(edges)]
    used = sorted({node for edge in edges for node in edge})
    labels = dict(zip(used, random.distinct(rules.first, rules.first + nodes - 1, len(used)), strict=True))
    edges = random.shuffled([(labels[start], labels[end]) for start, end in edges])
    return edges if rules.directed else _flipped(random, edges)


def _flipped(random: StableRandom, edges: list[Edge]) -> list[Edge]:
    return [(end, start) if random.chance(50) else (start, end) for start, end in edges]


def _tree(random: StableRandom, shape: str, nodes: int) -> list[Edge]:
    spine = max(nodes // 2, 1)
    parents: dict[str, Callable[[int], int]] = {
        "path": lambda node: node - 1,
        "star": lambda node: 0,
        "heap": lambda node: (node - 1) // 2,
        "caterpillar": lambda node: node - 1 if node < spine else random.below(spine),
        "broom": lambda node: min(node, spine) - 1,
        "deep": lambda node: random.between(max(node - 3, 0), node - 1),
        "random": random.below,
    }
    return [(parents[shape](node), node) for node in range(1, nodes)]


def _extra_edges(
    random: StableRandom, rules: GraphRules, nodes: int, count: int, taken: set[Edge], are_short: bool
) -> list[Edge]:
    """Short edges join nodes that are near each other, so that a path stays long."""
    if not count:
        return []
    if not rules.multi_edges and rules.capacity(nodes) < 2 * (count + len(taken)):
        free = []
        for start in range(nodes):
            for end in range(0 if rules.has_both_ways else start, nodes):
                if (start, end) not in taken and (rules.loops or start != end):
                    free.append((start, end))
        return random.shuffled(free)[:count]
    if rules.multi_edges and nodes > 2 and random.chance(25):
        nodes = random.between(2, min(nodes, 5))
    span = min(nodes, 4 * ((count + len(taken)) // nodes) + 5) if are_short else nodes
    edges: list[Edge] = []
    while len(edges) < count:
        start = random.below(nodes)
        end = (start + random.below(span)) % nodes
        edge = (start, end) if rules.has_both_ways or start < end else (end, start)
        if (rules.loops or start != end) and (rules.multi_edges or edge not in taken):
            taken.add(edge)
            edges.append(edge)
    return edges

"""A reader that accepts large graphs in bulk. Exported validators have no NumPy, and use the plain one."""

from judge.inputs.language.graphs import GraphRules
from judge.inputs.reader import Reader

_FEWEST_EDGES = 50_000


class NumpyReader(Reader):
    def accepts_graph(self, rules: GraphRules, nodes: int, starts: list[int], ends: list[int]) -> bool:
        """It accepts a large connected graph that has no loop and no two edges between the same nodes."""
        if len(starts) < max(_FEWEST_EDGES, nodes - 1) or (rules.acyclic and len(starts) >= nodes):
            return False
        import numpy as np  # The import takes 100 ms, which only a large graph repays.

        one, other = np.array([starts, ends]) - rules.first
        low, high = np.minimum(one, other), np.maximum(one, other)
        if (low == high).any() or not np.diff(np.sort(low * nodes + high)).all():
            return False
        # Each root is hung under its lowest neighbour and the trees are flattened, until no edge joins two.
        roots = np.arange(nodes)
        while len(one):
            np.minimum.at(roots, np.maximum(one, other), np.minimum(one, other))
            while not np.array_equal(above := roots[roots], roots):
                roots = above
            one, other = roots[one], roots[other]
            apart = one != other
            one, other = one[apart], other[apart]
        return not roots.any()

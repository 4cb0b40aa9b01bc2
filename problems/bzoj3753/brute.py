"""Try every set of cells, and keep those whose outline is one simple polygon. For up to about 16 cells."""

import sys
from collections import defaultdict
from functools import cache

Point = tuple[int, int]


def has_simple_outline(cells: list[Point]) -> bool:
    edges: set[frozenset[Point]] = set()
    for r, c in cells:
        corners = [(r, c), (r, c + 1), (r + 1, c + 1), (r + 1, c)]
        edges ^= {frozenset((corners[i - 1], corners[i])) for i in range(4)}
    neighbours = defaultdict(list)
    for one, other in edges:
        neighbours[one].append(other)
        neighbours[other].append(one)
    if any(len(points) != 2 for points in neighbours.values()):
        return False  # It touches itself.
    walked = [min(neighbours)]
    for point in walked:
        walked.extend(step for step in neighbours[point] if step not in walked)
    return len(walked) == len(neighbours)


@cache
def walls(rows: int, columns: int) -> list[set[int]]:
    """For each wall, the numbers of the cells inside it."""
    subsets = (
        {i for i in range(rows * columns) if bits >> i & 1} for bits in range(1, 2 ** (rows * columns))
    )
    return [inside for inside in subsets if has_simple_outline([divmod(i, columns) for i in inside])]


def main() -> None:
    rows, columns, *numbers = map(int, sys.stdin.read().split())
    values, marks = numbers[: rows * columns], numbers[rows * columns :]
    for wanted in {}, {i: mark == 2 for i, mark in enumerate(marks) if mark}:
        allowed = (wall for wall in walls(rows, columns) if all((i in wall) == wanted[i] for i in wanted))
        print(max((sum(values[i] for i in wall) for wall in allowed), default="Can not establish GFW."))


if __name__ == "__main__":
    main()

"""List loops one by one, for the brute forces. This shares nothing with plug DP."""

from collections.abc import Iterator

Point = tuple[int, int]
Loop = list[Point]


def loops_through(start: Point, allowed: set[Point]) -> Iterator[Loop]:
    """Each loop through `start` that stays on allowed cells, in one of its two directions."""
    path = [start]
    unused = allowed - {start}

    def extend() -> Iterator[Loop]:
        row, column = path[-1]
        for step in (row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column):
            if step == start and len(path) >= 4 and path[1] < path[-1]:
                yield list(path)
            elif step in unused:
                unused.remove(step)
                path.append(step)
                yield from extend()
                unused.add(path.pop())

    return extend()


def covers(cells: set[Point]) -> Iterator[list[Loop]]:
    """Each set of disjoint loops that passes through exactly these cells."""
    if not cells:
        yield []
        return
    for loop in loops_through(min(cells), cells):
        for others in covers(cells - set(loop)):
            yield [loop, *others]

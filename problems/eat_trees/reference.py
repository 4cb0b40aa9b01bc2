"""Eat the Trees: count the ways to cover every tree with disjoint loops."""

from collections.abc import Iterator

from plugdp import Cell, Count, Reader, Visit, many_loops, run

CELLS = {"1": Cell(Visit.MUST), "0": Cell(Visit.NEVER)}


def solve(reader: Reader) -> Iterator[str]:
    for number in range(1, reader.size() + 1):
        rows, columns = reader.size(), reader.size()
        ways = many_loops(reader.words(rows, columns, CELLS), Count())
        yield f"Case {number}: There are {ways} ways to eat the trees."


if __name__ == "__main__":
    run(solve)

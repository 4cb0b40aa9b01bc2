"""Formula 1: count the single loops through every free cell."""

from collections.abc import Iterator

from plugdp import Cell, Count, Reader, Visit, one_loop, run

CELLS = {".": Cell(Visit.MUST), "*": Cell(Visit.NEVER)}


def solve(reader: Reader) -> Iterator[int]:
    rows, columns = reader.size(), reader.size()
    yield one_loop(reader.characters(rows, columns, CELLS), Count())


if __name__ == "__main__":
    run(solve)

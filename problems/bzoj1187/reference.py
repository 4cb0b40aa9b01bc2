"""The Magic Park: the largest sum of the cells on one loop."""

from collections.abc import Iterator

from plugdp import BoardError, Cell, Maximum, Reader, Visit, one_loop, run


def solve(reader: Reader) -> Iterator[int]:
    rows, columns = reader.size(), reader.size()
    board = [[Cell(Visit.MAY, gain_visited=value) for value in row] for row in reader.numbers(rows, columns)]
    best = one_loop(board, Maximum())
    if best is None:
        raise BoardError("a tour needs at least two rows and two columns")
    yield best


if __name__ == "__main__":
    run(solve)

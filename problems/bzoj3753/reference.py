"""Wall: the largest sum inside one loop along the grid lines, without and with the marks."""

from collections.abc import Iterator

from plugdp import Cell, Maximum, Reader, Side, Visit, one_loop, run

SIDES = {"0": Side.EITHER, "1": Side.OUTSIDE, "2": Side.INSIDE}


def best_wall(values: list[list[int]], sides: list[list[Side]]) -> int | None:
    # The loop runs between grid points. Each stands for the square below and right of it, if it has one.
    border = Cell(Visit.MAY)
    points = [
        [*(Cell(Visit.MAY, side, gain_inside=value) for value, side in zip(*rows, strict=True)), border]
        for rows in zip(values, sides, strict=True)
    ]
    return one_loop([*points, [border] * len(points[0])], Maximum())


def solve(reader: Reader) -> Iterator[int | str]:
    rows, columns = reader.size(), reader.size()
    values = reader.numbers(rows, columns)
    marks = reader.words(rows, columns, SIDES)
    for sides in [[Side.EITHER] * columns] * rows, marks:
        best = best_wall(values, sides)
        yield "Can not establish GFW." if best is None else best


if __name__ == "__main__":
    run(solve)

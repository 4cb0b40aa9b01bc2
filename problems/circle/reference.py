"""Circle: count the covers by loops that have every `*` inside and every `#` outside."""

from collections.abc import Iterator

from plugdp import Cell, CountModulo, Reader, Side, Visit, many_loops, run

CELLS = {
    ".": Cell(Visit.MUST),
    "*": Cell(Visit.NEVER, Side.INSIDE),
    "#": Cell(Visit.NEVER, Side.OUTSIDE),
}


def solve(reader: Reader) -> Iterator[int]:
    rows, columns = reader.size(), reader.size()
    yield many_loops(reader.characters(rows, columns, CELLS), CountModulo(123456791))


if __name__ == "__main__":
    run(solve)

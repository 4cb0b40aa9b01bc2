"""Tables for the terminal.

Rich's tables would add 25 ms of imports to a piped `judge run`, and take 20 times as long on 3,000 rows.
"""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from judge.report.text import Line, Span, cut, display_width, line_width

_GAP = "  "
_NARROWEST = 8


class Column(NamedTuple):
    title: str = ""
    style: str = ""
    """The style of the cells that are plain text."""
    right: bool = False
    """Whether cells are aligned to the right, as figures are."""
    cut_at: Literal["start", "middle", "end"] | None = None
    """Where a cell loses text if the table is too wide. With None it never does."""


def table(
    columns: Sequence[Column], rows: Iterable[Sequence[str | Span | Line]], width: int, indent: str = "  "
) -> list[Line]:
    """Returns a header, if any column has a title, and a line for each row. Empty columns are left out."""
    grid = [[_as_line(cell, column) for cell, column in zip(row, columns, strict=True)] for row in rows]
    filled = [at for at in range(len(columns)) if not grid or any(line_width(row[at]) for row in grid)]
    if any(column.title for column in columns):
        grid.insert(0, [_as_line((column.title, "dim"), column) for column in columns])
    widths = {at: max((line_width(row[at]) for row in grid), default=0) for at in filled}

    # The widest column that may be cut gives way, until the table fits.
    room = width - len(indent) - len(_GAP) * (len(widths) - 1)
    cuttable = [at for at in widths if columns[at].cut_at]
    for at in cuttable:
        widths[at] = min(widths[at], width)
    while cuttable and sum(widths.values()) > room:
        widest = max(cuttable, key=widths.__getitem__)
        if widths[widest] <= _NARROWEST:
            break
        widths[widest] -= 1

    lines = []
    for row in grid:
        line: Line = [(indent, "")]
        for at, size in widths.items():
            line += [*_fitted(row[at], columns[at], size), (_GAP, "")]
        lines.append(line[:-1])
    return lines


def _as_line(cell: str | Span | Line, column: Column) -> Line:
    if isinstance(cell, str):
        return [(cell, column.style)]
    return [cell] if isinstance(cell, tuple) else cell


def _fitted(cell: Line, column: Column, size: int) -> Line:
    if line_width(cell) > size:
        # The first span is the one to cut, so that a note after it stays whole.
        (text, style), *notes = cell
        cell = [(_shortened(text, size - line_width(notes), column), style), *notes]
    padding = (" " * (size - line_width(cell)), "")
    return [padding, *cell] if column.right else [*cell, padding]


def _shortened(text: str, size: int, column: Column) -> str:
    if column.cut_at != "middle":
        return cut(text, size, keep_end=column.cut_at == "start")
    start = cut(text, (size + 2) // 2)
    return start + cut(text, size - display_width(start) + 1, keep_end=True).removeprefix("…")

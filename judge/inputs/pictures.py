"""Grids as rows of cells of one width."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any
from unicodedata import combining, east_asian_width

from judge.inputs.items import Part, Repeat, Table, all_parts
from judge.inputs.tokens import written
from judge.model.description import Cell, Picture

if TYPE_CHECKING:
    from judge.inputs.items import Item


def draws_anything(items: Sequence[Item]) -> bool:
    return any(
        draws_anything(item.each) if isinstance(item, Repeat) else _drawing(item) is not None
        for item in items
    )


def pictures(parts: list[Part]) -> list[Picture]:
    drawings = ((part, _drawing(part.item)) for part in all_parts(parts))
    return [_picture(part, drawing) for part, drawing in drawings if drawing is not None and part.values]


def _drawing(item: Item) -> dict[str, tuple[str, str]] | None:
    return item.draw if isinstance(item, Table) else None


def _picture(part: Part, drawing: dict[str, tuple[str, str]]) -> Picture:
    cells = {value: _cell(value, drawing) for value in set(part.values)}
    width = max(_width(cell.text) for cell in cells.values())
    for value, (text, style) in cells.items():
        padding = " " * (width - _width(text))
        cells[value] = Cell(text + padding if isinstance(value, str) else padding + text, style)
    flat = [cells[value] for value in part.values]
    return [flat[start : start + part.columns] for start in range(0, len(flat), part.columns)]


def _cell(value: Any, drawing: dict[str, tuple[str, str]]) -> Cell:
    symbol = written(value)
    if symbol in drawing:
        return Cell(*drawing[symbol])
    if isinstance(value, str):
        return Cell(f"{symbol} ")
    return Cell(f"{symbol} ", "green" if value > 0 else "red" if value < 0 else "dim")


def _width(text: str) -> int:
    return sum(2 if east_asian_width(char) in "WF" else 1 for char in text if not combining(char))

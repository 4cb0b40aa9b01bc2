"""Grids as rows of tiles of one width."""

from typing import Any
from unicodedata import combining, east_asian_width

from judge.inputs.language.base import Part, written
from judge.model.description import Picture, Tile


def picture(part: Part, drawing: dict[str, Tile]) -> Picture:
    tiles = {value: drawing.get(written(value)) or _plain_tile(value) for value in set(part.values)}
    width = max(_width(tile.text) for tile in tiles.values())
    for value, (text, style) in tiles.items():
        padding = " " * (width - _width(text))
        tiles[value] = Tile(text + padding if isinstance(value, str) else padding + text, style)
    flat = [tiles[value] for value in part.values]
    return [flat[start : start + part.columns] for start in range(0, len(flat), part.columns)]


def _plain_tile(value: Any) -> Tile:
    if isinstance(value, str):
        return Tile(f"{value} ")
    if value == 0:
        return Tile(f"{written(value)} ", "dim")
    return Tile(f"{written(value)} ", "green" if value > 0 else "red")


def _width(text: str) -> int:
    return sum(2 if east_asian_width(char) in "WF" else 1 for char in text if not combining(char))

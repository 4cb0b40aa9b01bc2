"""Grids as rows of tiles of one width."""

from collections.abc import Sequence
from typing import Any

from rich.cells import cell_len

from judge.inputs.language.base import Item, Part, all_parts, written
from judge.inputs.numpy_reader import NumpyReader
from judge.model.description import InvalidInput, Picture, Tile


def pictures(items: Sequence[Item], drawings: dict[Item, dict[str, Tile]], data: bytes) -> list[Picture]:
    try:
        parts = all_parts(NumpyReader(data, keeps_parts=True).read(items))
    except InvalidInput:
        return []
    return [_picture(part, drawings[part.item]) for part in parts if part.item in drawings and part.values]


def _picture(part: Part, drawing: dict[str, Tile]) -> Picture:
    tiles = {value: drawing.get(written(value)) or _plain_tile(value) for value in set(part.values)}
    width = max(cell_len(tile.text) for tile in tiles.values())
    for value, (text, style) in tiles.items():
        padding = " " * (width - cell_len(text))
        tiles[value] = Tile(text + padding if isinstance(value, str) else padding + text, style)
    flat = [tiles[value] for value in part.values]
    return [flat[start : start + part.columns] for start in range(0, len(flat), part.columns)]


def _plain_tile(value: Any) -> Tile:
    if isinstance(value, str):
        return Tile(f"{value} ")
    if value == 0:
        return Tile(f"{written(value)} ", "dim")
    return Tile(f"{written(value)} ", "green" if value > 0 else "red")

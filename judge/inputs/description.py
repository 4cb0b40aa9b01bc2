"""A description that has been read. Each method imports its code late: most commands call none."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from judge.model.description import InvalidInput, Picture

if TYPE_CHECKING:
    from judge.inputs.items import Item, Part


class Description:
    def __init__(self, items: tuple[Item, ...], place: str) -> None:
        self.items = items
        self._place = place

    def __repr__(self) -> str:
        return f"Description({self.items!r})"

    def validate(self, data: bytes) -> None:
        self._read(data, keep=False)

    def generate(self, seed: int, size: int) -> bytes:
        from judge.inputs.generator import generate

        return generate(self.items, seed, size, self._place)

    def shrink(self, data: bytes, still_fails: Callable[[bytes], bool]) -> bytes:
        """Raises InvalidInput if the data is not valid to begin with."""
        from judge.inputs.shrinker import shrink

        return shrink(data, self._read, still_fails)

    def pictures(self, data: bytes) -> list[Picture]:
        from judge.inputs.pictures import draws_anything, pictures

        try:
            return pictures(self._read(data)) if draws_anything(self.items) else []
        except InvalidInput:
            return []

    def _read(self, data: bytes, keep: bool = True) -> list[Part]:
        from judge.inputs.large_graphs import surely_obeys_rules
        from judge.inputs.reader import Reader

        return Reader(data, keep, surely_obeys_rules).read(self.items)

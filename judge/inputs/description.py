"""A problem's `input`, and all that can be done with it.

`judge run` reads a description but seldom uses it. Importing its tools late saves that command over 5 ms.
"""

from collections.abc import Callable, Iterable, Iterator

from judge.files.yaml_nodes import Node
from judge.inputs.coverage import Coverage, bounds_of
from judge.inputs.items.require import Require
from judge.inputs.items.spec import SpecReader
from judge.inputs.language.base import Item, Part, all_parts
from judge.inputs.pictures import picture
from judge.model.description import InvalidInput, Picture

ITEMS = {
    "line": "lines.read_line",
    "array": "tables.Array",
    "string": "lines.String",
    "text": "lines.Text",
    "permutation": "tables.Permutation",
    "grid": "tables.Grid",
    "matrix": "tables.Matrix",
    "tree": "graphs.Tree",
    "graph": "graphs.Graph",
    "repeat": "repeats.Repeat",
    "either": "either.Either",
    "require": "require.Require",
}
"""Where in items/ each key's class is. A description imports only those that it uses."""
_MOST_REPEATS = 300
_SEEDS_APART = 10**9
_LARGEST_SMALL_SIZE = 31
"""It shares no factor with the number of themes, so that each theme meets each size."""


class Description:
    """The model's InputDescription says what each method does."""

    def __init__(self, node: Node) -> None:
        self._spec = SpecReader(ITEMS)
        self._place = f"{node.file}:{node.line}"
        self.items = self._common_items = self._spec.block(node)
        self._group_limits: dict[str, tuple[Item, ...]] = {}
        self._groups_of_case: dict[str, list[str]] = {}

    def limit_group(self, group: str, node: Node, cases: Iterable[str]) -> None:
        """The node holds one or more conditions, which are checked at the end of the input."""
        self._group_limits[group] = tuple(Require(each, self._spec, group) for each in node.items())
        for case in cases:
            self._groups_of_case.setdefault(case, []).append(group)

    def for_groups(self, groups: Iterable[str]) -> "Description":
        from copy import copy

        limited = copy(self)
        limited.items = self._common_items
        for group in groups:
            limited.items += self._group_limits.get(group, ())
        return limited

    def for_case(self, name: str) -> "Description":
        return self.for_groups(self._groups_of_case.get(name, ()))

    def validate(self, data: bytes) -> None:
        self._read(data, keeps_parts=False)

    def generate(self, seed: int, size: int) -> bytes:
        from judge.inputs.generate.generator import generate

        return generate(self.items, seed, size, self._place)

    def small_inputs(self, seed: int) -> Iterator[bytes]:
        seen: set[bytes] = set()
        number = repeats = 0
        while repeats < _MOST_REPEATS:
            data = self.generate(seed * _SEEDS_APART + number, 1 + number % _LARGEST_SMALL_SIZE)
            number, repeats = number + 1, repeats + 1
            if data not in seen:
                seen.add(data)
                repeats = 0
                yield data

    def shrink(self, data: bytes, still_fails: Callable[[bytes], bool]) -> bytes:
        from judge.inputs.shrink.shrinker import shrink

        return shrink(data, self._read, still_fails)

    def bounds(self) -> list[str]:
        return _texts_of_bounds(self._common_items)

    def group_bounds(self) -> dict[str, list[str]]:
        return {group: _texts_of_bounds(limits) for group, limits in self._group_limits.items()}

    def bounds_reached(self, data: bytes) -> set[str]:
        return self._covered(data, only_bounds=True)

    def features(self, data: bytes) -> set[str]:
        return self._covered(data, only_bounds=False)

    def _covered(self, data: bytes, only_bounds: bool) -> set[str]:
        coverage = Coverage(self.items, only_bounds)
        self._read(data, keeps_parts=False, coverage=coverage)
        return coverage.found

    def pictures(self, data: bytes) -> list[Picture]:
        drawings = self._spec.drawings
        try:
            parts = all_parts(self._read(data) if drawings else [])
        except InvalidInput:
            return []
        return [picture(part, drawings[part.item]) for part in parts if part.item in drawings and part.values]

    def check_styles(self) -> None:
        from rich.errors import StyleSyntaxError
        from rich.style import Style

        for node in self._spec.styles:
            try:
                Style.parse(node.text())
            except StyleSyntaxError as error:
                raise node.error(f"unknown colour or style: {error}") from None

    def pickled(self) -> bytes:
        import pickle

        return pickle.dumps((self._common_items, self._group_limits), protocol=4)

    def _read(self, data: bytes, keeps_parts: bool = True, coverage: Coverage | None = None) -> list[Part]:
        from judge.inputs.numpy_reader import NumpyReader

        return NumpyReader(data, keeps_parts, coverage.note if coverage else None).read(self.items)


def _texts_of_bounds(items: tuple[Item, ...]) -> list[str]:
    return list(dict.fromkeys(text for texts in bounds_of(items).values() for text in texts))

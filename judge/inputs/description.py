"""A problem's `input`, as read from its spec.

`judge run` reads a description but seldom uses it. Importing its tools late saves that command over 5 ms.
"""

from collections.abc import Iterable

from judge.files.yaml_nodes import Node
from judge.inputs.items.require import Require
from judge.inputs.items.spec import SpecReader
from judge.inputs.language.base import Item
from judge.model.description import Picture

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


class Description:
    """The model's InputDescription says what each method does."""

    def __init__(self, node: Node) -> None:
        self._spec = SpecReader(ITEMS)
        self._place = f"{node.file}:{node.line}"
        self.items = self._spec.block(node)
        self.styles = self._spec.styles
        self.group_limits: dict[str, tuple[Item, ...]] = {}
        self._groups_of_case: dict[str, list[str]] = {}

    def limit_group(self, group: str, node: Node, cases: Iterable[str]) -> None:
        """The node holds one or more conditions, which are checked at the end of the input."""
        self.group_limits[group] = tuple(Require(each, self._spec, group) for each in node.items())
        for case in cases:
            self._groups_of_case.setdefault(case, []).append(group)

    def for_groups(self, groups: Iterable[str]) -> "Description":
        from copy import copy

        limited = copy(self)
        for group in groups:
            limited.items += self.group_limits.get(group, ())
        return limited

    def for_case(self, name: str) -> "Description":
        return self.for_groups(self._groups_of_case.get(name, ()))

    def validate(self, data: bytes) -> None:
        from judge.inputs.numpy_reader import NumpyReader

        NumpyReader(data).read(self.items)

    def generate(self, seed: int, size: int) -> bytes:
        from judge.inputs.generate.generator import generate

        return generate(self.items, seed, size, self._place)

    def pictures(self, data: bytes) -> list[Picture]:
        if not self._spec.drawings:
            return []
        from judge.inputs.pictures import pictures

        return pictures(self.items, self._spec.drawings, data)

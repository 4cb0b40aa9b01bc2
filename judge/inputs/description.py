"""A problem's `input`, and all that can be done with it.

`judge run` reads a description but seldom uses it. Importing its tools late saves that command about 5 ms.
"""

from collections.abc import Callable

from judge.files.yaml_nodes import Node
from judge.inputs.items.control import Repeat, Require
from judge.inputs.items.graphs import Graph, Tree
from judge.inputs.items.lines import Line, String
from judge.inputs.items.spec import ItemClasses, SpecReader
from judge.inputs.items.tables import Array, Grid, Permutation
from judge.inputs.language.base import Part, all_parts
from judge.inputs.pictures import picture
from judge.model.description import InvalidInput, Picture

ITEMS: ItemClasses = {
    "line": Line,
    "array": Array,
    "string": String,
    "permutation": Permutation,
    "grid": Grid,
    "tree": Tree,
    "graph": Graph,
    "repeat": Repeat,
    "require": Require,
}


class Description:
    """The model's InputDescription says what each method does."""

    def __init__(self, node: Node) -> None:
        self._spec = SpecReader(ITEMS)
        self._place = f"{node.file}:{node.line}"
        self.items = self._spec.block(node)

    def validate(self, data: bytes) -> None:
        self._read(data, keeps_parts=False)

    def generate(self, seed: int, size: int) -> bytes:
        from judge.inputs.generate.generator import generate

        return generate(self.items, seed, size, self._place)

    def shrink(self, data: bytes, still_fails: Callable[[bytes], bool]) -> bytes:
        from judge.inputs.shrink.shrinker import shrink

        return shrink(data, self._read, still_fails)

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

        return pickle.dumps(self.items, protocol=4)

    def _read(self, data: bytes, keeps_parts: bool = True) -> list[Part]:
        from judge.inputs.reader import Reader

        return Reader(data, keeps_parts).read(self.items)

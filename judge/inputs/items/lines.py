"""Lines of named values."""

from __future__ import annotations

from typing import TYPE_CHECKING

from judge.inputs.items.values import Word
from judge.inputs.language.base import Item, Kind, Part
from judge.inputs.language.expressions import Scope

if TYPE_CHECKING:
    from judge.files.yaml_nodes import Node
    from judge.inputs.generate.generator import Generator
    from judge.inputs.items.spec import SpecReader
    from judge.inputs.reader import Reader
    from judge.inputs.shrink.editor import Editor


class Line(Item):
    names_lists = False

    def __init__(self, node: Node, spec: SpecReader) -> None:
        self.fields = self._read_fields(node, spec)
        self.kinds = list(self.fields.values())
        self.names = tuple(self.fields)
        self.lengths = tuple(length for kind in self.kinds for length in kind.lengths)

    def _read_fields(self, node: Node, spec: SpecReader) -> dict[str, Kind]:
        fields = {}
        for name, value in node.mapping().items():
            if value.value is None:
                hint = "Put a space after the colon." if ":" in name else "Write it as in 'n: 1..10'."
                raise value.error(f"{name!r} has no range. {hint}")
            fields[name] = spec.kind(value)
            spec.define(value._replace(value=name), fields[name], is_list=False)
        if not fields:
            raise node.error("a line needs at least one value, as in '{n: 1..10}'")
        return fields

    def read(self, reader: Reader, scope: Scope) -> Part:
        return Part(self, 1, len(self.kinds), reader.row(len(self.kinds), self.kinds, scope, self.names))

    def generate(self, generator: Generator, scope: Scope) -> Part:
        for name, kind in self.fields.items():
            scope[name] = kind.generate_one(generator, name, scope)
        return Part(self, 1, len(self.kinds), [scope[name] for name in self.fields])

    def edit(self, editor: Editor, part: Part, scope: Scope) -> Part:
        for index, (name, kind) in enumerate(self.fields.items()):
            value = editor.values(part)[index]
            if kind.is_whole_range:
                value = editor.count(name, part, index)
            elif kind.lengths and len(set(kind.limits)) > 1:
                value = "".join(editor.own_cut(part, index, len(value)).apply(value))
            [scope[name]] = editor.fit(part, slice(index, index + 1), [value], kind, scope)
        return Part(self, 1, len(self.kinds), [scope[name] for name in self.fields])

    def add_length_names(self, names: set[str]) -> None:
        # After `m: n..100`, what m makes longer n does too.
        for name, kind in reversed(self.fields.items()):
            if name in names and kind.is_number and kind.limits:
                low, _ = kind.limits
                names.update(low.names)
        super().add_length_names(names)


class String(Line):
    """A line of one word, which may be empty and need not have a name."""

    def _read_fields(self, node: Node, spec: SpecReader) -> dict[str, Kind]:
        keys = spec.keys(node, ("length", "chars"), ("name",))
        word = Word(spec.chars(keys["chars"]), spec.lengths(keys["length"]))
        return {spec.define(keys.get("name"), word, is_list=False): word}

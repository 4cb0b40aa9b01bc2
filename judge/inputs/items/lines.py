"""Lines of named values."""

from __future__ import annotations

from typing import TYPE_CHECKING

from judge.inputs.items.tables import Array
from judge.inputs.items.words import Sentence, Word
from judge.inputs.language.base import Item, Kind, Part, lines_of
from judge.inputs.language.expressions import Scope

if TYPE_CHECKING:
    from judge.files.yaml_nodes import Node
    from judge.inputs.generate.generator import Generator
    from judge.inputs.items.spec import SpecReader
    from judge.inputs.reader import Reader
    from judge.inputs.shrink.editor import Editor


_VISIBLE = "abcdefghijklmnopqrstuvwxyz" + "".join(map(chr, range(33, 127)))


def read_line(node: Node, spec: SpecReader) -> Item:
    if any(map(_is_array, node.mapping().values())):
        return LineWithArrays(node, spec)
    return Line(node, spec)


def _is_array(node: Node) -> bool:
    return isinstance(node.value, dict) and "values" in map(str.lower, node.value)


class Line(Item):
    def __init__(self, node: Node, spec: SpecReader) -> None:
        self.fields = self._read_fields(node, spec)
        self.kinds = list(self.fields.values())
        self.labels = tuple(self.fields)
        self.lengths = tuple(length for kind in self.kinds for length in kind.lengths)
        self.names = tuple(filter(str.isidentifier, self.fields))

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
        return Part(self, 1, len(self.kinds), reader.row(len(self.kinds), self.kinds, scope, self.labels))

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
        for name, kind in reversed(list(self.fields.items())):
            if name in names and kind.is_number and kind.limits:
                low, _ = kind.limits
                names.update(low.names)
        super().add_length_names(names)


class String(Line):
    """A line of one word, which may be empty and need not have a name."""

    def _read_fields(self, node: Node, spec: SpecReader) -> dict[str, Kind]:
        keys = spec.keys(node, ("length", "chars"), ("name",))
        word = Word(spec.chars(keys["chars"]), spec.lengths(keys["length"]))
        return {spec.label(keys, word, "string", is_list=False): word}


class Text(Line):
    """A line of words and spaces, taken as one value."""

    def _read_fields(self, node: Node, spec: SpecReader) -> dict[str, Kind]:
        keys = spec.keys(node, ("length",), ("chars", "name", "any_spacing"))
        chars = spec.chars(keys["chars"], may_have_spaces=True) if "chars" in keys else _VISIBLE
        text = Sentence(chars, spec.lengths(keys["length"]), spec.flag(keys, "any_spacing"))
        return {spec.label(keys, text, "text", is_list=False): text}

    def read(self, reader: Reader, scope: Scope) -> Part:
        return Part(self, 1, 1, reader.row(1, self.kinds, scope, self.labels, gap=b"\n"))


class LineWithArrays(Item):
    """Each value or array is an item of its own. Their lines are joined into one."""

    def __init__(self, node: Node, spec: SpecReader) -> None:
        pieces: list[Item] = []
        for name, value in node.mapping().items():
            if _is_array(value):
                keys = value.mapping() | {"name": value._replace(value=name)}
                pieces.append(Array(value._replace(value=keys), spec))
            else:
                pieces.append(Line(value._replace(value={name: value}), spec))
        self.inner = tuple(pieces)
        self.names = tuple(node.mapping())
        self.list_names = tuple(name for piece in pieces for name in piece.list_names)
        self.lengths = tuple(length for piece in pieces for length in piece.lengths)

    def read(self, reader: Reader, scope: Scope) -> Part:
        parts, start = [], 0
        for piece in self.inner:
            width = piece.columns.as_count(scope) if isinstance(piece, Array) else 1
            parts.append(reader.piece(piece, start, width, scope))
            start += width
        reader.end_after_pieces(start)
        return Part.of_rounds(self, [parts])

    def generate(self, generator: Generator, scope: Scope) -> Part:
        return Part.of_rounds(self, [generator.inner(self.inner, scope, self.names)])

    def edit(self, editor: Editor, part: Part, scope: Scope) -> Part:
        return Part.of_rounds(self, [editor.block(part.rounds[0], scope)])

    def lines(self, part: Part) -> list[str]:
        return [" ".join(piece for piece in lines_of(part.rounds[0]) if piece)]

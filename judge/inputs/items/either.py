"""Lines whose form depends on their first word."""

from __future__ import annotations

from typing import TYPE_CHECKING

from judge.inputs.items.lines import Line, LineWithArrays
from judge.inputs.language.base import BadToken, Item, Part, names_of
from judge.inputs.language.expressions import Scope, as_list

if TYPE_CHECKING:
    from judge.files.yaml_nodes import Node
    from judge.inputs.generate.generator import Generator
    from judge.inputs.items.spec import SpecReader
    from judge.inputs.reader import Reader
    from judge.inputs.shrink.editor import Editor

_MOST_FIRST_WORDS = 100


class Either(Item):
    """Afterwards a name that only some forms have is a list, which is empty after the others."""

    def __init__(self, node: Node, spec: SpecReader) -> None:
        self.forms, self.list_names = spec.alternatives(node)
        self.inner = tuple(item for form in self.forms for item in form)
        self.names = names_of(self.inner)
        self.lengths = tuple(length for item in self.inner for length in item.lengths)
        self.form_of: dict[bytes, int] = {}
        for index, (entry, form) in enumerate(zip(node.items(), self.forms)):
            words = _first_words(form[0])
            if not words:
                raise entry.error(
                    "each form must start with a fixed value, as in 'op: 1' or 'op: {one_of: ADD}'"
                )
            for word in words:
                if self.form_of.setdefault(word.encode(), index) != index:
                    raise entry.error(
                        f"an earlier form starts with {word} too; the first word must tell them apart"
                    )

    def read(self, reader: Reader, scope: Scope) -> Part:
        word = reader.next_line.partition(b" ")[0]
        if word not in self.form_of:
            raise reader.refusal(BadToken(f"one of {b', '.join(self.form_of).decode()}", word), 0)
        return self._part(reader.block(self.forms[self.form_of[word]], scope), scope)

    def generate(self, generator: Generator, scope: Scope) -> Part:
        [index] = generator.forms(len(self.forms), 1)
        singles = [name for name in self.names if name not in self.list_names]
        return self._part(generator.inner(self.forms[index], scope, singles, self.list_names), scope)

    def edit(self, editor: Editor, part: Part, scope: Scope) -> Part:
        return self._part(editor.block(part.rounds[0], scope), scope)

    def _part(self, parts: list[Part], scope: Scope) -> Part:
        defined = names_of([part.item for part in parts])
        for name in self.list_names:
            scope[name] = as_list(scope[name]) if name in defined else []
        return Part.of_rounds(self, [parts])


def _first_words(item: Item) -> list[str]:
    """The words that the item can start with, if they are few and depend on nothing."""
    if isinstance(item, LineWithArrays):
        item = item.inner[0]
    if not isinstance(item, Line):
        return []
    kind = item.kinds[0]
    if kind.is_whole_range and not any(limit.names for limit in kind.limits):
        low, high = kind.steps({})
        return list(map(str, range(low, high + 1))) if high - low < _MOST_FIRST_WORDS else []
    return list(map(str, kind.options))

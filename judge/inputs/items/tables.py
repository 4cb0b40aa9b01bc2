"""Values of one kind in rows and columns: arrays, permutations and grids."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

from judge.inputs.items.values import Choice, Range
from judge.inputs.language.base import DeadEnd, Item, Kind, Part, written
from judge.inputs.language.expressions import ONE, Expression, Scope, combine, constant, count_of, names_in

if TYPE_CHECKING:
    from judge.files.yaml_nodes import Node
    from judge.inputs.generate.generator import Generator
    from judge.inputs.items.spec import SpecReader
    from judge.inputs.reader import Reader
    from judge.inputs.shrink.editor import Editor


class Table(Item):
    sorted = False

    def __init__(self, name: str, rows: Expression, columns: Expression, kind: Kind, distinct: bool) -> None:
        self.name = name
        self.names = (name,) if name else ()
        self.rows, self.columns = rows, columns
        self.lengths = (rows, columns, *kind.lengths)
        self.kind = kind
        self.distinct = distinct
        if distinct and kind.is_whole_range:
            low, high = kind.limits
            self.needs = (
                combine("<=", combine("*", rows, columns), combine("+", combine("-", high, low), 1)),
            )

    def read(self, reader: Reader, scope: Scope) -> Part:
        rows, columns, top = count_of(self.rows, scope), count_of(self.columns, scope), reader.line
        values: list[Any]
        if self.gap:
            values = reader.rows(rows, columns, [self.kind], scope)
        else:
            cells = reader.char_rows(rows, columns, "".join(self.kind.options))
            values = list(cells) if reader.keeps_parts or self.name or self.distinct else []
        if fault := self._out_of_order(values):
            index, expected = fault
            row, column = divmod(index, columns)
            raise reader.bad_value(top + row, column, self.gap, expected)
        scope[self.name] = values
        return Part(self, rows, columns, values)

    def _out_of_order(self, values: list[Any]) -> tuple[int, str] | None:
        """The first value that breaks `sorted` or `distinct`, and what was expected of it."""
        if self.sorted:
            in_order = list(map(operator.lt if self.distinct else operator.le, values, values[1:]))
            if not all(in_order):
                index = in_order.index(False)
                relation = "above" if self.distinct else "of at least"
                return index + 1, f"a value {relation} {written(values[index])[:40]}, the one before it"
        elif self.distinct and len(set(values)) < len(values):
            first_seen: dict[Any, int] = {}
            for index, value in enumerate(values):
                if first_seen.setdefault(value, index) != index:
                    return index, "a value not used before"
        return None

    def generate(self, generator: Generator, scope: Scope) -> Part:
        rows, columns = count_of(self.rows, scope), count_of(self.columns, scope)
        generator.spend(rows * max(columns, 1))
        count = rows * columns
        values = self.kind.generate_many(generator, count, scope, self.distinct) if count else []
        if len(values) < count:
            reason = f"there are not {count} distinct values to choose from"
            raise DeadEnd(reason, names_in(self.rows, self.columns, *self.kind.limits))
        if values and not self.distinct:
            generator.steering(self.name, scope).meet_totals(values, self.kind)
        if self.sorted:
            values.sort()
        scope[self.name] = values
        return Part(self, rows, columns, values)

    def edit(self, editor: Editor, part: Part, scope: Scope) -> Part:
        rows = editor.cut_to(part.rows, count_of(self.rows, scope), self.rows)
        columns = editor.cut_to(part.columns, count_of(self.columns, scope), self.columns)
        if editor.choices.cuts_opposite_columns and self.rows == self.columns:
            columns = columns.mirrored(part.columns)
        values = rows.apply(editor.values(part), part.columns)
        if columns.size:
            starts = range(0, len(values), part.columns)
            values = [value for at in starts for value in columns.apply(values[at : at + part.columns])]
        is_named_array = self.name and part.rows == 1 and self.kind.is_number and not self.kind.options
        if editor.choices.keeps_sums and is_named_array and values:
            values[0] += sum(part.values) - sum(values)
        values = editor.fit(part, slice(None), values, self.kind, scope, self.distinct)
        if self.sorted:
            values.sort()
        scope[self.name] = values
        return Part(self, part.rows - rows.size, part.columns - columns.size, values)


class Array(Table):
    def __init__(self, node: Node, spec: SpecReader) -> None:
        keys = spec.keys(node, ("length", "values"), ("name", "distinct", "sorted"))
        length, kind = spec.count(keys["length"]), spec.kind(keys["values"])
        super().__init__(spec.define(keys.get("name"), kind), ONE, length, kind, spec.flag(keys, "distinct"))
        self.sorted = spec.flag(keys, "sorted")


class Permutation(Table):
    def __init__(self, node: Node, spec: SpecReader) -> None:
        keys = spec.keys(node, ("length",), ("name", "first"))
        length, first = spec.count(keys["length"]), spec.first(keys)
        kind = Range(constant(first), length if first else combine("-", length, 1))
        super().__init__(spec.define(keys.get("name"), kind), ONE, length, kind, distinct=True)


class Grid(Table):
    def __init__(self, node: Node, spec: SpecReader) -> None:
        keys = spec.keys(node, ("rows", "columns"), ("name", "chars", "values", "distinct", "draw"))
        if ("chars" in keys) == ("values" in keys):
            raise node.error("a grid needs either 'chars' or 'values'")
        rows, columns = spec.count(keys["rows"]), spec.count(keys["columns"])
        if "values" in keys:
            kind = spec.kind(keys["values"])
        else:
            kind, self.gap = Choice(tuple(spec.chars(keys["chars"]))), ""
        if "draw" in keys:
            spec.drawings[self] = spec.drawing(keys["draw"], kind)
        super().__init__(
            spec.define(keys.get("name"), kind), rows, columns, kind, spec.flag(keys, "distinct")
        )

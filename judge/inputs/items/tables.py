"""Values of one kind in rows and columns: arrays, permutations, grids and matrices."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

from judge.inputs.items.numbers import Range
from judge.inputs.items.words import Choice
from judge.inputs.language.base import DeadEnd, Item, Kind, Part, repeated, written
from judge.inputs.language.expressions import ONE, Expression, Scope, combine, constant, names_in

if TYPE_CHECKING:
    from judge.files.yaml_nodes import Node
    from judge.inputs.generate.generator import Generator
    from judge.inputs.items.spec import SpecReader
    from judge.inputs.reader import Reader
    from judge.inputs.shrink.editor import Editor

Fault = tuple[int, str]
"""The index of a value that breaks a rule, and what was expected of it."""


class Table(Item):
    """The base of the items here. They differ in their keys, and in the rules that tie their values."""

    def __init__(self, label: str, rows: Expression, columns: Expression, kind: Kind, distinct: bool) -> None:
        self.label = label
        self.fields = {label: kind}
        self.names = self.list_names = (label,) if label.isidentifier() else ()
        self.rows, self.columns = rows, columns
        self.lengths = (rows, columns, *kind.lengths)
        self.is_grid = ONE not in (rows, columns)
        self.kind = kind
        self.distinct = distinct
        if distinct and isinstance(kind, Range) and not kind.decimals:
            self.needs = (combine("<=", combine("*", rows, columns), kind.room),)

    def read(self, reader: Reader, scope: Scope) -> Part:
        rows, columns, top = self.rows.as_count(scope), self.columns.as_count(scope), reader.line
        values = self._read_values(reader, rows, columns, scope)
        if fault := self._fault(values, columns):
            index, expected = fault
            row, column = divmod(index, columns)
            raise reader.bad_value(top + row, column, self.gap, expected)
        self._with_index(scope, columns)[self.label] = values
        return Part(self, rows, columns, values)

    def _with_index(self, scope: Scope, length: int) -> Scope:
        if self.index:
            scope[self.index] = list(range(1, length + 1))
        return scope

    def _read_values(self, reader: Reader, rows: int, columns: int, scope: Scope) -> list[Any]:
        if self.gap:
            return reader.rows(rows, columns, [self.kind], scope)
        cells = reader.char_rows(rows, columns, "".join(self.kind.options))
        are_needed = reader.keeps_parts or reader.watcher or self.names or self.distinct
        return list(cells) if are_needed else []

    def _fault(self, values: list[Any], columns: int) -> Fault | None:
        if self.distinct and (indices := repeated(values)):
            return indices[0], "a value not used before"
        return None

    def _arrange(self, values: list[Any], columns: int) -> None:
        """Makes new or edited values obey the rules that tie them."""

    def generate(self, generator: Generator, scope: Scope) -> Part:
        rows, columns = self.rows.as_count(scope), self.columns.as_count(scope)
        generator.spend(rows * max(columns, 1))
        count, values = rows * columns, []
        self._with_index(scope, count)
        if count:
            habit = generator.habit_of_grid() if self.is_grid else generator.habit()
            values = self.kind.generate_many(generator, self.label, count, scope, habit, self.distinct)
        if len(values) < count:
            reason = f"there are not {count} distinct values to choose from"
            raise DeadEnd(reason, names_in(self.rows, self.columns, *self.kind.limits))
        if values and not self.distinct:
            generator.steering(self.label, scope).meet_totals(values, self.kind)
        self._arrange(values, columns)
        scope[self.label] = values
        return Part(self, rows, columns, values)

    def edit(self, editor: Editor, part: Part, scope: Scope) -> Part:
        rows = editor.cut_to(part.rows, self.rows.as_count(scope), self.rows)
        columns = editor.cut_to(part.columns, self.columns.as_count(scope), self.columns)
        if editor.choices.cuts_opposite_columns and self.rows == self.columns:
            columns = columns.mirrored(part.columns)
        values = rows.apply(editor.values(part), part.columns)
        if columns.size:
            starts = range(0, len(values), part.columns)
            values = [value for at in starts for value in columns.apply(values[at : at + part.columns])]
        is_named_array = self.names and part.rows == 1 and isinstance(self.kind, Range)
        if editor.choices.keeps_sums and is_named_array and values:
            values[0] += sum(part.values) - sum(values)
        values = editor.fit(part, slice(None), values, self.kind, scope, self.distinct)
        self._arrange(values, part.columns - columns.size)
        self._with_index(scope, len(values))[self.label] = values
        return Part(self, part.rows - rows.size, part.columns - columns.size, values)


class Array(Table):
    def __init__(self, node: Node, spec: SpecReader) -> None:
        keys = spec.keys(node, ("length", "values"), ("name", "distinct", "sorted", "index"))
        length = spec.count(keys["length"])
        with spec.index(keys, stays_as_list=True) as self.index:
            kind = spec.kind(keys["values"])
        super().__init__(spec.label(keys, kind, "array"), ONE, length, kind, spec.flag(keys, "distinct"))
        self.sorted = spec.flag(keys, "sorted")
        self._bounds_vary = self.index in names_in(*kind.limits)
        if self._bounds_vary and (self.sorted or self.distinct or not isinstance(kind, Range)):
            raise node.error("an array bounded by its index holds numbers, and is not sorted or distinct")

    def _read_values(self, reader: Reader, rows: int, columns: int, scope: Scope) -> list[Any]:
        if not self._bounds_vary:
            return super()._read_values(reader, rows, columns, scope)
        values = reader.parse(reader.peek(1), columns, [self.kind])
        if values and self.kind.all_within(values, self._with_index(scope, columns)):
            reader.line += 1
            return values
        return reader.row(columns, [self.kind], dict(scope), index_name=self.index)

    def _fault(self, values: list[Any], columns: int) -> Fault | None:
        if not self.sorted:
            return super()._fault(values, columns)
        in_order = list(map(operator.lt if self.distinct else operator.le, values, values[1:]))
        if all(in_order):
            return None
        index = in_order.index(False)
        relation = "above" if self.distinct else "of at least"
        return index + 1, f"a value {relation} {written(values[index])[:40]}, the one before it"

    def _arrange(self, values: list[Any], columns: int) -> None:
        if self.sorted:
            values.sort()

    def edit(self, editor: Editor, part: Part, scope: Scope) -> Part:
        """Values bounded by their index are taken for parents: in `1..i`, the first element is node 2."""
        if not self._bounds_vary:
            return super().edit(editor, part, scope)
        cut = editor.cut_to(part.columns, self.columns.as_count(scope), self.columns)
        old, values = editor.values(part), []
        first_node = self.kind.limits[1].evaluate(scope | {self.index: 1}) + 1 if old else 0
        for position, value in enumerate(cut.apply(old)):
            if editor.choices.renumbers_indices and self.kind.is_whole_range and cut.size:
                # The children of a node that goes are handed to its parent.
                while value - first_node in cut and old[int(value - first_node)] < value:
                    value = old[int(value - first_node)]
                value = int(cut.renumber(value - first_node) + first_node)
            scope[self.index] = position + 1
            values += editor.fit(part, slice(position, position + 1), [value], self.kind, scope)
        self._with_index(scope, len(values))[self.label] = values
        return Part(self, 1, len(values), values)


class Permutation(Table):
    def __init__(self, node: Node, spec: SpecReader) -> None:
        keys = spec.keys(node, ("length",), ("name", "first", "index"))
        length, first = spec.count(keys["length"]), spec.first(keys)
        with spec.index(keys, stays_as_list=True) as self.index:
            kind = Range(constant(first), length if first else combine("-", length, 1))
        super().__init__(spec.label(keys, kind, "permutation"), ONE, length, kind, distinct=True)


class Grid(Table):
    def __init__(self, node: Node, spec: SpecReader) -> None:
        keys = spec.keys(node, ("rows", "columns"), ("name", "chars", "values", "distinct", "draw"))
        self._read_cells(node, keys, spec, spec.count(keys["rows"]), spec.count(keys["columns"]))

    def _read_cells(
        self, node: Node, keys: dict[str, Node], spec: SpecReader, rows: Expression, columns: Expression
    ) -> None:
        if ("chars" in keys) == ("values" in keys):
            raise node.error("a grid needs either 'chars' or 'values'")
        if "values" in keys:
            kind = spec.kind(keys["values"])
        else:
            kind, self.gap = Choice(tuple(spec.chars(keys["chars"]))), ""
        if "draw" in keys:
            spec.drawings[self] = spec.drawing(keys["draw"], kind)
        super().__init__(spec.label(keys, kind, "grid"), rows, columns, kind, spec.flag(keys, "distinct"))


class Matrix(Grid):
    """A square grid, which may be symmetric, and may have one value all along its diagonal."""

    def __init__(self, node: Node, spec: SpecReader) -> None:
        keys = spec.keys(node, ("size",), ("name", "chars", "values", "symmetric", "diagonal", "draw"))
        size = spec.count(keys["size"])
        self._read_cells(node, keys, spec, size, size)
        self.symmetric = spec.flag(keys, "symmetric")
        self.diagonal: Any = None
        if "diagonal" in keys and self.kind.is_number:
            self.diagonal = keys["diagonal"].integer(-(10**18), 10**18)
        elif "diagonal" in keys:
            self.diagonal = spec.visible(keys["diagonal"])
            if not self.gap and self.diagonal not in self.kind.options:
                raise keys["diagonal"].error("the diagonal must be one of the 'chars'")

    def _read_values(self, reader: Reader, rows: int, columns: int, scope: Scope) -> list[Any]:
        if not self.gap:
            return list(reader.char_rows(rows, columns, "".join(self.kind.options)))
        if self.diagonal is None:
            return super()._read_values(reader, rows, columns, scope)
        # The diagonal may lie outside the range of the other values.
        values = reader.parse(reader.peek(rows), columns, [self.kind]) or []
        others = list(values)
        del others[:: columns + 1]
        if others and self.kind.all_within(others, scope) and set(values[:: columns + 1]) == {self.diagonal}:
            reader.line += rows
            return values
        values = []
        for row in range(rows):
            kinds = [self.kind] * (len(reader.next_line) + 2)
            kinds[row : row + 1] = [Choice((self.diagonal,))]
            values += reader.row(columns, kinds, scope)
        return values

    def _fault(self, values: list[Any], columns: int) -> Fault | None:
        wanted = list(values)
        self._arrange(wanted, columns)
        if wanted == values:
            return None
        index = list(map(operator.eq, wanted, values)).index(False)
        row, column = divmod(index, columns)
        where = "on the diagonal" if row == column else f"as in row {column + 1}, column {row + 1}"
        return index, f"{written(wanted[index])} {where}"

    def _arrange(self, values: list[Any], columns: int) -> None:
        if self.symmetric:
            for row in range(columns):
                values[row * columns : row * columns + row] = values[row : row * columns : columns]
        if self.diagonal is not None:
            values[:: columns + 1] = [self.diagonal] * columns

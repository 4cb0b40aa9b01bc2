"""Validates an input and splits it into parts. Runs on Python 3.9, as part of the exported validator."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from judge.inputs.bulk import all_within, parse_rows
from judge.inputs.expressions import (
    EvaluationError,
    Expression,
    Scope,
    aggregates_in,
    bound,
    count_of,
    holds,
    new_scope,
)
from judge.inputs.graph_rules import broken_rule
from judge.inputs.items import Choice, Graph, Line, Part, Range, Repeat, Require, Table, gather, limits_of
from judge.inputs.tokens import Mismatch, check_chars, expectation, read_token, shown, written
from judge.model.description import InvalidInput

if TYPE_CHECKING:
    from judge.inputs.items import Item, Kind

_FEWEST_BULK_ROUNDS = 4


class Reader:
    def __init__(
        self,
        data: bytes,
        keep: bool = False,
        accepts_graph: Callable[[Graph, int, list[int], list[int]], bool] | None = None,
    ) -> None:
        """Without `keep`, the parts may be incomplete. `accepts_graph` is a shortcut past the graph rules."""
        self._lines = data.split(b"\n")
        self._last = len(self._lines) - 1  # What follows the last line break; empty in a valid input.
        self._next = 0
        self._keep = keep
        self._accepts_graph = accepts_graph

    def read(self, items: Sequence[Item]) -> list[Part]:
        try:
            parts = self._block(items, new_scope())
        except EvaluationError as error:
            raise _invalid(self._next, 0, f"the limits here cannot be worked out: {error}") from None
        if not self._at_end():
            line = self._lines[self._next]
            found = shown(line) if line else "an empty line"
            raise _invalid(self._next, 0, f"expected the end of the input, found {found}")
        return parts

    def _at_end(self) -> bool:
        return self._next == self._last and not self._lines[-1]

    def _block(self, items: Sequence[Item], scope: Scope) -> list[Part]:
        parts = []
        for item in items:
            if isinstance(item, Line):
                values = self._row(len(item.fields), list(item.fields.values()), scope, list(item.fields))
                parts.append(Part(item, 1, len(values), values))
            elif isinstance(item, Table):
                parts.append(self._table(item, scope).bind(scope))
            elif isinstance(item, Graph):
                parts.append(self._graph(item, scope).bind(scope))
            elif isinstance(item, Repeat):
                parts.append(Part.of_rounds(item, self._repeat(item, scope)))
            else:
                self._require(item, scope)
        return parts

    def _table(self, table: Table, scope: Scope) -> Part:
        rows, columns, top = count_of(table.rows, scope), count_of(table.columns, scope), self._next
        if table.gap:
            values = self._rows(rows, columns, [table.kind], scope)
        else:
            assert isinstance(table.kind, Choice)
            cells = self._char_rows(rows, columns, "".join(table.kind.options))
            values = list(cells) if self._keep or table.name or table.distinct else []
        fault = _out_of_order(table, values)
        if fault:
            row, column = divmod(fault[0], columns)
            if table.gap:
                column += sum(map(len, self._lines[top + row].split(b" ")[:column]))
            found = shown(written(values[fault[0]]).encode())
            raise _invalid(top + row, column, f"expected {fault[1]}, found {found}")
        return Part(table, rows, columns, values)

    def _graph(self, graph: Graph, scope: Scope) -> Part:
        nodes, edges, top = count_of(graph.nodes, scope), count_of(graph.edges, scope), self._next
        node = Range(Expression("constant", graph.first), Expression("constant", graph.first + nodes - 1))
        kinds = [node, node] if graph.weights is None else [node, node, graph.weights]
        values = self._rows(edges, graph.width, kinds, scope)
        starts, ends = values[:: graph.width], values[1 :: graph.width]
        if not (self._accepts_graph and self._accepts_graph(graph, nodes, starts, ends)):
            fault = broken_rule(graph, nodes, starts, ends)
            if fault:
                raise _invalid(top + fault[0], 0, fault[1])
        return Part(graph, edges, graph.width, values, nodes)

    def _repeat(self, repeat: Repeat, scope: Scope) -> list[list[Part]]:
        fewest, most = repeat.rounds_allowed(scope)
        lines_left = self._last - self._next + bool(self._lines[-1])
        rounds = self._lines_in_bulk(repeat, max(fewest, min(most, lines_left)), scope)
        if rounds is not None:
            return rounds
        rounds = []
        gathered: Scope = {name: [] for name in repeat.names}
        for done in range(most):
            if done >= fewest and self._at_end():
                break
            top, round_scope = self._next, dict(scope)
            parts = self._block(repeat.each, round_scope)
            gather(gathered, round_scope)
            if self._keep:
                rounds.append(parts)
            if self._next == top:
                break  # The rest would read nothing too, and there may be 10^18 of them.
        scope.update(gathered)
        return rounds

    def _lines_in_bulk(self, repeat: Repeat, times: int, scope: Scope) -> list[list[Part]] | None:
        """Checks a repeat of one line and its requirements by columns instead of by rounds."""
        line = repeat.each[0]
        conditions = [item.condition for item in repeat.each if isinstance(item, Require)]
        if (
            times < _FEWEST_BULK_ROUNDS
            or not isinstance(line, Line)
            or len(conditions) + 1 < len(repeat.each)
        ):
            return None
        kinds, width = list(line.fields.values()), len(line.fields)
        for expression in conditions + [limit for kind in kinds for limit in limits_of(kind)]:
            # The line's values are about to become lists, and must not be mixed up with real ones.
            if line.fields.keys() & expression.names and aggregates_in(expression):
                return None
        if any(isinstance(scope.get(name), list) for condition in conditions for name in condition.names):
            return None
        values = parse_rows(self._peek(times), width, kinds)
        if values is None:
            return None
        columns = dict(scope)
        try:
            for index, (name, kind) in enumerate(line.fields.items()):
                column = values[index::width]
                if not all_within(column, kind, columns):
                    return None
                columns[name] = column
            if not all(holds(condition, columns) for condition in conditions):
                return None
        except EvaluationError:
            return None
        self._next += times
        scope.update(columns)
        starts = range(0, len(values) if self._keep else 0, width)
        return [[Part(line, 1, width, values[start : start + width])] for start in starts]

    def _require(self, require: Require, scope: Scope) -> None:
        try:
            if holds(require.condition, scope):
                return
            found = _witnesses(require.condition, scope)
        except EvaluationError as error:
            found = f"that {error}"
        raise _invalid(max(self._next - 1, 0), 0, f"expected {require.text}, found {found}")

    def _peek(self, rows: int) -> list[bytes]:
        return self._lines[self._next : self._next + rows] if self._next + rows <= self._last else []

    def _rows(self, rows: int, columns: int, kinds: Sequence[Kind], scope: Scope) -> list[Any]:
        values = parse_rows(self._peek(rows), columns, kinds)
        if values is not None:
            step = 1 if len(set(kinds)) == 1 else len(kinds)
            if all(
                all_within(values[at::step] if step > 1 else values, kinds[at], scope) for at in range(step)
            ):
                self._next += rows
                return values
        if rows > 1:
            # Halving finds the bad row without going through all before it token by token.
            rows = min(rows, self._last - self._next + 2)
            return self._rows(rows // 2, columns, kinds, scope) + self._rows(
                -(-rows // 2), columns, kinds, scope
            )
        return self._row(columns, kinds, scope) if rows else []

    def _row(self, count: int, kinds: Sequence[Kind], scope: Scope, names: Sequence[str] = ()) -> list[Any]:
        """Reads one line token by token. Values that have names enter the scope as they are read."""
        line, at_end = self._lines[self._next], self._at_end()
        tokens = line.split(b" ")
        values, column = [], 0
        for index in range(count):
            kind = kinds[index % len(kinds)]
            try:
                if at_end or index == len(tokens):
                    raise Mismatch(expectation(kind, scope), b"")
                values.append(read_token(tokens[index], kind, scope))
            except Mismatch as mismatch:
                if index < len(tokens) and not tokens[index] and column < len(line):
                    mismatch.found = shown(b" ")
                if names and names[index] != "?":
                    mismatch.expected += f" for {names[index]}"
                raise self._refusal(mismatch, min(column, len(line))) from None
            if names:
                scope[names[index]] = values[-1]
            column += len(tokens[index]) + 1
        self._end_line(max(column - 1, 0))
        return values

    def _char_rows(self, rows: int, columns: int, chars: str) -> str:
        lines = self._peek(rows)
        cells = b"".join(lines)
        if set(map(len, lines)) == {columns} and not cells.translate(None, chars.encode()):
            self._next += rows
            return cells.decode()
        for _ in range(rows):
            line = self._lines[self._next]
            try:
                check_chars(line[:columns], chars)
                if len(line) < columns:
                    raise Mismatch(f"a row of length {columns}", b"", len(line))
            except Mismatch as mismatch:
                raise self._refusal(mismatch, 0) from None
            self._end_line(columns)
        return ""  # Only a grid of no rows comes this far.

    def _end_line(self, column: int) -> None:
        rest = self._lines[self._next][column:]
        if rest:
            raise self._refusal(Mismatch("the end of the line", rest.lstrip(b" ") or b" "), column)
        if self._next == self._last:
            raise _invalid(self._next, column, "expected a line break, found the end of the input")
        self._next += 1

    def _refusal(self, mismatch: Mismatch, column: int) -> InvalidInput:
        found = "the end of the input" if self._at_end() else mismatch.found
        return _invalid(self._next, column + mismatch.offset, f"expected {mismatch.expected}, found {found}")


def _invalid(line: int, column: int, message: str) -> InvalidInput:
    return InvalidInput(message, line + 1, column + 1)


def _out_of_order(table: Table, values: list[Any]) -> tuple[int, str] | None:
    """The first value that breaks `sorted` or `distinct`, and what was expected of it."""
    if table.sorted:
        in_order = list(map(operator.lt if table.distinct else operator.le, values, values[1:]))
        if not all(in_order):
            index = in_order.index(False)
            relation = "above" if table.distinct else "of at least"
            return index + 1, f"a value {relation} {written(values[index])[:40]}, the one before it"
    elif table.distinct and len(set(values)) < len(values):
        first_seen: dict[Any, int] = {}
        for index, value in enumerate(values):
            if first_seen.setdefault(value, index) != index:
                return index, "a value not used before"
    return None


def _witnesses(condition: Expression, scope: Scope) -> str:
    """The values that a failed requirement was about."""
    facts = {}
    for aggregate in aggregates_in(condition):
        operand = aggregate.operands[0]
        try:
            value = bound(aggregate, scope)
        except EvaluationError:
            continue
        if not isinstance(value, bool):
            facts[f"{aggregate.operation}({operand.value if operand.operation == 'name' else '...'})"] = value
    facts.update((name, scope[name]) for name in condition.names if not isinstance(scope[name], list))
    return (
        ", ".join(f"{name} = {written(value)[:40]}" for name, value in facts.items()) or "that it is not so"
    )

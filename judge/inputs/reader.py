"""Validates an input and splits it into parts.

Many rows are first tried in bulk, at the speed of C. That can only accept them. If it does not, the reader
goes token by token, and finds what is wrong and where.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from typing import Any, Optional

from judge.inputs.language.base import BadToken, Item, Kind, Part, check_chars
from judge.inputs.language.expressions import EvaluationError, Scope, new_scope
from judge.inputs.language.graphs import GraphRules
from judge.model.description import InvalidInput

_NAMED_BYTES = {b" ": "a space", b"\t": "a tab", b"\r": "a carriage return", b"": "the end of the line"}
_VISIBLE = bytes(range(33, 127))
Watcher = Callable[[Item, Scope, Optional[Part]], None]
"""It hears of each item that has been read. There is no part if a repeat was read by columns."""


class Reader:
    def __init__(self, data: bytes, keeps_parts: bool = False, watcher: Watcher | None = None) -> None:
        """Without `keeps_parts`, the parts may be incomplete."""
        self.keeps_parts = keeps_parts
        self.watcher = watcher
        self.line = 0
        """The index of the next line."""
        self._lines = data.split(b"\n")
        self._last = len(self._lines) - 1  # This follows the last line break, so it should be empty.

    @property
    def lines_left(self) -> int:
        return self._last - self.line + bool(self._lines[-1])

    @property
    def next_line(self) -> bytes:
        return self._lines[self.line]

    def lines_before(self, line: bytes) -> int:
        try:
            return self._lines.index(line, self.line) - self.line
        except ValueError:
            return 0

    def read(self, items: Sequence[Item]) -> list[Part]:
        try:
            parts = self.block(items, new_scope())
        except EvaluationError as error:
            raise self.invalid(f"the limits here cannot be worked out: {error}", self.line) from None
        if self.lines_left:
            line = self._lines[self.line]
            found = _shown(line) if line else "an empty line"
            raise self.invalid(f"expected the end of the input, found {found}", self.line)
        return parts

    def block(self, items: Sequence[Item], scope: Scope) -> list[Part]:
        parts = []
        for item in items:
            parts.append(item.read(self, scope))
            self.note(item, scope, parts[-1])
        return parts

    def note(self, item: Item, scope: Scope, part: Part | None = None) -> None:
        if self.watcher:
            self.watcher(item, scope, part)

    def piece(self, item: Item, start: int, width: int, scope: Scope) -> Part:
        """Reads an item from so many tokens of the next line, as if they were a line of their own."""
        tokens = self.next_line.split(b" ")
        text = b" ".join(tokens[start : start + width])
        # At the end of the input there is no line at all, and the refusal should say so.
        reader = type(self)(text + b"\n" if self.lines_left else b"", self.keeps_parts, self.watcher)
        try:
            return reader.block([item], scope)[0]
        except InvalidInput as error:
            column = min(sum(map(len, tokens[:start])) + start + error.column - 1, len(self.next_line))
            raise self.invalid(error.reason, self.line, column) from None

    def end_after_pieces(self, count: int) -> None:
        self.end_line(len(b" ".join(self.next_line.split(b" ")[:count])))

    def rows(self, rows: int, columns: int, kinds: Sequence[Kind], scope: Scope) -> list[Any]:
        """Reads the values row by row. The kinds take turns."""
        values = self.parse(self.peek(rows), columns, kinds)
        if values is not None:
            step = len(kinds)
            by_kind = [values] if len(set(kinds)) == 1 else [values[start::step] for start in range(step)]
            if all(kind.all_within(column, scope) for kind, column in zip(kinds, by_kind)):
                self.line += rows
                return values
        if rows <= 1:
            return self.row(columns, kinds, scope) if rows else []
        # Halving finds the bad row without going through all before it token by token.
        rows = min(rows, self.lines_left + 2)
        half = rows // 2
        return self.rows(half, columns, kinds, scope) + self.rows(rows - half, columns, kinds, scope)

    def parse(self, lines: list[bytes], columns: int, kinds: Sequence[Kind]) -> list[Any] | None:
        """The values row by row, if all are well formed. Their limits are not checked."""
        text, rows = b"\n".join(lines), len(lines)
        if not 0 < rows * columns <= len(text):
            return None
        if text.translate(None, _VISIBLE) + b"\n" != (b" " * (columns - 1) + b"\n") * rows:
            return None
        if all(kind.is_whole_range for kind in kinds):
            return kinds[0].parse_all(text.replace(b"\n", b" "))
        values: list[Any] = text.split()
        if len(values) != rows * columns:
            return None
        for index, kind in enumerate(kinds):
            column = kind.parse_all(b" ".join(values[index :: len(kinds)]))
            if column is None:
                return None
            values[index :: len(kinds)] = column
        return values

    def row(
        self,
        count: int,
        kinds: Sequence[Kind],
        scope: Scope,
        names: Sequence[str] = (),
        gap: bytes = b" ",
        index_name: str = "",
    ) -> list[Any]:
        """Reads one line token by token. Values that have names enter the scope as they are read."""
        line = self._lines[self.line]
        tokens = line.split(gap)
        values, column = [], 0
        for index in range(count):
            kind = kinds[index % len(kinds)]
            if index_name:
                scope[index_name] = index + 1
            try:
                if index == len(tokens) or not (line or self.lines_left):
                    raise BadToken(kind.expectation(scope), b"")
                values.append(kind.read(tokens[index], scope))
            except BadToken as bad:
                if line.startswith(gap, column):
                    bad.found = b" "
                if names and names[index].isidentifier():
                    bad.expected += f" for {names[index]}"
                raise self.refusal(bad, min(column, len(line))) from None
            if names:
                scope[names[index]] = values[-1]
            column += len(tokens[index]) + 1
        self.end_line(max(column - 1, 0))
        return values

    def char_rows(self, rows: int, columns: int, chars: str) -> str:
        lines = self.peek(rows)
        cells = b"".join(lines)
        if set(map(len, lines)) == {columns} and not cells.translate(None, chars.encode()):
            self.line += rows
            return cells.decode()
        for _ in range(rows):
            line = self._lines[self.line]
            try:
                check_chars(line[:columns], chars)
                if len(line) < columns:
                    raise BadToken(f"a row of length {columns}", b"", len(line))
            except BadToken as bad:
                raise self.refusal(bad, 0) from None
            self.end_line(columns)
        return ""  # Only a grid of no rows comes this far.

    def accepts_graph(self, rules: GraphRules, nodes: int, starts: list[int], ends: list[int]) -> bool:
        """A subclass may accept a graph in bulk. Otherwise the rules go through it edge by edge."""
        return False

    def invalid(self, reason: str, line: int, column: int = 0) -> InvalidInput:
        return InvalidInput(reason, line + 1, column + 1)

    def bad_value(self, line: int, index: int, gap: str, expected: str) -> InvalidInput:
        """Refuses a value that has been read, by its index in its line."""
        text = self._lines[line].decode()
        tokens = text.split(gap) if gap else list(text)
        column = sum(len(token + gap) for token in tokens[:index])
        return self.invalid(f"expected {expected}, found {_shown(tokens[index].encode())}", line, column)

    def peek(self, rows: int) -> list[bytes]:
        return self._lines[self.line : self.line + rows] if self.line + rows <= self._last else []

    def end_line(self, column: int) -> None:
        if rest := self._lines[self.line][column:]:
            raise self.refusal(BadToken("the end of the line", rest.lstrip(b" ") or b" "), column)
        if self.line == self._last:
            raise self.invalid("expected a line break, found the end of the input", self.line, column)
        self.line += 1

    def refusal(self, bad: BadToken, column: int) -> InvalidInput:
        found = _shown(bad.found) + bad.remark if self.lines_left else "the end of the input"
        return self.invalid(f"expected {bad.expected}, found {found}", self.line, column + bad.offset)


def _shown(text: bytes) -> str:
    """The text in quotes, cut short, and with nothing that a terminal would act on."""
    start = text[:40].decode(errors="replace")
    return _NAMED_BYTES.get(text) or json.dumps(f"{start}..." if len(text) > 40 else start)

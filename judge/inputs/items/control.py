"""The items that have no text of their own: repeats and requirements."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from judge.inputs.items.lines import Line
from judge.inputs.language.base import DeadEnd, Item, Part, written
from judge.inputs.language.expressions import (
    EvaluationError,
    Expression,
    Scope,
    aggregates_in,
    as_list,
    bound,
    conjuncts,
    count_of,
    holds,
    names_in,
)

if TYPE_CHECKING:
    from judge.files.yaml_nodes import Node
    from judge.inputs.generate.generator import Generator
    from judge.inputs.items.spec import SpecReader
    from judge.inputs.reader import Reader
    from judge.inputs.shrink.editor import Editor

_FEWEST_BULK_ROUNDS = 4
Round = tuple[list[Part], Scope]


class Repeat(Item):
    """After a repeat, each name defined in it is the list of its values in all rounds."""

    def __init__(self, node: Node, spec: SpecReader) -> None:
        keys = spec.keys(node, ("times", "each"))
        self.fewest, self.most = spec.lengths(keys["times"]).limits
        self.lengths = (self.fewest,)
        self.inner = spec.block(keys["each"])
        self.names = tuple(dict.fromkeys(name for item in self.inner for name in item.names if name))
        spec.turn_into_lists(self.names)
        if self.fewest != self.most:
            spec.read_to_end(keys["times"])

    def read(self, reader: Reader, scope: Scope) -> Part:
        fewest, most = self._rounds_allowed(scope)
        part = self._read_in_bulk(reader, max(fewest, min(most, reader.lines_left)), scope)
        return part or self._gather(self._read_rounds(reader, fewest, most, scope), scope)

    def _read_rounds(self, reader: Reader, fewest: int, most: int, scope: Scope) -> Iterable[Round]:
        for done in range(most):
            if done >= fewest and not reader.lines_left:
                break
            top, round_scope = reader.line, dict(scope)
            parts = reader.block(self.inner, round_scope)
            yield parts if reader.keeps_parts else [], round_scope
            if reader.line == top:
                break  # The rest would read nothing too, and there may be 10^18 of them.

    def _read_in_bulk(self, reader: Reader, times: int, scope: Scope) -> Part | None:
        """Checks a repeat of one line and its requirements by columns, which is faster than by rounds."""
        line, *rest = self.inner
        conditions = [item.condition for item in rest if item.condition]
        if times < _FEWEST_BULK_ROUNDS or not isinstance(line, Line) or len(conditions) < len(rest):
            return None
        # The line's values are about to become lists, and must not be mixed up with real ones.
        for expression in conditions + [limit for kind in line.kinds for limit in kind.limits]:
            if line.fields.keys() & expression.names and aggregates_in(expression):
                return None
        if any(isinstance(scope.get(name), list) for name in names_in(*conditions)):
            return None
        width, columns = len(line.kinds), dict(scope)
        values = reader.parse_ahead(times, width, line.kinds)
        if values is None:
            return None
        try:
            for index, (name, kind) in enumerate(line.fields.items()):
                column = values[index::width]
                if not kind.all_within(column, columns):
                    return None
                columns[name] = column
            if not all(holds(condition, columns) for condition in conditions):
                return None
        except EvaluationError:
            return None
        reader.line += times
        scope.update(columns)
        part = Part(self, 0, 0, [])
        if reader.keeps_parts:
            starts = range(0, len(values), width)
            part.rounds = [[Part(line, 1, width, values[start : start + width])] for start in starts]
        return part

    def generate(self, generator: Generator, scope: Scope) -> Part:
        times = generator.length(*self._rounds_allowed(scope))
        return self._gather(generator.rounds(self, times, scope), scope)

    def edit(self, editor: Editor, part: Part, scope: Scope) -> Part:
        if self.fewest != self.most:
            cut = editor.own_cut(part, 0, len(part.rounds))
        else:
            cut = editor.cut_to(len(part.rounds), count_of(self.fewest, scope), self.fewest)
        return self._gather(editor.rounds(part, cut, scope), scope)

    def _rounds_allowed(self, scope: Scope) -> tuple[int, int]:
        fewest, most = count_of(self.fewest, scope), count_of(self.most, scope)
        if fewest > most:
            raise EvaluationError(f"a repeat needs at least {fewest} rounds and at most {most}")
        return fewest, most

    def _gather(self, rounds: Iterable[Round], scope: Scope) -> Part:
        part = Part(self, 0, 0, [])
        gathered: Scope = {name: [] for name in self.names}
        for parts, round_scope in rounds:
            if parts:
                part.rounds.append(parts)
            for name, values in gathered.items():
                values.extend(as_list(round_scope[name]))
        scope.update(gathered)
        return part


class Require(Item):
    condition: Expression

    def __init__(self, node: Node, spec: SpecReader) -> None:
        self.condition = spec.condition(node)
        if not self.condition.names and not self.condition.value:
            raise node.error("this requirement never holds")
        self.needs = tuple(conjuncts(self.condition))
        self.text = " ".join(node.text().split())

    def read(self, reader: Reader, scope: Scope) -> Part:
        try:
            if holds(self.condition, scope):
                return Part(self, 0, 0, [])
            found = self._witnesses(scope) or "that it is not so"
        except EvaluationError as error:
            found = f"that {error}"
        raise reader.invalid(f"expected {self.text}, found {found}", max(reader.line - 1, 0))

    def _witnesses(self, scope: Scope) -> str:
        """The values that a failed requirement was about, as in `sum(n) = 22, k = 3`."""
        facts = {}
        for aggregate in aggregates_in(self.condition):
            [operand] = aggregate.operands
            label = operand.value if operand.operation == "name" else "..."
            if aggregate.operation not in ("all", "any"):
                with suppress(EvaluationError):
                    facts[f"{aggregate.operation}({label})"] = bound(aggregate, scope)
        facts |= {name: scope[name] for name in self.condition.names if not isinstance(scope[name], list)}
        return ", ".join(f"{name} = {written(value)[:40]}" for name, value in facts.items())

    def generate(self, generator: Generator, scope: Scope) -> Part:
        if not holds(self.condition, scope):
            raise DeadEnd(f"'{self.text}' does not hold", self.condition.names)
        return Part(self, 0, 0, [])

    def edit(self, editor: Editor, part: Part, scope: Scope) -> Part:
        return part

"""Items that come again and again."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from judge.inputs.items.columns import Columns
from judge.inputs.items.lines import Line
from judge.inputs.items.numbers import Range
from judge.inputs.language.base import BadToken, Item, Part, all_parts, lines_of, names_of
from judge.inputs.language.expressions import ONE, EvaluationError, Scope, as_list, combine, names_in

if TYPE_CHECKING:
    from judge.files.yaml_nodes import Node
    from judge.inputs.generate.generator import Generator
    from judge.inputs.items.spec import SpecReader
    from judge.inputs.reader import Reader
    from judge.inputs.shrink.editor import Editor

_FEWEST_READ_BY_COLUMNS = 4
_FEWEST_GENERATED_BY_COLUMNS = 30
_MOST_EMPTY_ROUNDS = 1000
Round = tuple[list[Part], Scope]


class Repeat(Item):
    """After a repeat, each name defined in it is the list of its values in all rounds."""

    def __init__(self, node: Node, spec: SpecReader) -> None:
        keys = spec.keys(node, ("times", "each"), ("index", "distinct", "until"))
        times = spec.lengths(keys["times"])
        self.fewest, self.most = times.limits
        self.lengths = (self.fewest,)
        self.distinct = spec.flag(keys, "distinct")
        self.until = spec.visible(keys["until"], may_have_spaces=True) if "until" in keys else ""
        with spec.index(keys) as self.index:
            self.inner = spec.block(keys["each"])
        self.names = self.list_names = names_of(self.inner)
        spec.turn_into_lists(self.names)
        self._label = spec.unnamed("number of rounds") if self.fewest != self.most else ""
        if self.fewest != self.most:
            self.fields = {self._label: times}
            if not self.until:
                spec.read_to_end(keys["times"])
        self._columns = Columns(self.inner, self.index, self.distinct, self.until)
        if self.distinct and isinstance(self.inner[0], Line):
            self._need_room(self.inner[0])

    def _need_room(self, line: Line) -> None:
        """There must be as many different lines as rounds."""
        room = ONE
        for kind in line.kinds:
            depends_on_round = {self.index, *line.names}.intersection(names_in(*kind.limits))
            if not isinstance(kind, Range) or kind.decimals or depends_on_round:
                return
            room = combine("*", room, kind.room)
        if all(item.condition for item in self.inner[1:]):
            self.needs = (combine("<=", self.fewest, room),)

    def read(self, reader: Reader, scope: Scope) -> Part:
        fewest, most = self._rounds_allowed(scope)
        part = self._read_by_columns(reader, fewest, most, scope)
        part = part or self._gather(self._read_rounds(reader, fewest, most, scope), scope)
        if self.until:
            if reader.next_line != self.until.encode():
                raise reader.refusal(BadToken(f'"{self.until}" after {most} rounds', reader.next_line), 0)
            reader.end_line(len(self.until))
        return part

    def _read_rounds(self, reader: Reader, fewest: int, most: int, scope: Scope) -> Iterable[Round]:
        lines_of_rounds: dict[Any, int] = {}
        done, empty, kept_parts = 0, 0, reader.keeps_parts
        reader.keeps_parts = kept_parts or self.distinct
        while done < most:
            if self.until and reader.next_line == self.until.encode():
                if done < fewest:
                    raise reader.invalid(f"expected at least {fewest} rounds, found {done}", reader.line)
                break
            if done >= fewest and not reader.lines_left:
                if self.until:
                    raise reader.refusal(BadToken(f'"{self.until}"', b""), 0)
                break
            done += 1
            top, round_scope = reader.line, scope | {self.index: done}
            parts = reader.block(self.inner, round_scope)
            if self.distinct and lines_of_rounds.setdefault(_values_of(parts), top) != top:
                earlier = lines_of_rounds[_values_of(parts)] + 1
                raise reader.invalid(f"expected values not used before, found those of line {earlier}", top)
            yield parts if kept_parts else [], round_scope
            empty = empty + 1 if reader.line == top else 0
            if empty > (_MOST_EMPTY_ROUNDS if self.index else 0):
                break  # The rest would read nothing too, and there may be 10^18 of them.
        reader.keeps_parts = kept_parts
        scope[self._label] = done

    def _read_by_columns(self, reader: Reader, fewest: int, most: int, scope: Scope) -> Part | None:
        if most < _FEWEST_READ_BY_COLUMNS or not self._columns.apply_to(scope):
            return None
        times = min(most, reader.lines_before(self.until.encode()) if self.until else reader.lines_left)
        if times < max(fewest, _FEWEST_READ_BY_COLUMNS) or (reader.keeps_parts and self._columns.either):
            return None
        columns = self._columns.read(reader, times, scope)
        if columns is None:
            return None
        reader.line += times
        scope.update(columns, **{self._label: times})
        form = self._columns.forms[0]
        rows = form.rows(columns) if reader.keeps_parts else []
        return Part.of_rounds(self, [[Part(form.line, 1, len(row), list(row))] for row in rows])

    def generate(self, generator: Generator, scope: Scope) -> Part:
        times = generator.length(*self._rounds_allowed(scope), self._label)
        may_use_columns = times >= _FEWEST_GENERATED_BY_COLUMNS and not generator.shared_totals(self, scope)
        if may_use_columns and self._columns.apply_to(scope):
            generator.spend(times * max(len(form.line.kinds) for form in self._columns.forms))
            if lines := self._columns.generate(generator, times, scope):
                return Part(self, times, 1, lines)
        return self._gather(generator.rounds(self, times, scope, partial(self._admits, set())), scope)

    def _admits(self, seen: set[Any], parts: list[Part]) -> bool:
        if self.until and lines_of(parts)[:1] == [self.until]:
            return False
        if not self.distinct:
            return True
        count = len(seen)
        seen.add(_values_of(parts))
        return len(seen) > count

    def edit(self, editor: Editor, part: Part, scope: Scope) -> Part:
        if self.fewest != self.most:
            cut = editor.own_cut(part, 0, len(part.rounds))
        else:
            cut = editor.cut_to(len(part.rounds), self.fewest.as_count(scope), self.fewest)
        return self._gather(editor.rounds(part, cut, scope), scope)

    def lines(self, part: Part) -> list[str]:
        return [*super().lines(part), self.until] if self.until else super().lines(part)

    def _rounds_allowed(self, scope: Scope) -> tuple[int, int]:
        fewest, most = self.fewest.as_count(scope), self.most.as_count(scope)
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


def _values_of(parts: list[Part]) -> tuple[Any, ...]:
    return tuple(tuple(part.values) for part in all_parts(parts) if not part.item.condition)

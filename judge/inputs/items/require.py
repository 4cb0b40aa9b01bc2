"""Conditions on earlier values."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from judge.inputs.language.base import DeadEnd, Item, Part, written
from judge.inputs.language.expressions import EvaluationError, Expression, Scope

if TYPE_CHECKING:
    from judge.files.yaml_nodes import Node
    from judge.inputs.generate.generator import Generator
    from judge.inputs.items.spec import SpecReader
    from judge.inputs.reader import Reader
    from judge.inputs.shrink.editor import Editor


class Require(Item):
    condition: Expression

    def __init__(self, node: Node, spec: SpecReader, group: str = "") -> None:
        self.condition = spec.condition(node)
        if not self.condition.names and not self.condition.value:
            raise node.error("this requirement never holds")
        self.needs = tuple(self.condition.conjuncts())
        self.text = " ".join(node.text().split())
        if group:
            self.text += f" in the group {group}"

    def read(self, reader: Reader, scope: Scope) -> Part:
        try:
            if not (failed := self._first_failed(scope)):
                return Part(self, 0, 0, [])
            found = self._witnesses(failed, scope) or "that it is not so"
        except EvaluationError as error:
            found = f"that {error}"
        raise reader.invalid(f"expected {self.text}, found {found}", max(reader.line - 1, 0))

    def _first_failed(self, scope: Scope) -> Expression | None:
        # Taken one by one, the conditions that `and` joins may be on lists of different lengths.
        return next((condition for condition in self.needs if not condition.holds(scope)), None)

    def _witnesses(self, failed: Expression, scope: Scope) -> str:
        """The values that a failed requirement was about, as in `sum(n) = 22, k = 3`."""
        facts = {}
        for aggregate in self.condition.aggregates():
            [operand] = aggregate.operands
            label = operand.value if operand.operation == "name" else "..."
            if aggregate.operation not in ("all", "any"):
                with suppress(EvaluationError):
                    facts[f"{aggregate.operation}({label})"] = aggregate.as_number(scope)
        names = filter(str.isidentifier, self.condition.names)
        facts |= {name: scope[name] for name in names if not isinstance(scope[name], list)}
        outcomes = failed.evaluate(scope)
        if isinstance(outcomes, list) and not failed.aggregates():
            lists = [name for name in failed.names if isinstance(scope[name], list)]
            facts |= {name: scope[name][outcomes.index(False)] for name in lists}
        return ", ".join(f"{name} = {written(value)[:40]}" for name, value in facts.items())

    def generate(self, generator: Generator, scope: Scope) -> Part:
        if failed := self._first_failed(scope):
            raise DeadEnd(f"'{self.text}' does not hold", failed.names)
        return Part(self, 0, 0, [])

    def edit(self, editor: Editor, part: Part, scope: Scope) -> Part:
        return part

"""Ranges of whole and real numbers."""

from __future__ import annotations

import operator
import re
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from judge.inputs.language.base import BadToken, Kind, ceil_times, clamped, floor_times, ranked, written
from judge.inputs.language.expressions import (
    MOST_DIGITS,
    EvaluationError,
    Expression,
    Scope,
    as_list,
    combine,
    elementwise,
)

if TYPE_CHECKING:
    from judge.inputs.generate.extremes import Habit
    from judge.inputs.generate.generator import Generator
    from judge.inputs.shrink.editor import Editor

_WHOLE = rb"(?!-0(?:\.0*)?(?![0-9.]))-?(?:0|[1-9][0-9]{0,%d})" % MOST_DIGITS


class Range(Kind):
    """Numbers from low to high, which are whole if `decimals` is 0. A step is the last decimal place."""

    is_number = True

    def __init__(self, low: Expression, high: Expression, decimals: int = 0) -> None:
        self.low, self.high = self.limits = (low, high)
        self.decimals = decimals
        self.is_whole_range = not decimals
        self._pattern = _WHOLE + rb"(?:\.[0-9]{1,%d})?" % decimals if decimals else _WHOLE

    @property
    def room(self) -> Expression:
        """How many whole numbers it holds."""
        return combine("+", combine("-", self.high, self.low), 1)

    def steps(self, scope: Scope) -> tuple[int, int]:
        scale = 10**self.decimals
        return ceil_times(self.low.as_number(scope), scale), floor_times(self.high.as_number(scope), scale)

    def from_steps(self, steps: int) -> Any:
        return Decimal(f"{steps}e-{self.decimals}") if self.decimals else steps

    def expectation(self, scope: Scope) -> str:
        low, high = written(self.low.as_number(scope)), written(self.high.as_number(scope))
        if self.decimals:
            return f"a number from {low} to {high} with at most {self.decimals} decimals"
        return f"a whole number from {low} to {high}" if low != high else low

    def read(self, token: bytes, scope: Scope) -> Any:
        remark = ""
        if re.fullmatch(self._pattern, token):
            value = Decimal(token.decode()) if self.decimals else int(token)
            if self.low.as_number(scope) <= value <= self.high.as_number(scope):
                return value
        elif re.match(rb"\+[0-9]|-?0[0-9]|-0(\.0+)?$", token):
            remark = " (write it with no '+', leading zero or '-0')"
        raise BadToken(self.expectation(scope), token, remark=remark)

    def parse_all(self, text: bytes) -> list[Any] | None:
        if self.decimals:
            is_malformed = re.search(rb" (?!%b )(?!$)" % self._pattern, b" %b " % text)
            return None if is_malformed else list(map(Decimal, text.decode().split()))
        import json  # Importing it late saves `judge run` 2 ms.

        # JSON spells whole numbers as strictly as we do, but for -0, and parses them faster than int().
        if text.translate(None, b"0123456789- ") or (b"-" in text and b"-0" in text):
            return None
        try:
            return cast("list[int]", json.loads(b"[%b]" % text.replace(b" ", b",")))
        except ValueError:
            return None

    def all_within(self, values: list[Any], scope: Scope) -> bool:
        for limit, extreme, relation in ((self.low, min, operator.ge), (self.high, max, operator.le)):
            limits = limit.evaluate(scope)
            if isinstance(limits, list):
                if not all(map(relation, values, limits)):
                    return False
            elif not relation(extreme(values), limit.as_number(scope)):
                return False
        return True

    def generate_one(self, generator: Generator, name: str, scope: Scope) -> Any:
        steering = generator.steering(name, scope)
        low, high = steering.narrow(*filled_steps(self, scope), self.decimals)
        if name in generator.hints:
            steps = clamped(generator.hints.pop(name), low, high)
        elif name in generator.length_names and not self.decimals:
            steps = generator.length(low, high, name)
        else:
            window = generator.scaled(name, low, high, 10**self.decimals)
            steps = generator.random.number(generator.habit_of(name), *window)
        return self.from_steps(steering.steer(steps, low, high, self.from_steps))

    def generate_many(
        self, generator: Generator, name: str, count: int, scope: Scope, habit: Habit, distinct: bool = False
    ) -> list[Any]:
        """A limit that uses a list from the scope applies element by element."""
        scale = 10**self.decimals
        low = elementwise(ceil_times, self.low.evaluate(scope), scale)
        high = elementwise(floor_times, self.high.evaluate(scope), scale)
        if any(as_list(elementwise(operator.gt, low, high))):
            raise EvaluationError("a range is empty")
        steering = generator.steering(name, scope)
        low, high = whole_range = steering.narrow(low, high, self.decimals, count)
        if not generator.keeps_whole_range(habit, holds_indices=bool(self.high.names)):
            low, high = generator.scaled(name, low, high, scale, room=count if distinct else 0)
        if distinct:
            steps = generator.random.distinct_numbers(habit, max(as_list(low)), min(as_list(high)), count)
        elif isinstance(low, list) or isinstance(high, list):
            steps = elementwise(partial(generator.random.element, habit), low, high)
        else:
            steps = generator.random.numbers(habit, low, high, count)
        if self.decimals:
            return list(map(self.from_steps, steps))
        steering.steer_each(steps, *whole_range, distinct)
        return steps

    def simplest(self, value: Any, steps: tuple[int, int]) -> Any:
        return self.from_steps(clamped(0, *steps))

    def fit(self, editor: Editor, values: list[Any], scope: Scope, distinct: bool) -> list[Any]:
        low, high = map(self.from_steps, self.steps(scope))
        if distinct:
            return ranked(values, low) if max(values) > high else values
        if min(values) < low or max(values) > high:
            return [clamped(value, low, high) for value in values]
        return values


def filled_steps(kind: Kind, scope: Scope) -> tuple[int, int]:
    low, high = kind.steps(scope)
    if low > high:
        raise EvaluationError("a range is empty")
    return low, high

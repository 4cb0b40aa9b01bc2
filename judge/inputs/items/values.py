"""The kinds of value: numbers, words and listed options."""

from __future__ import annotations

import operator
import re
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from judge.inputs.language.base import BadToken, Kind, check_chars, ranked, written
from judge.inputs.language.expressions import MOST_DIGITS, EvaluationError, Expression, Scope, bound, evaluate

if TYPE_CHECKING:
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

    def steps(self, scope: Scope) -> tuple[int, int]:
        low, low_divisor = bound(self.low, scope).as_integer_ratio()
        high, high_divisor = bound(self.high, scope).as_integer_ratio()
        scale = 10**self.decimals
        return -(-low * scale // low_divisor), high * scale // high_divisor

    def from_steps(self, steps: int) -> Any:
        return Decimal(f"{steps}e-{self.decimals}") if self.decimals else steps

    def expectation(self, scope: Scope) -> str:
        low, high = written(bound(self.low, scope)), written(bound(self.high, scope))
        if self.decimals:
            return f"a number from {low} to {high} with at most {self.decimals} decimals"
        return f"a whole number from {low} to {high}" if low != high else low

    def read(self, token: bytes, scope: Scope) -> Any:
        remark = ""
        if re.fullmatch(self._pattern, token):
            value = Decimal(token.decode()) if self.decimals else int(token)
            if bound(self.low, scope) <= value <= bound(self.high, scope):
                return value
        elif re.match(rb"\+[0-9]|-?0[0-9]|-0(\.0+)?$", token):
            remark = " (write it with no '+', leading zero or '-0')"
        raise BadToken(self.expectation(scope), token, remark=remark)

    def parse_all(self, tokens: list[str]) -> list[Any] | None:
        if re.search(rb" (?!%b )(?!$)" % self._pattern, f" {' '.join(tokens)} ".encode()):
            return None
        return list(map(Decimal if self.decimals else int, tokens))

    def all_within(self, values: list[Any], scope: Scope) -> bool:
        for limit, extreme, relation in ((self.low, min, operator.ge), (self.high, max, operator.le)):
            limits = evaluate(limit, scope)
            if isinstance(limits, list):
                if not all(map(relation, values, limits)):
                    return False
            elif not relation(extreme(values), bound(limit, scope)):
                return False
        return True

    def generate_one(self, generator: Generator, name: str, scope: Scope) -> Any:
        low, high = _filled_steps(self, scope)
        if name in generator.length_names and not self.decimals:
            steps = generator.length(low, high, name)
        else:
            steps = generator.random.number(low, high)
        return self.from_steps(generator.steering(name, scope).steer(steps, low, high, self.from_steps))

    def generate_many(
        self, generator: Generator, count: int, scope: Scope, distinct: bool = False
    ) -> list[Any]:
        low, high = _filled_steps(self, scope)
        if distinct:
            steps = generator.random.distinct_numbers(low, high, count if count <= high - low + 1 else 0)
        else:
            steps = generator.random.numbers(low, high, count)
        return list(map(self.from_steps, steps)) if self.decimals else steps

    def simplest(self, value: Any, steps: tuple[int, int]) -> Any:
        low, high = steps
        return self.from_steps(min(max(low, 0), high))

    def fit(self, editor: Editor, values: list[Any], scope: Scope, distinct: bool) -> list[Any]:
        low, high = map(self.from_steps, self.steps(scope))
        if distinct:
            return ranked(values, low) if max(values) > high else values
        if min(values) < low or max(values) > high:
            return [min(max(value, low), high) for value in values]
        return values


class Word(Kind):
    """Words of the given characters. A step is one character of the length."""

    def __init__(self, chars: str, length: Range) -> None:
        self.chars = chars
        self.length = length
        self.limits = length.limits
        self.lengths = (length.low,)

    def steps(self, scope: Scope) -> tuple[int, int]:
        low, high = self.length.steps(scope)
        return max(low, 0), high

    def expectation(self, scope: Scope) -> str:
        low, high = (written(bound(limit, scope)) for limit in self.limits)
        return f"a word of length {low} to {high}" if low != high else f"a word of length {low}"

    def read(self, token: bytes, scope: Scope) -> str:
        check_chars(token, self.chars)
        if bound(self.length.low, scope) <= len(token) <= bound(self.length.high, scope):
            return token.decode()
        raise BadToken(self.expectation(scope), token, remark=f" of length {len(token)}" if token else "")

    def parse_all(self, tokens: list[str]) -> list[Any] | None:
        return None if "".join(tokens).encode().translate(None, self.chars.encode()) else tokens

    def all_within(self, values: list[Any], scope: Scope) -> bool:
        return self.length.all_within(list(map(len, values)), scope)

    def generate_one(self, generator: Generator, name: str, scope: Scope) -> str:
        low, high = _filled_steps(self, scope)
        length = generator.length(low, high, name)
        length = generator.steering(name, scope).steer(length, low, high, generator.blank_word)
        return generator.word(self.chars, length)

    def generate_many(
        self, generator: Generator, count: int, scope: Scope, distinct: bool = False
    ) -> list[Any]:
        low, high = _filled_steps(self, scope)
        generator.longest //= 2 * count
        words = [generator.word(self.chars, generator.length(low, high)) for _ in range(count)]
        if not distinct:
            return words
        unique = dict.fromkeys(words)
        for _ in range(5 * count + 20):
            if len(unique) == count:
                break
            length = generator.random.between(low, min(high, low + count.bit_length() + 2))
            generator.spend(length)
            unique["".join(generator.random.picks(self.chars, length))] = None
        return list(unique)

    def simplest(self, value: str, steps: tuple[int, int]) -> str:
        return self.chars[0] * len(value)

    def fit(self, editor: Editor, values: list[Any], scope: Scope, distinct: bool) -> list[Any]:
        _, longest = self.steps(scope)
        return [
            "".join(editor.cut_to(len(word), min(len(word), longest), self.length.high).apply(word))
            for word in values
        ]


class Choice(Kind):
    """Listed options, which are all text or all whole numbers. A step is a place in the list."""

    def __init__(self, options: tuple[Any, ...]) -> None:
        self.options = options
        self.is_number = isinstance(options[0], int)
        self._by_text = {str(option): option for option in options}

    def steps(self, scope: Scope) -> tuple[int, int]:
        return 0, len(self.options) - 1

    def expectation(self, scope: Scope) -> str:
        listed = ", ".join(map(str, self.options[:20]))
        return f"one of {listed}, ..." if len(self.options) > 20 else f"one of {listed}"

    def read(self, token: bytes, scope: Scope) -> Any:
        option = self._by_text.get(token.decode(errors="replace"))
        if option is None:
            raise BadToken(self.expectation(scope), token)
        return option

    def parse_all(self, tokens: list[str]) -> list[Any] | None:
        return list(map(self._by_text.get, tokens)) if self._by_text.keys() >= set(tokens) else None

    def generate_one(self, generator: Generator, name: str, scope: Scope) -> Any:
        return generator.steering(name, scope).choose(self.options)

    def generate_many(
        self, generator: Generator, count: int, scope: Scope, distinct: bool = False
    ) -> list[Any]:
        if distinct:
            return generator.random.shuffled(self.options)[:count]
        return generator.random.symbols(self.options, count)

    def simplest(self, value: Any, steps: tuple[int, int]) -> Any:
        return self.options[0]


def _filled_steps(kind: Kind, scope: Scope) -> tuple[int, int]:
    low, high = kind.steps(scope)
    if low > high:
        raise EvaluationError("a range is empty")
    return low, high

"""The kinds of value that are text: words, sentences and listed options."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from judge.inputs.items.numbers import Range, filled_steps
from judge.inputs.language.base import BadToken, Kind, check_chars, written
from judge.inputs.language.expressions import Scope

if TYPE_CHECKING:
    from judge.inputs.generate.extremes import Habit
    from judge.inputs.generate.generator import Generator
    from judge.inputs.shrink.editor import Editor


class Word(Kind):
    """Words of the given characters. A step is one character of the length."""

    noun = "a word"

    def __init__(self, chars: str, length: Range) -> None:
        self.chars = chars
        self.length = length
        self.limits = length.limits
        self.lengths = (length.low,)

    def steps(self, scope: Scope) -> tuple[int, int]:
        low, high = self.length.steps(scope)
        return max(low, 0), high

    def expectation(self, scope: Scope) -> str:
        low, high = (written(limit.as_number(scope)) for limit in self.limits)
        return f"{self.noun} of length {low} to {high}" if low != high else f"{self.noun} of length {low}"

    def read(self, token: bytes, scope: Scope) -> str:
        check_chars(token, self.chars)
        if self.length.low.as_number(scope) <= len(token) <= self.length.high.as_number(scope):
            return token.decode()
        raise BadToken(self.expectation(scope), token, remark=f" of length {len(token)}" if token else "")

    def parse_all(self, text: bytes) -> list[Any] | None:
        return None if text.translate(None, f"{self.chars} ".encode()) else text.decode().split()

    def all_within(self, values: list[Any], scope: Scope) -> bool:
        return self.length.all_within(list(map(len, values)), scope)

    def generate_one(self, generator: Generator, name: str, scope: Scope) -> str:
        steering = generator.steering(name, scope)
        low, high = steering.narrow(*filled_steps(self, scope), of_length=True)
        length = steering.steer(generator.length(low, high, name), low, high, generator.blank_word)
        return self._word(generator, generator.habit(), length)

    def generate_many(
        self, generator: Generator, name: str, count: int, scope: Scope, habit: Habit, distinct: bool = False
    ) -> list[Any]:
        low, high = generator.steering(name, scope).narrow(*filled_steps(self, scope), of_length=True)
        longest = max(low, min(high, generator.longest // (2 * count)))
        words = [self._word(generator, habit, generator.length(low, longest)) for _ in range(count)]
        if not distinct:
            return generator.random.arranged(habit, words)
        unique = dict.fromkeys(words)
        for attempt in range(5 * count + 20):
            if len(unique) == count:
                break
            # A word that is as long as the others comes first, and then any length that has room.
            if attempt < count:
                length = len(words[attempt])
            else:
                length = generator.random.between(low, min(high, low + count.bit_length() + 2))
            generator.spend(length)
            unique["".join(generator.random.picks(self.chars, length))] = None
        return list(unique)

    def _word(self, generator: Generator, habit: Habit, length: int) -> str:
        generator.spend(length)
        return generator.random.word(habit, _alphabet(generator, self.chars), length)

    def simplest(self, value: str, steps: tuple[int, int]) -> str:
        return self.chars[0] * len(value)

    def fit(self, editor: Editor, values: list[Any], scope: Scope, distinct: bool) -> list[Any]:
        _, longest = self.steps(scope)
        return [
            "".join(editor.cut_to(len(word), min(len(word), longest), self.length.high).apply(word))
            for word in values
        ]


def _alphabet(generator: Generator, chars: str) -> str:
    """Words of the same characters share a scale, which is how many of them they use."""
    _, last = generator.scaled(f"the characters {chars}", 0, len(chars) - 1)
    return chars[: last + 1]


class Sentence(Word):
    """Text with spaces. Without `any_spacing`, a space stands only between two other characters."""

    noun = "a line"

    def __init__(self, chars: str, length: Range, any_spacing: bool) -> None:
        self._letters = "".join(dict.fromkeys(chars.replace(" ", "")))
        super().__init__(f"{self._letters} ", length)
        self.any_spacing = any_spacing

    def read(self, token: bytes, scope: Scope) -> str:
        if not self.any_spacing and (stray := re.search(rb"^ |(?<= ) | $", token)):
            raise BadToken("single spaces between words", b" ", stray.start(), " too many")
        return super().read(token, scope)

    def _word(self, generator: Generator, habit: Habit, length: int) -> str:
        generator.spend(length)
        random = generator.random
        chars = list(random.word(habit, _alphabet(generator, self._letters), length))
        percent = random.pick((0, 5, 15, 15, 40, 100))
        for index in range(length):
            is_between_words = 0 < index < length - 1 and chars[index - 1] != " "
            if (is_between_words or self.any_spacing) and random.chance(percent):
                chars[index] = " "
        return "".join(chars)


class Choice(Kind):
    """Listed options, which are all text or all whole numbers. A step is a place in the list."""

    def __init__(self, options: tuple[Any, ...]) -> None:
        self.options = options
        self.is_number = isinstance(options[0], int)
        self._by_text = {str(option).encode(): option for option in options}

    def steps(self, scope: Scope) -> tuple[int, int]:
        return 0, len(self.options) - 1

    def expectation(self, scope: Scope) -> str:
        listed = ", ".join(map(str, self.options[:20]))
        return f"one of {listed}, ..." if len(self.options) > 20 else f"one of {listed}"

    def read(self, token: bytes, scope: Scope) -> Any:
        if token not in self._by_text:
            raise BadToken(self.expectation(scope), token)
        return self._by_text[token]

    def parse_all(self, text: bytes) -> list[Any] | None:
        options = list(map(self._by_text.get, text.split()))
        return None if None in options else options

    def generate_one(self, generator: Generator, name: str, scope: Scope) -> Any:
        return generator.steering(name, scope).choose(self.options)

    def generate_many(
        self, generator: Generator, name: str, count: int, scope: Scope, habit: Habit, distinct: bool = False
    ) -> list[Any]:
        options = generator.steering(name, scope).allowed(self.options)
        if distinct:
            return generator.random.shuffled(options)[:count]
        return generator.random.symbols(habit, options, count)

    def simplest(self, value: Any, steps: tuple[int, int]) -> Any:
        return self.options[0]

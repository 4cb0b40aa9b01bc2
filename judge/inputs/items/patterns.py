"""Words of a fixed form, such as times and dates."""

from __future__ import annotations

import re
from math import prod
from typing import TYPE_CHECKING, Any

from judge.inputs.language.base import BadToken, Kind
from judge.inputs.language.expressions import Scope

if TYPE_CHECKING:
    from judge.inputs.generate.extremes import Habit
    from judge.inputs.generate.generator import Generator

_HOLE = r"<(?:(-?[0-9]{1,18})\.\.(-?[0-9]{1,18})|([a-z]-[a-z]|[A-Z]-[A-Z]))>"
_ANY_WIDTH = "(-?[0-9]{1,30})"


class _Hole:
    """A place for a number, or for a letter, which counts as its code."""

    def __init__(self, low: str, high: str, letters: str | None) -> None:
        self.is_letter = bool(letters)
        self.low, self.high = (ord(letters[0]), ord(letters[2])) if letters else (int(low), int(high))
        self.size = self.high - self.low + 1
        self.width = len(low) if not letters and re.match(r"0[0-9]", low) else 0
        if letters:
            self.regex = f"([{letters}])"
        else:
            self.regex = f"([0-9]{{{self.width}}})" if self.width >= len(high) else _ANY_WIDTH

    def written(self, number: int) -> str:
        return chr(number) if self.is_letter else str(number).zfill(self.width)

    def holds(self, text: str) -> bool:
        number = ord(text) if self.is_letter else int(text)
        return self.low <= number <= self.high and self.written(number) == text


class Pattern(Kind):
    """In `<00..23>:<00..59>`, each hole holds a number. A step is a place in the list of all such words."""

    def __init__(self, text: str) -> None:
        """Raises ValueError with words fit for the user."""
        self.text = text
        pieces = re.split(_HOLE, text)
        self._literals = pieces[::4]
        self._holes = list(map(_Hole, pieces[1::4], pieces[2::4], pieces[3::4]))
        if not self._holes or any(re.search(r"<.*>", literal) for literal in self._literals):
            raise ValueError(
                "a pattern has holes such as <0..9>, <00..59> or <A-Z>, as in '<00..23>:<00..59>'"
            )
        if any(hole.size < 1 for hole in self._holes):
            raise ValueError("a range in this pattern is empty")
        self._regex = re.escape(self._literals[0])
        for hole, literal, following in zip(self._holes, self._literals[1:], [*self._holes[1:], None]):
            digit_follows = literal[:1].isdigit() or (not literal and following and not following.is_letter)
            if digit_follows and hole.regex == _ANY_WIDTH:
                raise ValueError("a digit follows a number of varying width; pad the number, as in <01..31>")
            self._regex += hole.regex + re.escape(literal)

    def steps(self, scope: Scope) -> tuple[int, int]:
        return 0, prod(hole.size for hole in self._holes) - 1

    def from_steps(self, steps: int) -> str:
        word = self._literals[-1]
        for hole, literal in zip(reversed(self._holes), reversed(self._literals[:-1])):
            steps, digit = divmod(steps, hole.size)
            word = literal + hole.written(hole.low + digit) + word
        return word

    def expectation(self, scope: Scope) -> str:
        return f"the form {self.text}"

    def _fits(self, word: str) -> bool:
        match = re.fullmatch(self._regex, word)
        return match is not None and all(map(_Hole.holds, self._holes, match.groups()))

    def read(self, token: bytes, scope: Scope) -> str:
        if not self._fits(token.decode(errors="replace")):
            raise BadToken(self.expectation(scope), token)
        return token.decode()

    def parse_all(self, text: bytes) -> list[Any] | None:
        words = text.decode().split()
        return words if all(map(self._fits, set(words))) else None

    def generate_one(self, generator: Generator, name: str, scope: Scope) -> str:
        steps = 0
        for hole in self._holes:
            number = generator.random.number(generator.habit_of(name), hole.low, hole.high)
            steps = steps * hole.size + number - hole.low
        steps = generator.steering(name, scope).steer(steps, *self.steps(scope), self.from_steps)
        return self.from_steps(steps)

    def generate_many(
        self, generator: Generator, name: str, count: int, scope: Scope, habit: Habit, distinct: bool = False
    ) -> list[Any]:
        draw = generator.random.distinct_numbers if distinct else generator.random.numbers
        return list(map(self.from_steps, draw(habit, *self.steps(scope), count)))

    def simplest(self, value: Any, steps: tuple[int, int]) -> str:
        return self.from_steps(0)

"""Words of a fixed form, such as times and dates."""

from __future__ import annotations

import re
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any

from judge.inputs.language.base import BadToken, Kind
from judge.inputs.language.expressions import Scope

if TYPE_CHECKING:
    from judge.inputs.generate.extremes import Habit
    from judge.inputs.generate.generator import Generator

_HOLE = r"<(?:(-?[0-9]{1,18})\.\.(-?[0-9]{1,18})|([a-z]-[a-z]|[A-Z]-[A-Z]))>"
_OPTIONAL, _MOST_OPTIONAL = r"\(([^()]+)\)<\?>", 6
_ADVICE = (
    "a pattern has holes such as <0..9>, <00..59> or <A-Z>, and some part that is not optional, "
    "as in '<0..23>(:<00..59>)<?>'"
)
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


class _Spelling:
    """A pattern with each optional part put in or left out."""

    def __init__(self, text: str) -> None:
        pieces = re.split(_HOLE, text)
        self._literals = pieces[::4]
        self._holes = list(map(_Hole, pieces[1::4], pieces[2::4], pieces[3::4]))
        self.size = prod(hole.size for hole in self._holes)
        if not text or any(re.search(r"<.*>", literal) for literal in self._literals):
            raise ValueError(_ADVICE)
        if any(hole.size < 1 for hole in self._holes):
            raise ValueError("a range in this pattern is empty")
        self._regex = re.escape(self._literals[0])
        for hole, literal, following in zip(self._holes, self._literals[1:], [*self._holes[1:], None]):
            digit_follows = literal[:1].isdigit() or (not literal and following and not following.is_letter)
            if digit_follows and hole.regex == _ANY_WIDTH:
                raise ValueError("a digit follows a number of varying width; pad the number, as in <01..31>")
            self._regex += hole.regex + re.escape(literal)

    def from_steps(self, steps: int) -> str:
        word = self._literals[-1]
        for hole, literal in zip(reversed(self._holes), reversed(self._literals[:-1])):
            steps, digit = divmod(steps, hole.size)
            word = literal + hole.written(hole.low + digit) + word
        return word

    def fits(self, word: str) -> bool:
        match = re.fullmatch(self._regex, word)
        return match is not None and all(map(_Hole.holds, self._holes, match.groups()))

    def draw(self, generator: Generator, name: str) -> int:
        steps = 0
        for hole in self._holes:
            number = generator.random.number(generator.habit_of(name), hole.low, hole.high)
            steps = steps * hole.size + number - hole.low
        return steps


class Pattern(Kind):
    """In `<00..23>:<00..59>`, each hole holds a number. A step is a place in the list of all such words."""

    def __init__(self, text: str) -> None:
        """Raises ValueError with words fit for the user."""
        self.text = text
        pieces = re.split(_OPTIONAL, text)
        if len(pieces) // 2 > _MOST_OPTIONAL:
            raise ValueError(f"a pattern has more than {_MOST_OPTIONAL} optional parts, which is the limit")
        choices = [("", piece) if place % 2 else (piece,) for place, piece in enumerate(pieces)]
        self._spellings = [_Spelling("".join(chosen)) for chosen in product(*choices)]
        if len(pieces) == 1 and not re.search(_HOLE, text):
            raise ValueError(_ADVICE)

    def steps(self, scope: Scope) -> tuple[int, int]:
        return 0, sum(spelling.size for spelling in self._spellings) - 1

    def from_steps(self, steps: int) -> str:
        for spelling in self._spellings:
            if steps < spelling.size:
                break
            steps -= spelling.size
        return spelling.from_steps(steps)

    def expectation(self, scope: Scope) -> str:
        return f"the form {self.text}"

    def _fits(self, word: str) -> bool:
        return any(spelling.fits(word) for spelling in self._spellings)

    def read(self, token: bytes, scope: Scope) -> str:
        if not self._fits(token.decode(errors="replace")):
            raise BadToken(self.expectation(scope), token)
        return token.decode()

    def parse_all(self, text: bytes) -> list[Any] | None:
        words = text.decode().split()
        return words if all(map(self._fits, set(words))) else None

    def generate_one(self, generator: Generator, name: str, scope: Scope) -> str:
        place = generator.random.below(len(self._spellings))
        steps = sum(spelling.size for spelling in self._spellings[:place])
        steps += self._spellings[place].draw(generator, name)
        steps = generator.steering(name, scope).steer(steps, *self.steps(scope), self.from_steps)
        return self.from_steps(steps)

    def generate_many(
        self, generator: Generator, name: str, count: int, scope: Scope, habit: Habit, distinct: bool = False
    ) -> list[Any]:
        random, spellings = generator.random, self._spellings
        if distinct:
            steps = random.distinct_numbers(habit, *self.steps(scope), count)
            return list(dict.fromkeys(map(self.from_steps, steps)))
        # Each spelling gets its share, though the longest holds nearly all the words.
        drawn = [random.numbers(habit, 0, spelling.size - 1, count) for spelling in spellings]
        places = generator.forms(len(spellings), count)
        return [spellings[place].from_steps(drawn[place][at]) for at, place in enumerate(places)]

    def simplest(self, value: Any, steps: tuple[int, int]) -> str:
        return self.from_steps(0)

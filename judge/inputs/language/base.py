"""What every item and every kind of value can do, and the parts that an input is split into.

`reader`, `generator` and `editor` are a Reader, a Generator and an Editor, whose modules import this one.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any

from judge.inputs.language.expressions import Expression, Scope


class Item(ABC):
    """One entry of a description. A subclass is made from its YAML node and a SpecReader."""

    names: tuple[str, ...] = ()
    """The names that it puts in the scope."""
    list_names: tuple[str, ...] = ()
    """Those of the names that stand for lists."""
    fields: Mapping[str, Kind] = MappingProxyType({})
    """The kinds of its own values, under the names or labels by which it puts them in the scope."""
    index = ""
    """The name of the number of a round or an element."""
    lengths: tuple[Expression, ...] = ()
    """The expressions that make its text longer as they grow."""
    needs: tuple[Expression, ...] = ()
    """The conditions on earlier values under which it can exist. The generator steers towards them."""
    condition: Expression | None = None
    """An item that has a condition has no text."""
    inner: tuple[Item, ...] = ()
    is_grid = False
    gap = " "
    """What stands between two values of a row."""

    @abstractmethod
    def read(self, reader: Any, scope: Scope) -> Part:
        """Takes its lines from the reader, or raises InvalidInput."""

    @abstractmethod
    def generate(self, generator: Any, scope: Scope) -> Part:
        """Draws its values, or raises DeadEnd."""

    @abstractmethod
    def edit(self, editor: Any, part: Part, scope: Scope) -> Part:
        """Makes a copy of the part that fits the earlier values, which the editor may have changed."""

    def lines(self, part: Part) -> list[str]:
        tokens = list(map(written, part.values)) if self.gap else part.values
        lines = [
            self.gap.join(tokens[row * part.columns : (row + 1) * part.columns]) for row in range(part.rows)
        ]
        for parts in part.rounds:
            lines += lines_of(parts)
        return lines

    def traits(self, part: Part) -> Iterator[str]:
        """Yields features of the part that its values, taken as lists, do not show."""
        return iter(())

    def add_length_names(self, names: set[str]) -> None:
        """Adds to the names that make the later items longer."""
        for length in self.lengths:
            names.update(length.names)


class Kind(ABC):
    """The values that may stand in one place, such as the numbers from 1 to n."""

    is_number = False
    is_whole_range = False
    limits: tuple[Expression, ...] = ()
    """The lower and upper bound of a number, or of a word's length."""
    lengths: tuple[Expression, ...] = ()
    chars = ""
    """The characters of a word."""
    options: tuple[Any, ...] = ()
    """Every value, the simplest first, if they are listed."""

    @abstractmethod
    def steps(self, scope: Scope) -> tuple[int, int]:
        """The limits as whole numbers."""

    @abstractmethod
    def expectation(self, scope: Scope) -> str:
        """The words that follow "expected" in a refusal."""

    @abstractmethod
    def read(self, token: bytes, scope: Scope) -> Any:
        """The token's value. Raises BadToken."""

    @abstractmethod
    def parse_all(self, text: bytes) -> list[Any] | None:
        """The values between the spaces, if all are well formed. Their limits are not checked."""

    @abstractmethod
    def generate_one(self, generator: Any, name: str, scope: Scope) -> Any:
        """A value that meets the later requirements on its name, if steering can find one."""

    @abstractmethod
    def generate_many(
        self, generator: Any, name: str, count: int, scope: Scope, habit: Any, distinct: bool = False
    ) -> list[Any]:
        """The list is too short if there are not enough distinct values."""

    @abstractmethod
    def simplest(self, value: Any, steps: tuple[int, int]) -> Any:
        """What the shrinker moves this value towards."""

    def all_within(self, values: list[Any], scope: Scope) -> bool:
        """A limit that uses a list from the scope applies element by element."""
        return True

    def fit(self, editor: Any, values: list[Any], scope: Scope, distinct: bool) -> list[Any]:
        """Brings the values back within limits that may have moved."""
        return values


class Part:
    """The piece of one input that an item describes: its values row by row, or the rounds of a repeat."""

    __slots__ = ("columns", "item", "nodes", "rounds", "rows", "values")

    def __init__(self, item: Item, rows: int, columns: int, values: list[Any], nodes: int = 0) -> None:
        self.item = item
        self.rows = rows
        self.columns = columns
        self.values = values
        self.nodes = nodes
        self.rounds: list[list[Part]] = []

    @classmethod
    def of_rounds(cls, item: Item, rounds: list[list[Part]]) -> Part:
        part = cls(item, 0, 0, [])
        part.rounds = rounds
        return part


class BadToken(Exception):
    """Says what was expected in place of a token, or of the character at `offset` in it."""

    def __init__(self, expected: str, found: bytes, offset: int = 0, remark: str = "") -> None:
        self.expected = expected
        self.found = found
        self.offset = offset
        self.remark = remark


class DeadEnd(Exception):
    """The values generated so far lead to no valid input. Choosing `names` again may help."""

    def __init__(self, reason: str, names: Sequence[str]) -> None:
        super().__init__(reason)
        self.names = names


def all_items(items: Sequence[Item]) -> Iterator[Item]:
    for item in items:
        yield item
        yield from all_items(item.inner)


def names_of(items: Sequence[Item]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for item in items for name in item.names))


def all_parts(parts: Sequence[Part]) -> Iterator[Part]:
    for part in parts:
        yield part
        for round_parts in part.rounds:
            yield from all_parts(round_parts)


def check_chars(token: bytes, chars: str) -> None:
    offset = len(token) - len(token.lstrip(chars.encode()))
    if offset < len(token):
        found = token[offset : offset + 4].decode(errors="replace")[0]
        raise BadToken(f'one of "{chars}"', found.encode(), offset)


def repeated(values: list[Any]) -> list[int]:
    """The indices of the values that have occurred before."""
    if len(set(values)) == len(values):
        return []
    first: dict[Any, int] = {}
    return [index for index, value in enumerate(values) if first.setdefault(value, index) != index]


def clamped(value: Any, low: Any, high: Any) -> Any:
    return min(max(value, low), high)


def floor_times(number: Any, scale: int) -> int:
    """It is exact, where multiplying a Decimal would round."""
    numerator, denominator = number.as_integer_ratio()
    return int(numerator * scale // denominator)


def ceil_times(number: Any, scale: int) -> int:
    return -floor_times(-number, scale)


def ranked(values: list[Any], first: Any) -> list[Any]:
    """Consecutive numbers from `first` that compare with each other as the values do."""
    ranks = {value: first + rank for rank, value in enumerate(sorted(set(values)))}
    return [ranks[value] for value in values]


def written(value: Any) -> str:
    return str(value) if isinstance(value, (int, str)) else format(value, "f")


def lines_of(parts: list[Part]) -> list[str]:
    return [line for part in parts for line in part.item.lines(part)]


def write(parts: list[Part]) -> bytes:
    return "\n".join([*lines_of(parts), ""]).encode()

"""What a description is made of. Runs on Python 3.9, as part of the exported validator."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from judge.inputs.expressions import EvaluationError, Expression, Scope, as_list, bound, count_of, decimal


class Range(NamedTuple):
    """Numbers from low to high: whole ones if `decimals` is 0."""

    low: Expression
    high: Expression
    decimals: int = 0

    def steps(self, scope: Scope) -> tuple[int, int]:
        """The first and last value in the range, in units of the last decimal place."""
        low, low_divisor = bound(self.low, scope).as_integer_ratio()
        high, high_divisor = bound(self.high, scope).as_integer_ratio()
        scale = 10**self.decimals
        return -(-low * scale // low_divisor), high * scale // high_divisor

    def from_steps(self, steps: int) -> Any:
        return decimal(f"{steps}e-{self.decimals}") if self.decimals else steps


class Word(NamedTuple):
    chars: str
    length: Range

    def steps(self, scope: Scope) -> tuple[int, int]:
        """The least and greatest length."""
        low, high = self.length.steps(scope)
        return max(low, 0), high


class Choice(NamedTuple):
    options: tuple[Any, ...]
    """All text or all whole numbers, the simplest first."""


class Line(NamedTuple):
    fields: dict[str, Kind]
    """A string with no name has the name `?`."""


class Table(NamedTuple):
    """A grid, or with one row an array or a permutation."""

    name: str
    rows: Expression
    columns: Expression
    kind: Kind
    gap: str = " "
    """Between cells; empty in a grid of characters."""
    distinct: bool = False
    sorted: bool = False
    draw: dict[str, tuple[str, str]] | None = None
    """Text and style by cell. Empty for `draw: numbers`."""


class Graph(NamedTuple):
    name: str
    """Of the weights."""
    nodes: Expression
    edges: Expression
    weights: Kind | None
    first: int
    directed: bool
    connected: bool
    acyclic: bool
    loops: bool
    multi_edges: bool

    @property
    def width(self) -> int:
        return 2 if self.weights is None else 3


class Repeat(NamedTuple):
    times: Range
    """With two different ends, rounds go on to the end of the input."""
    each: tuple[Item, ...]
    names: tuple[str, ...]
    """Those defined inside. Afterwards each is the list of its values in all rounds."""

    @property
    def open_ended(self) -> bool:
        return self.times.low != self.times.high

    def rounds_allowed(self, scope: Scope) -> tuple[int, int]:
        fewest, most = count_of(self.times.low, scope), count_of(self.times.high, scope)
        if fewest > most:
            raise EvaluationError(f"a repeat needs at least {fewest} rounds and at most {most}")
        return fewest, most


class Require(NamedTuple):
    condition: Expression
    text: str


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
    def of_rounds(cls, item: Repeat, rounds: list[list[Part]]) -> Part:
        part = cls(item, 0, 0, [])
        part.rounds = rounds
        return part

    def bind(self, scope: Scope) -> Part:
        """Gives the values of a table or the weights of a graph their name."""
        if isinstance(self.item, (Table, Graph)) and self.item.name:
            scope[self.item.name] = self.values[2::3] if isinstance(self.item, Graph) else self.values
        return self


if TYPE_CHECKING:
    Kind = Range | Word | Choice
    Item = Line | Table | Graph | Repeat | Require


def gather(gathered: Scope, round_scope: Scope) -> None:
    for name, values in gathered.items():
        values.extend(as_list(round_scope[name]))


def all_parts(parts: Sequence[Part]) -> Iterator[Part]:
    for part in parts:
        yield part
        for round_parts in part.rounds:
            yield from all_parts(round_parts)


def names_defined(item: Item) -> tuple[str, ...]:
    if isinstance(item, Line):
        return tuple(item.fields)
    if isinstance(item, Repeat):
        return item.names
    return (item.name,) if not isinstance(item, Require) and item.name else ()


def limits_of(kind: Kind) -> tuple[Expression, ...]:
    """The bounds of a number, or of a word's length."""
    if isinstance(kind, Choice):
        return ()
    limits = kind.length if isinstance(kind, Word) else kind
    return limits.low, limits.high

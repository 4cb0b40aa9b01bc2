"""What a description of a problem's input can do. `judge.inputs` implements it."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol

from judge.model.errors import JudgeError


class InvalidInput(JudgeError):
    """An input that breaks the problem's rules. Lines and columns count from 1, and 0 is no place."""

    def __init__(self, reason: str, line: int = 0, column: int = 0) -> None:
        super().__init__(f"line {line}, column {column}: {reason}" if line else reason)
        self.reason = reason
        self.line = line
        self.column = column


class Tile(NamedTuple):
    """How one cell of a grid is drawn."""

    text: str
    style: str = ""
    """A rich style, such as `bold green`."""


Picture = list[list[Tile]]


def series_size(position: int, count: int) -> int:
    """A series starts with the smallest input and climbs, and its second half is at the limits."""
    smaller = count - max(count // 2, 1)
    return 100 * position // smaller if position < smaller else 100


def series_seed(position: int, count: int, first_seed: int) -> int:
    """Seeds are consecutive, but the last gives way if no input at the limits would be a plain random one.

    A seed's last digit picks its theme, and 0 is the plain one.
    """
    seed = first_seed + position
    if position == 0 or position < count - 1:
        return seed
    at_the_limits = [first_seed + at for at in range(count) if series_size(at, count) == 100]
    return seed if any(each % 10 == 0 for each in at_the_limits) else seed * 10


class InputDescription(Protocol):
    """Only a setter's commands look into the items, with the functions of `judge.inputs`."""

    items: tuple[Any, ...]
    group_limits: dict[str, tuple[Any, ...]]
    """The further items that hold in a group. A group with no limits is left out."""
    styles: list[Any]
    """The YAML nodes of the styles in which grids are drawn."""

    def validate(self, data: bytes) -> None:
        """Raises InvalidInput, with the line and column, unless the data is exactly as described."""

    def generate(self, seed: int, size: int) -> bytes:
        """Makes a valid input, the same for the same arguments. Size runs from 0 (the least) to 100."""

    def pictures(self, data: bytes) -> list[Picture]:
        """Draws each grid that says how it is drawn, unless the data does not fit the description."""

    def limit_group(self, group: str, node: Any, cases: Iterable[str]) -> None:
        """Adds the limits that a group's `require` states, which then hold for these cases."""

    def for_groups(self, groups: Iterable[str]) -> "InputDescription":
        """Returns the description with the limits of these groups added."""

    def for_case(self, name: str) -> "InputDescription":
        """Returns the description with the limits of the groups of a case, stored or yet to be generated."""

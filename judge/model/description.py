"""What a description of a problem's input can do. `judge.inputs` implements it."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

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


class InputDescription(Protocol):
    def validate(self, data: bytes) -> None:
        """Raises InvalidInput, with the line and column, unless the data is exactly as described."""

    def generate(self, seed: int, size: int) -> bytes:
        """Makes a valid input, the same for the same arguments. Size runs from 1 (tiny) to 100."""

    def shrink(self, data: bytes, still_fails: Callable[[bytes], bool]) -> bytes:
        """Returns the smallest valid input found for which `still_fails` holds. The data must be valid."""

    def pictures(self, data: bytes) -> list[Picture]:
        """Draws each grid that says how it is drawn, unless the data does not fit the description."""

    def check_styles(self) -> None:
        """Raises JudgeError for a style of drawing that rich does not know."""

    def pickled(self) -> bytes:
        """Returns the items in the form that an exported validator loads."""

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


class Cell(NamedTuple):
    text: str
    style: str = ""
    """A rich style, such as `bold green`."""


Picture = list[list[Cell]]


class InputDescription(Protocol):
    def validate(self, data: bytes) -> None:
        """Raises InvalidInput, with the line and column, unless the data is exactly as described."""

    def generate(self, seed: int, size: int) -> bytes:
        """A valid input, the same for the same arguments. Size runs from 1 (tiny) to 100 (the limits)."""

    def shrink(self, data: bytes, still_fails: Callable[[bytes], bool]) -> bytes:
        """The smallest valid input found for which `still_fails` holds."""

    def pictures(self, data: bytes) -> list[Picture]:
        """One for each grid that says how it is drawn; none if the data does not fit the description."""

"""Why a solution failed, where that could be found out."""

from typing import Literal, NamedTuple


class Cause(NamedTuple):
    kind: str
    case: str
    file: str | None
    """The file and line are None where no line can be blamed."""
    line: int | None
    message: str
    """This is one plain sentence, with the values where they are known."""
    source_line: str = ""


class Turn(NamedTuple):
    """One line of the dialogue between a solution and an interactor."""

    speaker: Literal["solution", "interactor", "omitted"]
    """An omitted turn stands for the middle of a long dialogue, and its text says how much is left out."""
    text: str

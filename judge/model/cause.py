"""Why a solution failed, where that could be found out."""

from typing import NamedTuple


class Cause(NamedTuple):
    kind: str
    case: str
    file: str | None
    """The file and line are None where no line can be blamed."""
    line: int | None
    message: str
    """This is one plain sentence, with the values where they are known."""
    source_line: str = ""

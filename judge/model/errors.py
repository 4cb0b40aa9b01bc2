"""The errors that users see."""

from __future__ import annotations  # Exported validators use this module on Python 3.9.

from collections.abc import Iterable, Sequence
from os import PathLike


class JudgeError(Exception):
    """Bad usage, a broken problem or a machine that cannot judge. The message says what and where."""


class DriverFault(JudgeError):
    """The problem's driver cannot be joined with any submission."""


class Unavailable(Exception):
    """No program can be run at all. It is no JudgeError, so nothing takes it for one program's fault."""


class BuildFailure(Exception):
    """The program does not build. The message holds the compiler's words."""

    def __init__(self, message: str, repeatable: bool = True, record: str = "") -> None:
        """A `repeatable` failure recurs while the installed files in the `record` stay as they are."""
        super().__init__(message)
        self.repeatable = repeatable
        self.record = record


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of an error message: the nearest known word, or else the words to choose from."""
    from difflib import get_close_matches  # A run without an error saves a millisecond.

    by_lower_case = {name.lower(): name for name in known}
    if nearest := get_close_matches(word.lower(), by_lower_case, n=1):
        return f"Did you mean '{by_lower_case[nearest[0]]}'?"
    return f"Known: {some(list(by_lower_case.values()), 25) or 'none'}."


def some(names: Sequence[str], most: int = 10, separator: str = ", ") -> str:
    """Lists the first of the names in a message, and says how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return separator.join(names[:most]) + more


def describe_error(error: Exception | str) -> str:
    if not isinstance(error, OSError):
        return str(error)
    reason = (error.strerror or str(error)).lower()
    return f"{error.filename}: {reason}" if isinstance(error.filename, str | PathLike) else reason

"""Reading the arguments that several functions of the API take."""

import os
from collections.abc import Callable, Iterable
from typing import TypeVar

from judge.model.errors import JudgeError

PathName = str | os.PathLike[str]
T = TypeVar("T")


def listed(names: PathName | Iterable[PathName]) -> list[str]:
    """Takes one name, or any number of them."""
    if isinstance(names, str | os.PathLike):
        return [os.fspath(names)]
    return [os.fspath(name) for name in names]


def parsed(parser: Callable[[str], T], value: object) -> T | None:
    if value is None:
        return None
    try:
        return parser(str(value))
    except ValueError as error:
        raise JudgeError(str(error)) from None

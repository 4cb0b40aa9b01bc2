"""Comparing people's names, and making file names of them."""

import re
import unicodedata
from collections.abc import Callable

from judge.files.names import fold

_LONGEST_FILE_NAME = 60


def alias_key(text: str) -> str:
    """A spreadsheet drops the zeros that lead a number."""
    text = fold(unicodedata.normalize("NFC", text))
    return text.lstrip("0") if text.isdecimal() else text


def free_name(name: str, taken: set[str], key: Callable[[str], str] = str.casefold) -> str:
    """Numbers the name if it is taken, and then takes it."""
    free, number = name, 1
    while key(free) in taken:
        number += 1
        free = f"{name}-{number}"
    taken.add(key(free))
    return free


def safe_file_name(name: str) -> str:
    """Keeps letters of any script. The name starts with one, or with a digit, and holds no slash."""
    words = re.findall(r"\w+(?:[ .-]\w+)*", unicodedata.normalize("NFC", name))
    return "-".join(words)[:_LONGEST_FILE_NAME].strip(" .") or "student"

"""Reading the pragmas and standard headers that a C++ source has before its first line of code.

Reading stops at anything that is not plainly one of these, so it may find too few but never too many.
"""

import re
from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

# A backslash, or the trigraph for one, could join the next line to this one.
_PLAIN = r"(?:[^\\?\r\n]|\?(?!\?))"
_SPACE_AND_COMMENTS = rf"(?>[ \t\r\n]|//{_PLAIN}*+\r?\n|/\*(?:{_PLAIN}|[\r\n])*?\*/)*+"
_HASH, _END = rf"{_SPACE_AND_COMMENTS}#[ \t]*", rf"(?://{_PLAIN}*+)?\r?\n"
# The compiler itself passes over a precompiled header that uses a name which such a line defines.
_DEFINE = rf"{_HASH}define[ \t]((?:(?!/\*){_PLAIN})*+)\r?\n"
_INCLUDE = rf"{_HASH}include[ \t]*<([\w/+.]+)>[ \t]*{_END}"
# These tune the code of the headers too. They are compiled outside the sandbox, and can name no path.
_PRAGMA = rf'{_HASH}pragma[ \t]+(GCC[ \t]+(?:optimize|target)[\w \t(",.=)+-]+){_END}'
_MOST_LINES, _LONGEST_START = 100, 20_000


class Start(NamedTuple):
    pragmas: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()

    def up_to(self, count: int) -> "Start":
        return self._replace(headers=self.headers[:count])

    def text(self) -> str:
        # GCC's own extensions go after the standard's headers, as their users write them.
        headers = sorted(set(self.headers), key=lambda name: ("/" in name, name))
        lines = [f"#pragma {pragma}\n" for pragma in self.pragmas]
        return "".join(lines + [f"#include <{name}>\n" for name in headers])


def start_of(source: bytes, is_standard: Callable[[str], bool]) -> Start:
    text = source[:_LONGEST_START].decode("latin-1")
    pragmas, position = _repeats_of(_PRAGMA, text, 0)
    if not pragmas:
        _, position = _repeats_of(_DEFINE, text, 0)
    headers, _ = _repeats_of(_INCLUDE, text, position)
    return Start(tuple(pragmas), tuple(takewhile(is_standard, headers)))


def _repeats_of(pattern: str, text: str, position: int) -> tuple[list[str], int]:
    """Returns the group of each match that follows on from the last, and where they end."""
    found: list[str] = []
    while len(found) < _MOST_LINES and (line := re.compile(pattern).match(text, position)):
        found.append(line[1].strip())
        position = line.end()
    return found, position

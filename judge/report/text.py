"""Users' text made safe to show, and lines of styled text fitted to a width."""

import re
import shlex
import textwrap
import unicodedata
from collections.abc import Iterable, Mapping

Span = tuple[str, str]
"""Text, and a rich style."""
Line = list[Span]

SIGNS = {" ": "·", "\t": "→", "\r": "␍", "\n": "↵"}
_OUR_MARKS = "✓✗·…━╌─│"
# Names are spelt with these spaces and joiners, although Python counts them as unprintable.
_SPELLING = frozenset("\xa0\u2002\u2003\u2007\u2009\u200c\u200d\u202f\u3000")
_LOG_COMMAND = re.compile(r"^(\s*:)(:)|(##\w*)(\[)")


def escape_controls(text: str) -> str:
    """Returns one line that neither a terminal nor a CI log takes for a command."""
    if not text.isprintable():
        text = "".join([each if each in _SPELLING else _escape_unprintable(each) for each in text])
    return _LOG_COMMAND.sub(r"\1\3\\\2\4", text) if "::" in text or "##" in text else text


def _escape_unprintable(text: str) -> str:
    """Serves comparisons, in which a no-break space must not pass for a space."""
    return "".join([each if each.isprintable() else ascii(each)[1:-1] for each in text])


def _escape_loose_accents(text: str) -> str:
    """A letter with its accent after it looks just like the one character that holds both."""
    if unicodedata.is_normalized("NFC", text):
        return text
    return "".join([ascii(each)[1:-1] if unicodedata.combining(each) else each for each in text])


def printable(text: str) -> str:
    """Serves the pages. They draw spacing themselves, so that a copy of an input is true."""
    return re.sub(r"[^\t\r\n -~]+", lambda match: _escape_unprintable(match[0]), _escape_loose_accents(text))


def escaped_lines(text: str) -> list[str]:
    return [
        escape_controls(line.removesuffix("\r").expandtabs(4)) for line in text.removesuffix("\n").split("\n")
    ]


def show_whitespace(text: str) -> str:
    return escape_controls(_escape_unprintable(_escape_loose_accents(text).translate(str.maketrans(SIGNS))))


def display_width(text: str) -> int:
    if text.isascii() or all(each.isascii() or each in _OUR_MARKS for each in text):
        return len(text)
    from rich.cells import cell_len  # Importing it late saves `judge run` 1.5 ms.

    return cell_len(text)


def line_width(line: Line) -> int:
    return sum(display_width(text) for text, _ in line)


def cut(text: str, width: int, keep_end: bool = False) -> str:
    if display_width(text) <= width:
        return text
    if keep_end:
        return cut(text[::-1], width)[::-1]
    text = text[: max(width - 1, 0)]
    while text and display_width(text) >= width:
        text = text[:-1]
    return text + "…"


def pad(text: str, width: int) -> str:
    text = cut(text, width)
    return text + " " * (width - display_width(text))


def wrap(text: str, width: int) -> list[str]:
    """Each row is escaped, since a break can bring a log command to the start of a line."""
    rows = textwrap.wrap(text, max(width, 20), break_on_hyphens=False) or [""]
    return [escape_controls(row) for row in rows]


def paragraph(lead: Line, text: str, width: int, style: str = "") -> list[Line]:
    """Wraps users' text to the right of the lead."""
    indent = line_width(lead)
    first, *others = [row for line in escaped_lines(text) for row in wrap(line, width - indent)]
    return [[*lead, (first, style)], *([(" " * indent + row, style)] for row in others)]


def more_line(hidden: int, words: str = "more", indent: str = "  ") -> list[Line]:
    """Ends a list of which some was left out."""
    return [[(f"{indent}… and {hidden:,} {words}", "dim")]] if hidden > 0 else []


def plain(lines: Iterable[Line]) -> str:
    return "".join(["".join([text for text, _ in line]).rstrip() + "\n" for line in lines])


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def command_line(command: str, paths: Iterable[object], options: Mapping[str, object]) -> str:
    """Returns a command to paste.

    True is a flag, None and False leave an option out, and a list repeats it.
    """
    words = ["judge", command]
    for path in map(str, paths):
        words.append(f"./{path}" if path.startswith("-") else path)
    for name, given in options.items():
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is None or value is False:
                continue
            if value is True:
                words.append(name)
            elif str(value).startswith("-"):
                words.append(f"{name}={value}")
            else:
                words += [name, str(value)]
    return shlex.join(words)

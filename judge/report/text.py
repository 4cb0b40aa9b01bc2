"""Lines of styled text fitted to a width, and users' text made safe to show.

A line holds users' text as it is. It is escaped as it leaves: by `plain`, by `Screen`, or by the writer of a
report. What measures or cuts text goes by how it will then look.
"""

import re
import shlex
import textwrap
import unicodedata
from collections.abc import Iterable, Mapping

from rich.cells import cell_len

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
    text = _visible(text)
    return _LOG_COMMAND.sub(r"\1\3\\\2\4", text) if "::" in text or "##" in text else text


def escape_lines(text: str) -> str:
    return "\n".join(map(escape_controls, lines_of(text)))


def escape_spans(line: Line) -> Line:
    """A log command may run across spans, so a line that holds one loses its styles."""
    spans = [(_visible(text), style) for text, style in line]
    whole = "".join([text for text, _ in spans])
    return [(escape_controls(whole), "")] if _LOG_COMMAND.search(whole) else spans


def _visible(text: str) -> str:
    if text.isprintable():
        return text
    return "".join([each if each in _SPELLING else _escape_unprintable(each) for each in text])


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


def lines_of(text: str) -> list[str]:
    return [line.removesuffix("\r").expandtabs(4) for line in text.removesuffix("\n").split("\n")]


def show_whitespace(text: str) -> str:
    return _escape_unprintable(_escape_loose_accents(text).translate(str.maketrans(SIGNS)))


def display_width(text: str) -> int:
    text = _visible(text)
    # Rich first loads its tables of widths, which a passing run does without.
    if text.isascii() or all(each.isascii() or each in _OUR_MARKS for each in text):
        return len(text)
    return cell_len(text)


def line_width(line: Line) -> int:
    return sum(display_width(text) for text, _ in line)


def cut(text: str, width: int, keep_end: bool = False) -> str:
    text = _visible(text)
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
    rows = []
    for line in lines_of(text):
        rows += textwrap.wrap(_visible(line), max(width, 20), break_on_hyphens=False) or [""]
    return rows


def paragraph(lead: Line, text: str, width: int, style: str = "") -> list[Line]:
    """Wraps the text to the right of the lead."""
    indent = line_width(lead)
    first, *others = wrap(text, width - indent)
    return [[*lead, (first, style)], *([(" " * indent + row, style)] for row in others)]


def indented(text: str, width: int, style: str = "", indent: int = 2) -> list[Line]:
    return paragraph([(" " * indent, "")], text, width, style)


def unwrapped(text: str, indent: int = 0, style: str = "") -> list[Line]:
    """Serves text that may be copied, or whose spacing matters."""
    return [[(" " * indent + row, style)] for row in lines_of(text)]


def more_line(hidden: int, words: str = "more", indent: str = "  ") -> list[Line]:
    """Ends a list of which some was left out."""
    return [[(f"{indent}… and {hidden:,} {words}", "dim")]] if hidden > 0 else []


def plain(lines: Iterable[Line]) -> str:
    return "".join([escape_controls("".join([text for text, _ in line])).rstrip() + "\n" for line in lines])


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

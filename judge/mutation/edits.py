"""A source file with only its code left to see, and a change to it."""

import re
from typing import NamedTuple

from pygments.lexers import find_lexer_class_for_filename  # type: ignore[import-untyped]
from pygments.token import Comment, String  # type: ignore[import-untyped]

_TYPE_ARGUMENTS = re.compile(r"(?<=[\w ])<(?:[\w :,.*\[\]]|\([\w ,&*]*\)){0,200}>")
_DEFINITION = re.compile(r"[ \t]*#[ \t]*define\b")


class Span(NamedTuple):
    start: int
    end: int


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str

    def apply(self, text: str, offset: int = 0) -> str:
        """`offset` says where the text starts in its file."""
        return text[: self.start - offset] + self.replacement + text[self.end - offset :]


class SourceText:
    """It has one character for each byte, so that a file in any encoding comes back as it was."""

    def __init__(self, data: bytes, ending: str) -> None:
        self.text = re.sub(r"\r\n?", "\n", data.decode("latin-1"))
        self.is_python = ending == ".py"
        self.code = _only_code(self.text, ending)
        """This is as long as the text. Comments are spaces here, and strings are runs of quotes."""
        self.untyped_code = self.code if self.is_python else _without_type_arguments(self.code)
        """Here `vector<int>` has lost its `<int>` too, which would pass for two comparisons."""
        self.closers = _closers(self.code)
        """This holds the place of each closing bracket, under that of its opening one."""

    def split(self, span: Span, separator: str) -> list[Span]:
        """Split at the separators that are in no brackets."""
        parts = []
        start = position = span.start
        while position < span.end:
            if self.untyped_code[position] == separator:
                parts.append(Span(start, position))
                start = position + 1
            position = self.closers.get(position, position) + 1
        return [*parts, Span(start, span.end)]


def _only_code(text: str, ending: str) -> str:
    """A language that Pygments does not know has no code to change."""
    lexer = find_lexer_class_for_filename(f"program{ending}")
    if not lexer:
        return " " * len(text)
    pieces = []
    for position, kind, piece in lexer().get_tokens_unprocessed(text):
        if kind in String:
            piece = '"' * len(piece)
        elif kind in Comment:
            is_macro = kind is Comment.Preproc and _DEFINITION.match(text, text.rfind("\n", 0, position) + 1)
            if not is_macro:
                piece = re.sub(r".", " ", piece)
        pieces.append(piece)
    return "".join(pieces)


def _without_type_arguments(code: str) -> str:
    while _TYPE_ARGUMENTS.search(code):
        code = _TYPE_ARGUMENTS.sub(lambda found: " " * len(found[0]), code)
    return code


def _closers(code: str) -> dict[int, int]:
    closers, opened = {}, []
    for bracket in re.finditer(r"[][(){}]", code):
        if bracket[0] in "([{":
            opened.append(bracket.start())
        elif opened:
            closers[opened.pop()] = bracket.start()
    return closers

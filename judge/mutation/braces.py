"""Statements and conditions in C, C++, Java and their like, and the mistakes that drop one.

Brackets and semicolons are all that is read. A wrong guess only gives a mutant that does not build.
"""

import re
from collections.abc import Iterator

from judge.mutation.edits import Edit, SourceText, Span

_BETWEEN_STATEMENTS = re.compile(r"(?:[\s;{}]|#(?:\\\n|.)*|(?:else|do)\b|(?:case\b[^:;]*|\w+ ?):(?!:))*")
_HEADER = re.compile(r"(if|while|for|switch)\s*\(")
_DECLARATION = re.compile(r"\s*(?!(?:return|throw|delete|goto)\b)[\w:.]+(?:\s*\[\s*\])*[\s*&]+[A-Za-z_\[]")
_CONSTANT = re.compile(r"\b(?:const|constexpr|static|final|using|typedef)\b")
_ASSIGNED = re.compile(r"(\w+)\s*=(?!=)")


class Outline:
    def __init__(self, source: SourceText) -> None:
        self.statements: list[Span] = []
        """These declare nothing and hold no other statement. Each has its semicolon."""
        self.branches: list[Span] = []
        """These are the conditions of `if`."""
        self.values: list[Span] = []
        """These are the conditions of loops, and the first values of variables."""
        self._source = source
        self._code = source.untyped_code
        position = 0
        while position < len(self._code):
            position = self._read_statement(position)

    def edits(self, false: str, true: str) -> Iterator[Edit]:
        for span in self.branches:
            yield Edit(*span, false)
            yield Edit(*span, true)
        for span in self.statements:
            if self._can_be_dropped(span):
                yield Edit(*span, ";")

    def _read_statement(self, position: int) -> int:
        """Return where to read on."""
        gap = _BETWEEN_STATEMENTS.match(self._code, position)
        start = end = gap.end() if gap else position
        if header := _HEADER.match(self._code, start):
            end = self._source.closers.get(header.end() - 1, header.end())
            self._read_header(header[1], Span(header.end(), end))
            return end + 1
        while end < len(self._code) and self._code[end] not in ";}":
            if self._code[end] == "{" and not self._code[start:end].rstrip().endswith(("=", "]")):
                return end + 1
            end = self._source.closers.get(end, end) + 1
        if _DECLARATION.match(self._code, start):
            self._read_declaration(Span(start, end))
        elif self._code[end : end + 1] == ";":
            self.statements.append(Span(start, end + 1))
        return end + 1

    def _read_header(self, keyword: str, inside: Span) -> None:
        match keyword, self._source.split(inside, ";"):
            case "if", [condition]:
                self.branches.append(condition)
            case "while", [condition]:
                self.values.append(condition)
            case "for", [first, condition, _]:
                self._read_declaration(first)
                self.values.append(condition)

    def _read_declaration(self, span: Span) -> None:
        if _CONSTANT.search(self._code, *span):
            return
        for variable in self._source.split(span, ","):
            name, *rest = self._source.split(variable, "=")
            if rest and "{" not in self._code[name.end : variable.end]:
                self.values.append(Span(name.end + 1, variable.end))

    def _can_be_dropped(self, span: Span) -> bool:
        """Without a result or a variable's first value, a program would not build or would read garbage."""
        if assignment := _ASSIGNED.match(self._code, span.start):
            return any(found[1] == assignment[1] for found in _ASSIGNED.finditer(self._code, 0, span.start))
        return not re.match(r"return\b", self._code[span.start : span.end])

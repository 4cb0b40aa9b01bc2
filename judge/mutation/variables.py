"""Which variables could stand at a place in a source. A wrong guess only gives a mutant that fails."""

import re
from collections import defaultdict

from judge.mutation.edits import SourceText, Span

_TYPE = r"\b(?:int|long|short|char|float|double|unsigned|ll|LL|size_t|u?int\d+_t)\b"
_DECLARATION = re.compile(rf"{_TYPE}((?:\[\])*)(?!\s*{_TYPE})")
_DECLARATOR = re.compile(r"\s*(\w+)\s*((?:\[[^\]]*\])*)\s*(?:[=:]|$)")
_BODY = re.compile(r"[^;{]*.")
_IN_PYTHON = re.compile(r"(?m)(?:^[ \t]*|\bfor )([\w, ]+?) *(?:=(?!=)| in )|\bdef \w+\(([\w, ]*)")


class Variables:
    def __init__(self, source: SourceText) -> None:
        self._scopes: list[tuple[str, int, Span]] = []
        """Each has a name, its number of indexes, and where it can be seen."""
        self._uses = defaultdict(list)
        for found in re.finditer(r"\w+", source.code):
            self._uses[found[0]].append(found.start())
        if not source.is_python:
            for found in _DECLARATION.finditer(source.untyped_code):
                self._read_declaration(source, found)
            return
        for found in _IN_PYTHON.finditer(source.code):
            for name in re.findall(r"(?:^|,) *([A-Za-z]\w*) *(?=,|$)", found[1] or found[2]):
                indexes = 1 if re.search(rf"\b{name}\[", source.code) else 0
                self._scopes.append((name, indexes, Span(found.start(), len(source.code))))

    def near(self, position: int, like: str = "") -> list[str]:
        """List those that take as many indexes as `like`, or else none. The one used nearest comes first."""
        visible = {
            name: indexes for name, indexes, scope in self._scopes if scope.start <= position <= scope.end
        }
        names = [name for name in visible if visible[name] == visible.get(like, 0)]
        return sorted(names, key=lambda name: min(abs(use - position) for use in self._uses[name]))

    def _read_declaration(self, source: SourceText, found: re.Match[str]) -> None:
        code, start = source.untyped_code, found.end()
        around = [opener for opener, closer in source.closers.items() if opener < start <= closer]
        end = source.closers[max(around)] if around else len(code)
        semicolon = code.find(";", start, end)
        declarators = source.split(Span(start, end if semicolon < 0 else semicolon), ",")
        # A parameter, or the variable of a loop, is seen in the body that follows.
        if code[end : end + 1] == ")" and (body := _BODY.match(code, end)):
            end = source.closers.get(body.end() - 1, body.end())
        for part in declarators:
            if not (declared := _DECLARATOR.match(code, *part)):
                break
            self._scopes.append((declared[1], (found[1] + declared[2]).count("["), Span(part.end, end)))

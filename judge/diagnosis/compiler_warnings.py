"""Reading the compiler's warnings, with the repairs that it suggests."""

import re
from typing import NamedTuple

from judge.diagnosis.investigation import Edit, Investigation, Place

_WARNING = re.compile(r"(.+?):(\d+):(\d+): warning: (.*) \[-W([\w+-]+)=?\d?\]")
_FUNCTION = re.compile(r".+: In (?:\w+ )?function '(?:.*?)([\w:~]+)(?:\(.*)?':")
_DECLARATION = re.compile(r"(.+?):(\d+):(\d+): note: '(\w+)' was declared here")
_FIX = re.compile(r'fix-it:"(.+)":\{(\d+):(\d+)-\2:(\d+)\}:"([^\\]*)"')


class CompilerWarning(NamedTuple):
    place: Place
    column: int
    text: str
    option: str
    """The option that governs it, such as `format`."""
    function: str
    variable: str = ""
    repair: tuple[Edit, ...] = ()
    """The compiler's own fix or, for an uninitialised variable, an initialiser."""

    def __str__(self) -> str:
        return f"{self.place.file}:{self.place.line}: {self.text}"


def read_warnings(investigation: Investigation, said: str) -> list[CompilerWarning]:
    """Leaves out what concerns a library or the problem's own files."""
    warnings: list[CompilerWarning] = []
    function, is_own = "", False
    for line in said.replace("‘", "'").replace("’", "'").splitlines():
        if match := _FUNCTION.fullmatch(line):
            function = match[1]
        elif match := _WARNING.fullmatch(line):
            place = investigation.place(match[1], match[2])
            is_own = place is not None
            if place:
                warnings.append(CompilerWarning(place, int(match[3]), match[4], match[5], function))
        elif is_own:
            warnings[-1] = _with_detail(investigation, warnings[-1], line)
    return warnings


def _with_detail(investigation: Investigation, warning: CompilerWarning, line: str) -> CompilerWarning:
    match = _FIX.fullmatch(line) or _DECLARATION.fullmatch(line)
    place = investigation.place(match[1], match[2]) if match else None
    if not match or not place:
        return warning
    if match.re is _FIX:
        return warning._replace(repair=(*warning.repair, Edit(place, int(match[3]), int(match[4]), match[5])))
    source = investigation.source_bytes(place)
    declarator = re.compile(rb"\w+(\s*\[[^]]*\])*").match(source, int(match[3]) - 1)
    if not declarator:
        return warning
    end = declarator.end() + 1
    return warning._replace(variable=match[4], repair=(Edit(place, end, end, " = {0}"),))

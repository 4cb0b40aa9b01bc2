"""Reading the compiler's warnings, with the repairs that it suggests."""

import re
from typing import NamedTuple

from judge.diagnosis.investigation import Edit, Fault, Investigation, Place

_WARNING = re.compile(r"(.+?):(\d+):(\d+): warning: (.*) \[-W([\w+-]+)=?\d?\]")
_FUNCTION = re.compile(r".+: In (?:\w+ )?function '(?:.*?)([\w:~]+)(?:\(.*)?':")
_INLINED = re.compile(r" +inlined from '.*' at (.+):(\d+):\d+[,:]")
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
    function, is_own, caller = "", False, None
    for line in said.replace("‘", "'").replace("’", "'").splitlines():
        if match := _FUNCTION.fullmatch(line):
            function, caller = match[1], None
        elif match := _INLINED.fullmatch(line):
            caller = caller or investigation.place(match[1], match[2])
        elif match := _WARNING.fullmatch(line):
            # An unset value that is given to the library, as to cout, is met inside the library.
            place = investigation.place(match[1], match[2]) or (caller if "uninit" in match[5] else None)
            is_own, caller = place is not None, None
            if place:
                warning = CompilerWarning(place, int(match[3]), match[4], match[5], function)
                warnings.append(_with_repair(warning))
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


def _with_repair(warning: CompilerWarning) -> CompilerWarning:
    """The compiler has no fix for a missing argument. Taking the conversion out shows whether it runs."""
    if not re.match(r"format '%.*?' expects a matching", warning.text):
        return warning
    return warning._replace(repair=(Edit(warning.place, warning.column, warning.column + 1, "%"),))


def wrong_format(warning: CompilerWarning) -> Fault:
    match = re.match(r"format '(.*?)' expects argument of type '(.*?)'.*? has type '(.*?)'", warning.text)
    if not match:
        return Fault("format", warning.place, f"The format does not fit its arguments: {warning.text}.")
    conversion, wanted, given = match.groups()
    # The compiler's fix always changes the format, though the argument is often what is wrong.
    advice = ""
    if wanted == f"{given} *":
        advice = "; put & before the variable"
    elif given == f"{wanted} *":
        advice = "; give it the value itself, with no &"
    elif wanted == "double" and given.endswith("int"):
        advice = "; convert it with (double), before any division"
    elif (wanted, given) == ("char *", "int"):
        advice = "; write %d for a number, or %c for a character"
    elif warning.repair:
        advice = f"; write {warning.repair[0].text}"
    message = f"The format {conversion} is for the type '{wanted}', but is given '{given}'{advice}."
    return Fault("format", warning.place, message)

"""Reading the compiler's warnings, with the repairs that it suggests."""

import re
from typing import NamedTuple

from judge.diagnosis.investigation import Fault, Investigation, LineEdit, Place

_WARNING = re.compile(r"(.+?):(\d+):(\d+): warning: (.*) \[-W([\w+-]+)=?\d?\]")
_FUNCTION = re.compile(r".+: In (?:\w+ )?function '(?:.*?)([\w:~]+)(?:\(.*)?':")
_INLINED = re.compile(r" +inlined from '.*' at (.+):(\d+):\d+[,:]")
_DECLARATION = re.compile(r"(.+?):(\d+):(\d+): note: '(\w+)' was declared here")
_FIX = re.compile(r'fix-it:"(.+)":\{(\d+):(\d+)-\2:(\d+)\}:"([^\\]*)"')
_CLANGS_NOTE = re.compile(r"(.+?):(\d+):(\d+): note: (?:initialize the variable '(\w+)'|uninitialized use).*")
# What clang says is put in GCC's words, which the rest reads.
_CLANGS_WORDS = {
    r"more '%' conversions than data arguments \[.*": "format '%' expects a matching argument [-Wformat]",
    r"format specifies type ('.*?').* has type": r"format expects argument of type \1, but it has type",
    r"non-void function does not return a value.* \[": "control reaches end of non-void function [",
}


class CompilerWarning(NamedTuple):
    place: Place
    column: int
    text: str
    option: str
    """The option that governs it, such as `format`."""
    function: str
    variable: str = ""
    repair: tuple[LineEdit, ...] = ()
    """The compiler's own fix or, for an uninitialised variable, an initialiser."""

    def __str__(self) -> str:
        return f"{self.place.file}:{self.place.line}: {self.text}"


def read_warnings(investigation: Investigation, said: str) -> list[CompilerWarning]:
    """Leaves out what concerns a library or the problem's own files."""
    warnings: list[CompilerWarning] = []
    function, is_own, caller = "", False, None
    for clangs, gccs in _CLANGS_WORDS.items():
        said = re.sub(f"warning: {clangs}", f"warning: {gccs}", said)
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
                warnings.append(_with_repair(investigation, warning))
        elif is_own:
            warnings[-1] = _with_detail(investigation, warnings[-1], line)
    return warnings


def _with_detail(investigation: Investigation, warning: CompilerWarning, line: str) -> CompilerWarning:
    match = _FIX.fullmatch(line) or _DECLARATION.fullmatch(line) or _CLANGS_NOTE.fullmatch(line)
    place = investigation.place(match[1], match[2]) if match else None
    if not match or not place or warning.variable:
        return warning
    if match.re is _CLANGS_NOTE:
        if not match[4]:
            return warning._replace(place=place)
        return warning._replace(
            variable=match[4], repair=(LineEdit(place, int(match[3]), int(match[3]), " = {0}"),)
        )
    if match.re is _FIX:
        return warning._replace(
            repair=(*warning.repair, LineEdit(place, int(match[3]), int(match[4]), match[5]))
        )
    source = investigation.source_bytes(place)
    declarator = re.compile(rb"\w+(\s*\[[^]]*\])*").match(source, int(match[3]) - 1)
    if not declarator:
        return warning
    end = declarator.end() + 1
    used_at = _place_of_use(investigation, match[4], place, warning.place)
    return warning._replace(place=used_at, variable=match[4], repair=(LineEdit(place, end, end, " = {0}"),))


def _place_of_use(investigation: Investigation, variable: str, declared: Place, warned: Place) -> Place:
    """Newer GCCs may blame a later line, which the value has reached under another name."""
    between = [declared._replace(line=line) for line in range(declared.line + 1, warned.line)]
    reads = re.compile(rf"\b{variable}\b(?!\s*=[^=])")
    return next(
        (each for each in (warned, *between) if reads.search(investigation.source_line(each))), warned
    )


def _with_repair(investigation: Investigation, warning: CompilerWarning) -> CompilerWarning:
    """The compiler has no fix for a missing argument. Taking the conversion out shows whether it runs.

    Nor has clang one for a needless `&`.
    """
    place, column = warning.place, warning.column
    if re.match(r"format '%.*?' expects a matching", warning.text):
        return warning._replace(repair=(LineEdit(place, column, column + 1, "%"),))
    is_address = investigation.source_bytes(place)[column - 1 : column] == b"&"
    if is_address and re.fullmatch(r"format expects .* '(.*)', but it has type '\1 \*'", warning.text):
        return warning._replace(repair=(LineEdit(place, column, column + 1, " "),))
    return warning


def wrong_format(warning: CompilerWarning) -> Fault:
    match = re.match(
        r"format (?:'(.*?)' )?expects argument of type '(.*?)'.*? has type '(.*?)'", warning.text
    )
    if not match:
        return Fault("format", warning.place, f"The format does not fit its arguments: {warning.text}.")
    conversion, wanted, given = match.groups()
    # The compiler's fix always changes the format, though the argument is often what is wrong.
    advice = ""
    if wanted == f"{given} *":
        advice = "; put & before the variable"
    elif given == f"{wanted} *":
        advice = "; give it the value itself, with no &"
    elif wanted == "double" and given.endswith(("int", "long")):
        advice = "; convert it with (double), before any division"
    elif (wanted, given) == ("char *", "int"):
        advice = "; write %d for a number, or %c for a character"
    elif warning.repair:
        advice = f"; write {warning.repair[0].text}"
    subject = f"The format {conversion}" if conversion else "The format"
    message = f"{subject} is for the type '{wanted}', but is given '{given}'{advice}."
    return Fault("format", warning.place, message)

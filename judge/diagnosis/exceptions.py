"""An uncaught exception, at the innermost line of the solution's own code."""

import re

from judge.diagnosis.investigation import Investigation, Place
from judge.judging.case import Replay
from judge.model.cause import Cause

_MOST_REPORTS = 5
# These match at the start of the exception's words, since its message may quote anything.
_KINDS = {
    "recursion": r"RecursionError|java.lang.StackOverflowError|RangeError: Maximum call stack|stack overflow",
    "assertion": r"(java.lang.)?AssertionError|'?assertion .*failed",
}


def uncaught_exception(investigation: Investigation, replay: Replay) -> Cause | None:
    settings, stderr = investigation.settings, replay.stderr
    reports = list(re.finditer(settings["report"], stderr, re.MULTILINE)) if "report" in settings else []
    if not reports:
        return None
    last = reports[-1]
    words = " ".join(last[last.lastindex or 0].split()).rstrip(".")
    kind = "exception"
    for name, pattern in _KINDS.items():
        if re.match(pattern, words):
            kind = name
    place = None
    if "frame" in settings:
        # The JVM leaves out the frames that a wrapped exception shares with the one before it.
        for report in reports[-_MOST_REPORTS:]:
            place = _innermost(investigation, stderr[report.start() :]) or place
    return investigation.cause(kind, place, f"The program stops with {words}.")


def _innermost(investigation: Investigation, trace: str) -> Place | None:
    frames = re.findall(investigation.settings["frame"], trace, re.MULTILINE)
    if investigation.settings.get("innermost") == "last":
        frames.reverse()
    # The JVM names a file without its folder.
    paths = {name.rpartition("/")[2]: name for name in investigation.own_files}
    for path, line in frames:
        if place := investigation.place(path, line) or investigation.place(paths.get(path, path), line):
            return place
    return None

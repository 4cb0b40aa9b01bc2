"""An uncaught exception, at the innermost line of the solution's own code."""

import re

from judge.diagnosis.investigation import Investigation, Place
from judge.judging.case import Replay
from judge.model.cause import Cause

_KINDS = {
    "recursion": r"RecursionError|StackOverflowError|Maximum call stack",
    "assertion": r"AssertionError|assertion .*failed",
}


def uncaught_exception(investigation: Investigation, replay: Replay) -> Cause | None:
    settings, stderr = investigation.settings, replay.stderr
    reports = (
        list(re.finditer(settings.get("report", ""), stderr, re.MULTILINE)) if "report" in settings else []
    )
    if not reports:
        return None
    report = reports[-1]
    frames = (
        re.findall(settings["frame"], stderr[report.start() :], re.MULTILINE) if "frame" in settings else []
    )
    if settings.get("innermost") == "last":
        frames.reverse()
    words = " ".join(report[report.lastindex or 0].split()).rstrip(".")
    kind = "exception"
    for name, pattern in _KINDS.items():
        if re.search(pattern, words):
            kind = name
    return investigation.cause(kind, _innermost(investigation, frames), f"The program stops with {words}.")


def _innermost(investigation: Investigation, frames: list[tuple[str, str]]) -> Place | None:
    # The JVM names a file without its folder.
    paths = {name.rpartition("/")[2]: name for name in investigation.own_files}
    for path, line in frames:
        if place := investigation.place(path, line) or investigation.place(paths.get(path, path), line):
            return place
    return None

"""An uncaught exception, at the innermost line of the solution's own code."""

import re

from judge.diagnosis.investigation import Fault, Investigation, Place
from judge.diagnosis.samples import with_python_probe
from judge.judging.case import Replay

# These match at the start of the exception's words, since its message may quote anything.
_KINDS = {
    "recursion": r"RecursionError|java.lang.StackOverflowError|RangeError: Maximum call stack|stack overflow",
    "assertion": r"(java.lang.)?AssertionError|'?assertion .*failed",
}


def uncaught_exception(investigation: Investigation, replay: Replay) -> Fault | None:
    settings, stderr, status = investigation.settings, replay.stderr, replay.execution.status
    if "report" not in settings or (status > 0 and str(status) != settings.get("status", str(status))):
        return None
    if settings.get("probe") == "python" and not investigation.case.test:
        stderr = _pythons_own_report(investigation)
    reports = list(re.finditer(settings["report"], stderr, re.MULTILINE))
    if not reports:
        return None
    last = reports[-1]
    group = last.lastindex or 0
    words = " ".join(last[group].split()).rstrip(".")
    kind = "exception"
    for name, pattern in _KINDS.items():
        if re.match(pattern, words):
            kind = name
    # Python's frames come before the words, as do those of the exceptions that wrap this one in Java.
    place = _innermost(investigation, stderr[last.start(group) :]) or _innermost(investigation, last[0])
    return Fault(kind, place, f"The program stops with {words}.")


def _pythons_own_report(investigation: Investigation) -> str:
    """A traceback that the program prints looks just like one of an exception that nothing catches."""
    worker, limits = investigation.worker, investigation.result.limits
    environment = {"JUDGE_PROBE": "exception"}
    replay = investigation.replay(worker, investigation.build(worker), limits, environment, with_python_probe)
    return replay.stderr.partition("\n@uncaught\n")[2] if replay else ""


def _innermost(investigation: Investigation, trace: str) -> Place | None:
    settings = investigation.settings
    frames = re.findall(settings["frame"], trace, re.MULTILINE) if "frame" in settings else []
    if settings.get("innermost") == "last":
        frames.reverse()
    # The JVM names a file without its folder.
    paths = {name.rpartition("/")[2]: name for name in investigation.own_files}
    paths |= {name: name for name in investigation.own_files}
    return investigation.innermost((paths.get(path, path), line) for path, line in frames)

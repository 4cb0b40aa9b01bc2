"""Where Valgrind is installed, it finds the line at which an uninitialised value is first used."""

import re
import shutil
from functools import partial

from judge.diagnosis.compiler_warnings import CompilerWarning
from judge.diagnosis.investigation import Fault, Investigation, Place
from judge.judging.case import Replay
from judge.judging.leaks import under_valgrind
from judge.model.verdict import Verdict
from judge.running.worker import Worker

UNSET = "uninitialised"

_OPTIONS = "--quiet --fullpath-after= --num-callers=40 --exit-on-first-error=yes --error-exitcode=99"
_USE = re.compile(r"^==\d+== .*uninitialised.*\n((?:==\d+== +(?:at|by) .*\n)+)", re.MULTILINE)
_FRAME = re.compile(r"\(([^()]*):(\d+)\)$", re.MULTILINE)
# It runs a program some 50 times slower.
_SLOWEST_CASE_S = 0.1


def run_valgrind(investigation: Investigation, worker: Worker, time_s: float) -> Replay | None:
    valgrind = shutil.which("valgrind")
    if not valgrind or (not investigation.passed_a_limit and investigation.result.time_s > _SLOWEST_CASE_S):
        return None
    program, limits = investigation.build(worker, ["valgrind"]), investigation.limits_under_checks(time_s)
    # An unset byte that is printed is noticed only as it leaves the buffer.
    environment = {"JUDGE_PROBE": "unbuffered"}
    return investigation.replay(
        worker, program, limits, environment, partial(under_valgrind, valgrind, _OPTIONS.split())
    )


def first_unset_use(
    investigation: Investigation, watched: Replay | None, warnings: list[CompilerWarning]
) -> Fault | None:
    # Under any other verdict, the use came after an interactor had left.
    is_stopped = watched and watched.result.verdict in (Verdict.RE, Verdict.TLE)
    use = _USE.search(watched.stderr) if watched and is_stopped else None
    place = investigation.innermost(_FRAME.findall(use[1])) if use else None
    if not use or not place:
        return None
    if re.search(r": _*(GI_)?str[a-z]+", use[1].partition("\n")[0]):
        return Fault(UNSET, place, "A text on this line has no '\\0' at its end, or was never filled in.")
    named = [each for each in warnings if each.place == place and each.variable]
    return unset_at(place, named[0] if len(named) == 1 else None)


def unset_at(place: Place | None, warning: CompilerWarning | None = None) -> Fault:
    if warning:
        line = warning.repair[0].place.line
        declared = f"The variable '{warning.variable}' is declared at line {line} with no value"
        return Fault(UNSET, place, f"{declared}, and is used before it gets one.")
    subject = "This line" if place else "The program"
    message = f"{subject} uses a variable or an array element that has not been given a value."
    return Fault(UNSET, place, message)

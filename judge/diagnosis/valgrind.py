"""Where Valgrind is installed, it finds the line at which an uninitialised value is first used."""

import os
import re
from typing import NamedTuple

from judge.diagnosis.investigation import Investigation, Place
from judge.model.errors import BuildFailure
from judge.model.verdict import Verdict

_OPTIONS = (
    "--quiet --vgdb=no --read-inline-info=no --fullpath-after= --num-callers=40 "
    "--exit-on-first-error=yes --error-exitcode=99"
)
_USE = re.compile(r"^==\d+== .*uninitialised.*\n((?:==\d+== +(?:at|by) .*\n)+)", re.MULTILINE)
_FRAME = re.compile(r"\(([^()]*):(\d+)\)$", re.MULTILINE)
_TIME_S = 4.0
# It runs a program some 50 times slower.
_SLOWEST_CASE_S = 0.1


class Use(NamedTuple):
    place: Place
    in_text: bool
    """Whether the value was met in looking for the end of a string."""


def first_uninitialised_use(investigation: Investigation, valgrind: str) -> Use | None:
    result = investigation.result
    if result.verdict in (Verdict.WA, Verdict.RE, Verdict.AC) and result.time_s > _SLOWEST_CASE_S:
        return None
    try:
        program = investigation.build(investigation.worker, ("valgrind",))
    except BuildFailure:
        return None
    limits = investigation.limits_under_checks(_TIME_S)
    # An unset byte that is printed is noticed only as it leaves the buffer.
    command = investigation.command(program, limits, JUDGE_PROBE="unbuffered")
    home = os.path.dirname(os.path.dirname(os.path.realpath(valgrind)))
    reads = []
    if home != os.path.expanduser("~"):
        reads = [os.path.join(home, part) for part in ("bin", "lib", "libexec")]
    command = command._replace(
        argv=(valgrind, *_OPTIONS.split(), *command.argv), reads=(*command.reads, *reads)
    )
    replay = investigation.replay(investigation.worker, program, command)
    use = _USE.search(replay.stderr) if replay and replay.result.verdict is Verdict.RE else None
    places = investigation.places(_FRAME.findall(use[1])) if use else []
    if not use or not places:
        return None
    return Use(places[0], bool(re.search(r": _*(GI_)?str[a-z]+", use[1].partition("\n")[0])))

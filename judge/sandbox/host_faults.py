"""What the host may lack, so that a program which fails for want of it is not blamed."""

import os
import re
import resource
import signal
import sys
from typing import NamedTuple

from judge.model.execution import MOST_TASKS, OVERRUN, Execution
from judge.model.limits import KIB, Limits, format_size
from judge.sandbox import rlimits

NO_ROOM_BYTES = 256 * KIB
_USUAL_OPEN_FILES = 1024
_UNLIMITED = sys.maxsize
# This is how the system, and the runtimes that reserve addresses, say that they were refused something.
_REFUSED = (
    rb"(?i)cannot allocate|too many open|temporarily unavailable|file too large|size limit|MemoryError|"
    rb"bad_alloc|(?:out of|insufficient|virtual) memory|memory allocation|\bOOM\b|(?:new|native) thread|"
    rb"(?:not|failed to) (?:reserve|allocate|map)"
)
# GCC, clang and Go name themselves or their step here, where an error in a source has its line.
_CHILD_KILLED = rb"[^\s:]+: (?:fatal )?error: .*(?:Killed|Terminated)|.*/\w+: signal: (?:killed|terminated)"
_STACK_OVERFLOW_STATUSES = (-signal.SIGSEGV, -signal.SIGBUS, -signal.SIGABRT)


class LowLimit(NamedTuple):
    """A hard limit of the user's shell that is below what a program is due."""

    resource: int
    value: int
    message: str


def low_limits(limits: Limits) -> list[LowLimit]:
    needs = [
        (resource.RLIMIT_FSIZE, limits.output_bytes + 1, "-f", "the size of a file"),
        (resource.RLIMIT_NOFILE, _USUAL_OPEN_FILES, "-n", "open files"),
        (resource.RLIMIT_CPU, int(limits.time_s * OVERRUN) + 1, "-t", "seconds of CPU time"),
        (resource.RLIMIT_NPROC, 2 * MOST_TASKS, "-u", "processes"),
        # Runtimes reserve far more addresses than they use, so no amount is sure to do.
        (resource.RLIMIT_AS, _UNLIMITED, "-v", "virtual memory"),
        (resource.RLIMIT_DATA, _UNLIMITED, "-d", "the data segment"),
    ]
    if sys.platform != "darwin":  # No Mac allows more than 64 MiB.
        needs.append((resource.RLIMIT_STACK, rlimits.stack_bytes(limits.memory_bytes), "-s", "the stack"))
    low = []
    for limit, needed, option, subject in needs:
        value = (option == "-s" and rlimits.fixed_stack()) or rlimits.allowed(limit, needed)
        if value < needed:
            amount = str(value) if option in ("-n", "-t", "-u") else format_size(value)
            message = (
                f"this host limits {subject} to {amount} (ulimit -H {option}), less than a program is due. "
                "Start the judge from a shell without that limit"
            )
            low.append(LowLimit(limit, value, message))
    return low


def free_bytes(folder: str) -> int:
    disk = os.statvfs(folder)
    if disk.f_files and not disk.f_favail:
        return 0
    return disk.f_frsize * disk.f_bavail


def host_fault(execution: Execution, limits: Limits, temporary: str) -> str | None:
    """The fault of the host that may have spoilt a run, whose files lie in `temporary`."""
    # A program that cannot write its output often ends as if it had.
    if execution.exceeded is None and free_bytes(temporary) < NO_ROOM_BYTES:
        return f"the disk of {temporary} is full. Free some space, or set TMPDIR to another folder"
    if not execution.succeeded:
        for limit in low_limits(limits):
            if _may_explain(limit, execution, limits):
                return limit.message
    return None


def with_killed_child(compiled: Execution) -> Execution:
    """A compiler outlives the step that was killed, and reports that as its first error."""
    first = re.search(rb"(?m)^.*(?:error|signal):.*", compiled.stderr) if compiled.status > 0 else None
    is_killed = first and re.match(_CHILD_KILLED, first[0]) and not compiled.exceeded
    return compiled._replace(killed=True) if is_killed else compiled


def _may_explain(limit: LowLimit, execution: Execution, limits: Limits) -> bool:
    if execution.exceeded:
        return limit.resource == resource.RLIMIT_FSIZE and execution.exceeded in ("output", "files")
    match limit.resource:
        case resource.RLIMIT_CPU:
            return execution.status in (-signal.SIGKILL, -signal.SIGXCPU)
        case resource.RLIMIT_STACK:
            # From 3.14 on, Python sees the end of its stack coming and raises an exception.
            return execution.status in _STACK_OVERFLOW_STATUSES or b"Stack overflow" in execution.stderr
        case resource.RLIMIT_AS | resource.RLIMIT_DATA if execution.status == -signal.SIGSEGV:
            # C crashes on what it was refused without a word. The stack and the heap each need the room.
            return limit.value < 2 * rlimits.stack_bytes(limits.memory_bytes)
    return execution.status == -signal.SIGXFSZ or bool(re.search(_REFUSED, execution.stderr))

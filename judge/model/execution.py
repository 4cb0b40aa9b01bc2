"""What was measured of one run of a program, and the verdict that it earns before its output is read."""

import signal
from typing import Literal, NamedTuple

from judge.model.limits import Limits, format_size, format_time
from judge.model.verdict import Verdict

Excess = Literal["cpu", "wall", "memory", "output", "files", "entries", "processes", "idle"]

OVERRUN = 1.5
"""A program may run to this many times its CPU limit, so that a near miss shows its real time."""

MOST_TASKS = 256
"""Processes and threads at once."""


class Execution(NamedTuple):
    status: int
    """The exit status, or minus the signal."""
    cpu_s: float
    wall_s: float
    memory_bytes: int
    exceeded: Excess | None
    """The limit that was passed first."""
    starved: bool
    """Whether it was stopped by the wall guard while it was kept waiting for a core."""
    stderr: bytes
    """The head and the tail of what it wrote there."""
    stderr_bytes: int = 0
    """How much it wrote to stderr in all."""
    refused: str | None = None
    """The last thing that the sandbox refused it, such as "to open /home/s01/in.txt"."""
    interrupted: bool = False
    """Whether a signal may have made a call fail only because the call was waiting for the launcher."""
    killed: bool = False
    """Whether something outside the run ended it, as a host does that is short of memory."""

    @property
    def succeeded(self) -> bool:
        return self.status == 0 and self.exceeded is None


def failure_of(
    execution: Execution, limits: Limits, exception: str | None = None, out_of_heap: bool = False
) -> tuple[Verdict, str] | None:
    memory, output = format_size(limits.memory_bytes), format_size(limits.output_bytes)
    match execution.exceeded:
        case "cpu":
            return Verdict.TLE, f"CPU time passed the limit of {format_time(limits.time_s)}"
        case "wall":
            guard, used = format_time(limits.wall_s), format_time(execution.cpu_s)
            return Verdict.TLE, f"stopped by the wall guard of {guard}, with {used} of CPU used"
        case "memory":
            return Verdict.MLE, f"memory passed the limit of {memory}"
        case "output":
            return Verdict.OLE, f"output passed the limit of {output}"
        case "files":
            return Verdict.OLE, f"the files that it wrote passed the limit of {output}"
        case "entries":
            return Verdict.OLE, "it made more than 20,000 files, or a folder too deep or too closed to list"
        case "processes":
            return Verdict.RE, f"more than {MOST_TASKS} processes and threads"
    if out_of_heap:
        return Verdict.MLE, f"the heap ran out; it is sized to the limit of {memory}"
    if execution.status == 0:
        return None
    ending = _signal_words(-execution.status) if execution.status < 0 else f"exit status {execution.status}"
    message = f"{exception[:200]} ({ending})" if exception else ending
    return Verdict.RE, with_refusal(message, execution)


def deserves_another_run(execution: Execution, limits: Limits) -> bool:
    """Whether a busy machine, or the sandbox, could have caused the failure."""
    near_miss = execution.exceeded == "cpu" and execution.cpu_s < limits.time_s * OVERRUN
    # The JVM turns SIGTERM into this status. Any program may end with it, so it proves nothing.
    may_be_killed = execution.status == 128 + signal.SIGTERM
    return bool(interference(execution)) or execution.interrupted or near_miss or may_be_killed


def interference(execution: Execution) -> str | None:
    """Says what the host did to a run, if that leaves it without a verdict."""
    if execution.killed:
        return "was killed from outside, perhaps for want of memory; try again when more is free"
    if execution.starved:
        return "did not get its time, as the machine was too busy or paused; try again when it is idle"
    return None


def with_refusal(message: str, execution: Execution) -> str:
    """Adds to the message of a failure what the sandbox refused, which may be its cause."""
    if execution.refused:
        return f"{message}; the sandbox refused {execution.refused}"
    return message


def _signal_words(number: int) -> str:
    names = {member.value: member.name for member in signal.Signals}
    return f"killed by {names.get(number, f'signal {number}')}: {(signal.strsignal(number) or '').lower()}"

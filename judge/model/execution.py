"""What was measured of one run of a program."""

from typing import Literal, NamedTuple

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

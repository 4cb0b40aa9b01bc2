"""A spawner is confined once, then starts one program over and over and says how each run ended.

Its children inherit the confinement, so a case pays for neither a ruleset nor a filter.
"""

import os
import resource
import sys
from time import monotonic

from judge.sandbox.messages import TYPE_CHECKING, Channel, Ending

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


def peak_bytes(usage: resource.struct_rusage) -> int:
    return usage.ru_maxrss * _MAXRSS_UNIT


def serve(channel: Channel, start: "Callable[[Any, list[int]], int]") -> None:
    """Returns only where `start` returns 0, as in the child of a fork."""
    nothing = os.open(os.devnull, os.O_RDWR)
    for standard in range(3):
        os.dup2(nothing, standard)
    os.close(nothing)
    channel.send("ready")
    while True:
        try:
            _, fields, streams = channel.receive()
        except EOFError:
            os._exit(0)
        started = monotonic()
        try:
            pid = start(fields, streams)
        except (OSError, ValueError) as error:
            name = os.path.basename(fields.get("argv", ["Python"])[0])
            reason = getattr(error, "strerror", error)
            channel.send("not_started", {"reason": f"cannot start {name}: {reason}"})
            continue
        finally:
            for stream in streams:
                os.close(stream)
        if pid == 0:
            return
        _, status, usage = os.wait4(pid, 0)
        wall_s = monotonic() - started
        if os.WIFSIGNALED(status):
            _call_launcher()
        ending: Ending = {
            "status": os.waitstatus_to_exitcode(status),
            "cpu_s": usage.ru_utime + usage.ru_stime,
            "wall_s": wall_s,
            "peak_bytes": peak_bytes(usage),
            "spawner_peak_bytes": peak_bytes(resource.getrusage(resource.RUSAGE_SELF)),
        }
        channel.send("ended", ending)


def _call_launcher() -> None:
    """Makes a call that changes nothing. By its ticket the launcher sees if it missed the program's last."""
    try:
        os.setsid()
    except PermissionError:
        return

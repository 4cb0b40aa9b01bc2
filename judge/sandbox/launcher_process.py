"""The launcher: a small process that runs programs for one job, and cleans up when the judge goes."""

import _signal  # type: ignore[import-not-found]
import os
import sys

from judge.sandbox import rlimits
from judge.sandbox.folders import remove_folder
from judge.sandbox.messages import TYPE_CHECKING, Channel
from judge.sandbox.meter import Meter
from judge.sandbox.processes import ProcessTable, process_table
from judge.sandbox.station import StartError, Station, close_all_but
from judge.sandbox.supervisor import Supervisor

if sys.platform == "linux":
    from judge.sandbox.gatekeeper import Gatekeeper
    from judge.sandbox.holdings import Holdings
    from judge.sandbox.procfs import ProcfsTable

if TYPE_CHECKING:
    from typing import Any

CHANNEL_DESCRIPTOR = 3
_ENDING_SIGNALS = (_signal.SIGTERM, _signal.SIGHUP, _signal.SIGINT)


def _landlock_abi(highest: int) -> int:
    """Raises StartError, with what is missing, where the sandbox cannot be had."""
    from judge.sandbox.syscalls import AUDIT_ARCHITECTURES

    if sys.platform != "linux" or os.uname().machine not in AUDIT_ARCHITECTURES:
        missing = (
            "Linux on x86-64 or AArch64. On a Mac, run the judge in a Linux virtual machine or container"
        )
    elif not os.path.exists("/proc/thread-self/children"):
        missing = "a kernel with CONFIG_PROC_CHILDREN, and /proc mounted"
    else:
        from judge.sandbox import landlock

        try:
            if abi := min(landlock.version(), highest):
                return abi
        except OSError:
            pass
        missing = (
            "Landlock: Linux 5.13 or later, with 'landlock' in the lsm= boot option. "
            "On WSL, run 'wsl --update'. In a container, use Docker 23 or later"
        )
    raise StartError(f"cannot set up the sandbox: it needs {missing}")


class _Launcher:
    def __init__(self, judge: Channel, table: ProcessTable, highest_abi: int | None) -> None:
        self._judge = judge
        self._table = table
        self._highest_abi = highest_abi
        self._stations: dict[int, Station] = {}

    def serve(self) -> None:
        while True:
            request, streams = self._judge.receive()
            if isinstance(request, str):
                continue  # The run had already ended.
            try:
                self._judge.send(self._run(streams, **request))
            except StartError as error:
                self._retire(request["station"])
                self._table.end_members()
                self._judge.send(str(error))

    def _run(
        self,
        streams: list[int],
        *,
        station: int,
        setup: "dict[str, Any] | None",
        retired: list[int],
        argv: list[str],
        environment: dict[str, str],
        time_s: float,
        stop_at_cpu_s: float,
        wall_s: float,
        most_tasks: int,
        reports_closing: bool,
        stderr_kept_bytes: int,
        partner: int | None,
    ) -> object:
        for number in retired:
            self._retire(number)
        stderr, stderr_for_program = os.pipe()
        streams.append(stderr_for_program)
        meter = gatekeeper = supervisor = None
        try:
            try:
                if setup:
                    abi = 0 if self._highest_abi is None else _landlock_abi(self._highest_abi)
                    self._stations[station] = Station(streams, landlock_abi=abi, **setup)
                    self._table.spawners.add(self._stations[station].pid)
                place = self._stations[station]
                if place.listener and isinstance(self._table, ProcfsTable):
                    holdings = Holdings(self._table, streams)
                    meter = Meter(self._table, place, streams, time_s, most_tasks, holdings)
                    gatekeeper = Gatekeeper(place.listener, self._table, place, meter, holdings)
                else:
                    meter = Meter(self._table, place, streams, time_s, most_tasks, None)
                place.channel.send((argv, environment), streams)
            except OSError as error:
                raise StartError(f"cannot start the program: {error}") from None
            finally:
                for stream in streams:
                    os.close(stream)
            supervisor = Supervisor(
                self._judge,
                self._table,
                place,
                meter,
                stderr,
                stop_at_cpu_s,
                wall_s,
                stderr_kept_bytes,
                gatekeeper,
                partner,
            )
            return supervisor.watch(reports_closing)
        finally:
            os.close(stderr)
            if supervisor:
                supervisor.tripwires.cover([])
            if meter:
                meter.close()

    def _retire(self, number: int) -> None:
        if station := self._stations.pop(number, None):
            station.close()
            self._table.spawners.remove(station.pid)

    def close(self) -> None:
        for number in list(self._stations):
            self._retire(number)
        self._table.end_members()


def main(scratch: str, highest_abi: int | None) -> None:
    """`highest_abi` caps the Landlock version; None runs without the sandbox."""
    close_all_but(CHANNEL_DESCRIPTOR)
    judge = Channel(CHANNEL_DESCRIPTOR)
    rlimits.lift_soft_limits()
    if sys.platform == "linux":
        from judge.sandbox import kernel

        kernel.adopt_orphans()
    for number in _ENDING_SIGNALS:
        _signal.signal(number, lambda *_: judge.hang_up())
    launcher = _Launcher(judge, process_table(confined=highest_abi is not None), highest_abi)
    try:
        launcher.serve()
    except (EOFError, ConnectionError):
        pass
    finally:
        launcher.close()
        remove_folder(scratch)
    os._exit(0)

"""The launcher: a small process that runs programs for one worker, and cleans up when the judge goes."""

import _signal  # type: ignore[import-not-found]
import os
import sys

from judge.sandbox import rlimits
from judge.sandbox.folders import remove_folder
from judge.sandbox.interpreters import Interpreters
from judge.sandbox.messages import Channel, Request
from judge.sandbox.processes import ProcessTable
from judge.sandbox.procfs import ProcfsTable
from judge.sandbox.spawner_handle import SpawnerHandle, StartError, close_all_but
from judge.sandbox.supervisor import Supervisor

if sys.platform == "linux":
    from judge.sandbox import kernel

_CHANNEL_DESCRIPTOR = 3


class _RequestLoop:
    def __init__(self, judge: Channel, scratch: str, highest_abi: int | None) -> None:
        self._judge = judge
        self._highest_abi = highest_abi
        self._table = _process_table(confined=highest_abi is not None)
        self._spawners: dict[str, SpawnerHandle] = {}
        """Each spawner has its own working folder, and is known by it."""
        self._interpreters = Interpreters(scratch, highest_abi, self._table.spawners)

    def serve(self) -> None:
        while True:
            tag, request, streams = self._judge.receive()
            if tag != "run":
                continue  # The run that was to be stopped had already ended.
            for folder in request["retired"]:
                self._retire(folder)
            try:
                self._judge.send("ended", self._run(request, streams))
            except StartError as error:
                self._retire(request["setup"]["folder"], has_failed=True)
                self._table.end_members()
                self._judge.send(error.tag, {"reason": str(error)})

    def close(self) -> None:
        for folder in list(self._spawners):
            self._retire(folder)
        self._interpreters.close()
        self._table.end_members()

    def _run(self, request: Request, streams: list[int]) -> dict[str, object]:
        # The writing end stays open here too, so that the program's exit does not wake the launcher twice.
        stderr, stderr_for_program = os.pipe()
        try:
            return self._start(request, [*streams, os.dup(stderr_for_program)], stderr).watch()
        finally:
            os.close(stderr)
            os.close(stderr_for_program)

    def _start(self, request: Request, streams: list[int], stderr: int) -> Supervisor:
        folder = request["setup"]["folder"]
        try:
            if request["setup"]["warm"]:
                spawner = self._interpreters.spawner_for(request["setup"], streams)
                supervisor = Supervisor(self._judge, self._table, spawner, request, streams, stderr)
                self._interpreters.start_run(spawner, request, streams)
                return supervisor
            if folder not in self._spawners:
                self._spawners[folder] = SpawnerHandle(request["setup"], streams, self._highest_abi)
                self._table.spawners.add(self._spawners[folder].pid)
            spawner = self._spawners[folder]
            supervisor = Supervisor(self._judge, self._table, spawner, request, streams, stderr)
            start = {"argv": request["argv"], "environment": request["environment"]}
            spawner.channel.send("start", start, streams)
            return supervisor
        except OSError as error:
            raise StartError(f"cannot start the program: {error}") from None
        finally:
            for stream in streams:
                os.close(stream)

    def _retire(self, folder: str, has_failed: bool = False) -> None:
        self._interpreters.retire(folder, with_spawner=has_failed)
        if spawner := self._spawners.pop(folder, None):
            spawner.close()
            self._table.spawners.remove(spawner.pid)


def _process_table(confined: bool) -> ProcessTable:
    if confined and sys.platform == "linux":
        return ProcfsTable()
    # Importing psutil would more than double the time that a launcher takes to start.
    from judge.sandbox.portable import PortableTable

    return PortableTable()


def main(scratch: str, highest_abi: int | None) -> None:
    """`highest_abi` caps the Landlock version; None runs without the sandbox."""
    close_all_but(_CHANNEL_DESCRIPTOR)
    judge = Channel(_CHANNEL_DESCRIPTOR)
    rlimits.lift_soft_limits()
    if sys.platform == "linux":
        kernel.adopt_orphans()
    for number in (_signal.SIGTERM, _signal.SIGHUP, _signal.SIGINT):
        _signal.signal(number, lambda *_: judge.hang_up())
    launcher = _RequestLoop(judge, scratch, highest_abi)
    try:
        launcher.serve()
    except (EOFError, ConnectionError):
        pass
    finally:
        launcher.close()
        remove_folder(scratch)
    os._exit(0)

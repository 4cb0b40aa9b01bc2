"""The process table on psutil, for running without the sandbox on any Unix."""

from contextlib import suppress
from time import monotonic

import psutil

from judge.sandbox.processes import ProcessTable


class PortableTable(ProcessTable):
    def __init__(self) -> None:
        super().__init__()
        self._seen: set[psutil.Process] = set()
        self._queues: dict[int, tuple[float, float]] = {}
        """By process: its time in the queue, and its time off a core when that was last read."""

    def members(self) -> list[int]:
        # Only Linux hands orphans to the launcher, so those that were seen once are remembered.
        below = set(psutil.Process().children(recursive=True))
        for orphan in self._seen - below:
            with suppress(psutil.Error):
                if orphan.is_running() and orphan.status() != psutil.STATUS_ZOMBIE:
                    below.update([orphan], orphan.children(recursive=True))
        self._seen = {process for process in below if process.pid not in self.spawners}
        return [process.pid for process in self._seen]

    def descendants(self, ancestor: int) -> list[int]:
        with suppress(psutil.Error):
            return [process.pid for process in psutil.Process(ancestor).children(recursive=True)]
        return []

    def cpu_s(self, pid: int) -> float:
        with suppress(psutil.Error):
            times = psutil.Process(pid).cpu_times()
            return times.user + times.system
        return 0.0

    def size(self, pid: int) -> tuple[int, int, int]:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            resident = process.memory_info().rss
            return resident, resident, process.num_threads()
        return 0, 0, 1

    def joint_bytes(self, pids: list[int]) -> int:
        total = 0
        for pid in pids:
            with suppress(psutil.Error):
                try:
                    memory = psutil.Process(pid).memory_full_info()
                    total += getattr(memory, "pss", memory.uss)
                except psutil.AccessDenied:  # On macOS only root may ask.
                    total += psutil.Process(pid).memory_info().rss
        return total

    def queued_s(self, pid: int) -> float:
        """An estimate: a process that is ready to run is taken to have been so since the last look."""
        off_core_s = monotonic() - self.cpu_s(pid)
        queued_s, earlier_s = self._queues.get(pid, (0.0, off_core_s))
        if self.is_running(pid):
            queued_s += off_core_s - earlier_s
        self._queues[pid] = queued_s, off_core_s
        return queued_s

    def is_running(self, pid: int) -> bool:
        return _status(pid) == psutil.STATUS_RUNNING

    def is_stopped(self, pid: int) -> bool:
        return _status(pid) == psutil.STATUS_STOPPED


def _status(pid: int) -> str | None:
    with suppress(psutil.Error):
        return psutil.Process(pid).status()
    return None

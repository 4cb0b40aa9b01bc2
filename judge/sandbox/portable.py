"""The process table on psutil, for running without the sandbox on any Unix."""

from contextlib import suppress

import psutil

from judge.sandbox.processes import ProcessTable


class PortableTable(ProcessTable):
    def __init__(self) -> None:
        super().__init__()
        self._launcher = psutil.Process()
        self._seen: set[psutil.Process] = set()

    def members(self) -> list[int]:
        # Only Linux hands orphans to the launcher, so those that were seen once are remembered.
        below = set(self._launcher.children(recursive=True))
        for orphan in self._seen - below:
            with suppress(psutil.Error):
                if orphan.is_running() and orphan.status() != psutil.STATUS_ZOMBIE:
                    below.update([orphan], orphan.children(recursive=True))
        self._seen = {process for process in below if process.pid not in self.spawners}
        return [process.pid for process in self._seen]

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
                memory = psutil.Process(pid).memory_full_info()
                total += getattr(memory, "pss", memory.uss)
        return total

    def queued_s(self, pid: int, wall_s: float) -> float:
        return wall_s - self.cpu_s(pid) if self.is_running(pid) else 0.0

    def is_running(self, pid: int) -> bool:
        with suppress(psutil.Error):
            return psutil.Process(pid).status() == psutil.STATUS_RUNNING
        return False

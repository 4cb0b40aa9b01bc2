"""What a launcher needs to know of the processes below it. A process that has gone reads as zero."""

import os
from resource import struct_rusage
from time import sleep

_SIGKILL = 9


class ProcessTable:
    def __init__(self) -> None:
        self.spawners: set[int] = set()

    def members(self) -> list[int]:
        """The processes of the present run: everything below the launcher but its spawners."""
        return [pid for pid in self.descendants(os.getpid()) if pid not in self.spawners]

    def descendants(self, ancestor: int) -> list[int]:
        raise NotImplementedError

    def cpu_s(self, pid: int) -> float:
        """The CPU time of its threads, without that of its children."""
        raise NotImplementedError

    def size(self, pid: int) -> tuple[int, int, int]:
        """Resident bytes now, resident bytes at the peak, and threads."""
        raise NotImplementedError

    def joint_bytes(self, pids: list[int]) -> int:
        """Resident bytes of them all, with shared pages counted once."""
        raise NotImplementedError

    def queued_s(self, pid: int) -> float:
        """How long it has been ready to run without a core."""
        raise NotImplementedError

    def is_running(self, pid: int) -> bool:
        """Whether it is on a core or ready for one."""
        raise NotImplementedError

    def is_stopped(self, pid: int) -> bool:
        raise NotImplementedError

    def is_napping(self, pid: int) -> bool:
        """Whether it is known to sleep for a set time, and so will go on by itself."""
        return False

    def holds(self, pid: int, inode: int) -> bool:
        """Whether it may have this file open. Without /proc there is no telling."""
        return True

    def groups(self, pids: list[int]) -> set[int]:
        """The groups of these processes, leaving out a spawner's, where a new program is for a moment."""
        groups = set()
        for pid in pids:
            try:
                groups.add(os.getpgid(pid))
            except OSError:
                continue
        return groups - self.spawners

    def has_leftovers(self) -> bool:
        """Whether anything still runs, once the main process has been waited for."""
        return bool(self.members())

    def kill_members(self) -> bool:
        """Returns whether there were any. Whole groups go at once, which no forking can outrun."""
        members = self.members()
        for target in [-group for group in self.groups(members)] + members:
            try:
                os.kill(target, _SIGKILL)
            except OSError:
                continue
        return bool(members)

    def reap_orphans(self, pids: list[int]) -> list[struct_rusage]:
        """Returns what was used by each of these that has ended and was ours to wait for."""
        reaped = []
        for pid in pids:
            try:
                ended, _, usage = os.wait4(pid, os.WNOHANG)
            except ChildProcessError:
                continue
            if ended:
                reaped.append(usage)
        return reaped

    def end_members(self) -> None:
        while self.kill_members():
            sleep(0.0005)
            self.reap_orphans(self.members())

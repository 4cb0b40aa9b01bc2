"""Memory and files that a run holds where neither its resident size nor its working folder shows them."""

import fcntl
import os
import stat
import sys

from judge.sandbox import kernel
from judge.sandbox.procfs import ProcfsTable, descriptor_field

_FIONREAD = 0x541B
# A buffer that cannot be looked into is taken to be full.
_FULL_PIPE, _FULL_SOCKET = 64 << 10, 208 << 10
# The launcher must not run out of descriptors. A file past this many counts until the run ends.
_MOST_PINNED = 512
_SURVEY_AFTER_HOLDS = 64


class HiddenUsage:
    def __init__(self, table: ProcfsTable, streams: list[int]) -> None:
        self._table = table
        self._standard = {os.fstat(stream).st_ino for stream in streams}
        self._pinned: dict[int, int] = {}
        """The launcher's descriptors, by inode, for the files that the run has removed."""
        self._shared: dict[int, int] = {}
        """The size of each piece of shared memory, by inode."""
        self._holds = 0
        self._lost_sight_bytes = 0
        self.file_bytes = 0
        self._buffer_bytes = 0

    def hold(self, pinned: int) -> None:
        """Takes over a descriptor for a file that is about to lose its name."""
        file = os.fstat(pinned)
        if file.st_ino in self._pinned:
            os.close(pinned)
        elif len(self._pinned) >= _MOST_PINNED:
            self._lost_sight_bytes += file.st_size
            os.close(pinned)
        else:
            self._pinned[file.st_ino] = pinned
            self._holds += 1
            if self._holds % _SURVEY_AFTER_HOLDS == 0:
                self.survey(self._table.members())

    def survey(self, members: list[int]) -> None:
        nameless: dict[int, int] = {}
        buffers: dict[int, int] = {}
        shared: dict[int, int] = {}
        mapped: set[int] = set()
        in_flight = 0
        for pid in members:
            for number, file in self._table.open_files(pid).items():
                if file.st_ino in self._standard or file.st_ino in buffers:
                    continue
                if stat.S_ISREG(file.st_mode) and not file.st_nlink:
                    nameless[file.st_ino] = file.st_size
                elif stat.S_ISFIFO(file.st_mode):
                    buffers[file.st_ino] = _unread_bytes(pid, number, _FULL_PIPE)
                elif stat.S_ISSOCK(file.st_mode):
                    buffers[file.st_ino] = _unread_bytes(pid, number, _FULL_SOCKET)
                    in_flight += int(descriptor_field(pid, number, b"scm_fds"))
            for inode, end, is_memory in self._table.nameless_mappings(pid):
                mapped.add(inode)
                if is_memory:
                    # All of it lives on while any part is mapped.
                    shared[inode] = max(end, shared.get(inode, 0), self._shared.get(inode, 0))
        for inode, pinned in list(self._pinned.items()):
            file = os.fstat(pinned)
            # A descriptor that is on its way through a socket could be for any of them.
            if not file.st_nlink and (inode in mapped or inode in nameless or in_flight):
                nameless[inode] = file.st_size
            elif not file.st_nlink:
                os.close(self._pinned.pop(inode))
        self._shared = shared
        self.file_bytes = sum(nameless.values()) + self._lost_sight_bytes
        self._buffer_bytes = sum(buffers.values()) + in_flight * _FULL_SOCKET

    def memory_bytes(self, members: list[int]) -> int:
        """All the memory of the run at the last survey, or 0 if the resident size tells it."""
        if not self._buffer_bytes and not self._shared:
            return 0
        resident = self._table.joint_bytes(members)
        dropped = sum(self._shared.values()) - self._table.resident_shared_bytes(members)
        # Shared pages cost nothing until they are touched, and each first touch is a page fault.
        with_dropped = min(resident + dropped, self._table.faulted_bytes(members))
        return max(resident, with_dropped) + self._buffer_bytes

    def close(self) -> None:
        for pinned in self._pinned.values():
            os.close(pinned)


def _unread_bytes(pid: int, number: int, if_closed_to_us: int) -> int:
    try:
        copy = kernel.copy_descriptor(pid, number)
    except PermissionError:
        return if_closed_to_us
    except OSError:
        return 0
    try:
        return int.from_bytes(fcntl.ioctl(copy, _FIONREAD, bytes(4)), sys.byteorder)
    except OSError:
        return 0  # A listening socket has no buffer.
    finally:
        os.close(copy)

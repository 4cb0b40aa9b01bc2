"""The process table read from /proc: exact to the nanosecond and the page, and quick to import."""

import os
import time

from judge.sandbox.processes import ProcessTable

_AT_RANDOM = 25


def _read(path: str) -> bytes:
    """Every case makes several of these reads, and `open` would double their system calls."""
    data = b""
    try:
        file = os.open(path, os.O_RDONLY)
        try:
            while part := os.read(file, 1 << 16):
                data += part
        finally:
            os.close(file)
    except OSError:
        return b""
    return data


def _list(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _word(text: bytes, name: bytes) -> bytes:
    start = text.find(b"\n" + name + b":")
    return text[start : start + 64].split()[1] if start >= 0 else b"0"


def _field(text: bytes, name: bytes) -> int:
    return int(_word(text, name))


def _threads(pid: int) -> list[str]:
    return _list(f"/proc/{pid}/task")


def _live_thread(pid: int) -> str:
    """A process whose first thread has ended shows its memory and files only through another."""
    if os.access(f"/proc/{pid}/exe", os.F_OK):
        return f"/proc/{pid}"
    others = [thread for thread in _threads(pid) if thread != str(pid)]
    return f"/proc/{others[0] if others else pid}"


def _has_thread_in_state(pid: int, state: bytes) -> bool:
    return any(b"\nState:\t" + state in _read(f"/proc/{thread}/status") for thread in _threads(pid))


def descriptor_field(pid: int, number: int, name: bytes) -> bytes:
    return _word(_read(f"/proc/{pid}/fdinfo/{number}"), name)


class ProcfsTable(ProcessTable):
    def descendants(self, ancestor: int) -> list[int]:
        found = [ancestor]
        for pid in found:
            for thread in _threads(pid):
                found += map(int, _read(f"/proc/{pid}/task/{thread}/children").split())
        return list(dict.fromkeys(found[1:]))

    def has_leftovers(self) -> bool:
        return len(_read("/proc/thread-self/children").split()) > len(self.spawners)

    def cpu_s(self, pid: int) -> float:
        try:
            return time.clock_gettime(~pid << 3 | 2)  # What clock_getcpuclockid() would give.
        except OSError:
            return 0.0

    def size(self, pid: int) -> tuple[int, int, int]:
        if self._borrows_memory(pid):
            return 0, 0, 1
        status = _read(f"{_live_thread(pid)}/status")
        return _field(status, b"VmRSS") << 10, _field(status, b"VmHWM") << 10, _field(status, b"Threads")

    def process_and_peak(self, thread: int) -> tuple[int, int]:
        status = _read(f"/proc/{thread}/status")
        return _field(status, b"Tgid"), _field(status, b"VmHWM") << 10

    def is_member(self, thread: int) -> bool:
        pid = _field(_read(f"/proc/{thread}/status"), b"Tgid")
        if pid in self.spawners:
            return False
        while pid > 1:
            pid = _field(_read(f"/proc/{pid}/status"), b"PPid")
            if pid == os.getpid():
                return True
        return False

    def joint_bytes(self, pids: list[int]) -> int:
        total = 0
        for pid in pids:
            if not self._borrows_memory(pid):
                share = _field(_read(f"{_live_thread(pid)}/smaps_rollup"), b"Pss") << 10
                total += share or _field(_read(f"{_live_thread(pid)}/status"), b"VmRSS") << 10
        return total

    def _borrows_memory(self, pid: int) -> bool:
        """Whether it is between vfork and exec, when it shows its waiting parent's memory as its own."""
        parent = _field(_read(f"/proc/{pid}/status"), b"PPid")
        has_same_size = _read(f"/proc/{pid}/statm") == _read(f"/proc/{parent}/statm")
        return has_same_size and _has_thread_in_state(parent, b"D")

    def queued_s(self, pid: int) -> float:
        rows = [_read(f"/proc/{pid}/task/{thread}/schedstat").split() for thread in _threads(pid)]
        return sum(int(row[1]) for row in rows if row) / 1e9

    def is_running(self, pid: int) -> bool:
        return _has_thread_in_state(pid, b"R")

    def is_stopped(self, pid: int) -> bool:
        return _has_thread_in_state(pid, b"T")

    def is_napping(self, pid: int) -> bool:
        return b"nanosleep" in _read(f"/proc/{pid}/wchan")

    def holds(self, pid: int, inode: int) -> bool:
        files = self.open_files(pid).values()
        return not files or any(file.st_ino == inode for file in files)

    def open_files(self, pid: int) -> dict[int, os.stat_result]:
        folder = f"{_live_thread(pid)}/fd"
        files = {}
        for name in _list(folder):
            try:
                files[int(name)] = os.stat(f"{folder}/{name}")
            except OSError:
                continue
        return files

    def nameless_mappings(self, pid: int) -> list[tuple[int, int, bool]]:
        """For each: the inode, how far into it the mapping reaches, and whether it is shared memory."""
        mappings = []
        maps = _read(f"{_live_thread(pid)}/maps")
        if b" (deleted)" not in maps:
            return []
        for line in maps.split(b"\n"):
            if line.endswith(b" (deleted)"):
                addresses, _, offset, _, inode, name = line.split(maxsplit=5)
                start, end = addresses.split(b"-")
                reach = int(offset, 16) + int(end, 16) - int(start, 16)
                mappings.append((int(inode), reach, name == b"/dev/zero (deleted)"))
        return mappings

    def resident_shared_bytes(self, pids: list[int]) -> int:
        return sum(_field(_read(f"{_live_thread(pid)}/smaps_rollup"), b"Pss_Shmem") for pid in pids) << 10

    def faulted_bytes(self, pids: list[int]) -> int:
        """A page for each page fault of these processes, and of the children that they have waited for."""
        faults = 0
        for pid in pids:
            if fields := _read(f"/proc/{pid}/stat").rpartition(b")")[2].split():
                own, of_children = fields[7:9]
                faults += int(own) + int(of_children)
        return faults * os.sysconf("SC_PAGE_SIZE")

    def random_bytes_address(self, pid: int) -> int:
        """Where the kernel put the 16 random bytes that it gives to each new program."""
        words = memoryview(_read(f"/proc/{pid}/auxv")).cast("Q").tolist()
        return dict(zip(words[::2], words[1::2], strict=True)).get(_AT_RANDOM, 0)

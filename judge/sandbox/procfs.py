"""The process table read from /proc: exact to the nanosecond and the page, and quick to import."""

import os
import stat
import time

from judge.sandbox.processes import ProcessTable


def _read(path: str) -> bytes:
    try:
        file = os.open(path, os.O_RDONLY)
    except OSError:
        return b""
    try:
        data = b""
        while part := os.read(file, 1 << 16):
            data += part
        return data
    except OSError:
        return b""
    finally:
        os.close(file)


def _list(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _field(text: bytes, name: bytes) -> int:
    start = text.find(b"\n" + name + b":")
    return int(text[start : start + 64].split()[1]) if start >= 0 else 0


def _threads(pid: int) -> list[str]:
    return _list(f"/proc/{pid}/task")


def _live_thread(pid: int) -> str:
    """A process whose first thread has ended shows its memory and files only through another."""
    return f"/proc/{max(_threads(pid), key=lambda thread: thread != str(pid), default=pid)}"


def _has_thread_in_state(pid: int, state: bytes) -> bool:
    return any(b"\nState:\t" + state in _read(f"/proc/{thread}/status") for thread in _threads(pid))


def _open_files(pid: int) -> list[os.stat_result]:
    folder = f"{_live_thread(pid)}/fd"
    files = []
    for name in _list(folder):
        try:
            files.append(os.stat(f"{folder}/{name}"))
        except OSError:
            continue
    return files


class ProcfsTable(ProcessTable):
    def __init__(self) -> None:
        super().__init__()
        self._launcher = os.getpid()

    def members(self) -> list[int]:
        found = [self._launcher]
        for pid in found:
            for thread in _threads(pid):
                found += map(int, _read(f"/proc/{pid}/task/{thread}/children").split())
        return [pid for pid in dict.fromkeys(found[1:]) if pid not in self.spawners]

    def has_leftovers(self) -> bool:
        return len(_read("/proc/thread-self/children").split()) > len(self.spawners)

    def cpu_s(self, pid: int) -> float:
        try:
            return time.clock_gettime(~pid << 3 | 2)  # What clock_getcpuclockid() would give.
        except OSError:
            return 0.0

    def size(self, pid: int) -> tuple[int, int, int]:
        status = _read(f"{_live_thread(pid)}/status")
        return _field(status, b"VmRSS") << 10, _field(status, b"VmHWM") << 10, _field(status, b"Threads")

    def process_and_peak(self, thread: int) -> tuple[int, int]:
        status = _read(f"/proc/{thread}/status")
        return _field(status, b"Tgid"), _field(status, b"VmHWM") << 10

    def group(self, pid: int) -> int:
        return _field(_read(f"/proc/{pid}/status"), b"NSpgid")

    def is_member(self, thread: int) -> bool:
        pid = _field(_read(f"/proc/{thread}/status"), b"Tgid")
        if pid in self.spawners:
            return False
        while pid > 1:
            pid = _field(_read(f"/proc/{pid}/status"), b"PPid")
            if pid == self._launcher:
                return True
        return False

    def joint_bytes(self, pids: list[int]) -> int:
        total = 0
        for pid in pids:
            if not self._borrows_memory(pid):
                total += _field(_read(f"{_live_thread(pid)}/smaps_rollup"), b"Pss") << 10 or self.size(pid)[0]
        return total

    def _borrows_memory(self, pid: int) -> bool:
        """Whether it is between vfork and exec, when it shows its waiting parent's memory as its own."""
        parent = _field(_read(f"/proc/{pid}/status"), b"PPid")
        return _read(f"/proc/{pid}/statm") == _read(f"/proc/{parent}/statm") and _has_thread_in_state(
            parent, b"D"
        )

    def queued_s(self, pid: int, wall_s: float) -> float:
        rows = [_read(f"/proc/{pid}/task/{thread}/schedstat").split() for thread in _threads(pid)]
        return sum(int(row[1]) for row in rows if row) / 1e9

    def is_running(self, pid: int) -> bool:
        return _has_thread_in_state(pid, b"R")

    def is_napping(self, pid: int) -> bool:
        return b"nanosleep" in _read(f"/proc/{pid}/wchan")

    def holds(self, pid: int, inode: int) -> bool:
        files = _open_files(pid)
        return not files or any(file.st_ino == inode for file in files)

    def unlinked_files(self, pid: int) -> dict[int, int]:
        files = _open_files(pid)
        return {
            file.st_ino: file.st_size for file in files if stat.S_ISREG(file.st_mode) and not file.st_nlink
        }

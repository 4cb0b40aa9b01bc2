"""The calls on files that the launcher makes for a program, because Landlock cannot allow them narrowly.

    /proc/self/...   Landlock's rules are set before the process exists, so the launcher opens these.
    /dev/shm/NAME    It becomes NAME in the working folder. Locks and process pools need it.
    tmpfile()        It ignores TMPDIR, so its nameless file is made in the working folder.
    modes and times  Landlock does not cover them. The launcher pins the file, sees where it is, and acts.

Every other path is left to the kernel, where Landlock decides.
"""

import errno
import os
import struct
import time

from judge.sandbox.hidden_usage import HiddenUsage
from judge.sandbox.listener import AT_FDCWD, Call, Refused
from judge.sandbox.procfs import ProcfsTable

# These tell of the process alone. Its `mounts`, `net` and `cgroup` would tell of the host.
_OWN_PROC_FILES = (
    "auxv cmdline comm environ fd io limits maps schedstat smaps smaps_rollup stat statm status task"
)
_SHARED_MEMORY = "/dev/shm/"
_AT_SYMLINK_NOFOLLOW = 0x100
_UTIME_NOW, _UTIME_OMIT = 2**30 - 1, 2**30 - 2
_PERMISSIONS = 0o777
_MOST_NOTED_PATHS = 100
_STREAMS = ("/dev/null", "/dev/std", "/dev/fd/", "/proc/self/fd/")
# Runtimes look into these as they start, and do without them.
_PROBED = ("/etc/", "/proc/", "/sys/", "/dev/", "/usr/", "/var/", "/run/")


def pin_inside(folder: str, path: str, follow: bool = True) -> int | None:
    """A descriptor that keeps naming the same file whatever is renamed, or None if it lies outside."""
    pinned = os.open(path, os.O_PATH if follow else os.O_PATH | os.O_NOFOLLOW)
    if os.readlink(f"/proc/self/fd/{pinned}").startswith(folder + "/"):
        return pinned
    os.close(pinned)
    return None


class OwnFiles:
    def __init__(
        self, table: ProcfsTable, hidden_usage: HiddenUsage, folder: str, readable: tuple[str, ...]
    ) -> None:
        self._table = table
        self._hidden_usage = hidden_usage
        self._folder = folder
        self._readable = readable
        self._outside: dict[str, int] = {}
        """The flags with which paths outside the working folder were opened."""

    def open(self, call: Call) -> None:
        at = 1 if call.name == "openat" else 0
        path, flags, mode = call.path(at), call.integer(at + 1), call.integer(at + 2) & 0o755
        only_reads = flags & os.O_ACCMODE == os.O_RDONLY
        if only_reads and (own := self._own_proc_file(call, path)):
            opened = os.open(own, os.O_RDONLY | flags & os.O_DIRECTORY)
        elif shared := self._shared_memory_file(path):
            kept_flags = flags & (os.O_ACCMODE | os.O_CREAT | os.O_EXCL | os.O_TRUNC)
            opened = os.open(shared, kept_flags | os.O_NOFOLLOW | os.O_NONBLOCK, mode)
        elif flags & os.O_TMPFILE == os.O_TMPFILE and path == "/tmp":
            opened = self._nameless_file()
        else:
            may_be_outside = path.startswith("/") or ".." in path
            if may_be_outside and not (only_reads and path.startswith(self._readable)):
                self._note(call, path, flags)
            call.proceed()
            return
        try:
            if flags & os.O_TMPFILE == os.O_TMPFILE:
                self._hold(f"/proc/self/fd/{opened}", follow=True)
            call.succeed(call.give(opened, flags))
        finally:
            os.close(opened)

    def link(self, call: Call) -> None:
        old_at, new_at = (1, 3) if call.name == "linkat" else (0, 1)
        old, new = self._shared_memory_file(call.path(old_at)), self._shared_memory_file(call.path(new_at))
        if old and new:
            os.link(old, new, follow_symlinks=False)
            call.succeed()
        else:
            call.proceed()

    def unlink(self, call: Call) -> None:
        start, path = _path_argument(call, 0)
        if shared := self._shared_memory_file(path):
            self._hold(shared)
            os.unlink(shared)
            call.succeed()
        else:
            self._hold(call.locate(path, start))
            call.proceed()

    def rename(self, call: Call) -> None:
        start, replaced = _path_argument(call, 1)
        self._hold(call.locate(replaced, start))
        call.proceed()

    def change_mode_or_times(self, call: Call) -> None:
        if call.name == "fchmod" or (call.name in ("utimensat", "futimesat") and not call.arguments[1]):
            start, path = call.integer(0), ""
        else:
            start, path = _path_argument(call, 0)
            if not path:
                raise OSError(errno.ENOENT, "no path")
        follow = not (path and call.name == "utimensat" and call.integer(3) & _AT_SYMLINK_NOFOLLOW)
        pinned = pin_inside(self._folder, call.locate(path, start), follow)
        if pinned is None:
            raise Refused("to change a mode or a time outside its working folder")
        try:
            value_at = 2 if "at" in call.name else 1
            if "chmod" in call.name:
                os.chmod(f"/proc/self/fd/{pinned}", call.integer(value_at) & _PERMISSIONS)
            else:
                os.utime(f"/proc/self/fd/{pinned}", ns=_times(call, value_at, os.fstat(pinned)))
        finally:
            os.close(pinned)
        call.succeed()

    def refusal(self, stderr: bytes) -> str | None:
        """The last file that Landlock must have refused. A runtime's probe counts only if it complained."""
        for path, flags in reversed(self._outside.items()):
            is_probe = path.startswith(_PROBED) or flags & os.O_DIRECTORY
            if is_probe and os.fsencode(path) not in stderr:
                continue
            writes = flags & os.O_ACCMODE != os.O_RDONLY
            if self._is_closed(os.path.join(self._folder, path), writes):
                name = os.fsencode(path[:200]).decode(errors="replace")
                return f"to write {name}" if writes else f"to read {name}"
        return None

    def _is_closed(self, path: str, for_writing: bool) -> bool:
        if for_writing and not os.path.exists(path):
            path = os.path.dirname(path)
        if not os.path.exists(path) or path.startswith(_STREAMS):
            return False
        real = os.path.realpath(path)
        if (real + "/").startswith(self._folder + "/"):
            return False
        return for_writing or not real.startswith(self._readable)

    def _note(self, call: Call, path: str, flags: int) -> None:
        if call.thread not in self._table.spawners:
            self._outside[path] = flags
        if len(self._outside) > _MOST_NOTED_PATHS:
            del self._outside[next(iter(self._outside))]

    def _own_proc_file(self, call: Call, path: str) -> str | None:
        if not path.startswith("/proc/"):
            return None
        pid, _ = self._table.process_and_peak(call.thread)
        match path.removeprefix("/proc/").rstrip("/").split("/"):
            case [process, name]:
                folder = f"/proc/{pid}/task/{call.thread}" if process == "thread-self" else f"/proc/{pid}"
            case [process, "task", thread, name] if thread.isdecimal():
                folder = f"/proc/{pid}/task/{thread}"
            case _:
                return None
        if process in ("self", "thread-self", str(pid)) and name in _OWN_PROC_FILES.split():
            return f"{folder}/{name}"
        return None

    def _shared_memory_file(self, path: str) -> str | None:
        name = path.removeprefix(_SHARED_MEMORY)
        if path.startswith(_SHARED_MEMORY) and "/" not in name and name not in ("", ".", ".."):
            return f"{self._folder}/{name}"
        return None

    def _nameless_file(self) -> int:
        """Not every file system has O_TMPFILE."""
        path = f"{self._folder}/{os.urandom(8).hex()}"
        opened = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
        os.unlink(path)
        return opened

    def _hold(self, path: str, follow: bool = False) -> None:
        """Keeps sight of a file that is losing its name, since it may live on in a mapping."""
        try:
            pinned = pin_inside(self._folder, path, follow)
        except OSError:
            return
        if pinned is not None:
            self._hidden_usage.hold(pinned)


def _path_argument(call: Call, which: int) -> tuple[int, str]:
    """A call's first or second path, and the descriptor that it starts from, as in the `...at` calls."""
    if "at" in call.name:
        return call.integer(2 * which), call.path(2 * which + 1)
    return AT_FDCWD, call.path(which)


def _times(call: Call, position: int, present: os.stat_result) -> tuple[int, int]:
    """The times of access and of modification that a call asks for, in nanoseconds."""
    if not call.arguments[position]:
        return time.time_ns(), time.time_ns()
    data = call.read(position, 32).ljust(32, b"\0")
    if call.name == "utime":
        accessed, modified = struct.unpack_from("2q", data)
        return accessed * 10**9, modified * 10**9

    def nanoseconds(seconds: int, fraction: int, unchanged: int) -> int:
        if call.name != "utimensat":
            return seconds * 10**9 + fraction * 1000
        special = {_UTIME_NOW: time.time_ns(), _UTIME_OMIT: unchanged}
        return special.get(fraction, seconds * 10**9 + fraction)

    accessed, accessed_fraction, modified, modified_fraction = struct.unpack("4q", data)
    return (
        nanoseconds(accessed, accessed_fraction, present.st_atime_ns),
        nanoseconds(modified, modified_fraction, present.st_mtime_ns),
    )

"""Answering `stat` and `readlink`, which Landlock leaves open. An answer's size alone can tell YES from NO.

The launcher pins the file, sees where it really is, and makes the call itself.
What is closed seems not to exist.
"""

import errno
import os
import stat

from judge.sandbox import kernel
from judge.sandbox.listener import AT_FDCWD, Call
from judge.sandbox.procfs import ProcfsTable

_AT_SYMLINK_NOFOLLOW, _AT_EMPTY_PATH = 0x100, 0x1000
# Followed by the launcher, these links would lead to its own files.
_OWN = {"/dev/stdin": "fd/0", "/dev/stdout": "fd/1", "/dev/stderr": "fd/2", "/proc/self": "."}


class FileFacts:
    def __init__(self, table: ProcfsTable, readable: tuple[str, ...], hidden: tuple[str, ...]) -> None:
        self._table = table
        self._readable = readable
        self._hidden = hidden

    def answer(self, call: Call) -> None:
        at = 1 if call.name in ("newfstatat", "readlinkat") else 0
        flags = call.integer(3) if call.name == "newfstatat" else 0
        follows = call.name in ("stat", "newfstatat") and not flags & _AT_SYMLINK_NOFOLLOW
        path = call.path(at)
        if not path and not flags & _AT_EMPTY_PATH:
            raise OSError(errno.ENOENT, "no path")
        if follows and path in _OWN:
            path = f"/proc/self/{_OWN[path]}"
        if path.startswith("/dev/fd/"):
            path = "/proc/self" + path.removeprefix("/dev")
        place = call.locate(path, call.integer(0) if at else AT_FDCWD)
        pinned = os.open(place, os.O_PATH if follows or not path else os.O_PATH | os.O_NOFOLLOW)
        try:
            # The filter and Landlock have already ruled on a file that the program has open.
            is_own = place.removeprefix(f"/proc/{call.thread}/fd/").isdecimal()
            if not is_own and not self._is_open(pinned, call.thread):
                raise OSError(errno.ENOENT, "closed")
            if "stat" in call.name:
                call.write(call.arguments[at + 1], kernel.file_status(pinned))
                call.succeed()
            else:
                target = self._target(pinned, place, call.thread)[: max(call.integer(at + 2), 0)]
                call.write(call.arguments[at + 1], target)
                call.succeed(len(target))
        finally:
            os.close(pinned)

    def _is_open(self, pinned: int, thread: int) -> bool:
        """A file must be readable. Folders and links lead to toolchains, so they need only not be hidden."""
        real = place = os.readlink(f"/proc/self/fd/{pinned}")
        if real.startswith("/proc/") and (process := real.split("/")[2]).isdecimal():
            return int(process) == thread or self._table.is_member(int(process))
        while "/" in place and place not in self._hidden:
            if place in self._readable:
                return True
            place = place.rpartition("/")[0]
        if place in self._hidden:
            target = os.path.realpath(real) + "/"
            return any(f"{path}/".startswith(target) for path in self._readable)
        return not stat.S_ISREG(os.fstat(pinned).st_mode)

    def _target(self, pinned: int, place: str, thread: int) -> bytes:
        if place == "/proc/self":
            return b"%d" % self._table.process_and_peak(thread)[0]
        if not stat.S_ISLNK(os.fstat(pinned).st_mode):
            raise OSError(errno.EINVAL, "no link")
        return os.readlink(b"", dir_fd=pinned)

"""Having the kernel end a run if its launcher is killed, and so cannot.

A socket can be told to send a signal to a process group when its peer closes. The launcher holds both
ends of such a pair for each group, so whichever end closes first, the group gets SIGKILL.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import fcntl
import os
import sys


class Tripwires:
    def __init__(self) -> None:
        self._pairs: dict[int, tuple[_socket.socket, ...]] = {}

    def cover(self, groups: set[int]) -> None:
        """Arms a wire for each of these process groups, and takes down the others."""
        for group in self._pairs.keys() - groups:
            for end in self._pairs[group]:
                fcntl.fcntl(end, fcntl.F_SETFL, 0)
            for end in self._pairs.pop(group):
                end.close()
        if sys.platform == "linux":
            for group in groups - self._pairs.keys():
                self._arm(group)

    def _arm(self, group: int) -> None:
        try:
            self._pairs[group] = _socket.socketpair()
            for end in self._pairs[group]:
                fcntl.fcntl(end, fcntl.F_SETOWN, -group)
                fcntl.fcntl(end, fcntl.F_SETSIG, _signal.SIGKILL)
                fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)
        except OSError:
            pass  # The group has just ended.

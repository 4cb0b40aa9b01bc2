"""The messages between the three processes that run a program.

The judge has a `Runner` for each launcher. A launcher forks a spawner for each command. The spawner confines
itself once, and then starts the command again and again, while the launcher watches each run. Python
programs share their spawners; see `interpreters`.

    From      To        Tag             Fields                        Files attached
    judge     launcher  run             `Request`                     stdin, stdout
    spawner   launcher  confined        (once, after the fork)        the filter's listener, if any
    launcher  spawner   start           argv, environment             stdin, stdout, stderr
                                        or the size of an order       and the order, and its ruleset
    spawner   launcher  ready           (once, as it first listens)
    judge     launcher  stop            (at any time)
    judge     launcher  stop_when_idle  (at any time)
    launcher  judge     closed_output   (at most once, if asked for)
    spawner   launcher  ended           `Ending`
    launcher  judge     ended           those of an `Execution`

In place of its answer, a spawner or a launcher may send `no_sandbox` or `not_started`, with a reason.
When the judge hangs up, the launcher ends every process and removes its folder.

Launchers and spawners must start fast and stay small, so they use the C modules beneath `socket` and
`signal`, and never import `typing` or `contextlib`. A spawner may be PyPy, with the syntax of Python 3.8.
"""

import _socket
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any, TypedDict

    class Setup(TypedDict):
        """What all the runs of one command share. Most are fields of a `Command` or of its `Limits`."""

        folder: str
        argv: tuple[str, ...]
        reads: tuple[str, ...]
        hidden: tuple[str, ...]
        environment: dict[str, str]
        warm: bool
        preload: tuple[str, ...]
        preloaded_in: int
        built_in: str
        stack_for_bytes: int
        piped: bool
        builds: bool
        undisturbed: bool
        hides_sizes: bool
        time_s: float
        stop_at_cpu_s: float
        wall_s: float
        memory_bytes: int
        output_bytes: int
        stderr_kept_bytes: int
        most_tasks: int

    class Request(TypedDict):
        setup: Setup
        retired: list[str]
        """The working folders of commands that are needed no more."""
        argv: list[str]
        environment: dict[str, str]
        reports_closing: bool
        partner: int | None

    class Ending(TypedDict):
        status: int
        cpu_s: float
        wall_s: float
        peak_bytes: int
        spawner_peak_bytes: int

else:
    Setup = Request = Ending = dict


_HEADER_BYTES = 4
_ROOM_FOR_FILES = _socket.CMSG_SPACE(5 * 4)


class Channel:
    def __init__(self, descriptor: int) -> None:
        os.set_inheritable(descriptor, False)
        self.descriptor = descriptor
        self._socket = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, descriptor)
        self._socket.settimeout(None)

    @staticmethod
    def pair() -> "tuple[Channel, int]":
        """Returns one end ready to use, and the descriptor of the other."""
        near, far = _socket.socketpair()
        return Channel(near.detach()), far.detach()

    def send(self, tag: str, fields: "Mapping[str, Any] | None" = None, files: "Sequence[int]" = ()) -> None:
        body = marshal.dumps((tag, dict(fields or {})))
        data = len(body).to_bytes(_HEADER_BYTES, "big") + body
        rights = b"".join(file.to_bytes(4, sys.byteorder) for file in files)
        attached = [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, rights)] if files else []
        sent = self._socket.sendmsg([data], attached)
        if sent < len(data):
            self._socket.sendall(data[sent:])

    def receive(self) -> "tuple[str, Any, list[int]]":
        """Returns a tag, fields and files. Raises EOFError once the other end has gone."""
        try:
            header, attached, _, _ = self._socket.recvmsg(_HEADER_BYTES, _ROOM_FOR_FILES)
        except ConnectionError:
            raise EOFError from None
        if not header:
            raise EOFError
        files = [file for _, _, rights in attached for file in memoryview(rights).cast("i")]
        for file in files:
            os.set_inheritable(file, False)
        body, size = b"", int.from_bytes(header, "big")
        while len(body) < size:
            if not (part := self._socket.recv(size - len(body))):
                raise EOFError
            body += part
        tag, fields = marshal.loads(body)
        return tag, fields, files

    def hang_up(self) -> None:
        """Ends the talk for both sides, and wakes a thread that is waiting for a message."""
        try:
            self._socket.shutdown(_socket.SHUT_RDWR)
        except OSError:
            return

    def close(self) -> None:
        self._socket.close()

"""Messages, with open files attached, between the judge, a launcher and its spawners.

Launchers and spawners must start fast and stay small, so they use the C modules beneath `socket` and
`signal`, and never import `typing`.
"""

import _socket
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

_HEADER_BYTES = 4
_ROOM_FOR_FILES = _socket.CMSG_SPACE(4 * 4)


class Channel:
    def __init__(self, descriptor: int) -> None:
        os.set_inheritable(descriptor, False)
        self.descriptor = descriptor
        self._socket = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, descriptor)
        self._socket.settimeout(None)

    @staticmethod
    def pair() -> "tuple[Channel, int]":
        """One end ready to use, and the descriptor of the other."""
        near, far = _socket.socketpair()
        return Channel(near.detach()), far.detach()

    def send(self, message: "Any", files: "Sequence[int]" = ()) -> None:
        body = marshal.dumps(message)
        data = len(body).to_bytes(_HEADER_BYTES) + body
        rights = b"".join([file.to_bytes(4, sys.byteorder) for file in files])
        sent = self._socket.sendmsg(
            [data], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, rights)] if files else []
        )
        if sent < len(data):
            self._socket.sendall(data[sent:])

    def receive(self) -> "tuple[Any, list[int]]":
        """Raises EOFError once the other end has gone."""
        try:
            header, attached, _, _ = self._socket.recvmsg(_HEADER_BYTES, _ROOM_FOR_FILES)
        except ConnectionError:
            raise EOFError from None
        if not header:
            raise EOFError
        files = memoryview(attached[0][2]).cast("i").tolist() if attached else []
        for file in files:
            os.set_inheritable(file, False)
        body, size = b"", int.from_bytes(header)
        while len(body) < size:
            if not (part := self._socket.recv(size - len(body))):
                raise EOFError
            body += part
        return marshal.loads(body), files

    def hang_up(self) -> None:
        """Ends the talk for both sides, and wakes a thread that is waiting for a message."""
        try:  # noqa: SIM105
            self._socket.shutdown(_socket.SHUT_RDWR)
        except OSError:
            pass

    def close(self) -> None:
        self._socket.close()

"""The launcher's end of the system calls that wait for its answer."""

import errno
import fcntl
import os
import struct

from judge.sandbox.syscalls import numbers_on

_RECEIVE, _REPLY, _IS_WAITING, _ADD_FILE = 0xC0502100, 0xC0182101, 0x40082102, 0x40182103
_SET_FLAGS = 0x40082104
_CONTINUE = _WAKE_ON_SAME_CORE = _AT_THIS_NUMBER = 1
_LONGEST_PATH = 4096
AT_FDCWD = -100


class Listener:
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self._names = {number: name for name, number in numbers_on(os.uname().machine).items()}
        try:
            fcntl.ioctl(descriptor, _SET_FLAGS, _WAKE_ON_SAME_CORE)
        except OSError:
            return  # Only speed depends on it, and kernels before 6.6 lack it.

    def take(self) -> "Call":
        """Raises OSError if the caller has stopped waiting."""
        notice = bytearray(80)
        fcntl.ioctl(self.descriptor, _RECEIVE, notice)
        ticket, thread, number, *arguments = struct.unpack("QI4xi12x6q", notice)
        return Call(self.descriptor, ticket, thread, self._names.get(number, str(number)), arguments)


class Call:
    """One waiting call. Its methods raise OSError once the caller has stopped waiting.

    Another thread can change what a pointer argument points to at any moment. So nothing that was read
    through one may be the reason to `proceed`: the launcher does the work itself, on its own copy.
    """

    def __init__(self, listener: int, ticket: int, thread: int, name: str, arguments: list[int]) -> None:
        self._listener = listener
        self.ticket = ticket
        """The kernel numbers the calls of one filter in order."""
        self.thread = thread
        self.name = name
        self.arguments = arguments
        self._memory: int | None = None

    def integer(self, position: int) -> int:
        """An argument of type int, whose upper half the kernel ignores."""
        return (self.arguments[position] + 2**31) % 2**32 - 2**31

    def read(self, position: int, size: int) -> bytes:
        """What a pointer argument points to. It is shorter where the caller's memory ends."""
        return os.pread(self._open_memory(), size, self.arguments[position])

    def write(self, address: int, data: bytes) -> None:
        os.pwrite(self._open_memory(), data, address)

    def _open_memory(self) -> int:
        if self._memory is None:
            self._memory = os.open(f"/proc/{self.thread}/mem", os.O_RDWR)
        # Had the caller gone, its number could be another process's by now.
        fcntl.ioctl(self._listener, _IS_WAITING, struct.pack("Q", self.ticket))
        return self._memory

    def close_memory(self) -> None:
        if self._memory is not None:
            os.close(self._memory)
            self._memory = None

    def path(self, position: int) -> str:
        """The path that an argument points to, or "" if it cannot be read."""
        try:
            return os.fsdecode(self.read(position, _LONGEST_PATH).partition(b"\0")[0])
        except OSError:
            return ""

    def locate(self, path: str, start: int = AT_FDCWD) -> str:
        """How the launcher names what the caller calls `path`, from the caller's descriptor `start`."""
        own = f"/proc/{self.thread}"
        if path.startswith("/proc/self/"):
            return own + path.removeprefix("/proc/self")
        base = f"{own}/cwd" if start == AT_FDCWD else f"{own}/fd/{start}"
        return os.path.join(base, path) if path else base

    def proceed(self) -> None:
        """Lets the kernel carry out the call, within what Landlock allows."""
        self._reply(0, 0, _CONTINUE)

    def succeed(self, result: int = 0) -> None:
        self._reply(result, 0, 0)

    def fail(self, error: int | None) -> None:
        self._reply(0, error or errno.EPERM, 0)

    def give(self, descriptor: int, flags: int, replacing: int | None = None) -> int:
        """Copies a descriptor into the caller, and returns its number there."""
        how, number = (0, 0) if replacing is None else (_AT_THIS_NUMBER, replacing)
        request = struct.pack("Q4I", self.ticket, how, descriptor, number, flags & os.O_CLOEXEC)
        return int(fcntl.ioctl(self._listener, _ADD_FILE, bytearray(request)))

    def _reply(self, result: int, error: int, flags: int) -> None:
        fcntl.ioctl(self._listener, _REPLY, struct.pack("QqiI", self.ticket, result, -error, flags))


class Refused(Exception):
    """The sandbox does not allow a call. The message ends the sentence "the sandbox refused ..."."""

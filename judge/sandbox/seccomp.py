"""Which system calls a program may make. Whatever is not listed fails with an error.

The filter is assembled here because the bindings to libseccomp need that library installed, and take
longer to import than a whole case takes to run.
"""

import ctypes
import errno
import fcntl
import os
import struct

from judge.sandbox.kernel import syscall
from judge.sandbox.syscalls import AUDIT_ARCHITECTURES, HARMLESS, numbers_on

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_ALLOW, _ASK_LAUNCHER, _FAIL = 0x7FFF0000, 0x7FC00000, 0x00050000
_REFUSE = _FAIL | errno.EPERM
_SET_MODE_FILTER, _NEW_LISTENER = 1, 8
_RECEIVE, _REPLY, _SET_FLAGS = 0xC0502100, 0xC0182101, 0x40082104
_CONTINUE = _WAKE_ON_SAME_CORE = 1

# C libraries fall back to older calls when these newer ones seem not to exist.
_FIRST_NEW_CALL = 424
_NAMESPACES_AND_CLONE_PARENT = 0x7E028000
_SOCK_DGRAM, _SOCK_RAW = 2, 3
_F_SETOWN, _F_SETOWN_EX, _F_SETLEASE = 8, 15, 1024
# TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX and FIOCLEX.
_HARMLESS_IOCTLS = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)

_SIGNALLING = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo")
# An exit is the last chance to measure a process. A new process group waits for the launcher, so none
# can form while it is ending the others.
_SUPERVISED = (*_SIGNALLING, "exit_group", "setsid", "setpgid")
_METADATA = "chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat"


def _step(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, value)


def _when(value: int, steps: list[bytes]) -> list[bytes]:
    return [_step(_IF_EQUAL, value, 0, len(steps)), *steps]


def _by_argument(
    position: int, values: tuple[int, ...], then: int, otherwise: int, mask: int = 0xFFFFFFFF
) -> list[bytes]:
    steps = [_step(_LOAD, 16 + 8 * position), _step(_AND, mask)]
    for value in values:
        steps += _when(value, [_step(_RETURN, then)])
    return [*steps, _step(_RETURN, otherwise)]


def _rules(builds: bool) -> dict[str, list[bytes]]:
    # Landlock lets any file be opened for neither reading nor writing, and before version 3 it lets one
    # be truncated by opening it for reading.
    unchecked = (os.O_ACCMODE, os.O_TRUNC | os.O_ACCMODE, os.O_TRUNC | os.O_RDONLY)
    own_process_only = _by_argument(0, (0,), _ALLOW, _REFUSE)
    return {
        **{name: [_step(_RETURN, _ASK_LAUNCHER)] for name in _SUPERVISED},
        "open": _by_argument(1, unchecked, _REFUSE, _ALLOW, os.O_TRUNC | os.O_ACCMODE),
        "openat": _by_argument(2, unchecked, _REFUSE, _ALLOW, os.O_TRUNC | os.O_ACCMODE),
        "ioctl": _by_argument(1, _HARMLESS_IOCTLS, _ALLOW, _FAIL | errno.ENOTTY),
        "fcntl": _by_argument(1, (_F_SETOWN, _F_SETOWN_EX, _F_SETLEASE), _REFUSE, _ALLOW),
        "clone": _by_argument(0, (0,), _ALLOW, _REFUSE, _NAMESPACES_AND_CLONE_PARENT),
        # A datagram pair could send to any other socket.
        "socketpair": _by_argument(1, (_SOCK_DGRAM, _SOCK_RAW), _REFUSE, _ALLOW, 0xF),
        "prlimit64": own_process_only,
        "sched_setaffinity": own_process_only,
        "fallocate": [_step(_RETURN, _FAIL | errno.EOPNOTSUPP)],
        # Landlock does not cover these. Build tools give up when they fail, so there they do nothing.
        **{name: [_step(_RETURN, _FAIL if builds else _REFUSE)] for name in _METADATA.split()},
        **{name: [_step(_RETURN, _ALLOW)] for name in HARMLESS},
    }


def install(builds: bool) -> int:
    """Filters this process and its children. Returns the descriptor for a `Listener`."""
    machine = os.uname().machine
    numbers = numbers_on(machine)
    steps = [
        _step(_LOAD, 4),
        _step(_IF_EQUAL, AUDIT_ARCHITECTURES[machine], 1, 0),
        _step(_RETURN, _REFUSE),
        _step(_LOAD, 0),
    ]
    for name, rule in _rules(builds).items():
        if name in numbers:
            steps += _when(numbers[name], rule)
    steps += [_step(_IF_AT_LEAST, _FIRST_NEW_CALL, 0, 1), _step(_RETURN, _FAIL | errno.ENOSYS)]
    steps.append(_step(_RETURN, _REFUSE))
    code = ctypes.create_string_buffer(b"".join(steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    return syscall(numbers["seccomp"], _SET_MODE_FILTER, _NEW_LISTENER, program)


class Listener:
    """The launcher's end of the calls that wait for its word."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self._names = {number: name for name, number in numbers_on(os.uname().machine).items()}
        try:  # noqa: SIM105
            fcntl.ioctl(descriptor, _SET_FLAGS, _WAKE_ON_SAME_CORE)
        except OSError:
            pass  # Only speed depends on it, and kernels before 6.6 lack it.

    def take(self) -> tuple[int, int, str, int, int]:
        """A ticket, the calling thread, the call and two arguments. Raises OSError if it has died."""
        notice = bytearray(80)
        fcntl.ioctl(self.descriptor, _RECEIVE, notice)
        ticket, thread, number, first, second = struct.unpack_from("QI4xi12xi4xi", notice)
        return ticket, thread, self._names[number], first, second

    def answer(self, ticket: int, error: int = 0) -> None:
        fcntl.ioctl(
            self.descriptor, _REPLY, struct.pack("QqiI", ticket, 0, -error, 0 if error else _CONTINUE)
        )

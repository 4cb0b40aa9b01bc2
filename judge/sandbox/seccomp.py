"""Which system calls a program may make. Whatever is not allowed here waits for the launcher's
`Gatekeeper`, which refuses it unless it knows better.

The filter is assembled here because the bindings to libseccomp need that library installed, and take
longer to import than a whole case takes to run.
"""

import ctypes
import errno
import os
import struct

from judge.sandbox.kernel import syscall
from judge.sandbox.syscalls import (
    AUDIT_ARCHITECTURES,
    FILE_FACTS,
    HARMLESS,
    MODES_AND_TIMES,
    RENAMING,
    numbers_on,
)

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_ALLOW, _ASK_LAUNCHER, _FAIL = 0x7FFF0000, 0x7FC00000, 0x00050000
_REFUSE = _FAIL | errno.EPERM
_SET_MODE_FILTER, _NEW_LISTENER, _WAIT_KILLABLE = 1, 8, 32

# C libraries fall back to older calls when these newer ones seem not to exist.
_FIRST_NEW_CALL = 424
_NAMESPACES_AND_CLONE_PARENT = 0x7E028000
_F_SETOWN, _F_SETOWN_EX, _F_SETLEASE, _RLIMIT_CPU = 8, 15, 1024, 0
# TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX and FIOCLEX.
_HARMLESS_IOCTLS = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)

_READING_ATTRIBUTES = ("listxattr", "llistxattr", "flistxattr", "getxattr", "lgetxattr", "fgetxattr")
_OWNERS = ("chown", "fchown", "lchown", "fchownat")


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


def _always(action: int, names: tuple[str, ...]) -> dict[str, list[bytes]]:
    return {name: [_step(_RETURN, action)] for name in names}


def _opening(flags_at: int, one_way: int, both_ways: int) -> list[bytes]:
    """The rule for opening a file for reading or for writing, and for opening it for both."""
    # Landlock lets any file be opened for neither reading nor writing, and before version 3 it lets one
    # be truncated by opening it for reading.
    steps = [_step(_LOAD, 16 + 8 * flags_at), _step(_AND, os.O_TRUNC | os.O_ACCMODE)]
    for unchecked in (os.O_ACCMODE, os.O_TRUNC | os.O_ACCMODE, os.O_TRUNC | os.O_RDONLY):
        steps += _when(unchecked, [_step(_RETURN, _REFUSE)])
    # Nor does it check O_PATH, which is enough to learn a file's size.
    steps += [_step(_LOAD, 16 + 8 * flags_at), _step(_AND, os.O_PATH | os.O_DIRECTORY)]
    steps += _when(os.O_PATH, [_step(_RETURN, _FAIL | errno.EACCES)])
    return steps + _by_argument(flags_at, (os.O_RDWR,), both_ways, one_way, os.O_ACCMODE)


def _rules(landlock_abi: int, builds: bool, undisturbed: bool, hides_sizes: bool) -> dict[str, list[bytes]]:
    one_way = _ALLOW if builds or undisturbed else _ASK_LAUNCHER
    both_ways = _ALLOW if builds else _ASK_LAUNCHER
    about_cpu_time = [_step(_LOAD, 16 + 8), *_when(_RLIMIT_CPU, [_step(_RETURN, _ASK_LAUNCHER)])]
    rules = {
        "open": _opening(1, one_way, both_ways),
        "openat": _opening(2, one_way, both_ways),
        "ioctl": _by_argument(1, _HARMLESS_IOCTLS, _ALLOW, _FAIL | errno.ENOTTY),
        "fcntl": _by_argument(1, (_F_SETOWN, _F_SETOWN_EX, _F_SETLEASE), _ASK_LAUNCHER, _ALLOW),
        "clone": _by_argument(0, (0,), _ALLOW, _ASK_LAUNCHER, _NAMESPACES_AND_CLONE_PARENT),
        "prlimit64": [*about_cpu_time, *_by_argument(0, (0,), _ALLOW, _ASK_LAUNCHER)],
        "sched_setaffinity": _by_argument(0, (0,), _ALLOW, _ASK_LAUNCHER),
        # Programs are ready for a file system that lacks these.
        **_always(_FAIL | errno.EOPNOTSUPP, ("fallocate", *_READING_ATTRIBUTES)),
        **_always(_FAIL | errno.ENOSYS, ("statx",)),
        **_always(_ALLOW, tuple(HARMLESS)),
    }
    if landlock_abi >= 3:
        rules |= _always(_ALLOW, ("truncate",))
    if undisturbed:
        rules |= _always(_ALLOW, ("exit_group",))
    # A compiler asks these by the thousand, and shows a source only the files that it can open.
    if builds or not hides_sizes:
        rules |= _always(_ALLOW, (*FILE_FACTS, "statx"))
    if builds:
        rules |= _always(_ALLOW, ("link", "linkat", "unlink", "unlinkat", "set_tid_address", *RENAMING))
        # Build tools give up when these fail, so they succeed and do nothing.
        rules |= _always(_FAIL | 0, (*MODES_AND_TIMES, *_OWNERS))
    return rules


def install(landlock_abi: int, builds: bool, undisturbed: bool, hides_sizes: bool) -> int:
    """Filters this process and its children. Returns the descriptor for a `Listener`."""
    machine = os.uname().machine
    numbers = numbers_on(machine)
    steps = [
        _step(_LOAD, 4),
        _step(_IF_EQUAL, AUDIT_ARCHITECTURES[machine], 1, 0),
        _step(_RETURN, _REFUSE),
        _step(_LOAD, 0),
    ]
    for name, rule in _rules(landlock_abi, builds, undisturbed, hides_sizes).items():
        if name in numbers:
            steps += _when(numbers[name], rule)
    steps += [_step(_IF_AT_LEAST, _FIRST_NEW_CALL, 0, 1), _step(_RETURN, _FAIL | errno.ENOSYS)]
    steps.append(_step(_RETURN, _ASK_LAUNCHER))
    code = ctypes.create_string_buffer(b"".join(steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    try:
        # From Linux 5.19 on, no signal interrupts a call that the launcher has begun to answer.
        return syscall(numbers["seccomp"], _SET_MODE_FILTER, _NEW_LISTENER | _WAIT_KILLABLE, program)
    except OSError:
        return syscall(numbers["seccomp"], _SET_MODE_FILTER, _NEW_LISTENER, program)

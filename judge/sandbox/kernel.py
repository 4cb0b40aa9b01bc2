"""The few Linux calls that `os` lacks."""

import ctypes
import os
import struct

from judge.sandbox.syscalls import numbers_on

_PR_SET_PDEATHSIG = 1
_PR_CAPBSET_DROP = 24
_PR_SET_CHILD_SUBREAPER = 36
_PR_SET_NO_NEW_PRIVS = 38
_ADDR_NO_RANDOMIZE = 0x40000
_PIDFD_GETFD, _PIDFD_OPEN = 438, 434
_CAPABILITY_VERSION = 0x20080522
_CAP_DAC_READ_SEARCH = 2
_FSTAT, _STATUS_BYTES = (5, 144) if os.uname().machine == "x86_64" else (80, 128)

_libc = ctypes.CDLL(None, use_errno=True)


def _call(function: str, *arguments: int | bytes | None) -> int:
    converted = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result: int = getattr(_libc, function)(*converted)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def syscall(number: int, *arguments: int | bytes | None) -> int:
    return _call("syscall", number, *arguments)


def adopt_orphans() -> None:
    _call("prctl", _PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def die_with_parent() -> None:
    _call("prctl", _PR_SET_PDEATHSIG, 9, 0, 0, 0)


def fix_addresses() -> None:
    """Turns off address randomisation for the programs that this process starts, if the host allows it."""
    _libc.personality(_ADDR_NO_RANDOMIZE)


def copy_descriptor(pid: int, number: int) -> int:
    process = syscall(_PIDFD_OPEN, pid, 0)
    try:
        return syscall(_PIDFD_GETFD, process, number, 0)
    finally:
        os.close(process)


def file_status(descriptor: int) -> bytes:
    """The kernel's own `struct stat`, to hand on to a program."""
    status = ctypes.create_string_buffer(_STATUS_BYTES)
    if _libc.syscall(_FSTAT, descriptor, status) < 0:
        raise OSError(ctypes.get_errno(), "cannot stat")
    return status.raw


def may_read_children() -> bool:
    """Yama can keep even a parent out of a process's memory."""
    try:
        with open("/proc/sys/kernel/yama/ptrace_scope", "rb") as file:
            return int(file.read()) <= (2 if os.geteuid() == 0 else 1)
    except OSError:
        return True


def drop_privileges() -> None:
    """Gives up all capabilities but one: root may pass through others' folders, where toolchains can lie."""
    _call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    if os.geteuid() == 0:
        # Root is offered these again at each exec, and that alone turns address randomisation back on.
        for capability in range(64):
            if capability != _CAP_DAC_READ_SEARCH:
                _libc.prctl(_PR_CAPBSET_DROP, ctypes.c_long(capability))
    kept = 1 << _CAP_DAC_READ_SEARCH
    capset = numbers_on(os.uname().machine)["capset"]
    header = struct.pack("Ii", _CAPABILITY_VERSION, 0)
    try:
        syscall(capset, header, struct.pack("6I", kept, kept, 0, 0, 0, 0))
    except PermissionError:
        syscall(capset, header, bytes(24))

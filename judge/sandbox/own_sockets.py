"""Unix sockets among a program's own processes: those with a name in its working folder.

The launcher binds or connects a new socket, with its own copy of the address, and puts that socket in the
place of the caller's. So no thread can swap the address after it was checked.
"""

import _socket
import errno
import os
import stat

from judge.sandbox import kernel, landlock
from judge.sandbox.listener import Call, Refused
from judge.sandbox.own_files import pin_inside
from judge.sandbox.procfs import descriptor_field

_FAMILY_BYTES, _LONGEST_ADDRESS = 2, 110
_OUTSIDE = "a socket outside its working folder"


def bind(call: Call, folder: str) -> None:
    path = _address(call)
    new = _socket.socket(_socket.AF_UNIX)
    # The socket must keep the name as it was given, so a child that Landlock confines does the binding.
    child = os.fork()
    if child == 0:
        error = errno.EINVAL
        try:
            os.chdir(call.locate(""))
            kernel.drop_privileges()
            landlock.restrict(1, folder, (), ())
            new.bind(path)
            error = 0
        except OSError as failure:
            error = failure.errno or error
        finally:
            os._exit(error)
    try:
        error = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if error == errno.EACCES:
            raise Refused(_OUTSIDE)
        if error:
            raise OSError(abs(error), "cannot bind")
        _replace(call, new)
    finally:
        new.close()


def connect(call: Call, folder: str) -> bool:
    """Returns False, with the call unanswered, if it has to wait for room in the listener's queue."""
    pinned = pin_inside(folder, call.locate(_address(call)))
    if pinned is None:
        raise Refused(_OUTSIDE)
    new = _socket.socket(_socket.AF_UNIX)
    try:
        new.setblocking(False)
        new.connect(f"/proc/self/fd/{pinned}")
        _replace(call, new)
    except BlockingIOError:
        if _flags(call) & os.O_NONBLOCK:
            raise
        return False
    finally:
        new.close()
        os.close(pinned)
    return True


def _address(call: Call) -> str:
    if not stat.S_ISSOCK(os.stat(call.locate("", call.integer(0))).st_mode):
        raise OSError(errno.ENOTSOCK, "not a socket")
    address = call.read(1, min(max(call.integer(2), 0), _LONGEST_ADDRESS))
    path = address[_FAMILY_BYTES:].partition(b"\0")[0]
    if not path:
        raise Refused("an abstract socket, whose name the whole machine shares")
    return os.fsdecode(path)


def _flags(call: Call) -> int:
    return int(descriptor_field(call.thread, call.integer(0), b"flags"), 8)


def _replace(call: Call, new: _socket.socket) -> None:
    flags = _flags(call)
    new.setblocking(not flags & os.O_NONBLOCK)
    call.give(new.fileno(), flags, replacing=call.integer(0))
    call.succeed()

"""A warm start for Python.

`python my.py` imports this while it starts, and stops here to be a spawner. Each case is a fork that
returns from this import, so the interpreter itself goes on to run the script, as it always does.
"""

import sys

_modules_at_start = set(sys.modules)

import atexit  # noqa: E402
import gc  # noqa: E402
import opcode  # noqa: E402
import os  # noqa: E402

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import NoReturn

# Past this, looking through a program's objects costs more than shutting down does.
_FEW_BLOCKS = 30_000
_RETURNS = {number for name, number in opcode.opmap.items() if name in ("RETURN_VALUE", "RETURN_CONST")}
_script_frames: "list[FrameType]" = []
_final_statuses: list[int] = []


def _fork(argv: list[str], environment: dict[str, str], streams: list[int]) -> int:
    if pid := os.fork():
        return pid
    os.setpgid(0, 0)
    for standard, stream in enumerate(streams):
        os.dup2(stream, standard)
    if len(argv) > 2 or environment:
        sys.argv += argv[2:]
        sys.orig_argv += argv[2:]
        os.environ.update(environment)
    return 0


def _catch_script_frame(frame: "FrameType", *_: object) -> None:
    if frame.f_globals.get("__name__") == "__main__":
        sys.setprofile(None)
        _script_frames.append(frame)


class _Exit(SystemExit):
    """A checker's `sys.exit` raises this, since its large imports would take long to shut down."""

    @property
    def code(self) -> object:  # type: ignore[override]
        (status,) = self.args
        # Where no Python code is asking, the interpreter is, and is about to end with this status.
        if sys._getframe().f_back is None and isinstance(status, int | None):
            _final_statuses.append(status or 0)
        return status


def _exit(status: object = None) -> "NoReturn":
    raise _Exit(status)


def _exit_status() -> int | None:
    """Returns the status where the script ran to its end, or was ended by `_exit` with a number."""
    frame = _script_frames.pop() if _script_frames else None
    if frame and frame.f_code.co_code[frame.f_lasti] in _RETURNS:
        return 0
    return _final_statuses[0] if _final_statuses else None


def _leave(blocks_at_start: int, had_ctypes: bool) -> None:
    """Runs after threads and other exit handlers, and skips the shutdown where nothing could tell."""
    status = _exit_status()
    if (
        status is not None
        and "gc" not in sys.modules  # The program may have frozen objects, which hides them.
        and (had_ctypes or "_ctypes" not in sys.modules)
        and sys.getallocatedblocks() < blocks_at_start + _FEW_BLOCKS
        and not any(hasattr(kind, "__del__") for kind in set(map(type, gc.get_objects())))
    ):
        try:
            for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
                stream.flush()  # type: ignore[union-attr]
            os._exit(status)
        except Exception:
            pass  # The shutdown meets the same fault, and reports it in the usual way.
    gc.unfreeze()


def _serve() -> None:
    here = os.path.dirname(__file__)
    sys.path.remove(here)
    del os.environ["PYTHONPATH"]
    descriptor, *preload = os.environ.pop("JUDGE_SPAWNER").split()

    # The sandbox shows only this part of the package.
    for name in ("judge", "judge.sandbox"):
        sys.modules[name] = type(sys)(name)
        sys.modules[name].__path__ = [os.path.dirname(here)]
    from judge.sandbox.messages import Channel
    from judge.sandbox.spawner import serve

    for name in set(sys.modules) - _modules_at_start:
        del sys.modules[name]
    for name in preload:
        try:  # noqa: SIM105
            __import__(name)
        except Exception:
            pass  # The program meets it again, at its own import.
    if preload:
        sys.exit = _exit
    channel = Channel(int(descriptor))
    atexit.register(_leave, sys.getallocatedblocks(), "_ctypes" in sys.modules)
    # The first compilation builds the syntax tree's types.
    compile("", "", "exec")
    # The interpreter would find out for each case that the script is no zip file.
    sys.path_importer_cache[sys.argv[0]] = None
    gc.freeze()
    serve(channel, os.getcwd(), _fork)
    channel.close()
    sys.modules.pop("resource", None)  # Waiting for an earlier case imported it.
    sys.setprofile(_catch_script_frame)


_serve()

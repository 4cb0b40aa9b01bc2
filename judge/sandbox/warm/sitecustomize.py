"""A warm start for Python.

`python my.py` imports this while it starts, and stops here to be a spawner. Each case is a fork that
returns from this import, so the interpreter itself goes on to run the script, as it always does. `my.py`
is a link, which the launcher points at the script of each case.
"""

import sys

_modules_at_start = set(sys.modules)

import _imp  # noqa: E402
import atexit  # noqa: E402
import gc  # noqa: E402
import marshal  # noqa: E402
import opcode  # noqa: E402
import os  # noqa: E402
import resource  # noqa: E402

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any, NoReturn

# Past this, looking through a program's objects costs more than shutting down does.
_FEW_BLOCKS = 30_000
_RETURNS = {number for name, number in opcode.opmap.items() if name in ("RETURN_VALUE", "RETURN_CONST")}
_script_frames: "list[FrameType]" = []
_final_statuses: "list[int]" = []
_IS_PYPY = sys.implementation.name == "pypy"
_LANDLOCK_RESTRICT_SELF = 446


def _find_syscall() -> "Callable[[int, int, int], int]":
    """Importing `ctypes` itself would add a quarter to the interpreter's start, and more to PyPy's."""
    if _IS_PYPY:
        from _rawffi.alt import get_libc, types  # type: ignore[import-not-found]

        return get_libc().getfunc("syscall", [types.slong] * 3, types.slong)  # type: ignore[no-any-return]
    libffi: Any = __import__("_ctypes")
    function = type("Function", (libffi.CFuncPtr,), {"_flags_": libffi.FUNCFLAG_CDECL})
    return function(libffi.dlsym(libffi.dlopen(None), "syscall"))  # type: ignore[no-any-return]


def _run_code(code: str) -> "NoReturn":
    """Stands in for `python -ISc code`, as which a program's syntax is checked."""
    status = 0
    # The frames beneath this one must not leave the compiler less depth than the program's run has.
    sys.setrecursionlimit(sys.getrecursionlimit() + 20)
    try:
        exec(code, {})
    except Exception:
        sys.excepthook(*sys.exc_info())
        status = 1
    sys.stderr.flush()
    os._exit(status)


def _catch_script_frame(frame: "FrameType", *_: object) -> None:
    names = frame.f_globals
    if names.get("__name__") == "__main__":
        sys.setprofile(None)
        _script_frames.append(frame)
        # Until now the script has gone by the name of the link.
        names["__file__"] = names["__loader__"].path = sys.argv[0]
        _imp._fix_co_filename(frame.f_code, sys.argv[0])  # type: ignore[attr-defined]


class _Exit(SystemExit):
    """A checker's `sys.exit` raises this, since its large imports would take long to shut down."""

    @property
    def code(self) -> object:  # type: ignore[override]
        (status,) = self.args
        # Where no Python code is asking, the interpreter is, and is about to end with this status.
        if sys._getframe().f_back is None and (status is None or isinstance(status, int)):
            _final_statuses.append(status or 0)
        return status


def _exit(status: object = None) -> "NoReturn":
    raise _Exit(status)


def _exit_status() -> "int | None":
    """Returns the status where the script ran to its end, or was ended by `_exit` with a number."""
    frame = _script_frames.pop() if _script_frames else None
    if frame and frame.f_code.co_code[frame.f_lasti] in _RETURNS:
        return 0
    return _final_statuses[0] if _final_statuses else None


class _Unfrozen:
    """One is made before the program starts. If the program freezes its objects, that hides this too."""


def _has_no_finalizer() -> bool:
    kinds = set(map(type, gc.get_objects()))
    return _Unfrozen in kinds and not any(hasattr(kind, "__del__") for kind in kinds)


def _leave(blocks_at_start: int, had_ctypes: bool) -> None:
    """Runs after threads and other exit handlers, and skips the shutdown where nothing could tell."""
    status = _exit_status()
    if (
        status is not None
        and not (gc.callbacks or gc.get_debug())
        and (had_ctypes or "_ctypes" not in sys.modules)
        and sys.getallocatedblocks() < blocks_at_start + _FEW_BLOCKS
        and _has_no_finalizer()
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
    del os.environ["PYTHONPATH"], os.environ["PYTHONSAFEPATH"]
    descriptor, *preload = os.environ.pop("JUDGE_SPAWNER").split()

    # The sandbox shows only this part of the package.
    for name in ("judge", "judge.sandbox"):
        sys.modules[name] = type(sys)(name)
        sys.modules[name].__path__ = [os.path.dirname(here)]
    from judge.sandbox.messages import Channel
    from judge.sandbox.spawner import serve

    syscall = _find_syscall()

    def fork(fields: "Any", files: "list[int]") -> int:
        if pid := os.fork():
            return pid
        try:
            os.setpgid(0, 0)
            for standard in range(3):
                os.dup2(files[standard], standard)
            argv, environment, folder, file_bytes = marshal.loads(os.pread(files[3], fields["size"], 0))
            if files[4:] and syscall(_LANDLOCK_RESTRICT_SELF, files[4], 0):
                raise OSError("Landlock refused its rules")
            os.chdir(folder)
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes, file_bytes))
            os.environ.update(environment)
        except (OSError, ValueError) as error:
            channel.send("not_started", {"reason": f"cannot start Python: {error}"})
            os._exit(1)
        sys.argv[:], sys.orig_argv = argv[1:], argv
        return 0

    for name in set(sys.modules) - _modules_at_start:
        del sys.modules[name]
    if harness := os.environ.pop("JUDGE_HARNESS", ""):
        sys.path.insert(0, harness)
    for name in preload:
        try:  # noqa: SIM105
            __import__(name)
        except Exception:
            pass  # The program meets it again, at its own import.
    channel = Channel(int(descriptor))
    if not _IS_PYPY:
        if preload and not harness:  # A unit test could tell that this raises a subclass.
            sys.exit = _exit
        if "gc" in preload:
            # Its imports are frozen already, and freezing the rest would only force a slow shutdown.
            vars(sys.modules["gc"])["freeze"] = lambda: None
        atexit.register(_leave, sys.getallocatedblocks(), "_ctypes" in sys.modules)
        # The first compilation builds the syntax tree's types.
        compile("", "", "exec")
        # The interpreter would find out for each case that the script is no zip file.
        sys.path_importer_cache[sys.argv[0]] = None
        gc.freeze()
    # An interpreter that never gets here finds no script, and so cannot run one with the spawner's rights.
    os.symlink("script.py", sys.argv[0])
    serve(channel, fork)
    channel.close()
    if sys.argv[0] == "-ISc":
        _run_code(sys.argv.pop(1))
    # The interpreter would resolve the link to find this folder, and each step would wait for the launcher.
    if getattr(sys.flags, "safe_path", False):
        sys.path.insert(0, os.path.dirname(os.path.abspath(sys.argv[0])))
    sys.modules.pop("resource", None)  # Waiting for an earlier case imported it.
    if not _IS_PYPY:  # PyPy takes the script's name from `sys.argv`.
        sys.setprofile(_catch_script_frame)


try:
    _serve()
except BaseException:  # The interpreter would report it, and go on to run the script.
    sys.excepthook(*sys.exc_info())
    os._exit(1)
_unfrozen = _Unfrozen()

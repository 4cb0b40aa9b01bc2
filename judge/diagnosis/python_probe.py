"""This starts a Python solution, and reports its stack as probe.c does that of a C program.

Its text is run by the solution's own interpreter. A handler written in Python runs only some lines after
its signal, so the stacks come from faulthandler, which writes them at once. PyPy's faulthandler
knows no lines, so there the handler writes them, and a loop's time falls on its first line.
"""

import _thread
import atexit
import faulthandler
import io
import os
import resource
import runpy
import signal
import sys
import threading
import time
from types import FrameType

_TICK_S = 0.005
_MOST_EMPTY_READS = 1000
_MOST_FRAMES = 100
_IS_CPYTHON = sys.implementation.name == "cpython"
_reporting = threading.Lock()
_has_threads = threading.Event()
_start_thread = threading.Thread.start


class _EndingStdin(io.RawIOBase):
    """Ends a program that keeps reading after the end of its input."""

    empty_reads = 0

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = os.read(0, len(buffer))
        buffer[: len(data)] = data
        self.empty_reads += not data
        if self.empty_reads > _MOST_EMPTY_READS:
            signal.setitimer(signal.ITIMER_PROF, 0)
            _report_stack(sys._getframe())
            os.write(2, b"\n@ended\n")
            os._exit(1)
        return len(data)


def _report_stack(frame: "FrameType | None") -> None:
    rows = ["\nStack (most recent call first):\n"]
    while frame and len(rows) <= _MOST_FRAMES:
        rows.append(f'  File "{frame.f_code.co_filename}", line {frame.f_lineno}\n')
        frame = frame.f_back
    os.write(2, os.fsencode("".join(rows)))


def _at_work(own: "FrameType | None") -> "FrameType | None":
    """Where all threads but one only wait for others, that one is meant. `own` stands for this thread."""
    frames = {**sys._current_frames(), threading.get_ident(): own}
    working = [frame for frame in frames.values() if frame and frame.f_code.co_filename != threading.__file__]
    return working[0] if len(working) == 1 else own


def _report_tick(frame: "FrameType | None") -> None:
    if not _IS_CPYTHON:
        _report_stack(frame)
    _report_memory()


def _handle_tick(_: int, frame: "FrameType | None") -> None:
    if not _has_threads.is_set():
        _report_tick(frame)


def _start_watched_thread(self: threading.Thread) -> None:
    """Handlers run only in the first thread, and not while it waits, so a thread of ours takes over."""
    if not _has_threads.is_set():
        _has_threads.set()
        _thread.start_new_thread(_watch_threads, ())
    _start_thread(self)


def _watch_threads() -> None:
    while True:
        time.sleep(_TICK_S)
        _report_tick(_at_work(None))


def _report_memory() -> None:
    os.write(2, b"\n@memory %d %d\n" % (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, _depth()))


def _depth() -> int:
    """To count a million frames would take too long, but CPython gives their number as it refuses a limit."""
    try:
        if _IS_CPYTHON:
            sys.setrecursionlimit(1)
    except RecursionError as refusal:
        return int(str(refusal).partition("depth ")[2].partition(":")[0] or 0)
    return 0


def _report_exception(error: object) -> None:
    if isinstance(error, Exception):
        _reporting.acquire()  # Two threads that fail at once would mix their lines.
        os.write(2, b"\n@uncaught\n")
        sys.__excepthook__(type(error), error, error.__traceback__)
        sys.stderr.flush()
        os._exit(1)


def _report_wait(_: int, frame: "FrameType | None") -> None:
    _report_stack(_at_work(frame))
    os.write(2, b"\n@unflushed\n")
    os.dup2(2, 1)
    try:
        sys.stdout.flush()
    finally:
        os._exit(1)


def _start_ticks() -> None:
    sys.stdin = io.TextIOWrapper(io.BufferedReader(_EndingStdin()), newline="\n")
    threading.Thread.start = _start_watched_thread  # type: ignore[method-assign]
    signal.signal(signal.SIGPROF, _handle_tick)
    if _IS_CPYTHON:
        faulthandler.register(signal.SIGPROF, 2, all_threads=False, chain=True)
    signal.setitimer(signal.ITIMER_PROF, _TICK_S, _TICK_S)
    atexit.register(_stop_ticks)  # The program lasts until its threads have ended.


def _stop_ticks() -> None:
    signal.setitimer(signal.ITIMER_PROF, 0)
    _report_memory()


if __name__ == "__main__":
    mode = os.environ.pop("JUDGE_PROBE")
    if mode == "cpu":
        _start_ticks()
    elif mode == "exception":
        threading.excepthook = lambda ending: _report_exception(ending.exc_value)
    else:
        signal.signal(signal.SIGALRM, _report_wait)
        signal.alarm(int(mode))
    del sys.argv[0]
    sys.path[0] = os.path.dirname(sys.argv[0])
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    except Exception as error:
        if mode == "exception":
            _report_exception(error)
        raise

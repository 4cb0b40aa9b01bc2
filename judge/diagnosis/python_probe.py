"""This starts a Python solution, and reports its stack as probe.c does that of a C program.

Its text is run by the solution's own interpreter. A handler written in Python runs only some lines after
its signal, so the stacks come from faulthandler, which writes them at once. PyPy's faulthandler
knows no lines, so there the handler writes them, and a loop's time falls on its first line.
"""

import atexit
import faulthandler
import io
import os
import resource
import runpy
import signal
import sys
import threading
from types import FrameType

_TICK_S = 0.005
_MOST_EMPTY_READS = 1000
_MOST_FRAMES = 100
_reporting = threading.Lock()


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


def _at_work(frame: "FrameType | None") -> "FrameType | None":
    """Handlers run in the first thread. Where that only waits for one other, the other is meant."""
    if not frame or frame.f_code.co_filename != threading.__file__:
        return frame
    others = [each for thread, each in sys._current_frames().items() if thread != threading.get_ident()]
    if len(others) > 1:
        return None
    return others[0] if others else frame


def _report_tick(_: int, frame: "FrameType | None") -> None:
    _report_stack(_at_work(frame))
    _report_memory()


def _report_memory(*_: object) -> None:
    os.write(2, b"\n@memory %d %d\n" % (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, _depth()))


def _depth() -> int:
    """To count a million frames would take too long, but CPython gives their number as it refuses a limit."""
    try:
        if sys.implementation.name == "cpython":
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
    if sys.implementation.name == "cpython":
        signal.signal(signal.SIGPROF, _report_memory)
        faulthandler.register(signal.SIGPROF, 2, all_threads=False, chain=True)
    else:
        signal.signal(signal.SIGPROF, _report_tick)
    # A first thread that waits for another must be woken, or it would never run the handler.
    signal.signal(signal.SIGALRM, lambda *_: None)
    for timer in (signal.ITIMER_PROF, signal.ITIMER_REAL):
        signal.setitimer(timer, _TICK_S, _TICK_S)
    atexit.register(_stop_ticks)  # The program lasts until its threads have ended.


def _stop_ticks() -> None:
    for timer in (signal.ITIMER_PROF, signal.ITIMER_REAL):
        signal.setitimer(timer, 0)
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

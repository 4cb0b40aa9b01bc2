"""Showing how far a long command has got, on stderr, so that its report may go to a file."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Event, Thread

from judge.model.progress import Progress
from judge.report.screen import Screen, progress_lines

_FIRST_LINE_S, _NEXT_LINES_S = 3, 15


@contextmanager
def shown_progress(is_shown: bool = True) -> Iterator[Progress]:
    """A terminal gets a live display, and a log a few lines."""
    progress, screen, finished = Progress(), Screen(sys.stderr), Event()

    def log() -> None:
        delay_s = _FIRST_LINE_S
        while not finished.wait(delay_s):
            if progress.stage:
                screen.print(progress_lines(progress))
                delay_s = _NEXT_LINES_S

    with ExitStack() as stack:
        if is_shown and screen.is_terminal:
            stack.enter_context(screen.live(lambda: progress_lines(progress)))
        elif is_shown:
            logger = Thread(target=log, daemon=True)
            logger.start()
            stack.callback(logger.join)
            stack.callback(finished.set)
        yield progress

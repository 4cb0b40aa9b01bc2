"""Showing how far a long command has got, on stderr, so that its report may go to a file."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from judge.model.progress import Progress
from judge.report.progress import progress_lines
from judge.report.screen import Screen

_FIRST_LINE_S, _NEXT_LINES_S = 3, 15


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """A terminal gets a live display. A log gets a line now and then."""
    progress, screen, finished = Progress(), Screen(sys.stderr), Event()
    if screen.is_terminal:
        with screen.live(lambda: progress_lines(progress)):
            yield progress
        return

    def log() -> None:
        delay_s = _FIRST_LINE_S
        while not finished.wait(delay_s):
            screen.print(progress_lines(progress))
            delay_s = _NEXT_LINES_S

    logger = Thread(target=log, daemon=True)
    logger.start()
    try:
        yield progress
    finally:
        finished.set()
        logger.join()

"""Showing how far a long command has got, on stderr, so that its report may go to a file."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Event, Thread
from typing import Any

from judge.model.progress import Progress
from judge.report.screen import Screen, progress_lines

_FIRST_LINE_S, _NEXT_LINES_S = 3, 15


@contextmanager
def running(options: Namespace, is_shown: bool = True) -> Iterator[dict[str, Any]]:
    with shown_progress(is_shown) as progress:
        settings = {name: getattr(options, name) for name in ("jobs", "include", "flags") if name in options}
        yield settings | {"sandbox": not options.no_sandbox, "progress": progress}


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

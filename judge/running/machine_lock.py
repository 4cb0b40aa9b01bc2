"""Lets the workers' programs run together, or one worker have the machine to itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition


class NeedsTheMachine(Exception):
    """A fork has met a case that must run alone. Only the pool's own threads can make the others wait."""


class MachineLock:
    def __init__(self, most_running: int | None = None) -> None:
        self._most_running = most_running
        self._changed = Condition()
        self._running = 0
        self._owner: object = None

    @contextmanager
    def together(self, worker: object) -> Iterator[None]:
        with self._changed:
            while self._owner not in (None, worker) or self._running == self._most_running:
                self._changed.wait()
            self._running += 1
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    @contextmanager
    def alone(self, worker: object) -> Iterator[None]:
        """Waits for the other workers' programs to end, and keeps new ones from starting."""
        with self._changed:
            self._changed.wait_for(lambda: self._owner is None)
            self._owner = worker
        try:
            with self._changed:
                self._changed.wait_for(lambda: not self._running)
            yield
        finally:
            with self._changed:
                self._owner = None
                self._changed.notify_all()

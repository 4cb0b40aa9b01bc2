"""The runners that outlast one call of the API, and keep their launchers and started interpreters."""

import os
from contextvars import ContextVar
from threading import Lock

from judge.running.early import take_launcher
from judge.running.machine_lock import MachineLock
from judge.sandbox.runner import Runner


class Runners:
    def __init__(self, most_running: int | None = None, keeps: bool = True) -> None:
        self.lock = MachineLock(most_running)
        self._keeps = keeps
        self._idle: list[Runner] = []
        self._lock = Lock()
        self._pid = os.getpid()

    def take(self, sandbox: bool) -> Runner:
        # A fork of this process must leave its parent's launchers alone.
        while self._pid == os.getpid():
            with self._lock:
                if not self._idle:
                    break
                runner = self._idle.pop()
            if runner.launcher.confined == sandbox and runner.is_ready:
                return runner
            runner.launcher.close()
        return Runner(take_launcher(sandbox))

    def give_back(self, runners: list[Runner]) -> None:
        """Empties the list. Those that cannot serve again are closed."""
        for runner in reversed(runners.copy()):
            with self._lock:
                if self._keeps and self._pid == os.getpid() and runner.is_ready:
                    runner.forget()
                    runners.remove(runner)
                    self._idle.append(runner)
        _close(runners)
        runners.clear()

    def close(self) -> None:
        with self._lock:
            self._keeps = False
        if self._pid == os.getpid():
            self.give_back(self._idle)


def _close(runners: list[Runner]) -> None:
    for runner in runners:
        runner.launcher.channel.hang_up()
    for runner in runners:
        runner.launcher.close()


LENT: ContextVar[Runners | None] = ContextVar("runners", default=None)
"""A `Judge` lends its runners to the call that it makes in this thread."""

"""Workers in processes of their own, so that one interpreter does not bound the rate on many cores.

A fork inherits the problems and the built checkers. It serves the requests of one thread of the pool,
through launchers that the pool owns. So ending the pool ends a fork's programs too, and then the fork.
"""

import os
import pickle
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from types import MappingProxyType
from typing import Any

from judge.running.machine_lock import MachineLock, NeedsTheMachine
from judge.running.pool import Pool
from judge.running.worker import Worker
from judge.sandbox.kernel import die_with_parent


class _LockOfAFork(MachineLock):
    def alone(self, worker: object) -> Any:
        raise NeedsTheMachine


def can_fork() -> bool:
    """A fork would inherit, for good, the locks that other threads hold. Only Linux lists those threads."""
    return os.path.isdir("/proc/self/task") and len(os.listdir("/proc/self/task")) == 1


class Pickler(pickle.Pickler):
    """The model's read-only mappings travel as dictionaries."""

    dispatch_table = {MappingProxyType: lambda mapping: (dict, (dict(mapping),))}  # noqa: RUF012


class Fork:
    def __init__(self, worker: Worker, serve: Callable[..., object]) -> None:
        self._socket, far_end = socket.socketpair()
        self._pid = os.fork()
        if not self._pid:
            try:
                self._socket.close()
                die_with_parent()
                with far_end.makefile("rb") as requests:
                    while True:
                        _send(far_end, serve(worker, *pickle.load(requests)))
            finally:
                os._exit(0)
        far_end.close()
        self._replies = self._socket.makefile("rb")

    def ask(self, *request: object) -> Any:
        """Returns None if the fork has ended. The caller then does the work itself, and meets any error."""
        try:
            _send(self._socket, request)
            return pickle.load(self._replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            return None

    def close(self) -> None:
        os.kill(self._pid, signal.SIGKILL)
        with suppress(ChildProcessError):
            os.waitpid(self._pid, 0)
        self._replies.close()
        self._socket.close()


def _send(end: socket.socket, message: object) -> None:
    data = BytesIO()
    Pickler(data).dump(message)
    end.sendall(data.getbuffer())


@contextmanager
def forked_workers(
    pool: Pool, count: int, serve: Callable[..., object], interactive: bool
) -> Iterator[list[Fork]]:
    """Each fork answers `ask(*request)` with `serve(its worker, *request)`."""
    forks: list[Fork] = []
    try:
        for _ in range(count if can_fork() else 0):
            worker = pool.new_worker(_LockOfAFork())
            for runner in [worker.runner, worker.partner] if interactive else [worker.runner]:
                runner.is_given_away = True
            forks.append(Fork(worker, serve))
        yield forks
    finally:
        for fork in forks:
            fork.close()

"""The workers that run programs side by side, and what they share."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Self, TypeVar

from judge.model.errors import JudgeError, Unavailable, describe_error
from judge.running.builder import Builder
from judge.running.early import take_launcher
from judge.running.machine_lock import MachineLock
from judge.running.worker import Worker
from judge.sandbox.folders import remove_folder
from judge.sandbox.launcher import sandbox_wanted
from judge.sandbox.machine import available_bytes, usable_cores
from judge.sandbox.runner import Runner

T = TypeVar("T")
R = TypeVar("R")


class Runners:
    """These outlast one call of the API, and keep their launchers and started interpreters."""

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
        for runner in runners:
            runner.launcher.channel.hang_up()
        for runner in runners:
            runner.launcher.close()
        runners.clear()

    def close(self) -> None:
        with self._lock:
            self._keeps = False
        if self._pid == os.getpid():
            self.give_back(self._idle)


LENT: ContextVar[Runners | None] = ContextVar("runners", default=None)
"""A `Judge` lends its runners to the call that it makes in this thread."""


class Pool:
    """The state of one call. Closing it ends every program and removes every temporary file."""

    def __init__(
        self,
        jobs: int | None = None,
        sandbox: bool = True,
        private: Iterable[Path] = (),
        runners: Runners | None = None,
    ) -> None:
        """No program may read the `private` paths. Without `runners` to borrow, it has its own."""
        self.sandbox = sandbox_wanted(sandbox)
        self.builder = Builder(private, self.sandbox)
        self.ended = False
        self._jobs = jobs
        self._runners = runners or Runners(keeps=False)
        self._borrowed: list[Runner] = []
        self._folders: list[Path] = []
        self._lock = Lock()
        self._threads: list[Thread] = []
        # This one also serves work that is not spread over the pool.
        self.worker = self.new_worker()
        self._scratch = self.worker.runner.launcher.scratch
        self._workers = [self.worker]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error and not isinstance(error, JudgeError):
            self._hang_up()  # It may have come in the middle of a message to a launcher.
        self.close()

    def new_worker(self, lock: MachineLock | None = None) -> Worker:
        return Worker(self.builder, lock or self._runners.lock, self._new_runner, lambda: self.ended)

    def scratch_folder(self) -> Path:
        """Makes a folder that no program can read, and that goes with the pool."""
        folder = Path(self._scratch, os.urandom(8).hex())
        folder.mkdir()
        self._folders.append(folder)
        return folder

    def worker_count(self, memory_bytes: int = 0) -> int:
        """Says how many programs of this size may run at once."""
        return self._jobs or max(1, min(usable_cores(), available_bytes() // max(memory_bytes, 1)))

    def in_parallel(
        self, work: Callable[[Worker], object], count: int, meanwhile: Callable[[], object] | None = None
    ) -> None:
        """Calls `work` in so many workers at once. The first error ends the pool and is raised here."""
        while len(self._workers) < count:
            self._workers.append(self.new_worker())
        errors: list[BaseException] = []

        def guarded(worker: Worker, done: Event) -> None:
            try:
                work(worker)
            except BaseException as error:
                errors.append(error)
                self._hang_up()
            finally:
                done.set()

        # A thread whose join was interrupted passes for finished, so the wait is on events.
        endings = [Event() for _ in range(count)]
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        for worker, done in zip(self._workers, endings, strict=False):
            thread = Thread(target=guarded, args=(worker, done), daemon=True)
            thread.start()
            self._threads.append(thread)
        try:
            if meanwhile:
                meanwhile()
            for done in endings:
                done.wait()
        except BaseException:
            self._hang_up()
            raise
        if errors:
            raise errors[0]

    def map(self, work: Callable[[Worker, T], R], items: Sequence[T], memory_bytes: int = 0) -> list[R]:
        """Spreads the items over the workers, and returns the results in order."""
        results: dict[int, R] = {}
        pending = enumerate(items)

        def take_items(worker: Worker) -> None:
            for position, item in pending:
                if not self.ended:
                    results[position] = work(worker, item)

        self.in_parallel(take_items, min(len(items), self.worker_count(memory_bytes)))
        return [results[position] for position in range(len(items))]

    def close(self) -> None:
        try:
            self._close()
        except BaseException:
            self._close()  # A signal must not cut the cleaning up short.
            raise

    def _close(self) -> None:
        self.ended = True
        for thread in self._threads:
            thread.join()
        for folder in self._folders:
            with suppress(OSError):  # A launcher that is ending removes it too.
                remove_folder(str(folder))
        self._runners.give_back(self._borrowed)

    def _new_runner(self) -> Runner:
        with self._lock:
            if self.ended:
                raise Unavailable("the run was interrupted")
            self._borrowed.append(self._runners.take(self.sandbox))
            return self._borrowed[-1]

    def _hang_up(self) -> None:
        with self._lock:
            self.ended = True
            for runner in self._borrowed:
                runner.launcher.channel.hang_up()


@contextmanager
def open_pool(jobs: int | None, sandbox: bool, private: Iterable[Path] = ()) -> Iterator[Pool]:
    """Opens a pool for a function of the API, whose callers need catch only JudgeError."""
    if jobs is not None and jobs < 1:
        raise JudgeError("jobs must be at least 1")
    try:
        with Pool(jobs, sandbox, private, LENT.get()) as pool:
            yield pool
    except BrokenPipeError:
        raise
    except (Unavailable, OSError) as error:
        raise JudgeError(describe_error(error)) from error

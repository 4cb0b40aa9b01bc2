"""The jobs that run programs side by side, and what they share."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from threading import Condition, Event, Lock, Thread
from typing import BinaryIO, Self, TypeVar

from judge.model.errors import Unavailable
from judge.model.execution import Execution
from judge.running.programs import Programs
from judge.sandbox.launcher import Launcher, sandbox_wanted
from judge.sandbox.machine import available_bytes, usable_cores
from judge.sandbox.runner import Command, Runner

T = TypeVar("T")
R = TypeVar("R")


class Pool:
    """Leaving it ends every program and removes every temporary file, however it is left."""

    def __init__(
        self,
        jobs: int | None = None,
        sandbox: bool = True,
        private: Iterable[Path] = (),
        first_launcher: Launcher | None = None,
    ) -> None:
        """No program may read what is `private`. `first_launcher` is one that was started early."""
        self.sandbox = sandbox_wanted(sandbox)
        self.ended = False
        self._wanted_jobs = jobs
        early = first_launcher if first_launcher and first_launcher.confined == self.sandbox else None
        self._launchers = [early or Launcher(self.sandbox)]
        self._spare = self._launchers[:]
        self._lock = Lock()
        self._turns = _Turns()
        self._workers = [self.new_worker()]
        self._threads: list[Thread] = []
        try:
            self.programs = Programs(private)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def worker(self) -> "Worker":
        """For work that is not spread over the jobs."""
        return self._workers[0]

    def new_worker(self) -> "Worker":
        return Worker(self, self._turns)

    def scratch_folder(self) -> Path:
        """A new folder that no program can read, and that goes with the pool."""
        folder = Path(self._launchers[0].scratch, os.urandom(8).hex())
        folder.mkdir()
        return folder

    def worker_count(self, memory_bytes: int = 0) -> int:
        """How many programs of this size may run at once."""
        return self._wanted_jobs or max(1, min(usable_cores(), available_bytes() // max(memory_bytes, 1)))

    def in_parallel(
        self, work: Callable[["Worker"], object], count: int, meanwhile: Callable[[], object] | None = None
    ) -> None:
        """Calls `work` in so many jobs at once. The first error ends the pool and is raised here."""
        self._workers += [self.new_worker() for _ in range(count - len(self._workers))]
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
        for worker, done in zip(self._workers, endings, strict=False):
            thread = Thread(target=guarded, args=(worker, done), daemon=True)
            thread.start()
            self._threads = [*filter(Thread.is_alive, self._threads), thread]
        if meanwhile:
            meanwhile()
        for done in endings:
            done.wait()
        if errors:
            raise errors[0]

    def map(self, work: Callable[["Worker", T], R], items: Sequence[T], memory_bytes: int = 0) -> list[R]:
        """`work` on each item, spread over the jobs, with the results in order."""
        results: dict[int, R] = {}
        pending = enumerate(items)

        def take_items(worker: Worker) -> None:
            for position, item in pending:
                if not self.ended:
                    results[position] = work(worker, item)

        self.in_parallel(take_items, min(len(items), self.worker_count(memory_bytes)))
        return [results[position] for position in range(len(items))]

    def new_runner(self) -> Runner:
        with self._lock:
            if self.ended:
                raise Unavailable("the run was interrupted")
            if not self._spare:
                self._spare.append(Launcher(self.sandbox))
                self._launchers += self._spare
            return Runner(self._spare.pop())

    def close(self) -> None:
        self._hang_up()
        for thread in self._threads:
            thread.join()
        while self._launchers:
            self._launchers.pop().close()

    def _hang_up(self) -> None:
        with self._lock:
            self.ended = True
            for launcher in self._launchers:
                launcher.channel.hang_up()


class _Turns:
    """Lets programs run together, or one worker have the machine to itself."""

    def __init__(self) -> None:
        self._changed = Condition()
        self._running = 0
        self._owner: object = None

    @contextmanager
    def together(self, worker: object) -> Iterator[None]:
        with self._changed:
            while self._owner not in (None, worker):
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


class Worker:
    """One thread's means of running programs."""

    def __init__(self, pool: Pool, turns: _Turns) -> None:
        self.pool = pool
        self._turns = turns
        self._runners: dict[str, Runner] = {}

    @property
    def runner(self) -> Runner:
        return self._runner("main")

    @property
    def partner(self) -> Runner:
        """For an interactor, which runs at the same time as the solution."""
        return self._runner("partner")

    def together(self) -> AbstractContextManager[None]:
        return self._turns.together(self)

    def alone(self) -> AbstractContextManager[None]:
        """Waits for the other jobs' programs to end, and keeps new ones from starting."""
        return self._turns.alone(self)

    def run(
        self,
        command: Command,
        stdin: BinaryIO,
        stdout: BinaryIO,
        args: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
    ) -> Execution:
        with self.together():
            return self.runner.run(command, stdin.fileno(), stdout.fileno(), args, environment)

    def _runner(self, role: str) -> Runner:
        if role not in self._runners:
            self._runners[role] = self.pool.new_runner()
        return self._runners[role]

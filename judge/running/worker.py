"""One thread's means of building and running programs."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from functools import cached_property
from typing import BinaryIO

from judge.files.streams import scratch_file
from judge.model.problem import Problem
from judge.model.source import Source
from judge.running.builder import Builder
from judge.running.machine_lock import MachineLock
from judge.running.runs import Invocation, Run
from judge.sandbox.runner import Runner
from judge.toolchain.bundle import Bundle
from judge.toolchain.program import Program


class Worker:
    def __init__(
        self,
        builder: Builder,
        lock: MachineLock,
        new_runner: Callable[[], Runner],
        is_stopped: Callable[[], bool],
    ) -> None:
        self.builder = builder
        self.is_stopped = is_stopped
        self._lock = lock
        self._new_runner = new_runner

    @cached_property
    def runner(self) -> Runner:
        return self._new_runner()

    @cached_property
    def partner(self) -> Runner:
        """This runs an interactor, at the same time as `runner` runs the solution."""
        return self._new_runner()

    def build(self, problem: Problem, bundle: Bundle) -> Program:
        """Raises BuildFailure for a program that does not build."""
        return self.builder.build(problem, bundle, self.run)

    def helper(self, problem: Problem, source: Source, solves: bool = False) -> Program:
        """Builds a trusted program once, such as a checker. If it does not build, that is a JudgeError."""
        return self.builder.helper(problem, source, solves, self.run)

    def run(self, invocation: Invocation, stdin: BinaryIO | bytes = b"") -> Run:
        """Use the result in a `with`, which closes its outputs."""
        if not self.builder.hides_sizes:
            invocation = invocation.with_command(hides_sizes=False)
        with ExitStack() as inputs, ExitStack() as on_error, self.together():
            if isinstance(stdin, bytes):
                stdin = inputs.enter_context(scratch_file(stdin))
            stdout = on_error.enter_context(scratch_file())
            folder = invocation.start(self.runner, stdin, stdout)
            run = Run(self.runner.finish(), stdout, folder)
            on_error.pop_all()
        return run

    def together(self) -> AbstractContextManager[None]:
        return self._lock.together(self)

    def alone(self) -> AbstractContextManager[None]:
        return self._lock.alone(self)

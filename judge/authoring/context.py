"""What every step of a setter's command is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from uuid import uuid4

from judge.model.errors import JudgeError, some
from judge.model.problem import Case, Comparison, Problem
from judge.model.progress import Progress
from judge.running.pool import Pool, R, T
from judge.running.worker import Worker


@dataclass
class Context:
    pool: Pool
    problem: Problem
    """A command that prepares the problem puts the result here."""
    progress: Progress = field(default_factory=Progress)

    @cached_property
    def _scratch(self) -> Path:
        return self.pool.scratch_folder()

    def draft(self, name: str, data: bytes, answer: bytes | None = None) -> Case:
        """Make a case that exists only in the pool's scratch space, so that programs can be judged on it."""
        path = self._scratch / f"{uuid4()}.in"
        path.write_bytes(data)
        case = typical_case(self.problem)._replace(answer=None, recipe=None, sample=False)
        return with_answer(case._replace(name=name, input=path), answer)

    def map(
        self, stage: str, work: Callable[[Worker, T], R], items: Sequence[T], memory_bytes: int = 0
    ) -> list[R]:
        """Spread the items over the pool, and count them on the display as they are done."""

        def counted(worker: Worker, item: T) -> R:
            result = work(worker, item)
            self.progress.advance()
            return result

        self.progress.begin(stage, len(items))
        return self.pool.map(counted, items, memory_bytes)


def typical_case(problem: Problem) -> Case:
    """A new input takes this case's flags, which some formats keep by case. The last is no sample."""
    for case in reversed(problem.cases):
        if not case.spec and case.checks_stdout:
            return case
    return Case("")


def check_has_plain_cases(problem: Problem, command: str) -> None:
    """A new input is only stdin, and its answer is what the reference prints."""
    if Comparison("regex") in problem.checkers:
        raise JudgeError(f"{command} cannot write the patterns that are the answers of {problem.name}")
    if problem.rules.is_strict and problem.cases and not problem.plain_cases:
        raise JudgeError(
            f"{command} varies only stdin and checks only stdout, "
            f"and every case of {problem.name} has more: {some(problem.whole_runs)}"
        )


def with_answer(draft: Case, answer: bytes | None) -> Case:
    if answer is None:
        return draft
    path = draft.input.with_suffix(".out")
    path.write_bytes(answer)
    return draft._replace(answer=path)

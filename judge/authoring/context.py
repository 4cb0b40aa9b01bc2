"""What every step of a setter's command is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from judge.authoring.drafts import Drafts
from judge.model.problem import Case, Problem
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
    def drafts(self) -> Drafts:
        return Drafts(self.pool, self.problem)

    def draft(self, name: str, data: bytes, answer: bytes | None = None) -> Case:
        return self.drafts.new(name, data, answer)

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

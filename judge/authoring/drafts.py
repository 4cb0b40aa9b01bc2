"""Cases that exist only in the pool's scratch space, so that programs can be judged on them."""

from itertools import count
from pathlib import Path

from judge.model.problem import Case, Problem
from judge.running.pool import Pool


def typical_case(problem: Problem) -> Case:
    """A new input takes this case's flags, which some formats keep by case. The last is no sample."""
    return problem.cases[-1] if problem.cases else Case("", Path(), None)


class Drafts:
    def __init__(self, pool: Pool, problem: Problem) -> None:
        self._folder = pool.scratch_folder()
        self._numbers = count()
        self._typical = typical_case(problem)._replace(answer=None, recipe=None, sample=False)

    def new(self, name: str, data: bytes, answer: bytes | None = None) -> Case:
        path = self._folder / f"{next(self._numbers)}.in"
        path.write_bytes(data)
        return with_answer(self._typical._replace(name=name, input=path), answer)


def with_answer(draft: Case, answer: bytes | None) -> Case:
    if answer is None:
        return draft
    path = draft.input.with_suffix(".out")
    path.write_bytes(answer)
    return draft._replace(answer=path)


def discard(draft: Case) -> None:
    draft.input.unlink()
    if draft.answer:
        draft.answer.unlink()

"""Cases that exist only in the pool's scratch space, so that programs can be judged on them."""

from itertools import count
from pathlib import Path

from judge.model.problem import Case, Problem
from judge.running.pool import Pool


class Drafts:
    def __init__(self, pool: Pool, problem: Problem) -> None:
        self._folder = pool.scratch_folder()
        self._numbers = count()
        # Other formats keep the checker's flags with the cases, and their last case is no sample.
        self._model = Case("", Path(), None) if problem.is_ours or not problem.cases else problem.cases[-1]

    def new(self, name: str, data: bytes) -> Case:
        path = self._folder / f"{next(self._numbers)}.in"
        path.write_bytes(data)
        return self._model._replace(name=name, input=path, answer=None, recipe=None)


def with_answer(draft: Case, answer: bytes) -> Case:
    path = draft.input.with_suffix(".out")
    path.write_bytes(answer)
    return draft._replace(answer=path)


def discard(draft: Case) -> None:
    draft.input.unlink()
    if draft.answer:
        draft.answer.unlink()

"""Making a failing input small, while it stays valid and fails in the same way."""

from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from judge.authoring.stress.differential import Bout, Duel, NoAnswer
from judge.authoring.stress.shapes import Shapes
from judge.authoring.validity import run_validators
from judge.inputs.shrink_text import shrink_text
from judge.model.description import InvalidInput
from judge.model.limits import format_size
from judge.model.progress import Progress
from judge.model.results import CaseResult
from judge.model.verdict import Verdict
from judge.running.worker import Worker

PATIENCE_S = 15
"""The CPU time that the tries may take in all. Wall time would make the outcome depend on the load."""
_SHORT_LIMIT_S = 0.1


class Shrunk(NamedTuple):
    bout: Bout
    tries: int
    ran_out_of_time: bool


class _TimeIsUp(Exception):
    pass


class Shrinker:
    def __init__(
        self, worker: Worker, duel: Duel, found: Bout, shapes: Shapes | None, progress: Progress
    ) -> None:
        self._worker = worker
        self._duel = duel
        self._best = found
        self._shapes = shapes
        self._progress = progress
        self._tries = 0
        self._budget_s: float = PATIENCE_S

    def run(self) -> Shrunk:
        try:
            if self._best.result.verdict is Verdict.TLE and self._shrink_in_haste():
                return Shrunk(self._best, self._tries, False)
            self._shrink(self._keep_if_it_fails)
        except _TimeIsUp:
            return Shrunk(self._best, self._tries, True)
        return Shrunk(self._best, self._tries, False)

    def _shrink_in_haste(self) -> bool:
        """Each timeout costs the whole limit, so a short limit points the way. True if that was enough."""
        time_s = max(self._duel.limits.time_s / 25, _SHORT_LIMIT_S)
        trail = [self._best.data]

        def times_out(data: bytes) -> bool:
            if failed := self._fails(data, time_s) is not None:
                trail.append(data)
            return failed

        finished = False
        with suppress(_TimeIsUp):
            self._shrink(times_out)
            finished = True
        budget_s, self._budget_s = self._budget_s, float("inf")
        if len(trail) == 1 or self._keep_if_it_fails(trail[-1]):
            self._budget_s = budget_s
            return finished
        # It is slow rather than stuck, and somewhere along the trail it gets under the real limit.
        bisect_left(trail, True, 1, len(trail) - 1, key=lambda data: not self._keep_if_it_fails(data))
        self._budget_s = budget_s
        return False

    def _shrink(self, still_fails: Callable[[bytes], bool]) -> None:
        description = self._duel.problem.description
        (description.shrink if description else shrink_text)(self._best.data, still_fails)

    def _keep_if_it_fails(self, data: bytes) -> bool:
        if bout := self._fails(data):
            self._best = bout
        return bout is not None

    def _fails(self, data: bytes, time_s: float | None = None) -> Bout | None:
        if self._budget_s <= 0:
            raise _TimeIsUp
        if self._shapes and not self._shapes.fit(data):
            return None
        self._tries += 1
        self._progress.begin(f"shrinking: {format_size(len(self._best.data))} after {self._tries:,} tries")
        try:
            run_validators(self._worker, self._duel.problem, data)
            bout = self._duel.fight(self._worker, data, time_s=time_s)
        except InvalidInput:
            return None
        except NoAnswer as failure:
            self._budget_s -= failure.run.execution.cpu_s
            return None
        self._budget_s -= bout.cost_s
        return bout if _manner(bout.result) == _manner(self._best.result) else None


def _manner(result: CaseResult) -> tuple[Verdict, str]:
    """A crash is told from another by its exception, signal or status."""
    return result.verdict, result.message.partition(":")[0] if result.verdict is Verdict.RE else ""

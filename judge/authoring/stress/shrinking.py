"""Making a failing input small, while it stays valid and fails in the same way.

The description, or else the shrinker of plain text, proposes smaller inputs, and this module tries them.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from math import inf

from judge.authoring.stress.differential import DifferentialTest, NoAnswer
from judge.authoring.validity import run_validator
from judge.inputs.shrink.shapes import shape_of
from judge.inputs.shrink.text import shrink_text
from judge.model.authoring import Counterexample, Trial
from judge.model.description import InvalidInput
from judge.model.limits import Limits, format_size
from judge.model.progress import Progress
from judge.model.verdict import Verdict
from judge.running.worker import Worker

_BUDGET_S = 15.0
"""The tries may take this much CPU time. Wall time would make the outcome depend on the machine's load."""
_SHORTEST_LIMIT_S = 0.1


def shrink(
    worker: Worker,
    test: DifferentialTest,
    found: Trial,
    progress: Progress,
    samples: Sequence[bytes] = (),
    deadline: float = inf,
) -> Counterexample:
    """Where the problem cannot tell what is valid, the input keeps the shape of the `samples`.

    No try starts after the `deadline`, which is on the monotonic clock.
    """
    verdict = found.result.verdict
    if verdict is Verdict.JE:
        return Counterexample(found, found)
    can_vouch = bool(test.problem.description or test.problem.validators)
    shape = set() if can_vouch else shape_of(found.input).intersection(*map(shape_of, samples))
    shrinker = _Shrinker(worker, test, found, shape, progress, deadline)
    is_finished = verdict is Verdict.TLE and shrinker.shrink_timeout()
    is_finished = is_finished or shrinker.shrink(shrinker.keep_if_it_fails)
    best, tries = shrinker.best, shrinker.tries
    is_steady = verdict is Verdict.TLE or shrinker.failing_trial(best.input, timed=True) is not None
    is_guess = not can_vouch and best is not found
    return Counterexample(found, best, tries, not is_finished, is_guess, is_steady)


class _BudgetSpent(Exception):
    pass


class _Shrinker:
    def __init__(
        self,
        worker: Worker,
        test: DifferentialTest,
        found: Trial,
        shape: set[object],
        progress: Progress,
        deadline: float,
    ) -> None:
        self.best = found
        self.tries = 0
        self._worker = worker
        self._test = test
        self._shape = shape
        self._progress = progress
        self._deadline = deadline
        self._spent_s = 0.0

    def shrink(self, still_fails: Callable[[bytes], bool]) -> bool:
        """Return whether it got to the end within the budget."""

        def attempt(data: bytes) -> bool:
            if self._spent_s > _BUDGET_S or time.monotonic() > self._deadline:
                raise _BudgetSpent
            return (not self._shape or self._shape <= shape_of(data)) and still_fails(data)

        description = self._test.problem.description
        propose = description.shrink if description else shrink_text
        with suppress(_BudgetSpent):
            propose(self.best.input, attempt)
            return True
        return False

    def shrink_timeout(self) -> bool:
        """Each timeout costs the whole limit, so a short limit points the way. Return whether it is done."""
        limits = self._test.limits
        short = limits._replace(time_s=max(limits.time_s / 25, _SHORTEST_LIMIT_S))
        trail = []

        def times_out(data: bytes) -> bool:
            if not self.failing_trial(data, short):
                return False
            trail.append(data)
            return True

        is_finished = self.shrink(times_out)
        if not trail or self.keep_if_it_fails(trail.pop()):
            return is_finished
        # It is slow rather than stuck. Bisection finds the smallest of these that passes the real limit.
        while trail:
            middle = len(trail) // 2
            trail = trail[middle + 1 :] if self.keep_if_it_fails(trail[middle]) else trail[:middle]
        return False

    def keep_if_it_fails(self, data: bytes) -> bool:
        trial = self.failing_trial(data)
        self.best = trial or self.best
        return trial is not None

    def failing_trial(self, data: bytes, limits: Limits | None = None, timed: bool = False) -> Trial | None:
        self.tries += 1
        self._progress.begin(f"shrinking: {format_size(len(self.best.input))} after {self.tries:,} tries")
        try:
            for validator in self._test.problem.validators:
                run_validator(self._worker, self._test.problem, validator, data)
            trial = self._test.run_on(self._worker, data, limits, timed)
        except InvalidInput:
            return None
        except NoAnswer as failure:
            self._spent_s += failure.run.execution.cpu_s
            return None
        self._spent_s += trial.cost_s
        return trial if self._failure_signature(trial) == self._failure_signature(self.best) else None

    def _failure_signature(self, trial: Trial) -> object:
        """A crash is told from another by its status or signal, and by the type of its exception."""
        result = trial.result
        if result.verdict is not Verdict.RE or not result.evidence:
            return result.verdict
        exception = self._test.solution.language.exception_in(result.evidence.stderr) or ""
        return result.status, exception.partition(":")[0]

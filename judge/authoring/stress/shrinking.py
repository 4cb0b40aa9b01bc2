"""Making a failing input small, while it stays valid and fails in the same way.

The description, or else the shrinker of plain text, proposes smaller inputs, and this module tries them.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf

from judge.authoring.context import Context
from judge.authoring.stress.differential import DifferentialTest, NoAnswer
from judge.authoring.validity import can_validate, passes_validators
from judge.inputs.shrink.search import OutOfEffort
from judge.inputs.shrink.shapes import shape_of
from judge.inputs.shrink.shrinker import shrink_described
from judge.inputs.shrink.text import shrink_text
from judge.model.authoring import Counterexample, Trial
from judge.model.limits import Limits, format_size
from judge.model.problem import Problem
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.toolchain.program import Program

_BUDGET_S = 15.0
"""The tries may take this much CPU time. Wall time would make the outcome depend on the machine's load."""
_SHORTEST_LIMIT_S = 0.1


def offer_smaller(problem: Problem, data: bytes, is_taken: Callable[[bytes], bool]) -> bytes:
    """Go on from each input that is taken, until none is left or `is_taken` raises OutOfEffort."""
    if problem.authoring.description:
        return shrink_described(problem.authoring.description.items, data, is_taken)
    return shrink_text(data, is_taken)


def shrink_if_it_fails(
    context: Context, program: Program, oracle: Source | None, data: bytes, deadline: float = inf
) -> Counterexample | None:
    """Return None if the program passes the input."""
    test = DifferentialTest(context, program, oracle)
    found = test.run_on(context.pool.worker, data)
    if found.result.verdict is Verdict.AC:
        return None
    return shrink(test, found, deadline=deadline)


def shrink(
    test: DifferentialTest, found: Trial, samples: Sequence[bytes] = (), deadline: float = inf
) -> Counterexample:
    """Where the problem cannot tell what is valid, the input keeps the shape of the `samples`.

    No try starts after the `deadline`, which is on the monotonic clock.
    """
    verdict = found.result.verdict
    if verdict is Verdict.JE:
        return Counterexample(found, found)
    can_vouch = can_validate(test.problem)
    shape = set() if can_vouch else shape_of(found.input).intersection(*map(shape_of, samples))
    shrinker = _FailureShrinker(test, found, shape, deadline)
    is_finished = verdict is Verdict.TLE and shrinker.shrink_timeout()
    is_finished = is_finished or shrinker.shrink(shrinker.keep_if_it_fails)
    best, tries = shrinker.best, shrinker.tries
    is_steady = verdict is Verdict.TLE or shrinker.failing_trial(best.input, timed=True) is not None
    is_guess = not can_vouch and best is not found
    return Counterexample(found, best, tries, not is_finished, is_guess, is_steady)


@dataclass
class _FailureShrinker:
    test: DifferentialTest
    best: Trial
    shape: set[object]
    deadline: float
    tries: int = 0
    spent_s: float = 0.0

    def shrink(self, still_fails: Callable[[bytes], bool]) -> bool:
        """Return whether the end came before the budget was spent."""

        def attempt(data: bytes) -> bool:
            if self._is_spent():
                raise OutOfEffort
            return still_fails(data)

        offer_smaller(self.test.problem, self.best.input, attempt)
        return not self._is_spent()

    def shrink_timeout(self) -> bool:
        """Each timeout costs the whole limit, so a short limit points the way. Return whether it is done."""
        limits = self.test.limits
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
        if self.shape and not self.shape <= shape_of(data):
            return None
        worker, progress = self.test.context.pool.worker, self.test.context.progress
        self.tries += 1
        progress.begin(f"shrinking: {format_size(len(self.best.input))} after {self.tries:,} tries")
        if not passes_validators(worker, self.test.problem, data):
            return None
        try:
            trial = self.test.run_on(worker, data, limits, timed)
        except NoAnswer as failure:
            self.spent_s += failure.cpu_s
            return None
        self.spent_s += trial.cost_s
        return trial if self._failure_signature(trial) == self._failure_signature(self.best) else None

    def _is_spent(self) -> bool:
        return self.spent_s > _BUDGET_S or time.monotonic() > self.deadline

    def _failure_signature(self, trial: Trial) -> object:
        """A crash is told from another by its status or signal, and by the type of its exception."""
        result = trial.result
        if result.verdict is not Verdict.RE or not result.evidence:
            return result.verdict
        exception = self.test.solution.language.exception_in(result.evidence.stderr) or ""
        return result.status, exception.partition(":")[0]

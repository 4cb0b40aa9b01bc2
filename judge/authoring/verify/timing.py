"""Checking that the time limit separates fast solutions from slow ones, and suggesting one that does."""

import math
from typing import NamedTuple

from judge.authoring.verify.context import VerifyContext
from judge.judging.case import judge_case
from judge.model.checks import Check, Remark, Status, concluded
from judge.model.execution import OVERRUN
from judge.model.expectation import KnownSolution
from judge.model.limits import format_time
from judge.model.results import CaseResult, SolutionResult
from judge.model.verdict import Verdict

_ROOM = 3
"""The suggested limit is at least this many times the slowest time that must fit in it."""
_THIN, _TOO_THIN = 0.5, 0.8
"""A right solution should stay under these shares of the limit."""
_TOO_NEAR = 1.2
"""A slow solution should pass the limit by more than this factor."""
_PATIENCE = 10
"""A right solution that was stopped is given this many limits, to see what it needs."""


class _CaseTime(NamedTuple):
    """Timings compare by their share of the limit that was in force."""

    share: float
    solution: str
    case: str
    limit_s: float

    def __str__(self) -> str:
        return f"{self.solution} takes {format_time(self.share * self.limit_s)} on {self.case}"


def is_clearly_too_slow(result: SolutionResult) -> bool:
    return any(map(_was_stopped, result.cases))


def check_time_limit(context: VerifyContext) -> Check:
    context.progress.begin(f"{context.problem.name}: timing")
    in_time, nearly_in_time, has_slow = [], [], False
    for known, run in context.runs.items():
        in_time += _timings_that_must_fit(context, known)
        if known.must_be_too_slow and run.result.cases:
            has_slow = True
            if not is_clearly_too_slow(run.result):
                nearly_in_time.append(max(_timing(known, case, case.time_s) for case in run.result.cases))
    if not in_time:
        return Check("time", Status.SKIPPED, "not measured: no solution that must be in time was run")
    slowest, remarks = max(in_time), []
    if slowest.share > _THIN:
        status = context.strictness if slowest.share > _TOO_THIN else Status.WARNING
        remarks.append(Remark(status, f"it should need at most {_THIN:.0%} of its limit"))
    for timing in nearly_in_time:
        status = context.strictness if timing.share < _TOO_NEAR else Status.WARNING
        words = f"{timing}, only {timing.share:.0%} of its limit; a slow one should need {OVERRUN:.0%}"
        remarks.append(Remark(status, words))
    notes = [_suggestion(context.problem.limits.time_s, slowest, min(nearly_in_time, default=None))]
    if has_slow and not nearly_in_time:
        notes.insert(0, f"each slow solution needs over {OVERRUN:.0%} of its limit")
        if slowest.share * _ROOM > 1:
            notes.append("the slow ones were stopped early, so verify again if you raise it")
    remarks += [Remark(Status.PASSED, note) for note in notes]
    return concluded("time", f"{slowest}, {slowest.share:.0%} of its {format_time(slowest.limit_s)}", remarks)


def _was_stopped(case: CaseResult) -> bool:
    """A run is stopped by the wall guard, or at the end of the overrun."""
    return case.verdict is Verdict.TLE and not 1 <= case.time_s / case.limits.time_s < OVERRUN * 0.98


def _timing(known: KnownSolution, case: CaseResult, time_s: float) -> _CaseTime:
    return _CaseTime(time_s / case.limits.time_s, known.name, case.name, case.limits.time_s)


def _timings_that_must_fit(context: VerifyContext, known: KnownSolution) -> list[_CaseTime]:
    problem, worker, run = context.problem, context.pool.worker, context.runs[known]
    cases = {case.name: case for case in problem.cases}
    timings, is_patient = [], True
    for result in run.result.cases:
        may_time_out = result.verdict is Verdict.TLE and not run.breach
        if may_time_out or not (known.must_be_in_time or result.name in known.in_time_on):
            continue
        time_s, limits = result.time_s, result.limits
        if is_patient and _was_stopped(result):
            longer_s = max(limits.time_s, min(limits.time_s * _PATIENCE, problem.helper_limits.time_s))
            program = worker.helper(problem, known.source, solves=True)
            again = judge_case(worker, problem, program, cases[result.name], limits._replace(time_s=longer_s))
            time_s, is_patient = again.time_s, again.verdict is Verdict.AC
        timings.append(_timing(known, result, time_s))
    return timings


def _suggestion(limit_s: float, slowest: _CaseTime, fastest_slow: _CaseTime | None) -> str:
    # Shares undo the allowances of languages, so these are times under the problem's own limit.
    needed_s = slowest.share * limit_s
    suggested_s = 0.5 if needed_s * _ROOM <= 0.5 else math.ceil(needed_s * _ROOM)
    reason = f"{_ROOM} times the slowest time, rounded up"
    if slowest.limit_s != limit_s:
        reason += f", counting it as {format_time(needed_s)} without its allowance"
    if fastest_slow and (ceiling_s := fastest_slow.share * limit_s / OVERRUN) < suggested_s:
        suggested_s = math.floor(ceiling_s * 10) / 10
        if suggested_s * _THIN <= needed_s:
            return f"no limit separates {slowest.solution} from {fastest_slow.solution}; add a harder case"
        reason = f"the longest for which {fastest_slow.solution} is clearly too slow"
    return f"suggested limit: {format_time(suggested_s)} ({reason})"

"""Checking that the time limit separates right solutions from slow ones, and suggesting one that does."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from judge.authoring.verify.findings import SolutionRun, house_rule
from judge.judging.batch import Entry, judge_entries
from judge.model.checks import Check, Remark, Status, concluded
from judge.model.execution import OVERRUN
from judge.model.limits import format_time
from judge.model.problem import Problem
from judge.model.results import CaseResult, SolutionResult
from judge.model.verdict import Verdict
from judge.running.pool import Pool

_ROOM = 3
"""The suggested limit is at least this many times what the slowest right solution takes."""
_THIN, _TOO_THIN = 0.5, 0.8
"""Shares of the limit that a right solution should stay under."""
_TOO_NEAR = 1.2
"""A slow solution should pass the limit by more than this factor."""
_PATIENCE = 10
"""How many limits a right solution that was stopped is given, to see what it needs."""


class _Timing(NamedTuple):
    share: float
    """Of the limit in force for this language and case."""
    solution: str
    case: CaseResult

    def __str__(self) -> str:
        return f"{self.solution} takes {format_time(self.case.time_s)} on {self.case.name}"


def is_clearly_too_slow(result: SolutionResult) -> bool:
    return any(map(_was_stopped, result.cases))


def check_time_limit(pool: Pool, problem: Problem, runs: Sequence[SolutionRun]) -> Check:
    right = [timing for run in runs for timing in _timings(pool, problem, run)]
    if not right:
        return Check("time", Status.SKIPPED, "not measured: no solution that must be in time was run")
    slowest = max(right, key=lambda timing: timing.share)
    limit = format_time(slowest.case.limits.time_s)
    remarks = []
    if slowest.share > _THIN:
        status = house_rule(problem) if slowest.share > _TOO_THIN else Status.WARNING
        remarks.append(Remark(status, f"it should need at most {_THIN:.0%} of its limit"))
    slow = [run for run in runs if run.known.must_be_too_slow and run.result.cases]
    near = [
        max((_timing(run, case) for case in run.result.cases), key=lambda timing: timing.share)
        for run in slow
        if not is_clearly_too_slow(run.result)
    ]
    for timing in near:
        status = house_rule(problem) if timing.share < _TOO_NEAR else Status.WARNING
        words = f"{timing}, only {timing.share:.0%} of its limit; a slow one should need {OVERRUN:.0%}"
        remarks.append(Remark(status, words))
    if slow and not near:
        remarks.append(Remark(Status.PASSED, f"each slow solution needs over {OVERRUN:.0%} of its limit"))
    remarks.append(Remark(Status.PASSED, _suggestion(problem, slowest, near)))
    if slow and not near and slowest.share * _ROOM > 1:
        remarks.append(
            Remark(Status.PASSED, "the slow ones were stopped early, so verify again if you raise it")
        )
    return concluded("time", f"{slowest}, {slowest.share:.0%} of its {limit}", remarks)


def _was_stopped(case: CaseResult) -> bool:
    """By the wall guard, or at the end of the overrun."""
    return case.verdict is Verdict.TLE and not 1 <= case.time_s / case.limits.time_s < OVERRUN * 0.98


def _timing(run: SolutionRun, case: CaseResult) -> _Timing:
    return _Timing(case.time_s / case.limits.time_s, run.known.name, case)


def _timings(pool: Pool, problem: Problem, run: SolutionRun) -> list[_Timing]:
    """Of the cases that the solution must finish in time."""
    cases = {
        case.name: case
        for case in run.result.cases
        if (run.known.must_be_in_time or case.name in run.known.in_time_on)
        and (case.verdict is not Verdict.TLE or run.breach)
    }
    stopped = [case for case in problem.cases if case.name in cases and _was_stopped(cases[case.name])]
    if stopped:
        time_s = min(problem.limits.time_s * _PATIENCE, problem.helper_limits.time_s)
        patient = problem._replace(limits=problem.limits._replace(time_s=max(time_s, problem.limits.time_s)))
        entry = Entry(patient, run.known.source, run.known.name, cases=tuple(stopped), fail_fast=True)
        for case in judge_entries(pool, [entry])[0].cases:
            cases[case.name] = cases[case.name]._replace(time_s=case.time_s)
    return [_timing(run, case) for case in cases.values()]


def _suggestion(problem: Problem, slowest: _Timing, near: Sequence[_Timing]) -> str:
    # Shares undo the allowances of languages, so these are times under the problem's own limit.
    needed_s = slowest.share * problem.limits.time_s
    suggested_s = _round_up(needed_s * _ROOM)
    reason = f"{_ROOM} times the slowest time, rounded up"
    if slowest.case.limits.time_s != problem.limits.time_s:
        reason += f", counting it as {format_time(needed_s)} without its allowance"
    fastest = min(near, key=lambda timing: timing.share, default=None)
    if fastest and (ceiling_s := fastest.share * problem.limits.time_s / OVERRUN) < suggested_s:
        suggested_s = math.floor(ceiling_s * 10) / 10
        if suggested_s * _THIN <= needed_s:
            return f"no limit separates {slowest.solution} from {fastest.solution}; add a harder case"
        reason = f"the longest for which {fastest.solution} is clearly too slow"
    return f"suggested limit: {format_time(suggested_s)} ({reason})"


def _round_up(seconds: float) -> float:
    return 0.5 if seconds <= 0.5 else math.ceil(seconds)

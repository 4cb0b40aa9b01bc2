"""The `judge_check` fixture."""

from typing import Any

import pytest

from judge.api.arguments import PathName
from judge.api.lasting import Judge
from judge.model.progress import Progress
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.report.solution import solution_report
from judge.report.text import plain

WIDTH = 80


def check(
    judge: Judge, problem: PathName | None, solution: PathName, expect: str = "AC", **settings: Any
) -> SolutionResult:
    __tracebackhide__ = True
    wanted = Verdict(expect.upper())
    progress = settings.pop("progress", None) or Progress()
    result: SolutionResult = judge.run(problem, solution, progress=progress, **settings)
    if not (result.passed if wanted is Verdict.AC else result.verdict is wanted):
        # The plan has the problem as it was judged, with the cases that had to be generated.
        assert progress.plan
        report = plain(solution_report(progress.plan.problem, result, WIDTH))
        pytest.fail(f"expected {wanted}, got {result.verdict}\n{report}", pytrace=False)
    return result

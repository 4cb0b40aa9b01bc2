"""The `judge_check` fixture."""

from typing import Any

import pytest

from judge.api.arguments import PathName
from judge.api.solving import run
from judge.formats.loading import load_problem
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.report.solution import solution_report
from judge.report.text import plain

WIDTH = 80


def check(problem: PathName, solution: PathName, expect: str = "AC", **settings: Any) -> SolutionResult:
    __tracebackhide__ = True
    wanted = Verdict(expect.upper())
    result = run(problem, solution, **settings)
    if not (result.passed if wanted is Verdict.AC else result.verdict is wanted):
        report = plain(solution_report(load_problem(problem), result, WIDTH))
        pytest.fail(f"expected {wanted}, got {result.verdict}\n{report}", pytrace=False)
    return result

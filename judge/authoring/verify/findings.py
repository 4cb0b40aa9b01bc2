"""What verifying a problem gives."""

from typing import NamedTuple

from judge.model.checks import Check, Status
from judge.model.expectation import KnownSolution
from judge.model.problem import Problem
from judge.model.results import SolutionResult


class SolutionRun(NamedTuple):
    known: KnownSolution
    result: SolutionResult
    breach: str | None
    """How it falls short of what is expected of it."""


class Verification(NamedTuple):
    problem: Problem
    checks: tuple[Check, ...]
    runs: tuple[SolutionRun, ...] = ()

    @property
    def status(self) -> Status:
        return max(check.status for check in self.checks)


def house_rule(problem: Problem) -> Status:
    """What it costs to break a rule that other judges' formats do not have."""
    return Status.FAILED if problem.is_ours else Status.WARNING

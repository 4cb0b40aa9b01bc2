"""What verifying a problem gives."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from judge.model.expectation import KnownSolution
from judge.model.problem import Problem
from judge.model.results import SolutionResult


class Status(IntEnum):
    """From best to worst."""

    PASSED = 0
    SKIPPED = 1
    WARNING = 2
    FAILED = 3
    BROKEN = 4
    """Something could not be judged at all."""


class Remark(NamedTuple):
    status: Status
    text: str


class Check(NamedTuple):
    name: str
    status: Status
    summary: str
    remarks: tuple[Remark, ...] = ()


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


def concluded(name: str, summary: str, remarks: Sequence[Remark] = ()) -> Check:
    """A check as bad as its worst remark. Skipping a part does not skip the whole."""
    worst = max((remark.status for remark in remarks), default=Status.PASSED)
    ordered = tuple(sorted(remarks, key=lambda remark: -remark.status))
    return Check(name, Status.PASSED if worst is Status.SKIPPED else worst, summary, ordered)


def house_rule(problem: Problem) -> Status:
    """What it costs to break a rule that other judges' formats do not have."""
    return Status.FAILED if problem.is_ours else Status.WARNING

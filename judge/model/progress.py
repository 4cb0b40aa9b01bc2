"""How far a command has got. The workers write it, and a live display reads it."""

from typing import NamedTuple

from judge.model.limits import Limits
from judge.model.problem import Case, Problem
from judge.model.results import CaseResult, SolutionResult


class RunPlan(NamedTuple):
    """What `run` is about to judge."""

    problem: Problem
    cases: tuple[Case, ...]
    language_title: str
    limits: Limits
    sandbox: bool


class Progress:
    """A front end that shows more than a count overrides the hooks."""

    def __init__(self) -> None:
        self.stage = ""
        self.done = self.total = 0
        self.plan: RunPlan | None = None

    def begin(self, stage: str, total: int = 0) -> None:
        self.stage, self.done, self.total = stage, 0, total

    def advance(self) -> None:
        self.done += 1

    def started(self) -> None:
        """Is called in the main thread while the first programs run, which is the time for slow imports."""

    def case_done(self, result: CaseResult) -> None:
        self.advance()

    def judged(self, result: SolutionResult) -> None:
        """Is called by `run` with the verdict of a failure, before it looks into that."""

    def explained(self, result: SolutionResult) -> None:
        """Is called by `run` with the cause, if any, before it searches for a change and a small input."""

    def solution_done(self, result: SolutionResult) -> None:
        """Is called in a worker's thread, as `case_done` is."""

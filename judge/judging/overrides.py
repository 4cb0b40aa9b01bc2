"""What the command line may put in place of a problem's own settings."""

from typing import NamedTuple

from judge.model.errors import JudgeError
from judge.model.problem import Checker, Problem


class Overrides(NamedTuple):
    """A limit given here is the limit in force, for every language and case."""

    time_s: float | None = None
    memory_bytes: int | None = None
    checker: Checker | None = None

    def apply(self, problem: Problem) -> Problem:
        if self.time_s:
            problem = problem._replace(
                limits=problem.limits._replace(time_s=self.time_s),
                allowances={name: each._replace(time_factor=1) for name, each in problem.allowances.items()},
                cases=tuple(case._replace(time_s=None) for case in problem.cases),
                time_inference=None,
            )
        if self.memory_bytes:
            problem = problem._replace(
                limits=problem.limits._replace(memory_bytes=self.memory_bytes),
                allowances={
                    name: each._replace(extra_memory_bytes=0, memory_factor=1)
                    for name, each in problem.allowances.items()
                },
                cases=tuple(case._replace(memory_bytes=None) for case in problem.cases),
            )
        if self.checker:
            if problem.is_interactive:
                raise JudgeError(f"{problem.name} is interactive, so its checker cannot be replaced")
            cases = tuple(case._replace(checker_args=()) for case in problem.cases)
            problem = problem._replace(checkers=(self.checker,), has_figure=None, cases=cases)
        return problem

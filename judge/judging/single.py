"""Judging one solution, as `judge run` and `judge.run()` do."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from judge.judging.batch import Entry
from judge.judging.prepare import prepare
from judge.model.errors import JudgeError
from judge.model.problem import Checker, Problem
from judge.model.selection import choose_cases
from judge.model.source import Source
from judge.running.pool import Pool
from judge.toolchain.languages import Language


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
            if problem.interactor or problem.passes > 1:
                raise JudgeError(f"{problem.name} is interactive, so its checker cannot be replaced")
            cases = tuple(case._replace(checker_args=()) for case in problem.cases)
            problem = problem._replace(checkers=(self.checker,), cases=cases)
        return problem


def single_entry(
    pool: Pool,
    problem: Problem,
    solution: str,
    language: str | None = None,
    patterns: Sequence[str] = (),
) -> tuple[Entry, Language]:
    """Raises JudgeError where a batch would carry on: for a missing file, language or compiler."""
    source = Source(Path(solution), language)
    found = pool.programs.bundle(problem, source).language
    pool.programs.builder.tools(found)
    problem = prepare(pool, problem)
    return Entry(problem, source, solution, cases=choose_cases(problem, patterns)), found

"""Making a problem ready to judge on: programs built, every case there, the time limit known."""

import shlex
from collections.abc import Sequence

from judge.model.errors import JudgeError
from judge.model.problem import Case, Problem
from judge.running.pool import Pool
from judge.unit_tests.listing import with_tests_listed


def prepare(
    pool: Pool, problem: Problem, refresh: bool = False, only: Sequence[Case] | None = None
) -> Problem:
    """Raises JudgeError for a problem that is too broken to give any verdict.

    With `only`, just those cases are made ready, and the others stay in the problem as they were.
    """
    if only is None:
        problem = list_tests(pool, problem)
        _check_complete(problem)
    needed = problem.cases if only is None or problem.time_inference else tuple(only)
    _check_answers(problem, needed)
    build_referees(pool, problem)
    if problem.time_inference or any(case.recipe or case.lacks_answer for case in needed):
        # Most problems lack nothing, and start sooner without the result cache.
        from judge.judging.generated_parts import complete_cases, inferred_time

        made = {case.name: case for case in complete_cases(pool, problem, needed)}
        problem = problem._replace(cases=tuple(made.get(case.name, case) for case in problem.cases))
        if problem.time_inference:
            time_s = inferred_time(pool, problem, problem.time_inference, refresh)
            problem = problem._replace(limits=problem.limits._replace(time_s=time_s), time_inference=None)
    return problem


def list_tests(pool: Pool, problem: Problem) -> Problem:
    """Gives the problem with a case for each of its unit tests."""
    if not problem.tests or all(case.test.selector or case.test.fault for case in problem.cases if case.test):
        return problem
    return with_tests_listed(pool.worker, problem)


def build_referees(pool: Pool, problem: Problem) -> None:
    for source in (*(referee.source for referee in problem.referees), *problem.source_checks):
        pool.worker.helper(problem, source)


def _check_complete(problem: Problem) -> None:
    if not problem.cases:
        way_out = (
            "Run 'judge generate'." if problem.authoring.recipes else "Add pairs such as 1.in and 1.out."
        )
        raise JudgeError(f"{problem.folder} has no cases. {' '.join([way_out, *problem.notes])}")
    is_listed = not any(case.test and case.test.fault for case in problem.cases)
    for group in problem.named_groups if is_listed else ():
        if problem.rules.is_strict and not group.members:
            raise JudgeError(
                f"{problem.folder}: the group '{group.name}' has no cases; check its 'cases' pattern. "
                "To give students a copy without the secret cases, use 'judge export --students'."
            )


def _check_answers(problem: Problem, cases: Sequence[Case]) -> None:
    if not problem.rules.is_strict or problem.interactor:
        return
    for case in cases:
        if case.lacks_answer:
            command = f"judge try SOLUTION --input {shlex.quote(str(case.input))}"
            raise JudgeError(f"{case.no_answer()} To see what a solution prints for it, use: {command}")

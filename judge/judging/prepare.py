"""Making a problem ready to judge on: programs built, every case there, the time limit known."""

from judge.model.errors import JudgeError
from judge.model.problem import Problem
from judge.model.scoring import Group
from judge.running.pool import Pool


def prepare(pool: Pool, problem: Problem, refresh: bool = False) -> Problem:
    """Raises JudgeError for a problem that is too broken to give any verdict."""
    _check_complete(problem)
    build_referees(pool, problem)
    if problem.time_inference or any(case.recipe or not case.answer for case in problem.cases):
        # Most problems lack nothing, and save 3 ms without the result cache.
        from judge.judging.generated_parts import complete_cases, inferred_time

        problem = problem._replace(cases=complete_cases(pool, problem, problem.cases))
        if problem.time_inference:
            time_s = inferred_time(pool, problem, problem.time_inference, refresh)
            problem = problem._replace(limits=problem.limits._replace(time_s=time_s), time_inference=None)
    return problem


def build_referees(pool: Pool, problem: Problem) -> None:
    for referee in problem.referees:
        pool.worker.helper(problem, referee.source)


def _check_complete(problem: Problem) -> None:
    if not problem.cases:
        way_out = "Run 'judge generate'." if problem.recipes else "Add pairs such as 1.in and 1.out."
        raise JudgeError(f"{problem.folder} has no cases. {way_out}")
    if not problem.rules.is_strict:
        return
    for case in problem.cases:
        if not case.answer and not problem.interactor:
            raise case.no_answer()
    groups = problem.groups.members if problem.groups else ()
    for group in groups:
        if isinstance(group, Group) and not group.members:
            raise JudgeError(
                f"{problem.folder}: the group '{group.name}' has no cases; check its 'cases' pattern"
            )

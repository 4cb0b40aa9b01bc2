"""Making a problem ready to judge on: programs built, every case there, the time limit known."""

from judge.model.errors import JudgeError
from judge.model.problem import Problem
from judge.model.scoring import Group
from judge.running.pool import Pool


def prepare(pool: Pool, problem: Problem) -> Problem:
    """Raises JudgeError for a problem that is too broken to give any verdict."""
    _check_complete(problem)
    build_referees(pool, problem)
    if problem.time_inference or any(case.recipe or not case.answer for case in problem.cases):
        from judge.judging.generated_parts import with_derived_parts

        problem = with_derived_parts(pool, problem)
    return problem


def build_referees(pool: Pool, problem: Problem) -> None:
    for referee in problem.referees:
        pool.programs.own(pool.worker, problem, referee.source)


def _check_complete(problem: Problem) -> None:
    if not problem.cases:
        way_out = "Run 'judge generate'." if problem.recipes else "Add pairs such as 1.in and 1.out."
        raise JudgeError(f"{problem.folder} has no cases. {way_out}")
    if not problem.is_ours:
        return
    lacking = [case for case in problem.cases if not case.answer and not problem.interactor]
    if lacking:
        others = f", nor have {len(lacking) - 1} more inputs" if len(lacking) > 1 else ""
        raise JudgeError(
            f"{lacking[0].input} has no answer{others}. Put it in a .out or .ans file beside it."
        )
    for group in problem.groups.members if problem.groups else ():
        if isinstance(group, Group) and not group.members:
            raise JudgeError(
                f"{problem.folder}: the group '{group.name}' has no cases; check its 'cases' pattern"
            )

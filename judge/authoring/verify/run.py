"""Every check of one problem."""

from collections.abc import Callable

from judge.authoring.context import Context
from judge.authoring.verify.cases import (
    check_bounds,
    check_drawing,
    check_groups,
    check_inputs,
    check_variety,
)
from judge.authoring.verify.checker import check_checker
from judge.authoring.verify.context import VerifyContext
from judge.authoring.verify.solutions import check_answers, check_drivers, check_solutions, run_solutions
from judge.authoring.verify.timing import check_time_limit
from judge.judging.known_results import KnownResults
from judge.judging.prepare import prepare
from judge.model.authoring import Verification
from judge.model.checks import Check, Status, worst_status
from judge.model.problem import FIGURE_NOTE

CHECKS: list[Callable[[VerifyContext], Check | None]] = [
    check_inputs,
    check_bounds,
    check_drawing,
    check_answers,
    check_variety,
    check_solutions,
    check_drivers,
    check_checker,
    check_groups,
    check_time_limit,
]
"""A new check joins this list. It returns None where it has nothing to say."""


def verify_problem(given: Context, every_case: bool, refresh: bool) -> Verification:
    """Raise JudgeError for a problem on which nothing can be judged."""
    given.progress.begin(f"{given.problem.name}: preparing")
    problem = prepare(given.pool, given.problem, refresh)
    with KnownResults(refresh) as cache:
        context = VerifyContext(given.pool, problem, given.progress, cache=cache, runs={})
        context.runs.update(run_solutions(context, every_case))
        checks = [check for make in CHECKS if (check := make(context))]
    notes = [*problem.notes, FIGURE_NOTE] if problem.has_figure else problem.notes
    checks += [Check("note", Status.SKIPPED, note) for note in notes]
    status = worst_status(checks)
    return Verification(problem.name, status, problem.limits, tuple(checks), tuple(context.runs.values()))

"""Every check of one problem, in order."""

from contextlib import nullcontext

from judge.authoring.progress import Progress
from judge.authoring.verifying.checker import check_checker
from judge.authoring.verifying.findings import Check, Status, Verification
from judge.authoring.verifying.inputs import check_inputs
from judge.authoring.verifying.memory import Approvals
from judge.authoring.verifying.solutions import check_answers, check_solutions, run_solutions
from judge.authoring.verifying.timing import check_time_limit
from judge.grading.prepare import prepare
from judge.grading.result_cache import ResultCache
from judge.grading.session import Session
from judge.model.problem import Problem


def verify(
    session: Session,
    problem: Problem,
    progress: Progress,
    *,
    use_cache: bool = True,
    every_case: bool = False,
) -> Verification:
    """Raises JudgeError for a problem on which nothing can be judged."""
    progress.begin("preparing")
    problem = prepare(session, problem)
    with ResultCache() if use_cache else nullcontext() as cache:
        approvals = Approvals(problem, cache)
        inputs = check_inputs(session, problem, approvals, progress)
        runs, skips = run_solutions(session, problem, cache, progress, every_case)
        checker = check_checker(session, problem, approvals, progress)
    progress.begin("timing")
    checks = (
        inputs,
        check_answers(problem, runs),
        check_solutions(problem, runs, skips),
        checker,
        check_time_limit(session, problem, runs),
        *(Check("note", Status.SKIPPED, note) for note in problem.notes),
    )
    return Verification(problem, checks, tuple(runs))

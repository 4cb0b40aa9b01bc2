"""Every check of one problem, in order."""

from judge.authoring.verify.approval_cache import Approvals
from judge.authoring.verify.checker import check_checker
from judge.authoring.verify.findings import Verification
from judge.authoring.verify.inputs import check_inputs
from judge.authoring.verify.solutions import check_answers, check_solutions, run_solutions
from judge.authoring.verify.timing import check_time_limit
from judge.judging.known_results import KnownResults
from judge.judging.prepare import prepare
from judge.model.checks import Check, Status
from judge.model.problem import Problem
from judge.model.progress import Progress
from judge.running.pool import Pool


def verify(
    pool: Pool,
    problem: Problem,
    progress: Progress,
    *,
    use_cache: bool = True,
    every_case: bool = False,
) -> Verification:
    """Raises JudgeError for a problem on which nothing can be judged."""
    progress.begin("preparing")
    problem = prepare(pool, problem, refresh=not use_cache)
    with KnownResults(refresh=not use_cache) as cache:
        approvals = Approvals(problem, cache)
        inputs = check_inputs(pool, problem, approvals, progress)
        runs, skips = run_solutions(pool, problem, cache, progress, every_case)
        checker = check_checker(pool, problem, approvals, progress)
    progress.begin("timing")
    checks = (
        inputs,
        check_answers(problem, runs),
        check_solutions(problem, runs, skips),
        checker,
        *_check_groups(problem),
        check_time_limit(pool, problem, runs),
        *(Check("note", Status.SKIPPED, note) for note in problem.notes),
    )
    return Verification(problem, checks, tuple(runs))


def _check_groups(problem: Problem) -> list[Check]:
    if not problem.groups or not (names := problem.groups.ungrouped_cases()):
        return []
    listed = ", ".join(names[:5])
    if len(names) > 5:
        listed += f" and {len(names) - 5:,} more"
    return [Check("groups", Status.WARNING, f"in no group, and so worth no points: {listed}")]

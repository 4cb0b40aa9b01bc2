"""Checking that the reference agrees with the answers, and that each known solution gets its verdict."""

from judge.authoring.verify.context import VerifyContext
from judge.authoring.verify.timing import is_clearly_too_slow
from judge.judging.batch import Entry, judge_entries
from judge.model.authoring import SolutionRun
from judge.model.checks import Check, Remark, Status, concluded
from judge.model.expectation import Expectation, KnownSolution
from judge.model.problem import Problem
from judge.model.scoring import Group, Slot
from judge.model.verdict import Verdict


def run_solutions(context: VerifyContext, every_case: bool) -> dict[KnownSolution, SolutionRun]:
    """One that is meant to be slow stops at its first failure, and is run in full if that leaves a doubt."""
    solutions = [
        known for known in context.problem.authoring.solutions if not context.why_not_runnable(known.source)
    ]
    runs = _judged(context, solutions, may_stop=not every_case)
    doubtful = []
    for known, run in runs.items():
        was_stopped = run.result.skipped and run.result.cases
        if was_stopped and (run.breach or not is_clearly_too_slow(run.result)):
            doubtful.append(known)
    return runs | _judged(context, doubtful, may_stop=False)


def _judged(
    context: VerifyContext, solutions: list[KnownSolution], may_stop: bool
) -> dict[KnownSolution, SolutionRun]:
    problem = context.problem
    # The slow ones start first, so that the other workers have work while they run.
    ordered = sorted(solutions, key=lambda known: not known.must_be_too_slow)
    entries = []
    for known in ordered:
        fail_fast = may_stop and _first_failure_tells(problem, known)
        entries.append(Entry(problem, known.source, known.name, fail_fast=fail_fast))
    context.progress.begin(f"{problem.name}: running solutions", len(entries) * len(problem.cases))
    results = judge_entries(context.pool, entries, context.progress, context.cache)
    result_of = dict(zip(ordered, results, strict=True))
    return {known: SolutionRun(result_of[known], known.breach(result_of[known])) for known in solutions}


def check_answers(context: VerifyContext) -> Check:
    problem = context.problem
    if not problem.authoring.reference:
        return Check("answers", Status.SKIPPED, "not compared: there is no reference")
    if not (run := context.runs.get(problem.authoring.solutions[0])):
        return Check("answers", Status.SKIPPED, "not compared: the reference cannot run here")
    result, remarks = run.result, []
    generated = {recipe.name for recipe in problem.authoring.recipes}
    # A generated case that the reference gets wrong was made before the reference or the spec changed.
    if any(case.name in generated and case.verdict in (Verdict.WA, Verdict.RE) for case in result.failures):
        advice = (
            "if you changed the spec or the reference, their cases are not made yet. Run 'judge generate'."
        )
        remarks.append(Remark(Status.FAILED, advice))
    for case in result.failures:
        first_line = case.message.partition("\n")[0]
        remarks.append(Remark(_severity(case.verdict), f"{case.name}: {case.verdict}, {first_line}"))
    if result.message:
        remarks.append(Remark(Status.BROKEN, f"{result.solution} could not be run"))
    summary = f"{result.solution} is accepted on {result.accepted_cases:,} of {len(problem.cases):,} cases"
    return concluded("answers", summary, remarks)


def check_solutions(context: VerifyContext) -> Check:
    problem, listed = context.problem, context.problem.authoring.known_solutions
    skips, breaches = [], []
    for known in listed:
        if not (run := context.runs.get(known)):
            reason = context.why_not_runnable(known.source)
            skips.append(Remark(Status.SKIPPED, f"{known.name} was not run: {reason}"))
        elif run.breach:
            breaches.append(Remark(_severity(run.result.verdict), f"{known.name}: {run.breach}"))
    were_run = len(listed) - len(skips)
    if any(run.breach and run.result.passed for run in context.runs.values()):
        skips.append(Remark(Status.PASSED, "'judge stress --save' looks for a case that defeats a solution"))
    paths = [known.source.path.resolve() for known in problem.authoring.solutions]
    for path in sorted(problem.folder.glob("solutions/*")) if problem.rules.is_writable else ():
        if path.resolve() not in paths and context.pool.builder.languages.of_file(path.name):
            skips.append(Remark(Status.SKIPPED, f"solutions/{path.name} is not listed, and was not run"))
    if not were_run:
        summary = "none was run" if listed else "none is listed"
        return Check("solutions", Status.SKIPPED, summary, tuple(skips))
    summary = f"{were_run - len(breaches):,} of {were_run:,} got the expected verdict"
    return concluded("solutions", summary, breaches + skips)


def check_drivers(context: VerifyContext) -> Check | None:
    """A driver's own fault is JE for the solution that tries it, which the other checks report."""
    drivers = context.problem.drivers
    tried = {run.result.language for run in context.runs.values() if run.result.passed}
    untried = [name for name in drivers if name not in tried]
    advice = "no right solution has passed with the driver for {}; list one under 'solutions'"
    remarks = [Remark(Status.WARNING, advice.format(name)) for name in untried]
    summary = f"{len(drivers) - len(untried)} of {len(drivers)} work with a right solution"
    return concluded("drivers", summary, remarks) if drivers else None


def _severity(verdict: Verdict) -> Status:
    return Status.BROKEN if verdict is Verdict.JE else Status.FAILED


def _first_failure_tells(problem: Problem, known: KnownSolution) -> bool:
    """Say whether it is meant to be slow, and nothing after a first timeout could go against it."""
    for wanted in known.expectations:
        asks_for_more = wanted != Expectation(verdict=wanted.verdict, required=wanted.required)
        if asks_for_more or Verdict.TLE not in wanted.verdict | wanted.required:
            return False
        if wanted.verdict and not _blames_first(problem.groups):
            return False
    return bool(known.expectations)


def _blames_first(group: Group | Slot | None) -> bool:
    if not isinstance(group, Group):
        return True
    blames_first = group.verdict_from == "first" or (group.verdict_from == "worst" and group.stop_at_failure)
    return blames_first and group.counts and not group.accept_any and all(map(_blames_first, group.members))

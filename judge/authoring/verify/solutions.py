"""Checking that the reference agrees with the answers, and that each known solution gets its verdict."""

from collections.abc import Sequence

from judge.authoring.verify.findings import SolutionRun
from judge.authoring.verify.timing import is_clearly_too_slow
from judge.judging.batch import Entry, judge_entries
from judge.judging.known_results import KnownResults
from judge.model.checks import Check, Remark, Status, concluded
from judge.model.errors import JudgeError
from judge.model.expectation import Expectation, KnownSolution
from judge.model.problem import Problem
from judge.model.progress import Progress
from judge.model.scoring import Group, Slot
from judge.model.verdict import Verdict
from judge.running.pool import Pool
from judge.toolchain.tools import MissingTool

_RIGHT = Expectation(permitted=frozenset({Verdict.AC}))


def run_solutions(
    pool: Pool, problem: Problem, cache: KnownResults | None, progress: Progress, every_case: bool
) -> tuple[list[SolutionRun], list[Remark]]:
    """The runs, the reference's first, and a remark on each solution that cannot be run here."""
    solutions, skips = [], []
    for known in _with_reference(problem):
        if reason := _cannot_run(pool, problem, known):
            skips.append(Remark(Status.SKIPPED, f"{known.name} was not run: {reason}"))
        else:
            solutions.append(known)

    def judged(chosen: list[KnownSolution], may_stop: bool) -> dict[str, SolutionRun]:
        # The slow ones start first, so that the other jobs have work while they run.
        chosen = sorted(chosen, key=lambda known: not known.must_be_too_slow)
        entries = [
            Entry(problem, each.source, each.name, fail_fast=may_stop and _first_failure_tells(problem, each))
            for each in chosen
        ]
        progress.begin("running solutions", len(entries) * len(problem.cases))
        results = judge_entries(pool, entries, progress, cache=cache)
        return {
            known.name: SolutionRun(known, result, known.breach(result))
            for known, result in zip(chosen, results, strict=True)
        }

    runs = judged(solutions, may_stop=not every_case)
    stopped = [run for run in runs.values() if run.result.skipped and run.result.cases]
    if unsettled := [run.known for run in stopped if run.breach or not is_clearly_too_slow(run.result)]:
        runs |= judged(unsettled, may_stop=False)
    return [runs[known.name] for known in solutions], skips


def check_answers(problem: Problem, runs: Sequence[SolutionRun]) -> Check:
    run = next((run for run in runs if _is_reference(problem, run.known)), None)
    if not run:
        reason = "the reference cannot run here" if problem.reference else "there is no reference"
        return Check("answers", Status.SKIPPED, f"not compared: {reason}")
    result = run.result
    summary = f"{run.known.name} is accepted on {result.accepted_cases:,} of {len(problem.cases):,} cases"
    remarks = [
        Remark(_severity(case.verdict), f"{case.name}: {case.verdict}, {_first_line(case.message)}")
        for case in result.cases
        if case.verdict is not Verdict.AC
    ]
    if result.message:
        remarks.append(Remark(Status.BROKEN, f"{run.known.name} could not be run"))
    return concluded("answers", summary, remarks)


def check_solutions(problem: Problem, runs: Sequence[SolutionRun], skips: Sequence[Remark]) -> Check:
    names = {known.name for known in problem.known_solutions}
    listed = [run for run in runs if run.known.name in names]
    if not listed:
        return Check("solutions", Status.SKIPPED, "none was run" if names else "none is listed", tuple(skips))
    remarks = [
        Remark(_severity(run.result.verdict), f"{run.known.name}: {run.breach}")
        for run in listed
        if run.breach
    ]
    summary = f"{len(listed) - len(remarks):,} of {len(listed):,} got the expected verdict"
    return concluded("solutions", summary, [*remarks, *skips])


def _severity(verdict: Verdict) -> Status:
    return Status.BROKEN if verdict is Verdict.JE else Status.FAILED


def _first_line(text: str) -> str:
    return text.partition("\n")[0]


def _is_reference(problem: Problem, known: KnownSolution) -> bool:
    return problem.reference is not None and known.source.path.resolve() == problem.reference.path.resolve()


def _with_reference(problem: Problem) -> list[KnownSolution]:
    solutions = sorted(problem.known_solutions, key=lambda known: not _is_reference(problem, known))
    if not problem.reference or (solutions and _is_reference(problem, solutions[0])):
        return solutions
    reference = KnownSolution(problem.reference.path.name, problem.reference, (_RIGHT,), must_be_in_time=True)
    return [reference, *solutions]


def _cannot_run(pool: Pool, problem: Problem, known: KnownSolution) -> str:
    try:
        pool.builder.tools(pool.builder.bundle(problem, known.source).language)
    except MissingTool as error:
        return str(error)
    except JudgeError as error:
        return "" if problem.is_ours else str(error)
    return ""


def _first_failure_tells(problem: Problem, known: KnownSolution) -> bool:
    """Whether it is meant to be slow, and nothing after a first timeout could go against it."""
    return bool(known.expectations) and all(
        Verdict.TLE in each.verdict | each.required
        and each == Expectation(verdict=each.verdict, required=each.required)
        and (not each.verdict or problem.is_ours or _blames_first(problem.groups))
        for each in known.expectations
    )


def _blames_first(group: Group | Slot | None) -> bool:
    if not isinstance(group, Group):
        return True
    blames_first = group.blame == "first" or (group.blame == "worst" and group.stop_at_failure)
    return blames_first and group.counts and not group.accept_any and all(map(_blames_first, group.members))

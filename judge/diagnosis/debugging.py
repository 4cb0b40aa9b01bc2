"""Running every case under the checks, to find the fault of a solution that passes by luck."""

from judge.diagnosis.checks import CheckedRuns
from judge.diagnosis.investigation import Investigation
from judge.judging.batch import Entry, conclude
from judge.model.cause import Cause
from judge.model.results import CaseResult, Evidence, SolutionResult
from judge.model.verdict import Verdict
from judge.running.pool import Pool
from judge.running.worker import Worker


def debug_solution(pool: Pool, entry: Entry, result: SolutionResult) -> SolutionResult:
    """A case with a fault becomes RE. Its time and memory remain those of the ordinary build."""
    bundle = entry.bundle(pool.worker)
    if not result.cases or result.verdict is Verdict.JE or "checked" not in bundle.language.investigate:
        return result
    cases = {case.name: case for case in entry.chosen_cases}
    causes: dict[str, Cause] = {}
    notes: list[str] = []
    unfinished: list[str] = []

    def check(workers: Pool | Worker, judged: CaseResult) -> CaseResult:
        if entry.fail_fast and causes:
            return judged
        investigation = Investigation(workers, entry.problem, bundle, cases[judged.name], judged)
        runs = CheckedRuns(investigation, None, with_valgrind=False)
        fault, replay = runs.fault(), runs.clearest_run
        notes.extend(investigation.notes)
        if not fault:
            if judged.verdict is Verdict.AC and (not replay or replay.execution.exceeded):
                unfinished.append(judged.name)
            return judged
        cause = causes[judged.name] = investigation.cause(fault)
        evidence = judged.evidence or Evidence()
        if replay and replay.result.verdict is Verdict.RE and (stopped := replay.result.evidence):
            # The checked build stops at the fault, and flushes what it has printed.
            kept = entry.evidence_bytes
            evidence = evidence._replace(
                output=stopped.output[-kept:], stderr=stopped.stderr[-kept:], diff=()
            )
        return judged._replace(
            verdict=Verdict.RE, message=cause.message_with_place, evidence=evidence, share=None, points=None
        )

    # The first case has the whole pool for the builds, which then serve the rest.
    first, *rest = result.cases
    checked = [check(pool, first), *pool.map(check, rest, 3 * result.limits.memory_bytes)]
    if unfinished and not notes:
        notes.append(
            f"The checks did not get to the end of these cases: {', '.join(sorted(unfinished)[:10])}."
        )
    debugged = conclude(entry, result.language, checked)
    failure = debugged.explained_failure
    return debugged._replace(
        digest=result.digest,
        files=result.files,
        cause=causes.get(failure.name) if failure else None,
        notes=tuple(dict.fromkeys(notes)),
    )

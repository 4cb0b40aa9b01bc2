"""Finding the cause of a failure.

The failing case is run again, in the sandbox, in ways that bring a fault to light. Each way names a cause
only where a run has shown it. The verdicts, times and scores are never touched.
"""

from collections.abc import Sequence

from judge.diagnosis.checks import CheckedRuns
from judge.diagnosis.exceptions import uncaught_exception
from judge.diagnosis.investigation import Fault, Investigation
from judge.diagnosis.outputs import fault_in_output
from judge.diagnosis.rewriting import narrow_int, unless_harmless, with_readers
from judge.diagnosis.sampling import Sampling, only_waited
from judge.diagnosis.sanitizer_reports import read_fault
from judge.diagnosis.timeouts import with_growth
from judge.judging.batch import Entry
from judge.judging.case import UNDER_VALGRIND, Replay
from judge.model.cause import Explanation
from judge.model.errors import JudgeError
from judge.model.problem import Case, Problem
from judge.model.progress import Progress
from judge.model.results import CaseResult, Evidence, SolutionResult
from judge.model.verdict import Verdict
from judge.running.pool import Pool
from judge.running.worker import Worker
from judge.toolchain.bundle import Bundle

_MOST_CASES = 3
_SHORT_LIMIT_S = 0.3
# These say all that is wrong. Other mistakes in an output may follow from a fault that has a line.
_WHOLE_CAUSES = ("prompt", "decimals", "printed")


def explain_batch(
    pool: Pool, entries: Sequence[Entry], results: Sequence[SolutionResult], progress: Progress
) -> list[SolutionResult]:
    """Takes the results in the order of their entries, and returns them with their causes."""
    failing = [position for position, result in enumerate(results) if _can_be_explained(result)]
    progress.begin("causes", len(failing))

    def explain(worker: Worker, position: int) -> SolutionResult:
        explained = explain_solution(worker, entries[position], results[position])
        progress.advance()
        return explained

    memory_bytes = max((3 * results[position].limits.memory_bytes for position in failing), default=0)
    explained = dict(zip(failing, pool.map(explain, failing, memory_bytes), strict=True))
    return [explained.get(position, result) for position, result in enumerate(results)]


def explain_solution(workers: Pool | Worker, entry: Entry, result: SolutionResult) -> SolutionResult:
    first = result.explained_failure
    if not first or not _can_be_explained(result):
        return result
    try:
        bundle = entry.bundle(workers.worker if isinstance(workers, Pool) else workers)
    except (JudgeError, OSError):
        return result
    if bundle.content_digest() != result.digest:
        return result  # It has been edited since it was judged.
    cases = {case.name: case for case in entry.chosen_cases}
    found = explain_case(workers, entry.problem, bundle, cases[first.name], first)
    cause, notes = result.cause or found.cause, found.notes
    # Only a cause that is found on a sample reaches a student. A run that passes a limit is costly.
    others = [
        each for each in result.failures if each is not first and each.verdict in (Verdict.WA, Verdict.RE)
    ]
    for other in sorted(others, key=lambda each: not each.sample)[: _MOST_CASES - 1]:
        if cause:
            break
        later = explain_case(workers, entry.problem, bundle, cases[other.name], other, is_first=False)
        cause, notes = later.cause, notes + later.notes
    if found.dialogue:
        shown = first._replace(evidence=(first.evidence or Evidence())._replace(dialogue=found.dialogue))
        result = result._replace(cases=tuple(shown if each is first else each for each in result.cases))
    notes = tuple(dict.fromkeys((*result.notes, *notes)))
    return result._replace(cause=cause, warnings=found.warnings, notes=notes)


def explain_case(
    workers: Pool | Worker,
    problem: Problem,
    bundle: Bundle,
    case: Case,
    result: CaseResult,
    is_first: bool = True,
) -> Explanation:
    """`result` is how the solution failed on the case."""
    says_why = not case.runs or result.message.startswith(UNDER_VALGRIND)
    if says_why or result.verdict in (Verdict.AC, Verdict.JE):
        return Explanation()
    investigation, replay, fault = Investigation(workers, problem, bundle, case, result), None, None
    try:
        replay = _replay(investigation)
        fault = with_growth(investigation, _find_fault(investigation, replay, is_first))
    except (JudgeError, OSError) as error:
        investigation.notes.append(f"The search for the cause stopped: {error}")
    cause = investigation.cause(fault) if fault else None
    notes = tuple(dict.fromkeys(investigation.notes))
    return Explanation(cause, tuple(investigation.warnings), replay.dialogue if replay else (), notes)


def _can_be_explained(result: SolutionResult) -> bool:
    return bool(result.failures) and result.verdict is not Verdict.JE


def _replay(investigation: Investigation) -> Replay | None:
    """Repeats the failure, to have its whole output, stderr and dialogue."""
    result, limits = investigation.result, investigation.result.limits
    if result.verdict not in (Verdict.WA, Verdict.RE) and not investigation.problem.interactor:
        return None
    if only_waited(result):
        limits = limits._replace(time_s=min(limits.time_s, _SHORT_LIMIT_S + 2 * result.time_s))
    replay = investigation.replay(investigation.worker, investigation.build(investigation.worker), limits)
    return replay if replay and replay.result.verdict is result.verdict else None


def _find_fault(investigation: Investigation, replay: Replay | None, is_first: bool) -> Fault | None:
    verdict = investigation.result.verdict
    if investigation.case.test:  # A failed assertion says all that is known.
        return uncaught_exception(investigation, replay) if replay and verdict is Verdict.RE else None
    in_output = fault_in_output(investigation, replay) if replay and verdict is Verdict.WA else None
    if in_output and in_output.kind in _WHOLE_CAUSES:
        return in_output
    # The user's own flags may have switched the sanitizers on.
    if replay and (fault := read_fault(investigation, replay)):
        return fault
    sampling = Sampling(investigation)
    if only_waited(investigation.result):
        return sampling.fault()
    if "checked" not in investigation.settings:
        exception = uncaught_exception(investigation, replay) if replay and verdict is Verdict.RE else None
        return with_readers(investigation, exception) if exception else in_output or sampling.fault()
    runs = CheckedRuns(investigation, replay, with_valgrind=is_first)
    fault = runs.fault(sampling.run if verdict in (Verdict.TLE, Verdict.MLE) else None)
    if replay:
        fault = (fault and unless_harmless(investigation, fault, replay)) or narrow_int(investigation)
    return fault or in_output or sampling.fault()

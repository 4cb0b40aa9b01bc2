"""Judging any number of solutions over the jobs of a pool."""

from collections.abc import Sequence
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

from judge.judging.case import judge_case
from judge.model.errors import JudgeError, Unavailable, describe_error
from judge.model.problem import Case, Problem
from judge.model.results import CaseResult, SolutionResult
from judge.model.scoring import score_cases, with_score_faults
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.pool import Pool, Worker
from judge.toolchain.builder import BuildFailure
from judge.toolchain.bundle import Bundle
from judge.toolchain.program import Program

if TYPE_CHECKING:
    from judge.judging.result_cache import ResultCache

# Failures beyond this keep their verdict and message but lose their excerpts, so that memory stays bounded.
_EXPLAINED_FAILURES = 10_000
_EXPLAINED_IN_A_BATCH = 5


class Entry(NamedTuple):
    """A solution to judge, on a problem that has been prepared."""

    problem: Problem
    source: Source
    label: str
    author: str = ""
    cases: tuple[Case, ...] | None = None
    """By default all of the problem's."""
    fail_fast: bool = False
    """Whether this one stops at its first failure, whatever the others do."""

    @property
    def chosen_cases(self) -> tuple[Case, ...]:
        return self.problem.cases if self.cases is None else self.cases


class Observer:
    """Hears of the work as it is done. All but `started` are called from the jobs' threads."""

    def started(self) -> None:
        """Called while the first programs run, which is the time for slow imports."""

    def case_done(self, entry: Entry, result: CaseResult) -> None:
        pass

    def solution_done(self, entry: Entry, result: SolutionResult) -> None:
        pass


def judge_entries(
    pool: Pool,
    entries: Sequence[Entry],
    observer: Observer | None = None,
    *,
    cache: "ResultCache | None" = None,
    fail_fast: bool = False,
) -> list[SolutionResult]:
    """In order. A solution that cannot be read is CE, and one that cannot be run here is JE."""
    observer = observer or Observer()
    explained = max(1, _EXPLAINED_FAILURES // max(len(entries), 1))
    attempts = [_Attempt(entry, observer, cache, fail_fast, explained) for entry in entries]
    untouched = iter(attempts)

    def work(worker: Worker) -> None:
        # A worker keeps to one solution, whose interpreter is then warm, until none is left to start.
        for attempt in untouched:
            attempt.advance(worker)
        for attempt in attempts:
            attempt.advance(worker)

    problems = {entry.problem.folder: entry.problem for entry in entries}.values()
    memory = max(
        (problem.limits_for(name).memory_bytes for problem in problems for name in ("", *problem.allowances)),
        default=0,
    )
    cases = sum(len(entry.chosen_cases) for entry in entries)
    pool.in_parallel(work, min(cases, pool.worker_count(memory)), observer.started)
    return [attempt.result for attempt in attempts if attempt.result]


def judge_entry(worker: Worker, entry: Entry, cache: "ResultCache | None" = None) -> SolutionResult:
    """In this one worker, for callers that spread the work themselves."""
    attempt = _Attempt(entry, Observer(), cache, False, _EXPLAINED_IN_A_BATCH)
    attempt.advance(worker)
    if not attempt.result:
        raise Unavailable("the run was interrupted")
    return attempt.result


def conclude(entry: Entry, language: str, cases: Sequence[CaseResult]) -> SolutionResult:
    problem = entry.problem
    cases = with_score_faults(problem.groups, cases)
    verdict, score, max_score, groups = score_cases(problem.groups, cases)
    return SolutionResult(
        problem.name,
        entry.label,
        verdict,
        score,
        max_score,
        tuple(cases),
        language,
        problem.limits_for(language),
        groups=groups,
        skipped=len(problem.cases) - len(cases),
        author=entry.author,
    )


def not_judged(entry: Entry, verdict: Verdict, message: str, language: str = "") -> SolutionResult:
    result = conclude(entry, language, ())
    return result._replace(verdict=verdict, score=result.score * 0, message=message, groups=())


class _Attempt:
    """One solution on its way through its cases. Any number of jobs may advance it at once."""

    def __init__(
        self, entry: Entry, observer: Observer, cache: "ResultCache | None", fail_fast: bool, explained: int
    ) -> None:
        self.result: SolutionResult | None = None
        self._entry = entry
        self._observer = observer
        self._cache = cache
        self._fail_fast = fail_fast or entry.fail_fast
        self._explained = explained
        self._lock = Lock()
        self._begun = False
        self._language = self._key = ""
        self._program: Program | None = None
        self._pending: list[tuple[int, Case]] = []
        self._running = 0
        self._done: dict[int, CaseResult] = {}
        self._with_evidence: list[int] = []

    def advance(self, worker: Worker) -> None:
        while not worker.pool.ended:
            with self._lock:
                if not self._begun:
                    self._begun = True
                    self._begin(worker)
                if not self._pending or not self._program:
                    if not self._running and not self.result:
                        self._finish(self._concluded())
                    return
                position, case = self._pending.pop()
                self._running += 1
            result = judge_case(worker, self._entry.problem, self._program, case)
            if self._cache:
                self._cache.store(self._key, self._entry.problem, case, result)
            with self._lock:
                self._running -= 1
                self._record(position, result)

    def _begin(self, worker: Worker) -> None:
        entry, programs = self._entry, worker.pool.programs
        blame = Verdict.CE
        try:
            bundle = programs.bundle(entry.problem, entry.source)
            blame, self._language = Verdict.JE, bundle.language.name
            self._pending = list(enumerate(entry.chosen_cases))[::-1]
            if self._cache:
                self._take_cached(worker, self._cache, bundle)
            if self._pending:
                self._program = programs.build(worker, entry.problem, bundle)
        except BuildFailure as failure:
            if self._cache and failure.repeatable:
                self._cache.store_build_failure(self._key, str(failure))
            self._finish(not_judged(entry, Verdict.CE, str(failure), self._language))
        except (JudgeError, OSError) as error:
            message = describe_error(error)
            self._finish(not_judged(entry, blame, message, self._language))

    def _take_cached(self, worker: Worker, cache: "ResultCache", bundle: Bundle) -> None:
        problem = self._entry.problem
        self._key = cache.key(worker, problem, bundle)
        known = cache.load(self._key)
        waiting, self._pending = self._pending, []
        for position, case in waiting:
            if result := known(problem, case, problem.limits_for(self._language, case)):
                self._record(position, result)
            else:
                self._pending.append((position, case))

    def _record(self, position: int, result: CaseResult) -> None:
        self._done[position] = result
        if result.evidence and result.verdict is not Verdict.JE:
            self._with_evidence.append(position)
            if len(self._with_evidence) > self._explained:
                self._with_evidence.remove(last := max(self._with_evidence))
                self._done[last] = self._done[last]._replace(evidence=None)
        if self._fail_fast and result.verdict is not Verdict.AC:
            self._pending = [waiting for waiting in self._pending if waiting[0] < position]
        self._observer.case_done(self._entry, result)

    def _concluded(self) -> SolutionResult:
        cases = []
        for position in sorted(self._done):
            cases.append(self._done[position])
            # What other jobs had begun by then is dropped, so that the report is the same with any -j.
            if self._fail_fast and cases[-1].verdict is not Verdict.AC:
                break
        return conclude(self._entry, self._language, cases)

    def _finish(self, result: SolutionResult) -> None:
        self.result, self._pending, self._done = result, [], {}
        self._observer.solution_done(self._entry, result)

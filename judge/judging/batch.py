"""Judging any number of solutions over the workers of a pool.

A worker keeps to one solution, whose interpreter is then warm, until none is left to start. Then it
helps with the cases of those that others have begun.
"""

from collections.abc import Sequence
from fractions import Fraction
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

from judge.judging.case import judge_case
from judge.model.errors import BuildFailure, JudgeError, Unavailable, describe_error
from judge.model.problem import Case, Problem
from judge.model.progress import Progress
from judge.model.results import CaseResult, SolutionResult
from judge.model.scoring import score_cases, with_score_faults
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.pool import Pool
from judge.running.worker import Worker
from judge.toolchain.bundle import Bundle
from judge.toolchain.program import Program

if TYPE_CHECKING:
    from judge.judging.known_results import KnownResults

# Failures beyond this keep their verdict and message but lose their excerpts, so that memory stays bounded.
_EXPLAINED_FAILURES = 10_000
_EXPLAINED_OF_ONE_ENTRY = 5


class Entry(NamedTuple):
    """A solution to judge on a problem."""

    problem: Problem
    source: Source | Bundle
    label: str
    author: str = ""
    cases: tuple[Case, ...] | None = None
    """By default all of the problem's cases are run."""
    fail_fast: bool = False

    @property
    def chosen_cases(self) -> tuple[Case, ...]:
        return self.problem.cases if self.cases is None else self.cases

    def bundle(self, worker: Worker) -> Bundle:
        return self.source if isinstance(self.source, Bundle) else worker.bundle(self.problem, self.source)


def judge_entries(
    pool: Pool,
    entries: Sequence[Entry],
    progress: Progress | None = None,
    cache: "KnownResults | None" = None,
) -> list[SolutionResult]:
    """The results are in order. A solution that cannot be read is CE, and one that cannot be run is JE."""
    progress = progress or Progress()
    explained = max(1, _EXPLAINED_FAILURES // max(len(entries), 1))
    tasks = [_Task(entry, progress, cache, explained) for entry in entries]
    not_begun = iter(tasks)

    def work(worker: Worker) -> None:
        for queue in (not_begun, tasks):
            for task in queue:
                while not pool.ended and task.judge_next_case(worker):
                    pass

    largest_bytes = 0
    for problem in {entry.problem.folder: entry.problem for entry in entries}.values():
        for language in ("", *problem.allowances):
            largest_bytes = max(largest_bytes, problem.limits_for(language).memory_bytes)
    cases = sum(max(len(entry.chosen_cases), 1) for entry in entries)
    pool.in_parallel(work, min(cases, pool.worker_count(largest_bytes)), progress.started)
    return [task.finished() for task in tasks]


def judge_entry(worker: Worker, entry: Entry, cache: "KnownResults | None" = None) -> SolutionResult:
    """Uses this one worker, for callers that spread the work themselves."""
    task = _Task(entry, Progress(), cache, _EXPLAINED_OF_ONE_ENTRY)
    while task.judge_next_case(worker):
        pass
    return task.finished()


def conclude(entry: Entry, language: str, cases: Sequence[CaseResult]) -> SolutionResult:
    problem = entry.problem
    cases = with_score_faults(problem.groups, cases)
    were_run = {case.name for case in cases}
    not_run = tuple(case.name for case in problem.cases if case.name not in were_run)
    scored = score_cases(problem.groups, cases, is_whole=not not_run)
    return SolutionResult(
        problem=problem.name,
        solution=entry.label,
        verdict=scored.verdict,
        score=scored.score,
        max_score=scored.max_score,
        cases=tuple(cases),
        language=language,
        limits=problem.limits_for(language),
        groups=scored.groups,
        skipped=len(not_run),
        author=entry.author,
        not_run=not_run,
    )


def not_judged(entry: Entry, verdict: Verdict, message: str, language: str = "") -> SolutionResult:
    """A solution that does not build earns nothing. One that could not be judged has no score."""
    score = Fraction(0) if verdict is Verdict.CE else None
    result = conclude(entry, language, ())
    return result._replace(verdict=verdict, score=score, message=message, groups=(), not_run=())


class _Task:
    """One solution on its way through its cases. Any number of workers may work on it at once."""

    def __init__(
        self, entry: Entry, progress: Progress, cache: "KnownResults | None", explained: int
    ) -> None:
        self._entry = entry
        self._progress = progress
        self._cache = cache
        self._explained = explained
        self._lock = Lock()
        self._begun = False
        self._language = self._digest = self._subject = ""
        self._files: tuple[str, ...] = ()
        self._program: Program | None = None
        self._result: SolutionResult | None = None
        # Cases are known by their positions. The next one to run is at the end of the list.
        self._pending: list[int] = []
        self._running = 0
        self._done: dict[int, CaseResult] = {}
        self._with_evidence: list[int] = []

    def judge_next_case(self, worker: Worker) -> bool:
        """Returns False once there is no case left to start."""
        with self._lock:
            if not self._begun:
                self._begun = True
                self._begin(worker)
            program = self._program
            if not program or not self._pending:
                if not self._running and not self._result:
                    self._finish(conclude(self._entry, self._language, self._cases_to_report()))
                return False
            position = self._pending.pop()
            self._running += 1
        problem, case = self._entry.problem, self._entry.chosen_cases[position]
        result = judge_case(worker, problem, program, case, snapshot=self._cache is not None)
        if self._cache:
            self._cache.store(self._subject, case, result)
        with self._lock:
            self._running -= 1
            self._record(position, result)
        return True

    def finished(self) -> SolutionResult:
        if not self._result:
            raise Unavailable("the run was interrupted")
        return self._result

    def _begin(self, worker: Worker) -> None:
        entry = self._entry
        try:
            bundle = entry.bundle(worker)
        except (JudgeError, OSError) as error:
            self._finish(not_judged(entry, Verdict.CE, describe_error(error)))
            return
        self._language, self._digest = bundle.language.name, bundle.content_digest()
        self._files = tuple(bundle.files)
        known: dict[str, CaseResult] = {}
        try:
            if self._cache:
                self._program = self._cache.build(worker, entry.problem, bundle)
                self._subject = self._cache.subject(worker, entry.problem, self._program)
                known = self._cache.load(self._subject, entry.problem, self._language, entry.chosen_cases)
            else:
                self._program = worker.build(entry.problem, bundle)
        except BuildFailure as failure:
            self._finish(not_judged(entry, Verdict.CE, str(failure), self._language))
        except (JudgeError, OSError) as error:
            self._finish(not_judged(entry, Verdict.JE, describe_error(error), self._language))
        else:
            cases = list(enumerate(entry.chosen_cases))
            self._pending = [position for position, case in reversed(cases) if case.name not in known]
            for position, case in cases:
                if case.name in known:
                    self._record(position, known[case.name])

    def _record(self, position: int, result: CaseResult) -> None:
        self._done[position] = result
        if result.evidence and result.verdict is not Verdict.JE:
            self._with_evidence.append(position)
            if len(self._with_evidence) > self._explained:
                # Reports explain a sample where one fails, and else the first failure.
                dropped = max(self._with_evidence, key=lambda each: (not self._done[each].sample, each))
                self._with_evidence.remove(dropped)
                self._done[dropped] = self._done[dropped]._replace(evidence=None)
        if self._entry.fail_fast and result.verdict is not Verdict.AC:
            self._pending = [waiting for waiting in self._pending if waiting < position]
        self._progress.case_done(result)

    def _cases_to_report(self) -> list[CaseResult]:
        cases = []
        for position in sorted(self._done):
            cases.append(self._done[position])
            # What other workers had begun by then is dropped, so that the report is the same with any -j.
            if self._entry.fail_fast and cases[-1].verdict is not Verdict.AC:
                break
        return cases

    def _finish(self, result: SolutionResult) -> None:
        self._result = result._replace(digest=self._digest, files=self._files)
        self._program, self._done = None, {}
        self._progress.solution_done(self._result)

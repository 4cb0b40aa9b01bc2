"""Judging any number of solutions over the workers of a pool.

A worker keeps to one solution, whose interpreter is then warm, until none is left to start. Then it
helps with the cases of those that others have begun. In a large batch each worker hands the cases to a
fork, a few at a time, and keeps for itself only the builds, the cache and the order.
"""

from bisect import insort
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from fractions import Fraction
from functools import partial
from itertools import islice
from math import ceil
from threading import Lock
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

from judge.judging.case import judge_case
from judge.judging.driver_faults import build_failure_verdict, checked_crash
from judge.judging.schedule import Schedule
from judge.model.errors import BuildFailure, DriverFault, JudgeError, Unavailable, describe_error
from judge.model.problem import Case, Problem
from judge.model.progress import Progress
from judge.model.results import CaseResult, SolutionResult
from judge.model.scoring import score_cases, with_score_faults
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.compiling import can_share_a_compiler
from judge.running.machine_lock import NeedsTheMachine
from judge.running.pool import Pool
from judge.running.worker import Worker
from judge.toolchain.bundle import Bundle
from judge.toolchain.program import Program

if TYPE_CHECKING:
    from judge.judging.known_results import KnownResults
    from judge.running.forks import Fork

# Failures beyond this keep their verdict and message but lose their excerpts, so that memory stays bounded.
_EXPLAINED_FAILURES = 10_000
_EXPLAINED_OF_ONE_ENTRY = 5
# A fork and its launcher cost as much to start as they save on about this many cases.
_CASES_FOR_A_FORK = 250
_LONGEST_ROUND_S = 0.2
_MOST_FOR_ONE_COMPILER = 25


class Entry(NamedTuple):
    """A solution to judge on a problem."""

    problem: Problem
    source: Source | Bundle
    label: str
    cases: tuple[Case, ...] | None = None
    """By default all of the problem's cases are run."""
    fail_fast: bool = False
    stops_timing: bool = False
    """Whether the rest of a group is left out once timeouts have settled its score."""
    evidence_bytes: int = 0
    """Where this is set, so much of each stream is kept, even of a case that passes."""

    @property
    def chosen_cases(self) -> tuple[Case, ...]:
        return self.problem.cases if self.cases is None else self.cases

    def bundle(self, worker: Worker) -> Bundle:
        if isinstance(self.source, Bundle):
            return self.source
        return worker.builder.bundle(self.problem, self.source)


def judge_entries(
    pool: Pool,
    entries: Sequence[Entry],
    progress: Progress | None = None,
    cache: "KnownResults | None" = None,
) -> list[SolutionResult]:
    """The results are in order. A solution that cannot be read is CE, and one that cannot be run is JE."""
    progress = progress or Progress()
    explained = max(1, _EXPLAINED_FAILURES // max(len(entries), 1))
    tasks = [_SolutionInProgress(entry, progress, cache, explained) for entry in entries]
    not_begun = iter(tasks)
    problems = {entry.problem.key: entry.problem for entry in entries}.values()
    cases = sum(max(len(entry.chosen_cases), 1) for entry in entries)
    limits = [problem.limits_for(language) for problem in problems for language in ("", *problem.allowances)]
    count = min(cases, pool.worker_count(max((each.memory_bytes for each in limits), default=0)))
    group_size = min(ceil(len(tasks) / max(count, 1)), _MOST_FOR_ONE_COMPILER)
    idle_forks: list[Fork] = []

    def work(worker: Worker) -> None:
        fork = idle_forks.pop() if idle_forks else None
        for first in not_begun:
            group = [first]
            if group_size > 1 and first.bundle_for_shared_compiler(worker):
                group += islice(not_begun, group_size - 1)
                bundles = [task.bundle_for_shared_compiler(worker) for task in group]
                with suppress(JudgeError, OSError):  # Each solution's own build meets the fault again.
                    worker.builder.build_together(first.problem, filter(None, bundles), worker.run)
            for task in group:
                task.advance(worker, fork)
        for task in tasks:
            task.advance(worker, fork)

    with ExitStack() as stack:
        if count > 1 and cases >= _CASES_FOR_A_FORK * count:
            from judge.running.forks import forked_workers  # A short run saves 6 ms without it.

            interactive = any(problem.interactor for problem in problems)
            # A task has the same id() in a fork as here.
            serve = partial(_judge_in_fork, {id(task): task for task in tasks})
            idle_forks += stack.enter_context(forked_workers(pool, count, serve, interactive))
        pool.in_parallel(work, count, progress.started)
    return [task.finished() for task in tasks]


def judge_entry(worker: Worker, entry: Entry, cache: "KnownResults | None" = None) -> SolutionResult:
    """Uses this one worker, for callers that spread the work themselves."""
    task = _SolutionInProgress(entry, Progress(), cache, _EXPLAINED_OF_ONE_ENTRY)
    task.advance(worker, None)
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
        score=None if problem.withheld else scored.score,
        max_score=scored.max_score,
        cases=scored.cases,
        language=language,
        limits=problem.limits_for(language),
        groups=scored.groups,
        skipped=len(not_run) + problem.withheld,
        not_run=not_run,
        # What our own format leaves aside may change a verdict.
        notes=problem.notes if problem.rules.is_strict else (),
    )


def not_judged(entry: Entry, verdict: Verdict, message: str, language: str = "") -> SolutionResult:
    """A solution that does not build earns nothing. One that could not be judged has no score."""
    score = Fraction(0) if verdict is Verdict.CE else None
    result = conclude(entry, language, ())
    return result._replace(verdict=verdict, score=score, message=message, groups=(), not_run=())


def not_read(entry: Entry, error: JudgeError | OSError) -> SolutionResult:
    message = describe_error(error)
    if isinstance(entry.source, Source):
        # What lies in an archive is named by its place there, and not by its copy in the cache.
        message = message.replace(str(entry.source.path), entry.label)
    return not_judged(entry, Verdict.JE if isinstance(error, DriverFault) else Verdict.CE, message)


def _judge_in_fork(
    tasks: "dict[int, _SolutionInProgress]",
    worker: Worker,
    task_id: int,
    program: Program,
    positions: list[int],
) -> list[CaseResult]:
    """Stops early where the schedule should hear of a result, or a case must have the machine alone."""
    results, deadline = [], monotonic() + _LONGEST_ROUND_S
    with suppress(NeedsTheMachine):
        for position in positions:
            results.append(tasks[task_id].judge(worker, program, position))
            if monotonic() > deadline:
                break
    return results


class _SolutionInProgress:
    """One solution on its way through its cases. Any number of workers may work on it at once."""

    def __init__(
        self, entry: Entry, progress: Progress, cache: "KnownResults | None", explained: int
    ) -> None:
        self.problem = entry.problem
        self._entry = entry
        self._progress = progress
        self._cache = cache
        self._explained = explained
        self._lock = Lock()
        self._language = self._digest = self._subject = ""
        self._files: tuple[str, ...] = ()
        self._bundle: Bundle | None = None
        self._program: Program | None = None
        self._result: SolutionResult | None = None
        self._schedule: Schedule | None = None
        self._with_evidence: list[int] = []

    def bundle_for_shared_compiler(self, worker: Worker) -> Bundle | None:
        """Returns the solution's files if it may be built along with others."""
        with self._lock, suppress(JudgeError, OSError):
            if self._schedule or self._result:
                return None
            bundle = self._bundle = self._bundle or self._entry.bundle(worker)
            if not can_share_a_compiler(bundle):
                return None
            if not (self._cache and self._cache.build_failure(worker, worker.builder.digest(bundle))):
                return bundle
        return None

    def advance(self, worker: Worker, fork: "Fork | None") -> None:
        """Judges cases until there is none to start. The last worker to leave concludes the result."""
        most = 1
        while not worker.is_stopped():
            with self._lock:
                if not self._schedule and not self._result:
                    self._begin(worker)
                program, schedule = self._program, self._schedule
                if not program or not schedule:
                    return
                positions = schedule.take(most)
                if not positions:
                    if schedule.is_finished:
                        self._finish(conclude(self._entry, self._language, schedule.results()))
                    return
            results: list[CaseResult] = []
            if fork:
                with worker.together():
                    results = fork.ask(id(self), program, positions)
            results = results or [self.judge(worker, program, positions[0])]
            if self._cache:
                for position, result in zip(positions, results, strict=False):
                    self._cache.store(self._subject, self._entry.chosen_cases[position], result)
            with self._lock:
                schedule.give_back(positions[len(results) :])
                for position, result in zip(positions, results, strict=False):
                    self._record(schedule, position, result)
            if fork:
                # The rounds grow while the cases are quick, and are single cases while they are slow.
                is_quick = sum(result.wall_s for result in results) < _LONGEST_ROUND_S / 4
                most = 2 * len(results) if is_quick else max(1, len(results) // 2)

    def finished(self) -> SolutionResult:
        if not self._result:
            raise Unavailable("the run was interrupted")
        return self._result

    def judge(self, worker: Worker, program: Program, position: int) -> CaseResult:
        case, kept = self._entry.chosen_cases[position], self._entry.evidence_bytes
        result = judge_case(worker, self.problem, program, case, snapshot=bool(self._cache), kept_bytes=kept)
        if result.verdict is Verdict.RE and program.control:
            return checked_crash(worker, self.problem, program.control, case, result)
        return result

    def _begin(self, worker: Worker) -> None:
        entry = self._entry
        try:
            bundle, self._bundle = self._bundle or entry.bundle(worker), None
        except (JudgeError, OSError) as error:
            self._finish(not_read(entry, error))
            return
        self._language, self._digest = bundle.language.name, bundle.content_digest()
        self._files = bundle.listed_files()
        known: dict[int, CaseResult] = {}
        try:
            if self._cache:
                self._program = self._cache.build(worker, entry.problem, bundle)
                self._subject = self._cache.subject(worker, entry.problem, self._program)
                known = self._cache.load(self._subject, entry.problem, self._language, entry.chosen_cases)
            else:
                self._program = worker.build(entry.problem, bundle)
        except BuildFailure as failure:
            verdict, message = build_failure_verdict(worker, entry.problem, bundle, failure)
            self._finish(not_judged(entry, verdict, message, self._language))
        except (JudgeError, OSError) as error:
            self._finish(not_judged(entry, Verdict.JE, describe_error(error), self._language))
        else:
            self._files = bundle.listed_files(self._program.unused)
            cases = entry.chosen_cases
            self._schedule = Schedule(cases, entry.problem.groups, entry.fail_fast, entry.stops_timing)
            for position, result in known.items():
                self._record(self._schedule, position, result)

    def _record(self, schedule: Schedule, position: int, result: CaseResult) -> None:
        schedule.record(position, result)
        # Feedback explains every sample, and the other reports the first failures.
        if result.evidence and result.verdict is not Verdict.JE and not result.sample:
            insort(self._with_evidence, position)
            if len(self._with_evidence) > self._explained:
                last = self._with_evidence.pop()
                schedule.done[last] = schedule.done[last]._replace(evidence=None)
        self._progress.case_done(result)

    def _finish(self, result: SolutionResult) -> None:
        self._result = result._replace(digest=self._digest, files=self._files)
        self._program = self._schedule = None
        self._progress.solution_done(self._result)

"""Judging the jobs of a plan. A job's candidates are tried in turn, until one has full marks."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial

from judge.authoring.stress.after_failure import searched
from judge.diagnosis.explaining import explain_batch
from judge.files.names import natural_key
from judge.finding.candidates import Job
from judge.finding.problems import Problems
from judge.judging.batch import Entry, judge_entries, not_judged
from judge.judging.known_results import KnownResults
from judge.judging.prepare import prepare
from judge.model.errors import JudgeError, describe_error, some
from judge.model.problem import FIGURE_NOTE, Problem
from judge.model.progress import Progress
from judge.model.results import SolutionResult
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.pool import Pool


class Work:
    def __init__(self, pool: Pool, jobs: Sequence[Job], problems: Problems, refresh: bool = False) -> None:
        """A fault in a problem that the user named is an error. One in any other is its solutions' JE."""
        self._pool, self._refresh = pool, refresh
        self.candidates: list[list[Entry]] = []
        """There is a list for each job that can be judged."""
        self.refused: list[SolutionResult] = []
        """The results of jobs that are no program, or whose problem is broken."""
        ready = cache(partial(self._prepare, problems))
        for name in problems.stated:
            ready(name)
        for job in jobs:
            problem, label = ready(job.problem), job.candidates[0].label
            if isinstance(problem, str):
                result = SolutionResult(job.problem, label, Verdict.JE, None, None, message=problem)
                self.refused.append(result)
                continue
            entries = [Entry(problem, candidate.source, candidate.label) for candidate in job.candidates]
            if job.fault:
                self.refused.append(not_judged(entries[0], Verdict.CE, job.fault))
            else:
                self.candidates.append(entries)
        self._entries = {(each.problem.name, each.label): each for own in self.candidates for each in own}

    def judge(
        self, scheduler: str | None, progress: Progress, stops_timing: bool, explain: bool
    ) -> tuple[SolutionResult, ...]:
        """Gives each job's best result. Of equal ones, it is the first."""
        best: dict[int, SolutionResult] = {}
        waiting, turn = list(range(len(self.candidates))), 0
        progress.begin("submissions", len(waiting))
        while waiting:
            entries = [self.candidates[job][turn]._replace(stops_timing=stops_timing) for job in waiting]
            results = self._judge(entries, scheduler, Progress() if turn else progress)
            for job, result in zip(waiting, results, strict=True):
                best[job] = max(best.get(job, result), result, key=lambda each: each.rank)
            turn += 1
            unsolved = [job for job in waiting if not best[job].has_full_marks]
            waiting = [job for job in unsolved if turn < len(self.candidates[job])]
        results = list(best.values())
        if explain:
            entries = [self.entry_of(result) for result in results]
            results = explain_batch(self._pool, entries, results, progress)
            results = [searched(self._pool, *each) for each in zip(entries, results, strict=True)]
        return tuple(sorted(results + self.refused, key=lambda result: natural_key(result.solution)))

    def notes(self, results: Sequence[SolutionResult]) -> tuple[str, ...]:
        notes = []
        for name, problem in {own[0].problem.name: own[0].problem for own in self.candidates}.items():
            if problem.has_figure:
                notes.append(f"{name}: {FIGURE_NOTE}.")
            if problem.groups and (cases := problem.groups.ungrouped_cases()):
                notes.append(f"{name} has cases that are in no group, so earn no points: {some(cases)}.")
            for language in problem.drivers:
                own = [each.verdict for each in results if (each.problem, each.language) == (name, language)]
                if len(own) > 1 and set(own) <= {Verdict.CE, Verdict.RE}:
                    fault = f"Every {language} solution to {name} is CE or RE"
                    notes.append(f"{fault}. Check its driver with 'verify'.")
        return tuple(dict.fromkeys([*notes, *(note for result in results for note in result.notes)]))

    def entry_of(self, result: SolutionResult) -> Entry:
        return self._entries[result.problem, result.solution]

    def files_of(self, result: SolutionResult) -> dict[str, str]:
        """Gives the path of each file that was judged, by its name."""
        paths = self.entry_of(result).bundle(self._pool.worker).paths
        return {name: paths[name] for name in result.files if name in paths}

    def _prepare(self, problems: Problems, name: str) -> Problem | str:
        try:
            problem = problems.load(name)
            return problem if isinstance(problem, str) else prepare(self._pool, problem, self._refresh)
        except (JudgeError, OSError) as error:
            if name in problems.stated:
                raise
            return describe_error(error)

    def _judge(self, entries: list[Entry], scheduler: str | None, progress: Progress) -> list[SolutionResult]:
        if scheduler:
            from judge.judging.cluster import judge_on_cluster  # Dask is an optional extra.

            return judge_on_cluster(self._pool, scheduler, entries, progress, refresh=self._refresh)
        with KnownResults(refresh=self._refresh) as kept:
            return judge_entries(self._pool, entries, progress, kept)


def digests_of(pool: Pool, jobs: Sequence[Job], problems: Problems) -> dict[str, Callable[[], str]]:
    """Gives a way to get the digest of each candidate, since a baseline seldom needs them."""

    def digest(name: str, source: Source) -> str:
        with suppress(JudgeError, OSError):
            if problem := problems.sound(name):
                return pool.builder.bundle(problem, source).content_digest()
        return ""

    return {label: partial(digest, job.problem, source) for job in jobs for label, source in job.candidates}

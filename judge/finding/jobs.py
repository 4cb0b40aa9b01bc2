"""Judging the jobs of a plan. A job's candidates are tried in turn, until one has full marks."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

from judge.finding.candidates import Job
from judge.finding.problems import Problems
from judge.judging.batch import Entry, not_judged
from judge.judging.prepare import prepare
from judge.model.errors import JudgeError, describe_error
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.pool import Pool


class Work(NamedTuple):
    candidates: list[list[Entry]]
    """There is a list for each job that can be judged."""
    refused: list[SolutionResult]
    """The results of jobs that are no program, or whose problem is broken."""


def prepare_jobs(pool: Pool, jobs: Sequence[Job], problems: Problems, refresh: bool = False) -> Work:
    """A fault in a problem that the user named is an error. One in any other is its solutions' JE."""

    @cache
    def ready(name: str) -> Problem | str:
        try:
            problem = problems.load(name)
            return problem if isinstance(problem, str) else prepare(pool, problem, refresh)
        except (JudgeError, OSError) as error:
            if name in problems.stated:
                raise
            return describe_error(error)

    for name in problems.stated:
        ready(name)
    work = Work([], [])
    for job in jobs:
        problem, label = ready(job.problem), job.candidates[0].label
        if isinstance(problem, str):
            work.refused.append(SolutionResult(job.problem, label, Verdict.JE, None, None, message=problem))
            continue
        entries = [Entry(problem, candidate.source, candidate.label) for candidate in job.candidates]
        if job.fault:
            work.refused.append(not_judged(entries[0], Verdict.CE, job.fault))
        else:
            work.candidates.append(entries)
    return work


def best_of_each(
    candidates: Sequence[Sequence[Entry]],
    first_results: Sequence[SolutionResult],
    judge: Callable[[list[Entry]], list[SolutionResult]],
) -> list[tuple[Entry, SolutionResult]]:
    """Takes the result of each list's first candidate, and has `judge` try the others where need be."""
    best = [(own[0], result) for own, result in zip(candidates, first_results, strict=True)]
    waiting = list(range(len(candidates)))
    for turn in range(1, max(map(len, candidates), default=0)):
        waiting = [at for at in waiting if turn < len(candidates[at]) and not best[at][1].has_full_marks]
        entries = [candidates[at][turn] for at in waiting]
        for at, entry, result in zip(waiting, entries, judge(entries) if entries else [], strict=True):
            if result.rank > best[at][1].rank:
                best[at] = entry, result
    return best


def digests_of(pool: Pool, jobs: Sequence[Job], problems: Problems) -> dict[str, Callable[[], str]]:
    """Gives a way to get the digest of each candidate, since a baseline seldom needs them."""

    def digest(name: str, source: Source) -> str:
        with suppress(JudgeError, OSError):
            if problem := problems.sound(name):
                return pool.builder.bundle(problem, source).content_digest()
        return ""

    return {label: partial(digest, job.problem, source) for job in jobs for label, source in job.candidates}

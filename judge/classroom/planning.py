"""From the paths that a user names to what must be judged."""

import os
from collections.abc import Callable, Collection, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from judge.classroom.submissions import find_submissions
from judge.formats.loading import load_problem
from judge.formats.locating import find_problem, problems_in_reach
from judge.judging.batch import Entry, not_judged
from judge.judging.prepare import prepare
from judge.model.errors import JudgeError, describe_error
from judge.model.problem import Problem
from judge.model.results import Shard, SolutionResult
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.pool import Pool

_NAMES_IN_A_NOTE = 10


class BatchPlan(NamedTuple):
    entries: list[Entry]
    refused: list[SolutionResult]
    """The results of submissions that cannot be run, or whose problem is broken."""
    unmatched: list[str]
    other_shards: dict[str, Callable[[], str]]
    """The submissions that are left to other shards, each with a way to get its digest."""

    def notes(self) -> list[str]:
        notes = []
        for problem in {entry.problem.name: entry.problem for entry in self.entries}.values():
            names = problem.groups.ungrouped_cases() if problem.groups else []
            if len(names) > _NAMES_IN_A_NOTE:
                names[_NAMES_IN_A_NOTE:] = [f"and {len(names) - _NAMES_IN_A_NOTE:,} more"]
            if names:
                listed = ", ".join(names)
                notes.append(f"{problem.name} has cases that are in no group, so earn no points: {listed}")
        return notes


def plan_batch(
    pool: Pool,
    paths: Sequence[Path],
    problem: str | os.PathLike[str] | None = None,
    ignore: Collection[str] = (),
    shard: Shard | None = None,
    refresh: bool = False,
) -> BatchPlan:
    """With a `problem`, every submission is for that one, and a fault in it is an error."""
    folders = problems_in_reach()
    ready: dict[str, Problem | str] = {}
    forced = None
    if problem:
        chosen = prepare(pool, load_problem(problem), refresh)
        forced, ready[chosen.name], folders[chosen.name] = chosen.name, chosen, find_problem(problem)
    load = cache(load_problem)

    def digest(name: str | None, source: Source) -> str:
        try:
            return pool.builder.bundle(load(folders[name]), source).content_digest() if name else ""
        except (JudgeError, OSError):
            return ""

    plan = BatchPlan([], [], [], {})
    part, parts = shard or (1, 1)
    submissions = find_submissions(paths, folders, pool.builder.languages, ignore, forced)
    for position, submission in enumerate(submissions):
        path, label, name, author = submission.path, submission.label, submission.problem, submission.author
        source = Source(path, with_neighbours=False)
        if position % parts != part - 1:
            plan.other_shards[label] = partial(digest, name, source)
            continue
        if not name:
            plan.unmatched.append(label)
            continue
        if name not in ready:
            try:
                ready[name] = prepare(pool, load(folders[name]), refresh)
            except (JudgeError, OSError) as error:
                ready[name] = describe_error(error)
        problem_or_fault = ready[name]
        if isinstance(problem_or_fault, str):
            result = SolutionResult(
                name, label, Verdict.JE, None, None, message=problem_or_fault, author=author
            )
            plan.refused.append(result)
            continue
        entry = Entry(problem_or_fault, source, label, author)
        if path.is_symlink() and path not in paths:
            # It could lead to the reference, or to another student's work.
            plan.refused.append(not_judged(entry, Verdict.CE, f"{label} is a link, not a file of its own"))
        else:
            plan.entries.append(entry)
    return plan

"""A whole batch, as `judge grade` and `judge.grade()` run it."""

import os
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.classroom.submissions import Submission, find_submissions
from judge.files.names import natural_key
from judge.formats.loading import load_problem
from judge.formats.locating import find_problem, problems_in_reach
from judge.judging.batch import Entry, judge_entries, not_judged
from judge.judging.known_results import KnownResults
from judge.judging.prepare import prepare
from judge.model.errors import JudgeError, describe_error
from judge.model.problem import Problem
from judge.model.progress import Progress
from judge.model.results import BatchResult, SolutionResult
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.regression.baseline import DEFAULT_FILE, Baseline
from judge.running.pool import Pool


class Plan(NamedTuple):
    entries: list[Entry]
    refused: list[SolutionResult]
    """Of submissions whose problem is broken."""
    unmatched: tuple[str, ...]
    everything: list[Submission]
    """Of all shards."""


class BaselineUse(NamedTuple):
    file: str | os.PathLike[str] | None = None
    update: bool = False

    def open(self) -> Baseline | None:
        return Baseline(Path(self.file or DEFAULT_FILE), self.update) if self.file or self.update else None

    def apply(
        self, baseline: Baseline | None, batch: BatchResult, is_elsewhere: Callable[[str], bool]
    ) -> BatchResult:
        """A batch that could not be judged whole never becomes the baseline."""
        if not baseline:
            return batch
        if self.update and not batch.broken:
            baseline.update(batch.results, is_elsewhere)
        return batch._replace(changes=baseline.compare(batch.results, is_elsewhere))


def plan_batch(
    pool: Pool,
    paths: Sequence[Path],
    problem: str | os.PathLike[str] | None = None,
    ignore: Collection[str] = (),
    shard: tuple[int, int] | None = None,
) -> Plan:
    chosen = prepare(pool, load_problem(problem)) if problem else None
    folders = problems_in_reach() | ({chosen.name: find_problem(problem)} if chosen and problem else {})
    everything = find_submissions(paths, folders, pool.builder.languages, ignore, chosen and chosen.name)
    problems: dict[str, tuple[Problem, str]] = {chosen.name: (chosen, "")} if chosen else {}
    entries, refused, unmatched = [], [], []
    part, parts = shard or (1, 1)
    for submission in everything[part - 1 :: parts]:
        if not (name := submission.problem):
            unmatched.append(submission.label)
            continue
        if name not in problems:
            problems[name] = _prepared(pool, name, folders[name])
        ready, fault = problems[name]
        entry = Entry(
            ready, Source(submission.path, with_neighbours=False), submission.label, submission.author
        )
        if fault:
            refused.append(not_judged(entry, Verdict.JE, fault))
        elif submission.path.is_symlink() and submission.path not in paths:
            # It could lead to the reference, or to another student's work.
            refused.append(
                not_judged(entry, Verdict.CE, f"{submission.label} is a link, not a file of its own")
            )
        else:
            entries.append(entry)
    return Plan(entries, refused, tuple(unmatched), everything)


def _prepared(pool: Pool, name: str, folder: Path) -> tuple[Problem, str]:
    try:
        return prepare(pool, load_problem(folder)), ""
    except (JudgeError, OSError) as error:
        return Problem(name, folder, "plain", ()), describe_error(error)


def grade_paths(
    pool: Pool,
    paths: Sequence[Path],
    *,
    problem: str | os.PathLike[str] | None = None,
    ignore: Collection[str] = (),
    baseline: BaselineUse,
    cache: bool = True,
    shard: tuple[int, int] | None = None,
    scheduler: str | None = None,
    observe: Callable[[Plan], Progress] = lambda plan: Progress(),
) -> BatchResult:
    known = baseline.open()
    plan = plan_batch(pool, paths, problem, ignore, shard)
    if scheduler:
        from judge.judging.cluster import judge_on_cluster

        results = judge_on_cluster(pool, scheduler, plan.entries, observe(plan), not cache)
    else:
        with KnownResults(refresh=not cache) as kept:
            results = judge_entries(pool, plan.entries, observe(plan), cache=kept)
    batch = BatchResult(_in_order([*results, *plan.refused]), plan.unmatched, shard=shard)
    found = {os.path.abspath(submission.label) for submission in plan.everything}

    def is_elsewhere(label: str) -> bool:
        path = Path(os.path.abspath(label))
        if any(path.is_relative_to(os.path.abspath(given)) for given in paths):
            return str(path) in found
        return path.exists() or any(parent.is_file() for parent in path.parents)

    return baseline.apply(known, batch, is_elsewhere)


def merge_batches(batches: dict[str, BatchResult], baseline: BaselineUse) -> BatchResult:
    """By the names of their files. Shards must make up a whole, or a lost one would pass unnoticed."""
    counts = {batch.shard[1] for batch in batches.values() if batch.shard}
    if len(counts) > 1:
        raise JudgeError(
            f"these are shards of different splits: into {' and into '.join(map(str, sorted(counts)))}"
        )
    for count in counts:
        present = {batch.shard[0] for batch in batches.values() if batch.shard}
        if missing := next((part for part in range(1, count + 1) if part not in present), None):
            raise JudgeError(f"shard {missing}/{count} is missing")
    seen: dict[tuple[str, str], str] = {}
    for name, batch in batches.items():
        for result in batch.results:
            if (other := seen.setdefault((result.problem, result.solution), name)) != name:
                raise JudgeError(f"{result.solution} is in both {other} and {name}")
    if not seen:
        raise JudgeError("there are no results to merge")
    results = _in_order([result for batch in batches.values() for result in batch.results])
    unmatched = sorted((label for batch in batches.values() for label in batch.unmatched), key=natural_key)
    return baseline.apply(baseline.open(), BatchResult(results, tuple(unmatched)), lambda label: False)


def _in_order(results: list[SolutionResult]) -> tuple[SolutionResult, ...]:
    return tuple(sorted(results, key=lambda result: natural_key(result.solution)))


def parse_shard(text: str) -> tuple[int, int]:
    part, _, parts = (each.strip() for each in text.partition("/"))
    if not (part.isdecimal() and parts.isdecimal() and len(text) < 20 and 1 <= int(part) <= int(parts)):
        raise ValueError(f"'{text}' is not a shard; write I/N with I from 1 to N, as in 2/4")
    return int(part), int(parts)

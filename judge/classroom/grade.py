"""A whole batch, as `judge grade` and `judge.grade()` run it."""

import os
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cache, cached_property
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
from judge.regression.baseline import Baseline
from judge.running.pool import Pool

_NAMES_IN_A_NOTE = 10


class Plan(NamedTuple):
    entries: list[Entry]
    refused: list[SolutionResult]
    """Of submissions whose problem is broken."""
    unmatched: tuple[str, ...]
    other_shards: list[Submission]
    problem_folders: dict[str, Path]


class BaselineUse(NamedTuple):
    file: str | os.PathLike[str] | None = None
    update: bool = False

    def open(self) -> Baseline | None:
        return Baseline(self.file, self.update) if self.file or self.update else None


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
    del everything[part - 1 :: parts]
    return Plan(entries, refused, tuple(unmatched), everything, folders)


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
    batch = BatchResult(_in_order([*results, *plan.refused]), plan.unmatched, shard=shard, notes=_notes(plan))
    return known.apply(batch, _Elsewhere(pool, paths, plan, known)) if known else batch


def _notes(plan: Plan) -> tuple[str, ...]:
    notes = []
    for problem in {entry.problem.name: entry.problem for entry in plan.entries}.values():
        names = problem.groups.ungrouped_cases() if problem.groups else []
        if len(names) > _NAMES_IN_A_NOTE:
            names[_NAMES_IN_A_NOTE:] = [f"and {len(names) - _NAMES_IN_A_NOTE:,} more"]
        if names:
            notes.append(
                f"{problem.name} has cases that are in no group, so earn no points: {', '.join(names)}"
            )
    return tuple(notes)


class _Elsewhere:
    """Tells whether a solution of the baseline is merely in another shard, or outside the graded paths."""

    def __init__(self, pool: Pool, paths: Sequence[Path], plan: Plan, baseline: Baseline) -> None:
        self._pool = pool
        self._paths = [os.path.abspath(path) for path in paths]
        self._found = {os.path.abspath(submission.label) for submission in plan.other_shards}
        self._newcomers = [each for each in plan.other_shards if not baseline.knows(each.label)]
        self._folders = plan.problem_folders

    def __call__(self, label: str, digest: str) -> bool:
        path = Path(os.path.abspath(label))
        if any(map(path.is_relative_to, self._paths)):
            return str(path) in self._found or (digest != "" and digest in self._digests_of_newcomers)
        # A parent that is a file is a zip.
        return path.exists() or any(parent.is_file() for parent in path.parents)

    @cached_property
    def _digests_of_newcomers(self) -> set[str]:
        """A solution that was renamed may have moved into another shard."""
        load, digests = cache(load_problem), set()
        for each in self._newcomers:
            with suppress(JudgeError, OSError):
                if each.problem:
                    source = Source(each.path, with_neighbours=False)
                    bundle = self._pool.builder.bundle(load(self._folders[each.problem]), source)
                    digests.add(bundle.content_digest())
        return digests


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
    notes = dict.fromkeys(note for batch in batches.values() for note in batch.notes)
    merged, known = BatchResult(results, tuple(unmatched), notes=tuple(notes)), baseline.open()
    return known.apply(merged) if known else merged


def _in_order(results: list[SolutionResult]) -> tuple[SolutionResult, ...]:
    return tuple(sorted(results, key=lambda result: natural_key(result.solution)))


def parse_shard(text: str) -> tuple[int, int]:
    part, _, parts = (each.strip() for each in text.partition("/"))
    if not (part.isdecimal() and parts.isdecimal() and len(text) < 20 and 1 <= int(part) <= int(parts)):
        raise ValueError(f"'{text}' is not a shard; write I/N with I from 1 to N, as in 2/4")
    return int(part), int(parts)

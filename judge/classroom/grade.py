"""A whole batch, as `judge grade` and `judge.grade()` run it."""

import os
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.classroom.planning import Plan as Plan
from judge.classroom.planning import plan_batch as plan_batch
from judge.files.names import natural_key
from judge.judging.batch import judge_entries
from judge.judging.known_results import KnownResults
from judge.model.progress import Progress
from judge.model.results import BatchResult, SolutionResult
from judge.regression.baseline import Baseline
from judge.running.pool import Pool

_NAMES_IN_A_NOTE = 10


class BaselineUse(NamedTuple):
    file: str | os.PathLike[str] | None = None
    update: bool = False

    def open(self) -> Baseline | None:
        return Baseline(self.file, self.update) if self.file or self.update else None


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
    batch = BatchResult(_in_order([*results, *plan.refused]), tuple(plan.unmatched), shard=shard)
    return known.apply(batch, paths, plan.other_shards) if known else batch


def _in_order(results: list[SolutionResult]) -> tuple[SolutionResult, ...]:
    return tuple(sorted(results, key=lambda result: natural_key(result.solution)))


def parse_shard(text: str) -> tuple[int, int]:
    part, _, parts = (each.strip() for each in text.partition("/"))
    if not (part.isdecimal() and parts.isdecimal() and len(text) < 20 and 1 <= int(part) <= int(parts)):
        raise ValueError(f"'{text}' is not a shard; write I/N with I from 1 to N, as in 2/4")
    return int(part), int(parts)

"""Splitting a batch over several machines, and joining the results again."""

from collections.abc import Sequence
from typing import TypeVar

from judge.files.names import natural_key
from judge.model.errors import JudgeError
from judge.model.plan import ProblemSet
from judge.model.results import BatchResult, Shard

T = TypeVar("T")


def parse_shard(text: str) -> Shard:
    part, _, parts = (each.strip() for each in text.partition("/"))
    if not (part.isdecimal() and parts.isdecimal() and len(text) < 20 and 1 <= int(part) <= int(parts)):
        raise ValueError(f"'{text}' is not a shard; write I/N with I from 1 to N, as in 2/4")
    return int(part), int(parts)


def split(jobs: Sequence[T], shard: Shard | None) -> tuple[list[T], list[T]]:
    """Gives the jobs of this shard, and those of the others."""
    part, parts = shard or (1, 1)
    return list(jobs[part - 1 :: parts]), [job for at, job in enumerate(jobs) if at % parts != part - 1]


def merge_batches(batches: dict[str, BatchResult]) -> BatchResult:
    """The keys name the files. Shards must make up a whole, or a lost one would pass unnoticed."""
    shards = {batch.shard for batch in batches.values() if batch.shard}
    splits = sorted({parts for _, parts in shards})
    if len(splits) > 1:
        raise JudgeError(f"these are shards of different splits: into {' and into '.join(map(str, splits))}")
    for part in range(1, max(splits, default=0) + 1):
        if (part, splits[0]) not in shards:
            raise JudgeError(f"shard {part}/{splits[0]} is missing")
    origins: dict[tuple[str, str], str] = {}
    for name, batch in batches.items():
        for result in batch.results:
            if (other := origins.setdefault((result.problem, result.solution), name)) != name:
                raise JudgeError(f"{result.solution} is in both {other} and {name}")
    results = [result for batch in batches.values() for result in batch.results]
    if not results and not any(batch.students for batch in batches.values()):
        raise JudgeError("there are no results to merge")
    highest = {name: score for batch in batches.values() for name, score in batch.problems.highest.items()}
    plan = {row.path: row for batch in batches.values() for row in batch.plan}
    return BatchResult(
        tuple(sorted(results, key=lambda result: natural_key(result.solution))),
        tuple(sorted({label for batch in batches.values() for label in batch.unmatched}, key=natural_key)),
        notes=tuple(sorted({note for batch in batches.values() for note in batch.notes})),
        problems=ProblemSet(highest, all(batch.problems.is_stated for batch in batches.values())),
        plan=tuple(plan[path] for path in sorted(plan, key=natural_key)),
    )

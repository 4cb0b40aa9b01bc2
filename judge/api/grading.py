"""Grading many submissions, and joining the results of shards."""

from collections.abc import Iterable
from pathlib import Path

from judge.api.arguments import PathName, listed, parsed
from judge.classroom.planning import plan_batch
from judge.files.names import natural_key
from judge.judging.batch import judge_entries
from judge.judging.known_results import KnownResults
from judge.model.errors import JudgeError, describe_error
from judge.model.progress import Progress
from judge.model.results import BatchResult
from judge.regression.baseline import Baseline
from judge.regression.shards import merge_batches, parse_shard
from judge.report.json_results import read_json
from judge.running.pool import open_pool


def grade(
    *paths: PathName | Iterable[PathName],
    problem: PathName | None = None,
    ignore: str | Iterable[str] = (),
    baseline: PathName | None = None,
    update_baseline: bool = False,
    cache: bool = True,
    shard: str | None = None,
    scheduler: str | None = None,
    jobs: int | None = None,
    sandbox: bool = True,
    progress: Progress | None = None,
) -> BatchResult:
    """Does what `judge grade` does. The total that `progress` is given counts submissions."""
    given = [Path(name) for each in paths for name in listed(each)]
    if not given:
        raise JudgeError("there is nothing to grade: no path was given")
    part, progress = parsed(parse_shard, shard), progress or Progress()
    with open_pool(jobs, sandbox, given) as pool:
        known = Baseline(baseline, update_baseline) if baseline or update_baseline else None
        plan = plan_batch(pool, given, problem, listed(ignore), part, refresh=not cache)
        progress.begin("submissions", len(plan.entries))
        if scheduler:
            from judge.judging.cluster import judge_on_cluster  # Dask is an optional extra.

            results = judge_on_cluster(pool, scheduler, plan.entries, progress, refresh=not cache)
        else:
            with KnownResults(refresh=not cache) as kept:
                results = judge_entries(pool, plan.entries, progress, kept)
        results = sorted(results + plan.refused, key=lambda result: natural_key(result.solution))
        batch = BatchResult(tuple(results), tuple(plan.unmatched), shard=part, notes=tuple(plan.notes()))
        return known.apply(batch, given, plan.other_shards) if known else batch


def merge(
    *files: PathName | Iterable[PathName], baseline: PathName | None = None, update_baseline: bool = False
) -> BatchResult:
    """Does what `judge merge` does."""
    try:
        batch = merge_batches({name: read_json(Path(name)) for each in files for name in listed(each)})
        return Baseline(baseline, update_baseline).apply(batch) if baseline or update_baseline else batch
    except OSError as error:
        raise JudgeError(describe_error(error)) from error

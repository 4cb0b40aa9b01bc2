"""The judge from Python."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from judge.formats.loading import load_problem
from judge.formats.native_programs import parse_checker
from judge.judging.batch import judge_entries
from judge.judging.single import Overrides, single_entry
from judge.model.errors import JudgeError, Unavailable, describe_error
from judge.model.limits import parse_size, parse_time
from judge.model.results import BatchResult, SolutionResult
from judge.running.pool import Pool

PathName = str | os.PathLike[str]
T = TypeVar("T")


def run(
    problem: PathName,
    solution: PathName,
    *,
    cases: str | Iterable[str] = (),
    fail_fast: bool = False,
    time_limit: str | float | None = None,
    memory_limit: str | int | None = None,
    checker: str | None = None,
    language: str | None = None,
    jobs: int | None = None,
    sandbox: bool = True,
) -> SolutionResult:
    """As `judge run`. Limits are written as in a spec. Raises JudgeError where no verdict can be given."""
    overrides = Overrides(
        _parsed(parse_time, time_limit),
        _parsed(parse_size, memory_limit),
        parse_checker(checker) if checker else None,
    )
    with _pool(jobs, sandbox) as pool:
        loaded = overrides.apply(load_problem(problem))
        entry, _ = single_entry(pool, loaded, os.fspath(solution), language, _listed(cases))
        return judge_entries(pool, [entry], fail_fast=fail_fast)[0]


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
) -> BatchResult:
    """As `judge grade`."""
    from judge.classroom.grade import BaselineUse, grade_paths, parse_shard

    given = [Path(name) for each in paths for name in _listed(each)]
    if not given:
        raise JudgeError("there is nothing to grade: no path was given")
    with _pool(jobs, sandbox, given) as pool:
        return grade_paths(
            pool,
            given,
            problem=problem,
            ignore=_listed(ignore),
            baseline=BaselineUse(baseline, update_baseline),
            cache=cache,
            shard=_parsed(parse_shard, shard),
            scheduler=scheduler,
        )


@contextmanager
def _pool(jobs: int | None, sandbox: bool, private: Iterable[Path] = ()) -> Iterator[Pool]:
    if jobs is not None and jobs < 1:
        raise JudgeError("jobs must be at least 1")
    try:
        with Pool(jobs, sandbox, private) as pool:
            yield pool
    except (Unavailable, OSError) as error:
        raise JudgeError(describe_error(error)) from error


def _listed(names: PathName | Iterable[PathName]) -> list[str]:
    return [os.fspath(names)] if isinstance(names, str | os.PathLike) else [os.fspath(name) for name in names]


def _parsed(parser: Callable[[str], T], value: object) -> T | None:
    try:
        return None if value is None else parser(str(value))
    except ValueError as error:
        raise JudgeError(str(error)) from None

"""Judging one solution."""

import os
from collections.abc import Iterable
from pathlib import Path

from judge.api.arguments import PathName, listed, parsed
from judge.formats.loading import load_problem
from judge.formats.native_programs import parse_checker
from judge.judging.batch import Entry, judge_entries
from judge.judging.overrides import Overrides
from judge.judging.prepare import prepare
from judge.model.limits import parse_size, parse_time
from judge.model.progress import Progress, RunPlan
from judge.model.results import SolutionResult
from judge.model.selection import choose_cases
from judge.model.source import Source
from judge.running.pool import open_pool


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
    progress: Progress | None = None,
) -> SolutionResult:
    """As `judge run`. Limits are written as in a spec. Raises JudgeError where no verdict can be given."""
    overrides = Overrides(
        parsed(parse_time, time_limit),
        parsed(parse_size, memory_limit),
        parse_checker(checker) if checker else None,
    )
    progress = progress or Progress()
    with open_pool(jobs, sandbox) as pool:
        loaded = overrides.apply(load_problem(problem))
        # A batch would carry on past a missing file, language or compiler. Here they are errors.
        bundle = pool.builder.bundle(loaded, Source(Path(solution), language))
        pool.builder.tools(bundle.language)
        ready = prepare(pool, loaded)
        chosen = choose_cases(ready, listed(cases))
        limits = ready.limits_for(bundle.language.name)
        progress.plan = RunPlan(ready, chosen, bundle.language.title, limits, pool.sandbox)
        entry = Entry(ready, bundle, os.fspath(solution), cases=chosen, fail_fast=fail_fast)
        return judge_entries(pool, [entry], progress)[0]

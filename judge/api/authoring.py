"""The setter's commands from Python. Each raises JudgeError where its command could not do its work."""

import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Unpack

from judge.api.arguments import PathName, Settings, listed, parsed, working
from judge.authoring.cases.adding import add_cases
from judge.authoring.cases.case_folder import check_writable
from judge.authoring.cases.generating import generate_cases
from judge.authoring.cases.new_cases import LARGEST_INPUT, random_cases, read_cases
from judge.authoring.cases.recording import record_case
from judge.authoring.context import Context
from judge.authoring.creating import copy_problem, create_problem, place_for
from judge.authoring.export.package import Export, write_package
from judge.authoring.export.students import write_students_copy
from judge.authoring.random_inputs import seed_or_fresh
from judge.authoring.stress.differential import resolve_program
from judge.authoring.stress.run import stress_solution
from judge.authoring.stress.search import SearchPlan
from judge.authoring.verify.run import verify_problem
from judge.files.cleaning import read_typed
from judge.files.yaml_nodes import Node
from judge.formats.loading import load_problem
from judge.model.authoring import AddedCase, GeneratedCase, StressResult, Verification
from judge.model.errors import JudgeError
from judge.model.limits import parse_time
from judge.model.problem import Problem
from judge.model.progress import Progress
from judge.running.pool import open_pool

_DEFAULT_RUNS, _DEFAULT_TIME_S = 1000, 60


@contextmanager
def opened(problem: PathName, settings: Settings, graded: Sequence[Path] = ()) -> Iterator[Context]:
    with working(graded, **settings) as (pool, progress):
        yield Context(pool, load_problem(problem), progress)


def new(
    name: PathName, *, original: PathName | None = None, jobs: int | None = None, sandbox: bool = True
) -> Problem:
    """This is `judge new`, and `original` is its `--from`."""
    target = place_for(os.fspath(name))
    with open_pool(jobs, sandbox) as pool:
        if original is None:
            create_problem(pool, target)
        else:
            copy_problem(load_problem(original), target)
        return load_problem(target.resolve())


def add(
    problem: PathName,
    *files: PathName,
    answer: str | None = None,
    args: str | None = None,
    name: str | None = None,
    random: int | None = None,
    seed: int | None = None,
    **settings: Unpack[Settings],
) -> list[AddedCase]:
    """This is `judge add`."""
    if random and (files or answer):
        raise JudgeError("--random makes its own inputs and answers, so it takes no file")
    if not random and seed is not None:
        raise JudgeError("--seed goes with --random")
    if args is not None and (random or answer or len(files) > 1):
        raise JudgeError("--args records one case from the reference; it takes one input at most")
    with opened(problem, settings) as context:
        check_writable(context.problem)
        if args is not None:
            words = Node("--args", 0, args).parse(shlex.split)
            stdin = read_typed(os.fspath(files[0]), LARGEST_INPUT) if files else b""
            return [record_case(context, tuple(words), stdin, name)]
        if random:
            return add_cases(context, random_cases(context, random, seed_or_fresh(seed), name), name)
        return add_cases(context, read_cases(listed(files), answer), name)


def generate(problem: PathName, *, check: bool = False, **settings: Unpack[Settings]) -> list[GeneratedCase]:
    """This is `judge generate`."""
    with opened(problem, settings) as context:
        return generate_cases(context, check)


def stress(
    problem: PathName,
    solution: PathName,
    *,
    against: PathName | None = None,
    generator: PathName | None = None,
    runs: int | None = None,
    time: str | float | None = None,
    seed: int | None = None,
    save: bool = False,
    explain: bool = True,
    **settings: Unpack[Settings],
) -> StressResult:
    """This is `judge stress`."""
    if runs is None and time is None:
        runs, time = _DEFAULT_RUNS, _DEFAULT_TIME_S
    if runs is not None and runs < 1:
        raise JudgeError("runs must be at least 1")
    with opened(problem, settings) as context:
        oracle, generating = (resolve_program(context.problem, path) for path in (against, generator))
        plan = SearchPlan(seed_or_fresh(seed), runs, parsed(parse_time, time), generating)
        return stress_solution(context, Path(solution), oracle, plan, save, explain)


def verify(
    problem: PathName, *, every_case: bool = False, cache: bool = True, **settings: Unpack[Settings]
) -> Verification:
    """This is `judge verify` of one problem, and `every_case` is its `--all`."""
    with opened(problem, settings) as context:
        return verify_problem(context, every_case, refresh=not cache)


def export(
    problem: PathName,
    folder: PathName,
    *,
    students: bool = False,
    jobs: int | None = None,
    sandbox: bool = True,
    progress: Progress | None = None,
) -> Export:
    """This is `judge export`."""
    target = Path(folder)
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise JudgeError(f"{folder} exists and is not an empty folder; nothing was written")
    with open_pool(jobs, sandbox) as pool:
        context = Context(pool, load_problem(problem), progress or Progress())
        return write_students_copy(context, target.resolve()) if students else write_package(context, target)

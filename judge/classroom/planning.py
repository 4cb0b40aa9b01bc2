"""From the paths that a user names to what must be judged."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from judge.classroom.hand_ins import Program
from judge.classroom.programs import Rules
from judge.classroom.submission_names import ProblemNames
from judge.classroom.submissions import Found, find_submissions
from judge.classroom.walking import Walk
from judge.formats.loading import load_problem
from judge.formats.locating import find_problem, problems_in_reach
from judge.judging.batch import Entry, not_judged
from judge.judging.prepare import prepare
from judge.model.errors import JudgeError, describe_error, some
from judge.model.problem import Problem
from judge.model.results import Shard, SolutionResult
from judge.model.scoring import score_cases
from judge.model.verdict import Verdict
from judge.running.pool import Pool


class BatchPlan(NamedTuple):
    entries: list[Entry]
    refused: list[SolutionResult]
    """The results of submissions that cannot be run, or whose problem is broken."""
    unmatched: list[str]
    other_shards: dict[str, Callable[[], str]]
    """The submissions that are left to other shards, each with a way to get its digest."""
    found: Found
    highest_scores: dict[str, Fraction | None]
    """Those of the problems that were asked for, which count even if nobody tried them."""
    notes: list[str]


def plan_batch(
    pool: Pool,
    paths: Sequence[Path],
    problem: str | os.PathLike[str] | None = None,
    ignore: Collection[str] = (),
    shard: Shard | None = None,
    refresh: bool = False,
    layouts: Sequence[str] = (),
    assigned: Mapping[str, Path] = MappingProxyType({}),
    one_student: bool = False,
    is_enrolled: Callable[[str], bool] = lambda name: False,
) -> BatchPlan:
    """With a `problem`, every submission is for that one. A fault in it or an `assigned` one is an error."""
    folders = problems_in_reach() | dict(assigned)
    load = cache(load_problem)
    asked = {
        name: prepare(pool, load(folder)._replace(name=name), refresh) for name, folder in assigned.items()
    }
    forced = None
    if problem:
        chosen = prepare(pool, load_problem(problem), refresh)
        if assigned and chosen.name not in assigned:
            raise JudgeError(f"the assignment has no problem '{chosen.name}'")
        forced, asked[chosen.name], folders[chosen.name] = chosen.name, chosen, find_problem(problem)

    @cache
    def ready(name: str) -> Problem | str:
        try:
            return asked.get(name) or prepare(pool, load(folders[name]), refresh)
        except (JudgeError, OSError) as error:
            return describe_error(error)

    def digest(program: Program) -> str:
        with suppress(JudgeError, OSError):
            if program.problem:
                return pool.builder.bundle(load(folders[program.problem]), program.source()).content_digest()
        return ""

    @cache
    def has_driver(name: str) -> bool:
        with suppress(JudgeError, OSError):
            loaded = load(folders[name])
            return bool(loaded.drivers or loaded.solution_files)
        return False

    rules = Rules(pool.builder.languages, ProblemNames(folders), forced, has_driver, assigned, is_enrolled)
    found = find_submissions(Walk(paths, folders, ignore), rules, layouts, one_student)
    highest = {name: score_cases(each.groups, (), is_whole=False).max_score for name, each in asked.items()}
    plan = BatchPlan([], [], [], {}, found, highest, [])
    unassigned = []
    part, parts = shard or (1, 1)
    for position, program in enumerate(found.programs):
        if position % parts != part - 1:
            plan.other_shards[program.label] = partial(digest, program)
        elif not program.problem:
            plan.unmatched.append(program.label)
        elif assigned and program.problem not in assigned:
            unassigned.append(program.label)
        elif isinstance(loaded := ready(program.problem), str):
            broken = SolutionResult(program.problem, program.label, Verdict.JE, None, None, message=loaded)
            plan.refused.append(broken)
        else:
            entry = Entry(loaded, program.source(), program.label)
            if program.entry.fault:
                plan.refused.append(not_judged(entry, Verdict.CE, program.entry.fault))
            else:
                plan.entries.append(entry)
    for name, groups in {entry.problem.name: entry.problem.groups for entry in plan.entries}.items():
        if groups and (cases := groups.ungrouped_cases()):
            plan.notes.append(f"{name} has cases that are in no group, so earn no points: {some(cases)}")
    if unassigned:
        plan.notes.append(f"Not graded, as they are for problems outside the assignment: {some(unassigned)}")
    if found.passed_over:
        # Code that was handed out is in every hand-in, and must not bury the one file that matters.
        listed = "; ".join(f"{name} of {some(owners)}" for name, owners in found.passed_over.items())
        plan.notes.append(f"Not graded, as another file was taken for the student's answer: {listed}")
    return plan

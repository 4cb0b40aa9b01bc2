"""The plan for `merge`, which has the JSON results and not the files."""

import os
from collections.abc import Sequence
from pathlib import PurePath

from judge.files.names import natural_key
from judge.finding.doubts import with_doubts_on_folders
from judge.finding.hand_ins import sort_files
from judge.finding.layout import without_ending
from judge.finding.problem_names import ProblemNames
from judge.finding.walking import FoundFile
from judge.model.plan import PlanRow, ProblemSet
from judge.model.results import BatchResult, SolutionResult
from judge.model.students import Attempt
from judge.sites.registry import read_names


def with_plan(batch: BatchResult) -> BatchResult:
    """Makes a plan for the results of `run`, and of releases that stored none."""
    if batch.problems.highest:
        return batch
    highest = {mark.problem: mark.out_of for student in batch.students for mark in student.marks}
    highest |= {result.problem: result.max_score for result in batch.results}
    names = ProblemNames(highest)
    rows = batch.plan or [_row_of(result) for result in batch.results]
    plan = with_doubts_on_folders(with_owners(rows, (), names), names)
    is_stated = bool(batch.assignment) or len(highest) == 1
    return batch._replace(plan=tuple(plan), problems=ProblemSet(highest, is_stated))


def with_owners(
    plan: Sequence[PlanRow], layouts: Sequence[str], problems: ProblemNames
) -> tuple[PlanRow, ...]:
    """Says anew whose each file is. That changes neither its problem nor its role."""
    old = {}
    for row in plan:
        item = FoundFile(row.root, PurePath(row.path).relative_to(row.root).parts)
        if row.path.endswith("/"):
            item = item._replace(kind="empty folder")
        elif row.role == "left out":
            item = item._replace(kind="left out", reason=row.reason)
        elif row.role == "unclear":
            item = item._replace(kind="unreadable")
        old[item.label] = item, row
    rows = []
    is_source = {item: row.role in ("entry", "unclear") for item, row in old.values()}
    for hand_in in sort_files(list(is_source), layouts, problems, is_source.__getitem__):
        for name, item in hand_in.files.items():
            _, row = old[item.label]
            if row.attempt:
                rows.append(hand_in.entry_row(name, row.attempt.solution, row.reason, row.problem))
            else:
                rows.append(hand_in.row(name, row.role, row.reason, row.problem)._replace(advice=row.advice))
    return tuple(sorted(rows, key=lambda row: natural_key(row.path)))


def _row_of(result: SolutionResult) -> PlanRow:
    """The first release stored only an `author`, so PATH is taken to be the folder that holds theirs."""
    parts = PurePath(result.solution).parts
    depth = len(parts) - 1
    for position, name in enumerate(parts if result.author else ()):
        if without_ending(name) == result.author.partition("/")[0] or read_names("", "", [name]):
            depth = position
            break
    # A program that `main.*` leads goes by its folder.
    path = result.solution if os.path.splitext(parts[-1])[1] else f"{result.solution}/main"
    root = str(PurePath(*parts[:depth]))
    return PlanRow(path, "", result.problem, "entry", "", root, attempt=Attempt(result.solution))

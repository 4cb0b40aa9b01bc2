"""Reading assignment.yaml: the problems and their weights, and the rules for marks."""

import re
from collections.abc import Callable, Collection, Iterator
from datetime import datetime, time
from fractions import Fraction
from pathlib import Path
from typing import TypeVar

from judge.files.archive import archive_stem
from judge.files.yaml_files import read_yaml
from judge.files.yaml_nodes import Node
from judge.finding.problem_names import ProblemNames
from judge.formats.locating import PROBLEMS_FOLDER, find_own_problem, find_problem, is_problem
from judge.formats.native import KEYS as PROBLEM_KEYS
from judge.model.errors import JudgeError, suggestion
from judge.model.marks import Assignment
from judge.sites.times import time_in

T = TypeVar("T")
_KEYS = ("problems", "attempt", "due", "late_penalty", "days_late", "marks", "files", "by_hand")


def read_assignment(
    path: Path, judged: Collection[str] = (), takes_shipped: bool = True
) -> tuple[Assignment, dict[str, Path]]:
    """Also returns the problems' folders. One that has been `judged` already need not be on this machine."""
    document = read_yaml(path)
    for key, node in document.mapping().items():
        if key.lower() in set(PROBLEM_KEYS) - {"format", "title", *_KEYS}:
            raise node.error(f"'{key}' belongs to a problem, so move it to its problem.yaml")
    keys = document.mapping(_KEYS)
    weights: dict[str, Fraction | None] = {}
    folders = {}
    for name, node, weight in _listed_problems(keys["problems"]):
        problem = ProblemNames(judged).exactly(Path(name).name)
        if not problem:
            folder = _find(name, node, path.parent, takes_shipped)
            problem = archive_stem(folder.name) or folder.resolve().name
            folders[problem] = folder
        if problem in weights:
            raise node.error(f"'{problem}' is given twice; keep one")
        weights[problem] = weight
    if not weights:
        raise document.error("name the problems, as in 'problems: {hw1: 40, hw2: 60}'")
    by_hand: dict[str, Fraction] = {}
    for name, node in keys["by_hand"].mapping().items():
        if not name.strip() or ProblemNames([*weights, *by_hand]).exactly(name):
            raise node.error(f"'{name}' needs a name of its own, which no problem or other share has")
        by_hand[name] = node.fraction()
    share, per_day = keys.parse("late_penalty", _parse_penalty, (Fraction(0), False))
    rules = Assignment(
        weights,
        attempt=keys.choice("attempt", ("best", "last", "first"), "best"),
        due=keys.parse("due", _parse_due, ""),
        late_penalty=share,
        per_day=per_day,
        days_late={name: node.integer(0, 1000) for name, node in keys["days_late"].mapping().items()},
        marks={name: _marks(node, [*weights, *by_hand]) for name, node in keys["marks"].mapping().items()},
        files={name: _by_problem(node, weights, Node.text) for name, node in keys["files"].mapping().items()},
        by_hand=by_hand or None,
    )
    return rules, folders


def _listed_problems(listed: Node) -> Iterator[tuple[str, Node, Fraction | None]]:
    for item in listed.items():
        if isinstance(item.value, str):
            yield item.value, item, None
        else:
            for name, node in item.mapping().items():
                yield name, node, None if node.value is None else node.fraction()


def _find(name: str, node: Node, beside: Path, takes_shipped: bool) -> Path:
    for folder in (beside / PROBLEMS_FOLDER / name, beside / name):
        if is_problem(folder):
            return folder
    try:
        return find_problem(name) if takes_shipped else find_own_problem(name)
    except JudgeError as error:
        raise node.error(str(error)) from None


def _parse_penalty(text: str) -> tuple[Fraction, bool]:
    match = re.fullmatch(r"(?i)\s*(\d{1,3}(?:\.\d{1,4})?)\s*%\s*((?:per|a|/)\s*day)?\s*", text)
    if not match or Fraction(match[1]) > 100:
        raise ValueError(f"'{text}' is no penalty; write it as '20%' or '10% per day'")
    return Fraction(match[1]) / 100, bool(match[2])


def _parse_due(text: str) -> str:
    if not (due := time_in(text.strip())):
        raise ValueError(f"'{text.strip()}' is no date; write it as 2027-01-15 23:59")
    # A deadline lasts to the end of the day, or the minute, that it names.
    if ":" not in text:
        due = datetime.combine(due, time(23, 59))
    has_seconds = re.search(r"(?<![+\d-])\d+:\d\d:\d\d", text)
    return (due if has_seconds else due.replace(second=59)).isoformat()


def _marks(node: Node, problems: Collection[str]) -> dict[str, Fraction]:
    if isinstance(node.value, dict):
        return _by_problem(node, problems, Node.fraction)
    return {"": node.fraction()}


def _by_problem(node: Node, problems: Collection[str], read: Callable[[Node], T]) -> dict[str, T]:
    values = {}
    for name, value in node.mapping().items():
        problem = ProblemNames(problems).exactly(name)
        if not problem:
            raise value.error(f"the assignment has no problem '{name}'. {suggestion(name, problems)}")
        values[problem] = read(value)
    return values

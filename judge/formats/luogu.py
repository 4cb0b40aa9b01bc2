"""Luogu's config.yml, which gives limits and points to the files of a flat folder."""

from fractions import Fraction
from pathlib import Path
from typing import Literal

from judge.files.yaml_nodes import Node
from judge.formats.cases import find_cases
from judge.formats.common import entries, file_in, read_points, share_out, sum_of_groups
from judge.model.errors import JudgeError
from judge.model.limits import MIB, Limits, parse_size, parse_time
from judge.model.problem import FOREIGN_RULES, Case, Comparison, Problem, ProtocolProgram
from judge.model.scoring import FULL_SCORE, Group, Slot, best_score
from judge.model.source import Source

_KEYS = ("timeLimit", "memoryLimit", "score", "subtaskId", "isPretest")


def load_luogu(folder: Path, data: Path, config: Node) -> Problem:
    files = {path.name.lower(): path for path in entries(data)}
    if library := files.get("interactive_lib.cpp"):
        raise JudgeError(f"{library}: Luogu's interactive libraries are not supported")
    checker = ProtocolProgram(Source(files["checker.cpp"]), "testlib") if "checker.cpp" in files else None
    interactive = checker is not None and b"registerInteraction" in checker.source.path.read_bytes()
    stated = {file_in(data, name, node.error): node.mapping(_KEYS) for name, node in config.mapping().items()}
    cases, settings = [], []
    for case in find_cases(data):
        if not case.answer and not interactive:
            raise JudgeError(f"{case.input} has no answer. Put it in a .out or .ans file beside it.")
        keys = stated.pop(case.input, {}) | (stated.pop(case.answer, {}) if case.answer else {})
        cases.append(_with_limits(case, keys))
        settings.append(keys)
    for stray in stated:
        raise config.error(f"'{stray.name}' is neither the input nor the answer of a case")
    limits = Limits(
        max((case.time_s or 1.0 for case in cases), default=1.0),
        max((case.memory_bytes or 256 * MIB for case in cases), default=256 * MIB),
    )
    groups, notes = _subtasks(cases, settings)
    return Problem(
        name=folder.resolve().name,
        folder=folder,
        format="luogu",
        rules=FOREIGN_RULES,
        cases=tuple(cases),
        limits=limits,
        checkers=() if interactive else (checker or Comparison("trimmed_lines"),),
        interactor=checker if interactive else None,
        groups=sum_of_groups(groups, config.error),
        notes=notes,
    )


def _with_limits(case: Case, keys: dict[str, Node]) -> Case:
    time, memory = keys.get("timeLimit"), keys.get("memoryLimit")
    return case._replace(
        time_s=time.parse(lambda text: parse_time(text, "ms")) if time else 1.0,
        memory_bytes=memory.parse(lambda text: parse_size(text, "k")) if memory else 256 * MIB,
    )


def _subtasks(cases: list[Case], settings: list[dict[str, Node]]) -> tuple[list[Group], tuple[str, ...]]:
    points = share_out(
        FULL_SCORE, [read_points(keys["score"]) if "score" in keys else None for keys in settings]
    )
    members: dict[int, list[Slot]] = {}
    for case, keys, worth in zip(cases, settings, points, strict=True):
        subtask = keys["subtaskId"].integer() if "subtaskId" in keys else 0
        members.setdefault(subtask, []).append(Slot(case.name, worth))
    # How a subtask adds up is set on the site. Setters who take the minimum give each case its whole score.
    minimums = sum((min(slot.points for slot in slots) for slots in members.values()), Fraction(0))
    by_minimum = sum(points) > FULL_SCORE == minimums
    combine: Literal["min", "sum"] = "min" if by_minimum else "sum"
    groups = [
        Group(f"subtask {number}", tuple(slots), best_score(slots, combine), combine)
        for number, slots in sorted(members.items())
    ]
    rule = "its lowest case, since that makes 100 points in all" if by_minimum else "the sum of its cases"
    return groups, (f"config.yml cannot say how subtasks are scored; each earns {rule}",) * (len(groups) > 1)

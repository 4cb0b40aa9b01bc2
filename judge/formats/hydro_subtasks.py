"""The cases and subtasks of a Hydro problem, listed in its config or found by their names."""

import os
import re
from collections import Counter
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from judge.files.names import natural_key
from judge.files.yaml_nodes import Keys, Node
from judge.formats.cases import MOST_CASES, find_cases, is_sample_name
from judge.formats.common import Combine, file_in, read_points, share_out, sum_of_groups
from judge.formats.folder import ProblemFolder
from judge.model.limits import parse_size, parse_time
from judge.model.problem import Case
from judge.model.scoring import FULL_SCORE, Group, Slot, best_score

_COMBINE: tuple[Combine, ...] = ("min", "max", "sum")
_NO_FILE = Path(os.devnull)


class _Subtask(NamedTuple):
    keys: Keys
    combine: Combine
    cases: list[tuple[Case, Fraction | None]]
    """Each comes with its points, if they are stated."""


def read_limits(keys: Keys) -> tuple[float | None, int | None]:
    """Returns the time and the memory. Hydro takes 0 as not given."""
    given = Keys({key: node for key, node in keys.items() if node.value != "0"})
    return given.parse("time", _parse_time, None), given.parse("memory", parse_size, None)


def _parse_time(text: str) -> float:
    """Hydro also has microseconds, and may leave out the s of a unit."""
    if match := re.fullmatch(r"([0-9]+\.?[0-9]*) *([mu])s?", text.strip().lower()):
        text = match[1] if match[2] == "m" else f"{float(match[1]) / 1000:f}"
    return parse_time(text, "ms")


def _score(keys: Keys) -> Fraction | None:
    return keys.read("score", read_points, None) or None


def read_subtasks(folder: ProblemFolder, keys: Keys, interactive: bool) -> tuple[tuple[Case, ...], Group]:
    subtasks = _stated(folder.testdata, keys)
    if not any(subtask.cases for subtask in subtasks.values()):
        subtasks = _found(folder, subtasks, interactive)
    # A case that several subtasks list runs once. If their limits differ, it runs again as `NAME (2)`.
    names: dict[Case, str] = {}
    uses: Counter[str] = Counter()
    groups = []
    scores = share_out(FULL_SCORE, [_score(subtask.keys) for subtask in subtasks.values()])
    for (name, subtask), score in zip(subtasks.items(), scores, strict=True):
        time_s, memory_bytes = read_limits(subtask.keys)
        slots = []
        for (case, _), points in zip(subtask.cases, _worth(subtask, score), strict=True):
            case = case._replace(time_s=case.time_s or time_s, memory_bytes=case.memory_bytes or memory_bytes)
            if case not in names:
                uses[case.name] += 1
                names[case] = case.name if uses[case.name] == 1 else f"{case.name} ({uses[case.name]})"
            slots.append(Slot(names[case], points, checker_score="floored"))
        # Hydro's manual counts from 0 and its code from 1, and it passes over an id that does not exist.
        needs = subtask.keys["if"].texts()
        unknown = [need for need in needs if need not in subtasks]
        folder.note(f"subtask {name} depends on ids that do not exist", unknown)
        needed = tuple(f"subtask {need}" for need in needs if need in subtasks and need != name)
        best = best_score(slots, subtask.combine)
        groups.append(Group(f"subtask {name}", tuple(slots), best, subtask.combine, needed))
    if len(names) > MOST_CASES:
        raise folder.config.error(f"more than {MOST_CASES:,} cases, which is the limit")
    cases = tuple(case._replace(name=name, sample=is_sample_name(name)) for case, name in names.items())
    return cases, sum_of_groups(groups, folder.config.error)


def _worth(subtask: _Subtask, score: Fraction) -> list[Fraction]:
    """Returns the points of each case in a subtask that is worth `score`."""
    stated = [points for _, points in subtask.cases]
    if subtask.combine == "sum":
        return share_out(score, stated)
    if subtask.combine == "min":
        return [min(points or score, score) for points in stated]
    return [points or score for points in stated]


def _stated(data: Path, keys: Keys) -> dict[str, _Subtask]:
    if keys["cases"].items():
        return {"1": _Subtask(Keys(), "sum", _listed(data, keys["cases"]))}
    subtasks = {}
    for position, node in enumerate(keys["subtasks"].items(), 1):
        own = node.mapping(("id", "score", "type", "if", "time", "memory", "cases"))
        name = own.text("id", str(position))
        if name in subtasks:
            raise node.error(f"two subtasks have the id {name}")
        subtasks[name] = _Subtask(own, own.choice("type", _COMBINE, "min"), _listed(data, own["cases"]))
    return subtasks


def _listed(data: Path, node: Node) -> list[tuple[Case, Fraction | None]]:
    def file(name: Node) -> Path:
        return _NO_FILE if name.value in (None, "", "/dev/null") else file_in(data, name.text(), name.error)

    cases = []
    for entry in node.items():
        keys = entry.mapping(("id", "input", "output", "score", "time", "memory"))
        given, answer = file(keys["input"]), file(keys["output"])
        name = answer.stem if given == _NO_FILE else given.stem
        cases.append((Case(name, given, answer, *read_limits(keys)), _score(keys)))
    return cases


def _pairs(data: Path) -> list[Case]:
    """Beside the usual pairs, Hydro takes any `a1.txt` with `a1.out` or `a1.ans`. `a.in1` is called `a1`."""
    cases = {case.input: case for case in find_cases(data)}
    files = {name.lower(): data / name for name in os.listdir(data)}
    for name, path in files.items():
        stem = name.removesuffix(".txt")
        answer = files.get(f"{stem}.out") or files.get(f"{stem}.ans")
        if answer and re.search(r"\d\.txt$", name) and f"{stem}.in" not in files:
            cases.setdefault(path, Case(path.stem, path, answer))
    for path in cases:
        if old := re.fullmatch(r"(?i)(\D*)\.in(\d+)", path.name):
            cases[path] = cases[path]._replace(name=old[1] + old[2])
    return sorted(cases.values(), key=lambda case: natural_key(case.name))


def _found(folder: ProblemFolder, stated: dict[str, _Subtask], interactive: bool) -> dict[str, _Subtask]:
    """`a2-1.in` belongs to subtask 2, which is all or nothing. The rest add up in subtask 1."""
    subtasks = {name: subtask for name, subtask in stated.items() if "id" in subtask.keys}
    unnumbered = []
    for case in _pairs(folder.testdata):
        if not re.search(r"\d$|^\d+[-_]", case.name):
            unnumbered.append(case.name)
        elif not case.answer and not interactive:
            raise case.no_answer()
        elif numbered := re.search(r"(?<!\d)(\d{1,9})[-_]\d+$", case.name):
            subtasks.setdefault(str(int(numbered[1])), _Subtask(Keys(), "min", [])).cases.append((case, None))
        else:
            subtasks.setdefault("1", _Subtask(Keys(), "sum", [])).cases.append((case, None))
    folder.note("cases not judged, since Hydro takes only numbered ones", unnumbered)
    return {name: subtasks[name] for name in sorted(subtasks, key=natural_key)}

"""The cases and subtasks of a Hydro problem, listed in its config or found by their names."""

import os
import re
from fractions import Fraction
from pathlib import Path
from typing import Literal, NamedTuple

from judge.files.names import natural_key
from judge.files.yaml_nodes import Node
from judge.formats.cases import MOST_CASES, find_cases, is_sample_name
from judge.formats.common import entries, file_in, left_aside, read_points, share_out, sum_of_groups
from judge.model.errors import JudgeError
from judge.model.limits import parse_size, parse_time
from judge.model.problem import Case
from judge.model.scoring import FULL_SCORE, Group, Slot, best_score

_Combine = Literal["min", "max", "sum"]
_COMBINE: dict[str, _Combine] = {"min": "min", "max": "max", "sum": "sum"}
_NOTHING = Path(os.devnull)


class _Subtask(NamedTuple):
    keys: dict[str, Node]
    combine: _Combine
    cases: list[tuple[Case, Fraction | None]]


def read_limits(keys: dict[str, Node]) -> tuple[float | None, int | None]:
    time, memory = (
        node if (node := keys.get(key)) and node.value != "0" else None for key in ("time", "memory")
    )
    return time.parse(_parse_time) if time else None, (memory.parse(parse_size) if memory else None)


def _parse_time(text: str) -> float:
    """Hydro also has microseconds, and may leave out the s of a unit."""
    if match := re.fullmatch(r"([0-9]+\.?[0-9]*) *([mu])s?", text.strip().lower()):
        text = match[1] if match[2] == "m" else f"{float(match[1]) / 1000:f}"
    return parse_time(text, "ms")


def read_subtasks(
    data: Path, config: Node, keys: dict[str, Node], interactive: bool, notes: list[str]
) -> tuple[tuple[Case, ...], Group]:
    subtasks: dict[str, _Subtask] = {}
    if "cases" in keys and keys["cases"].items():
        subtasks["1"] = _Subtask({}, "sum", _listed(data, keys["cases"]))
    elif "subtasks" in keys:
        for position, node in enumerate(keys["subtasks"].items(), 1):
            own = node.mapping(("id", "score", "type", "if", "time", "memory", "cases"))
            name = own["id"].text() if "id" in own else str(position)
            if name in subtasks:
                raise node.error(f"two subtasks have the id {name}")
            combine = _COMBINE[own["type"].choice(_COMBINE) if "type" in own else "min"]
            subtasks[name] = _Subtask(own, combine, _listed(data, own["cases"]) if "cases" in own else [])
    if not any(subtask.cases for subtask in subtasks.values()):
        subtasks = _found(data, subtasks, interactive, notes)

    cases: dict[Case, str] = {}
    names: dict[str, int] = {}
    groups = []
    scores = share_out(FULL_SCORE, [_score(subtask.keys) for subtask in subtasks.values()])
    for (name, subtask), score in zip(subtasks.items(), scores, strict=True):
        stated = [points for _, points in subtask.cases]
        worth = share_out(score, stated) if subtask.combine == "sum" else [each or score for each in stated]
        time_s, memory_bytes = read_limits(subtask.keys)
        slots = []
        for (case, _), points in zip(subtask.cases, worth, strict=True):
            case = case._replace(time_s=case.time_s or time_s, memory_bytes=case.memory_bytes or memory_bytes)
            # A case that several subtasks list runs once, unless their limits differ.
            if case not in cases:
                names[case.name] = count = names.get(case.name, 0) + 1
                cases[case] = case.name if count == 1 else f"{case.name} ({count})"
            slots.append(
                Slot(cases[case], min(points, score) if subtask.combine == "min" else points, given="floored")
            )
        needs = [need.text() for need in subtask.keys["if"].items()] if "if" in subtask.keys else []
        # Hydro's manual counts from 0 and its code from 1, and it passes over an id that does not exist.
        notes += left_aside(
            f"subtask {name} depends on ids that do not exist",
            [need for need in needs if need not in subtasks],
        )
        needed = tuple(f"subtask {need}" for need in needs if need in subtasks and need != name)
        best = best_score(slots, subtask.combine)
        groups.append(Group(f"subtask {name}", tuple(slots), best, subtask.combine, needed))
    if len(cases) > MOST_CASES:
        raise config.error(f"more than {MOST_CASES:,} cases, which is the limit")
    return tuple(case._replace(name=name) for case, name in cases.items()), sum_of_groups(
        groups, config.error
    )


def _score(keys: dict[str, Node]) -> Fraction | None:
    """Hydro takes a score of 0 as not given."""
    return read_points(keys["score"]) or None if "score" in keys else None


def _listed(data: Path, node: Node) -> list[tuple[Case, Fraction | None]]:
    cases = []
    for entry in node.items():
        keys = entry.mapping(("id", "input", "output", "score", "time", "memory"))
        given, answer = (
            file_in(data, keys[key].text(), keys[key].error)
            if key in keys and keys[key].value not in ("", "/dev/null")
            else _NOTHING
            for key in ("input", "output")
        )
        name = (answer if given == _NOTHING else given).stem
        cases.append(
            (Case(name, given, answer, *read_limits(keys), sample=is_sample_name(name)), _score(keys))
        )
    return cases


def _pairs(data: Path) -> list[Case]:
    """Beside the usual pairs, Hydro takes `1.txt` with `1.out` or `1.ans`, and `a.in1` with `a.ou1`."""
    cases = {case.input: case for case in find_cases(data)}
    files = {path.name.lower(): path for path in entries(data) if path.is_file()}
    for path in files.values():
        if text := re.fullmatch(r"(?i)(.*\d)\.txt", path.name) if path not in cases else None:
            name, answers = text[1], (f"{text[1]}.out", f"{text[1]}.ans")
        elif old := re.fullmatch(r"(?i)(\D*)\.in(\d+)", path.name):
            name, answers = old[1] + old[2], (f"{old[1]}.ou{old[2]}", f"{old[1]}.out{old[2]}")
        else:
            continue
        if answer := next(filter(None, (files.get(each.lower()) for each in answers)), None):
            cases[path] = Case(name, path, answer, sample=is_sample_name(name))
    return sorted(cases.values(), key=lambda case: natural_key(case.name))


def _found(
    data: Path, stated: dict[str, _Subtask], interactive: bool, notes: list[str]
) -> dict[str, _Subtask]:
    """`a2-1.in` belongs to subtask 2, which is all or nothing. The rest add up in subtask 1."""
    subtasks = {name: subtask for name, subtask in stated.items() if "id" in subtask.keys}
    unnumbered = []
    for case in _pairs(data):
        if not re.search(r"\d$|^\d+[-_]", case.name):
            unnumbered.append(case.name)
            continue
        if not case.answer and not interactive:
            raise JudgeError(f"{case.input} has no answer. Put it in a .out or .ans file beside it.")
        numbered = re.search(r"(?<!\d)(\d{1,9})[-_]\d+$", case.name)
        name = str(int(numbered[1])) if numbered else "1"
        subtasks.setdefault(name, _Subtask({}, "min" if numbered else "sum", [])).cases.append((case, None))
    notes += left_aside("cases not judged, since Hydro takes only numbered ones", unnumbered)
    return dict(sorted(subtasks.items(), key=lambda pair: (len(pair[0]), pair[0])))

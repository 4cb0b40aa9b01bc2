"""Pairing the inputs and answers that lie in a folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from judge.files.names import case_role, is_clutter, natural_key
from judge.model.errors import JudgeError
from judge.model.problem import Case

MOST_CASES = 100_000
_DEEPEST = 20
_CASE_FOLDERS = ("cases", "test", "tests", "data")
ROLE_FOLDERS = ("in", "input", "inputs", "out", "output", "outputs", "ans", "answers")


def find_cases(folder: Path) -> tuple[Case, ...]:
    """In natural order. An input whose answer is missing has None for it."""
    inner = _case_folders(folder)
    places = {inner[name].name: _pairs(inner[name], None) for name in _CASE_FOLDERS if name in inner}
    # A problem with a `cases` folder of its own may keep scratch files and other tests beside it.
    if "cases" in inner and places[inner["cases"].name]:
        return places[inner["cases"].name]
    places[""] = _pairs(folder, ROLE_FOLDERS)
    filled = {prefix: cases for prefix, cases in places.items() if cases}
    if len(filled) == 1:
        return filled.popitem()[1]
    named = (
        case._replace(name=os.path.join(at, case.name)) for at, cases in filled.items() for case in cases
    )
    return tuple(sorted(named, key=lambda case: natural_key(case.name)))


def has_cases(folder: Path) -> bool:
    """Stops at the first input."""
    places = [(folder, ROLE_FOLDERS), *((inner, None) for inner in _case_folders(folder).values())]
    roles = (case_role(file) for place, only_into in places for *_, file in _files(place, "", only_into, 0))
    return any(role and role[0] == "input" for role in roles)


def is_sample_name(name: str) -> bool:
    """The rule for a problem that does not say which its samples are."""
    return name.lower().startswith(("sample", "example"))


def _case_folders(folder: Path) -> dict[str, Path]:
    named = {name.lower(): folder / name for name in os.listdir(folder) if name.lower() in _CASE_FOLDERS}
    return {name: path for name, path in named.items() if path.is_dir()}


def _pairs(folder: Path, only_into: tuple[str, ...] | None) -> tuple[Case, ...]:
    found: dict[str, dict[str, list[Path]]] = {"input": {}, "answer": {}}
    for prefix, parent, file in _files(folder, "", only_into, 0):
        if role := case_role(file):
            found[role[0]].setdefault(prefix + role[1], []).append(parent / file)
            if len(found[role[0]]) > MOST_CASES:
                raise JudgeError(f"{folder} has more than {MOST_CASES:,} cases, which is the limit")
    inputs, answers = found["input"], found["answer"]
    in_any_case = {name.casefold(): paths for name, paths in answers.items() if name not in inputs}
    cases = []
    for name in sorted(inputs, key=natural_key):
        own_answers = answers.get(name) or in_any_case.get(name.casefold())
        answer = _the_one(own_answers) if own_answers else None
        cases.append(Case(name, _the_one(inputs[name]), answer, sample=is_sample_name(name)))
    return tuple(cases)


def _files(
    folder: Path, prefix: str, only_into: tuple[str, ...] | None, depth: int
) -> Iterator[tuple[str, Path, str]]:
    if depth > _DEEPEST:
        raise JudgeError(f"{folder}: cases are nested more than {_DEEPEST} folders deep, which is the limit")
    for entry in list(os.scandir(folder)):
        name = entry.name
        if is_clutter(name):
            continue
        if not entry.is_dir():
            if not entry.is_file() and case_role(name):
                raise JudgeError(f"{entry.path} is a broken link, or not a regular file")
            yield prefix, folder, name
        elif only_into is None or name.lower() in only_into:
            inner_prefix = prefix if name.lower() in ROLE_FOLDERS else f"{prefix}{name}/"
            yield from _files(folder / name, inner_prefix, None, depth + 1)


def _the_one(paths: list[Path]) -> Path:
    if len(paths) > 1:
        from filecmp import cmp

        first, *others = sorted(paths)
        for other in others:
            if not cmp(first, other, shallow=False):
                raise JudgeError(f"{first} and {other.name} are for the same case, and differ; remove one")
    return paths[0]

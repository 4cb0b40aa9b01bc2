"""Pairing the inputs and answers that lie in a folder."""

import filecmp
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from judge.files.names import case_role, is_clutter, natural_key
from judge.model.errors import JudgeError
from judge.model.problem import Case

MOST_CASES = 100_000
DEEPEST_CASE = 20
CASE_FOLDERS = ("cases", "test", "tests", "data")
ROLE_OF_FOLDER = {
    **dict.fromkeys(("in", "input", "inputs"), "input"),
    **dict.fromkeys(("out", "output", "outputs", "ans", "answer", "answers", "expected"), "answer"),
}
# The word stands apart from other letters, as in `in1`, `A.ans1`, `A_input0` and `1.expected`.
_WORDED = r"(?i)(.*[^a-z])?(in|input|out|output|ou|ans|answer|ok|sol|exp|expected|(?<=\d\.)a$)([^a-z].*)?"
_NUMBERED = r"(?i)(?:test|case|sample|example)?[-_]?\d+"

_Paths = defaultdict[str, list[Path]]
"""The files that claim to be of each case, by its name."""


class _File(NamedTuple):
    path: Path
    prefix: str
    """The subfolders that are part of its case's name."""
    folder_role: str | None


class CaseFile(NamedTuple):
    role: str
    """It is `input` or `answer`."""
    name: str
    """The name of the case, which the two files of a pair share."""
    layout: Literal["usual", "folders", "words", "numbers"]
    """Only a usual name, such as `1.in`, is sure. A file of another layout may be no case at all."""


def find_cases(folder: Path) -> tuple[Case, ...]:
    """Returns them in natural order. An input whose answer is missing has None for it."""
    places = {}
    for inner in case_folders(folder):
        places[inner.name] = _pairs(inner, _files(inner))
        # A problem with a `cases` folder of its own may keep scratch files and other tests beside it.
        if inner.name.lower() == "cases" and places[inner.name]:
            return places[inner.name]
    places[""] = _pairs(folder, _files(folder, only_role_folders=True))
    filled = {place: cases for place, cases in places.items() if cases}
    if len(filled) == 1:
        return filled.popitem()[1]
    named = []
    for place, cases in filled.items():
        named += [case._replace(name=os.path.join(place, case.name)) for case in cases]
    return tuple(sorted(named, key=lambda case: natural_key(case.name)))


def has_cases(folder: Path) -> bool:
    for files in (_files(folder, only_role_folders=True), *map(_files, case_folders(folder))):
        for file in files:
            role, _ = case_role(file.path.name) or (None, None)
            if role == "input":
                return True  # This saves pairing them all.
    return bool(find_cases(folder))


def is_sample_name(name: str) -> bool:
    """This is the rule for a problem that does not say which its samples are."""
    return name.lower().startswith(("sample", "example"))


def case_folders(folder: Path) -> list[Path]:
    names = sorted((name for name in os.listdir(folder) if name.lower() in CASE_FOLDERS), key=str.lower)
    return [folder / name for name in names if (folder / name).is_dir()]


def _files(
    folder: Path, prefix: str = "", role: str | None = None, depth: int = 0, only_role_folders: bool = False
) -> Iterator[_File]:
    if depth > DEEPEST_CASE:
        raise JudgeError(f"{folder}: cases are more than {DEEPEST_CASE} folders deep, which is the limit")
    for entry in list(os.scandir(folder)):
        name = entry.name
        if is_clutter(name):
            continue
        if not entry.is_dir():
            if not entry.is_file() and (role == "input" or case_role(name)):
                raise JudgeError(f"{entry.path} is a broken link, or not a regular file")
            yield _File(folder / name, prefix, role)
        elif name.lower() in ROLE_OF_FOLDER:
            yield from _files(folder / name, prefix, ROLE_OF_FOLDER[name.lower()], depth + 1)
        elif not only_role_folders:
            yield from _files(folder / name, f"{prefix}{name}/", role, depth + 1)


def _pairs(folder: Path, files: Iterator[_File]) -> tuple[Case, ...]:
    inputs, answers = _sort_out(list(files))
    if len(inputs) > MOST_CASES:
        raise JudgeError(f"{folder} has more than {MOST_CASES:,} cases, which is the limit")
    spare = {name.casefold(): paths for name, paths in answers.items() if name not in inputs}
    cases = []
    for name in sorted(inputs, key=natural_key):
        folded = name.casefold()
        own = answers.get(name) or spare.get(folded) or spare.get(folded.replace("input", "output"))
        answer = _the_one(own) if own else None
        cases.append(Case(name, _the_one(inputs[name]), answer, sample=is_sample_name(name)))
    return tuple(cases)


def _sort_out(files: list[_File]) -> tuple[_Paths, _Paths]:
    """Returns the inputs and the answers. An unusual layout counts only once it has made a pair."""
    roles = defaultdict(set)
    for file in files:
        if file.folder_role:
            roles[file.prefix + file.path.name].add(file.folder_role)
    inputs, answers, unusual_answers = _Paths(list), _Paths(list), _Paths(list)
    unusual_inputs: defaultdict[str, _Paths] = defaultdict(lambda: _Paths(list))
    for path, prefix, folder_role in files:
        has_twin = folder_role is not None and len(roles[prefix + path.name]) > 1
        if not (found := read_name(path.name, folder_role, has_twin)):
            continue
        if found.layout == "usual":
            kind = inputs if found.role == "input" else answers
        else:
            kind = unusual_inputs[found.layout] if found.role == "input" else unusual_answers
        kind[prefix + found.name].append(path)
    unclaimed = {name.casefold() for name in (answers.keys() - inputs.keys()) | unusual_answers.keys()}
    for candidates in unusual_inputs.values():
        if not unclaimed.isdisjoint(map(str.casefold, candidates)):
            for name, paths in candidates.items():
                inputs[name] += paths
    return inputs, unusual_answers | answers


def _the_one(paths: list[Path]) -> Path:
    first, *others = sorted(paths)
    for other in others:
        if not filecmp.cmp(first, other, shallow=False):
            raise JudgeError(f"{first} and {other.name} are for the same case, and differ; remove one")
    return first


def read_name(file: str, folder_role: str | None, has_twin: bool) -> CaseFile | None:
    """`folder_role` comes from a folder such as in/. A twin has the same name, in the opposite folder."""
    usual = case_role(file)
    if usual and not has_twin:
        return CaseFile(*usual, "usual")
    stem, ending = os.path.splitext(file)
    if ending.lower() not in (".txt", ".dat"):
        stem = file
    if usual and folder_role:  # AtCoder has in/in01.txt with out/in01.txt.
        role, name = usual
        return CaseFile(folder_role, name if role == "input" else stem, "folders")
    worded = _by_word(stem)
    is_other_kind = stem == file and ending[1:2].isalpha() and not worded
    if is_other_kind or stem.lower() == "readme":
        return None
    if folder_role:
        if worded and worded.role == folder_role and not has_twin:
            return worded._replace(layout="folders")
        return CaseFile(folder_role, stem, "folders")
    if not worded and re.fullmatch(_NUMBERED, stem):
        return CaseFile("input", stem, "numbers")
    return worded


def _by_word(stem: str) -> CaseFile | None:
    match = re.fullmatch(_WORDED, stem)
    if not match:
        return None
    before, word, after = match.groups("")
    name = (before + after.lstrip(" ._-")).strip(" ._-")
    has_other_ending = re.search(r"(?i)\.[a-z]", after)
    if not name or has_other_ending:
        return None
    return CaseFile("input" if word.lower().startswith("in") else "answer", name, "words")

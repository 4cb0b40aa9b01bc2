"""Pairing the inputs and answers that lie in a folder."""

import filecmp
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.files.names import case_role, is_clutter, natural_key
from judge.formats.case_names import ROLE_OF_FOLDER, read_name
from judge.formats.folder import SPEC_FILES, ProblemFolder
from judge.model.errors import JudgeError, some
from judge.model.problem import Case

MOST_CASES = 100_000
DEEPEST_CASE = 20
CASE_FOLDERS = ("cases", "test", "tests", "data")
CASE_KEYS = (
    *("description", "hint", "args", "stdin", "stdout", "stderr", "status", "given", "writes"),
    *("leaks", "source", "builds"),
)
# Other graders keep a case's command line or exit status in these, and whole tests in the rest.
_RUN_ENDINGS = (".run", ".rc", ".args", ".cmd")
_UNREAD_ENDINGS = (*_RUN_ENDINGS, ".err", ".cases", ".ipynb", "autograding.json", ".yaml", ".yml")

_Paths = defaultdict[str, list[Path]]
"""The files that claim to be of each case, by its name."""


class _File(NamedTuple):
    path: Path
    prefix: str
    """The subfolders that are part of its case's name."""
    folder_role: str | None


def find_cases(folder: Path) -> tuple[Case, ...]:
    """Returns them in natural order. An input whose answer is missing has None for it."""
    places = {}
    for inner in _case_folders(folder):
        places[inner.name] = _pairs(inner, list(_files(inner)))
        # A problem with a `cases` folder of its own may keep scratch files and other tests beside it.
        if inner.name.lower() == "cases" and places[inner.name]:
            return places[inner.name]
    places[""] = _pairs(folder, list(_files(folder, only_role_folders=True)))
    filled = {place: cases for place, cases in places.items() if cases}
    if len(filled) == 1:
        return filled.popitem()[1]
    named = []
    for place, cases in filled.items():
        named += [case._replace(name=os.path.join(place, case.name)) for case in cases]
    return tuple(sorted(named, key=lambda case: natural_key(case.name)))


def has_cases(folder: Path) -> bool:
    for files in (_files(folder, only_role_folders=True), *map(_files, _case_folders(folder))):
        for file in files:
            role, _ = case_role(file.path.name) or (None, None)
            if role == "input":
                return True  # This saves pairing them all.
    return bool(find_cases(folder))


def other_files(folder: Path, cases: Sequence[Case]) -> list[Path]:
    """Lists the files among the cases that may declare one, in our way or in another grader's."""
    places = {folder, *_case_folders(folder), *(case.input.parent for case in cases)}
    paths = []
    for place in sorted(places):
        names = [name for name in os.listdir(place) if name.lower().endswith(_UNREAD_ENDINGS)]
        paths += [
            place / name for name in sorted(names) if not is_clutter(name) and name.lower() not in SPEC_FILES
        ]
    return paths


def with_specs(cases: Sequence[Case], others: Sequence[Path]) -> tuple[Case, ...]:
    """Gives each case the NAME.yaml that lies beside its input."""
    specs = {
        (path.parent, path.stem.lower()): path for path in others if path.suffix.lower() in (".yaml", ".yml")
    }
    return tuple(
        case._replace(spec=specs.get((case.input.parent, case.name.rpartition("/")[2].lower())))
        for case in cases
    )


def note_unread(folder: ProblemFolder, cases: Sequence[Case], others: Sequence[Path]) -> None:
    """Without a spec, a folder of cases that need arguments or a status would fail right programs."""
    used = {path for case in cases for path in case.paths}
    declared = {case.name for case in cases if case.spec}
    unread = [path for path in others if path not in used and path.stem not in declared]
    # At the top of a folder, a YAML file may be anybody's settings.
    unread = [path for path in unread if path.parent != folder.path or path.suffix not in (".yaml", ".yml")]
    if not unread:
        return
    words = f"These files are not read: {some([os.path.relpath(path, folder.path) for path in unread], 8)}."
    beside = [path.with_suffix(".out") for path in unread]
    if lone := [path.name for path in dict.fromkeys(beside) if path not in used and path.exists()]:
        words += f" Nor is an answer that has no input: {some(lone, 8)}."
    words += " Put arguments and exit statuses under 'cases' in problem.yaml, or in NAME.yaml beside NAME.in."
    needs_more = any(path.parent != folder.path and path.suffix.lower() in _RUN_ENDINGS for path in unread)
    if needs_more and not folder.has(*SPEC_FILES):
        raise JudgeError(
            f"{folder.path}: {words} To judge by stdin and stdout alone, add an empty problem.yaml."
        )
    folder.notes.append(words)


def is_sample_name(name: str) -> bool:
    """This is the rule for a problem that does not say which its samples are."""
    return name.lower().startswith(("sample", "example"))


def _case_folders(folder: Path) -> list[Path]:
    names = sorted((name for name in os.listdir(folder) if name.lower() in CASE_FOLDERS), key=str.lower)
    return [folder / name for name in names if (folder / name).is_dir()]


def _files(
    folder: Path, prefix: str = "", role: str | None = None, depth: int = 0, only_role_folders: bool = False
) -> Iterator[_File]:
    if depth > DEEPEST_CASE:
        raise JudgeError(
            f"{folder}: cases are nested more than {DEEPEST_CASE} folders deep, which is the limit"
        )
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


def _pairs(folder: Path, files: list[_File]) -> tuple[Case, ...]:
    inputs, answers = _sort_out(files)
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

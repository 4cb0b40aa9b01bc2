"""The files in which a program may start, in the order in which they are tried.

Names only put them in order. No name rules a file out, unless the problem declares its `entry`.
"""

import posixpath
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from judge.files.names import fold, natural_key
from judge.finding.problem_names import ProblemNames, original_stems
from judge.finding.walking import walk
from judge.model.errors import JudgeError
from judge.model.problem import Problem
from judge.model.source import Source
from judge.toolchain.bundle import is_entry
from judge.toolchain.entries import can_start, imported_by
from judge.toolchain.languages import Languages

# A copy of some library in a hand-in must not hold up the class.
MOST_CANDIDATES = 200
Paths = Mapping[str, str]
"""Where each file of a hand-in can be read, by its name."""


class Candidate(NamedTuple):
    label: str
    source: Source


class Job(NamedTuple):
    """What gives one result: the best of its candidates."""

    problem: str
    candidates: list[Candidate]
    fault: str = ""
    """Why its one candidate cannot even be built."""


def candidates_among(problem: Problem, paths: Paths, languages: Languages) -> list[str]:
    """Where nothing can start, the sources are tried all the same, so that the compiler says why not."""
    if problem.entries:
        chosen = [name for name in paths if is_declared_entry(problem, name)]
    else:
        sources = [name for name in paths if languages.of_file(name)]
        chosen = [name for name in paths if can_start(problem, name, paths[name], languages)] or sources
    own_name = ProblemNames([problem.name])

    def order(name: str) -> tuple[object, ...]:
        is_named, is_main = is_named_for(problem, name, paths[name]), is_entry(name, languages)
        is_in_its_folder = own_name.in_path(name.split("/"))
        return not is_named, not is_in_its_folder, not is_main, name.count("/"), natural_key(name)

    return sorted(chosen, key=order) if len(chosen) > 1 else chosen


def candidates_in_folder(problem: Problem, folder: Path, languages: Languages) -> list[Source]:
    items = walk([folder], [problem.folder], ())
    paths = {"/".join(item.parts): item.path for item in items if item.kind == "file"}
    names, files = candidates_among(problem, paths, languages), offered(paths)
    if problem.entries and not names:
        raise JudgeError(f"{folder} has no {' or '.join(problem.entries)}")
    return [source_of(name, paths[name], files) for name in names[:MOST_CANDIDATES]]


def is_declared_entry(problem: Problem, name: str) -> bool:
    """It may lie at any depth, be in any letter case, and have a copy's number."""
    ending = posixpath.splitext(name)[1]
    originals = {fold(stem + ending) for stem in original_stems(posixpath.basename(name))}
    return any(fold(entry) in originals for entry in problem.entries)


def is_named_for(problem: Problem, name: str, path: str) -> bool:
    names, own_name = ProblemNames([problem.name]), posixpath.basename(name)
    return is_declared_entry(problem, name) or bool(names.in_name(own_name) or names.in_comment(path))


def likeliest(names: Iterable[str], languages: Languages) -> list[str]:
    """Gives the sources whose imports are followed, which would take too long for every one of thousands."""
    return sorted(names, key=lambda name: (not is_entry(name, languages), name.count("/")))[:MOST_CANDIDATES]


def problem_by_use(name: str, paths: Paths, problem_of: Mapping[str, str], languages: Languages) -> str:
    """A source that names no problem is for that of its parts, as a main.c beside hw1.c is."""
    used = imported_by(name, paths, languages)
    for other, path in paths.items():
        is_beside = problem_of.get(other) and posixpath.dirname(other) == posixpath.dirname(name)
        is_alike = is_beside and languages.of_file(other) is languages.of_file(name)
        if is_alike and not can_start(None, other, path, languages):
            used.add(other)
    problems = {problem_of.get(other, "") for other in used} - {""}
    return problems.pop() if len(problems) == 1 else ""


def offered(paths: Paths) -> tuple[tuple[str, Path], ...]:
    return tuple((name, Path(path)) for name, path in paths.items())


def source_of(entry: str, path: str, files: tuple[tuple[str, Path], ...]) -> Source:
    return Source(Path(path), entry=entry, with_neighbours=False, files=files)

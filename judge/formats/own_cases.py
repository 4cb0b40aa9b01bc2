"""The problem that lies beside a solution, with only that solution's cases.

A contest's folder holds the cases of several problems. A case is named for a source, a single letter or
the folder that it lies in, as `A_1.in` and `tests/A/1.in` are. A solution that has cases named for it
gets none that is named for something else. Any other gets them all, unless all are other sources'.
"""

import os
import re
from collections import defaultdict
from collections.abc import Container
from functools import cached_property
from pathlib import Path

from judge.files.names import natural_key
from judge.formats.cases import CASE_FOLDERS, find_cases, is_sample_name
from judge.formats.cph import with_cph_cases
from judge.formats.folder import CONFIG_FILES
from judge.formats.loading import load_folder
from judge.formats.registry import MARKERS
from judge.model.problem import Case, Problem
from judge.toolchain.languages import Languages


def problem_beside(solution: Path) -> Problem | None:
    return ProblemsBeside().of(solution)


def short_path(problem: Problem) -> str:
    """Tells the problems beside solutions apart, as `round/A` and `round/B`."""
    return os.path.relpath(problem.folder.resolve().parent / problem.name)


class ProblemsBeside:
    """It reads each folder once, however many solutions lie in it."""

    def __init__(self) -> None:
        self._folders: dict[Path, _Folder] = {}

    def of(self, solution: Path) -> Problem | None:
        folder = self._read(solution.parent)
        if folder.declared:
            return folder.declared
        inner = folder.subfolders.get(solution.stem.casefold())
        if inner and inner != solution and (problem := self._read(inner).declared):
            return problem
        return folder.problem_of(solution)

    def _read(self, path: Path) -> "_Folder":
        if path not in self._folders:
            self._folders[path] = _Folder(path)
        return self._folders[path]


class _Folder:
    def __init__(self, path: Path) -> None:
        self._path = path
        entries = sorted(os.scandir(path), key=lambda entry: entry.name) if os.access(path, os.R_OK) else []
        self._names = [entry.name for entry in entries]
        self.subfolders = {entry.name.casefold(): path / entry.name for entry in entries if entry.is_dir()}

    @cached_property
    def declared(self) -> Problem | None:
        """A spec says that all the cases are of one problem. A config.yaml may be any program's."""
        markers = MARKERS.intersection(map(str.lower, self._names))
        if markers.difference(CONFIG_FILES, ["testdata"]) or (markers and self._has_testdata()):
            return self._whole
        return None

    def problem_of(self, solution: Path) -> Problem | None:
        name = solution.stem.casefold()
        if name not in self._by_owner and re.match(r"[a-z][\W_]", name):
            name = name[0]  # A_slow.py is for A.
        problem = None
        if name in self._by_owner and not is_sample_name(name):
            problem = self._with_cases(name, self._by_owner[name] + self._by_owner.get("", []))
        elif any(owner not in self._sources or is_sample_name(owner) for owner in self._by_owner):
            problem = self._shared
        if saved := self._cph_files.get(solution.name):
            problem = with_cph_cases(problem or self._whole._replace(cases=()), saved)
            problem = problem._replace(name=f"{self._whole.name}/{solution.name}")
        return problem if problem and any(case.answer for case in problem.cases) else None

    def _has_testdata(self) -> bool:
        return bool(find_cases(self.subfolders.get("testdata", self._path)))

    def _with_cases(self, owner: str, cases: list[Case]) -> Problem:
        if len(cases) == len(self._cases):
            return self._shared
        name = f"{self._whole.name}/{self._sources.get(owner, owner)}"
        cases = sorted(cases, key=lambda case: natural_key(case.name))
        return self._whole._replace(name=name, cases=tuple(cases))

    @cached_property
    def _whole(self) -> Problem:
        return load_folder(self._path)

    @cached_property
    def _shared(self) -> Problem:
        return self._whole._replace(cases=self._cases)

    @cached_property
    def _cases(self) -> tuple[Case, ...]:
        """Beyond a problem's usual places, they may lie in samples/ or in a folder named for a source."""
        cases = list(find_cases(self._path)) if self._names else []
        for name, folder in self.subfolders.items():
            if name not in CASE_FOLDERS and (is_sample_name(name) or name in self._sources):
                for case in find_cases(folder):
                    is_sample = case.sample or is_sample_name(name)
                    cases.append(case._replace(name=f"{folder.name}/{case.name}", sample=is_sample))
        return tuple(cases)

    @cached_property
    def _sources(self) -> dict[str, str]:
        """Gives their names without endings, by the same in small letters."""
        endings = {ending for language in Languages().all for ending in language.endings}
        parts = map(os.path.splitext, self._names)
        return {stem.casefold(): stem for stem, ending in parts if ending.lower() in endings}

    @cached_property
    def _by_owner(self) -> dict[str, list[Case]]:
        by_owner = defaultdict(list)
        for case in self._cases:
            by_owner[_owner(case.name.casefold(), self._sources)].append(case)
        return by_owner

    @cached_property
    def _cph_files(self) -> dict[str, Path]:
        """The name is `.SOURCE_HASH.prob`. A source that was moved has several, and the newest counts."""
        paths = sorted(self._path.glob(".cph/.*_*.prob"), key=os.path.getmtime)
        return {path.name[1:].rpartition("_")[0]: path for path in paths}


def _owner(case: str, sources: Container[str]) -> str:
    """Gives what the case is named for, or nothing. `p1_2` is named for p1.py, and `p10` is not."""
    *folders, leaf = case.split("/")
    folders = [name for name in folders if name not in CASE_FOLDERS and not is_sample_name(name)]
    for part in (*folders, leaf):
        starts = [part[: word.end()] for word in re.finditer(r"\d+|[^\W\d_]+", part)]
        for start in (part, *reversed(starts)):
            if start in sources:
                return start
    if folders:
        return folders[0]
    return leaf[0] if re.match(r"[a-z](?![a-z])", leaf) else ""

"""The problem that lies beside a solution, with only that solution's cases.

A contest's folder holds the cases of several problems. A case is named for a source, a single letter or
the folder that it lies in, as `A_1.in` and `tests/A/1.in` are. A solution that has cases named for it
gets none that is named for something else. Any other gets them all, unless all are other problems'.
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Container
from functools import cache, cached_property
from itertools import chain
from pathlib import Path

from judge.files.names import list_folder, natural_key
from judge.formats.cases import CASE_FOLDERS, find_cases, is_sample_name
from judge.formats.common import cached_folder
from judge.formats.figures import with_usual_checker
from judge.formats.folder import CONFIG_FILES
from judge.formats.loading import load_folder
from judge.formats.native_cases import stored_cases
from judge.formats.registry import MARKERS
from judge.model.errors import JudgeError
from judge.model.limits import parse_size, parse_time
from judge.model.problem import Case, Problem
from judge.toolchain.languages import Languages


def short_path(problem: Problem) -> str:
    """Tells the problems beside solutions apart, as `round/A` and `round/B`."""
    return os.path.relpath(problem.folder.resolve().parent / problem.name)


class ProblemsBeside:
    """It reads each folder once, however many solutions lie in it."""

    def __init__(self) -> None:
        endings = {ending for language in Languages().all for ending in language.endings}
        self._read = cache(lambda path: _CasesBeside(path, endings))

    def of(self, solution: Path) -> Problem | None:
        folder = self._read(solution.parent)
        if folder.declared:
            return folder.declared
        inner = folder.subfolders.get(solution.stem.casefold())
        if inner and inner != solution and (problem := self._read(inner).declared):
            return problem
        return folder.problem_of(solution)


class _CasesBeside:
    def __init__(self, path: Path, endings: Container[str]) -> None:
        self._path = path
        entries = list_folder(path) if os.access(path, os.R_OK) else []
        self._markers = MARKERS.intersection(entry.name.lower() for entry in entries)
        sources = [entry for entry in entries if entry.suffix.lower() in endings]
        self._sources = {each.stem.casefold(): each.stem for each in sources}
        self.subfolders = {entry.name.casefold(): entry for entry in entries if os.path.isdir(entry)}

    @cached_property
    def declared(self) -> Problem | None:
        """A spec says that all the cases are of one problem. A config.yaml may be any program's."""
        if self._markers.difference(CONFIG_FILES, ["testdata"]):
            return self._whole
        cases = find_cases(self.subfolders.get("testdata", self._path)) if self._markers else ()
        return self._whole if any(case.answer for case in cases) else None

    def problem_of(self, solution: Path) -> Problem | None:
        name = solution.stem.casefold()
        if name not in self._by_owner and re.match(r"[a-z][\W_]", name):
            name = name[0]  # A_slow.py is for A.
        if name in self._by_owner:
            cases = self._by_owner[name] + self._by_owner.get("", [])
            cases.sort(key=lambda case: natural_key(case.name))
            path = f"{self._whole.name}/{self._sources.get(name, name)}"
            problem: Problem | None = self._whole._replace(name=path, cases=tuple(cases))
        else:
            problem = self._shared
        if saved := self._cph_files.get(solution.name):
            problem = _with_cph_cases(problem or self._whole._replace(cases=()), saved)
            problem = problem._replace(name=f"{self._whole.name}/{solution.name}")
        return with_usual_checker(problem) if problem and any(case.answer for case in problem.cases) else None

    @cached_property
    def _whole(self) -> Problem:
        return load_folder(self._path)

    @cached_property
    def _shared(self) -> Problem | None:
        """This is for a solution that has no cases named for it. Beside A's and B's, C.py has none yet."""
        is_contest = not self._sources.keys().isdisjoint(self._by_owner)
        if all(is_contest and (owner in self._sources or len(owner) == 1) for owner in self._by_owner):
            return None
        return self._whole._replace(cases=self._cases)

    @cached_property
    def _cases(self) -> tuple[Case, ...]:
        """Beyond a problem's usual places, they may lie in samples/ or in a folder named for a source."""
        cases = list(_cases_in(self._path)) if os.access(self._path, os.R_OK) else []
        samples = [folder for name, folder in self.subfolders.items() if is_sample_name(name)]
        for folder in chain(self.subfolders.values(), *map(list_folder, samples)):
            name, place = folder.name.casefold(), folder.relative_to(self._path)
            is_place = folder in samples or (name in self._sources and name not in CASE_FOLDERS)
            if is_place and folder.is_dir():
                for case in _cases_in(folder):
                    is_sample = case.sample or is_sample_name(str(place))
                    cases.append(case._replace(name=f"{place}/{case.name}", sample=is_sample))
        return tuple(cases) if any(case.answer for case in cases) else ()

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


def _cases_in(folder: Path) -> tuple[Case, ...]:
    """Only the loader reads NAME.yaml."""
    cases, _ = stored_cases(folder)
    return load_folder(folder).cases if any(case.spec for case in cases) else cases


def _owner(case: str, sources: Container[str]) -> str:
    """Gives what the case is named for, or nothing. `p1_2` is named for p1.py, and `p10` is not."""
    *folders, leaf = case.split("/")
    folders = [name for name in folders if name not in CASE_FOLDERS and not is_sample_name(name)]
    for part in (*folders, leaf):
        starts = [part[: word.end()] for word in re.finditer(r"\d+|[^\W\d_]+", part)]
        for start in (part, *reversed(starts)):
            if start in sources and not is_sample_name(start):
                return start
    if folders:
        return folders[0]
    return leaf[0] if re.match(r"[a-z](?![a-z])", leaf) else ""


def _with_cph_cases(problem: Problem, path: Path) -> Problem:
    """The editor extension cph keeps the cases and limits of a source in one JSON file."""
    files, limits = {}, problem.limits
    try:
        saved = json.loads(path.read_bytes())
        tests = [test for test in saved["tests"] if test["input"] or test["output"]]
        for number, test in enumerate(tests, 1):
            files[f"cph-{number}.in"] = test["input"].encode()
            files[f"cph-{number}.out"] = test["output"].encode()
        if saved.get("timeLimit"):
            limits = limits._replace(time_s=parse_time(f"{saved['timeLimit']}ms"))
        if saved.get("memoryLimit"):
            limits = limits._replace(memory_bytes=parse_size(f"{saved['memoryLimit']}MiB"))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, JudgeError):
        raise JudgeError(f"{path} is not as cph writes it; save the cases again, or remove it") from None
    folder = cached_folder(files)
    names = [f"cph-{number}" for number in range(1, len(tests) + 1)]
    cases = [Case(name, folder / f"{name}.in", folder / f"{name}.out", sample=True) for name in names]
    return problem._replace(cases=(*problem.cases, *cases), limits=limits)

"""Which files a program may take along when it includes or imports them.

A file must lie under an open folder: an include path, or the folder round the solution that is open unasked.
Even there, a hidden file, a case, a problem's file and another's hand-in stay closed. All paths here are
real ones, and plain text, because a library has hundreds of headers and they are read on every run.
"""

import os
from collections.abc import Iterator
from functools import cached_property
from os.path import basename, dirname
from pathlib import Path

from judge.files.cache import cache_folder
from judge.files.names import is_case_file
from judge.model.problem import Problem
from judge.model.source import Source
from judge.toolchain.settings import SETTINGS_FILE

# Other formats' marks, such as config.yaml, are names that a library may use too.
_MARKS_OF_A_PROBLEM = ("problem.yaml", "problem.yml", "problem.xml", "info.toml", "domjudge-problem.ini")
_OF_A_PROBLEM = "it is one of a problem's files"
_BEING_GRADED = "it lies among the work that is being graded"
_IN_HOME = "the home folder is never searched unasked"


def is_under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


class FileAccess:
    def __init__(
        self, source: Source, problem: Problem | None = None, private: frozenset[str] = frozenset()
    ) -> None:
        """A `private` path is opened only by an include path that is at or inside it."""
        self.folder = os.path.realpath(source.path if source.path.is_dir() else source.path.parent)
        self.include_paths = [os.path.realpath(path) for path in source.include_paths]
        self._has_neighbours = source.with_neighbours and not source.files
        self.searches_nearby = self._has_neighbours and not source.path.is_dir() and type(self) is FileAccess
        """Whether its neighbours are searched for what it needs. A problem's program names what it takes."""
        self._problem = problem or Problem("", source.path, "", ())
        self._private = private
        self._closed_folders: dict[tuple[str, str], str | None] = {}

    def takes_any_file(self, path: str) -> bool:
        """Tells whether the file may come along, source or not."""
        return False

    def is_case(self, path: str) -> bool:
        """Other judges' cases may have any name, so they are also known by their paths."""
        name = basename(path)
        if is_case_file(name):
            return True
        return any(os.path.realpath(file) == path for file in self._case_files.get(name, ()))

    def refusal(self, path: str) -> str | None:
        """Says why a source file is withheld, and how to allow it."""
        if self.takes_any_file(path):
            return None
        if self.is_case(path):
            return "cases and answers never come along"
        if basename(path).startswith("."):
            return "hidden files never come along. Rename it"
        folder, reason = dirname(path), None
        for root in self._roots:
            if is_under(path, root):
                if (folder, root) not in self._closed_folders:
                    self._closed_folders[folder, root] = self._why_folder_is_closed(folder, root)
                reason = self._closed_folders[folder, root] or self._why_file_is_closed(path, root)
                if not reason:
                    return None
        if path in self._private or self._is_program_of_problem(path):
            return f"{reason or _OF_A_PROBLEM}. Put a copy in a folder of your own"
        if self._has_neighbours:
            reason = reason or "it lies outside the folder that is searched unasked"
        shown = os.path.relpath(folder) if self._has_neighbours else "its folder"
        advice = f"To allow it, name {shown} with -I, or under 'include' in {SETTINGS_FILE}"
        return f"{reason or 'a hand-in reaches only its own files'}. {advice}"

    def _why_folder_is_closed(self, folder: str, root: str) -> str | None:
        is_unasked = root not in self.include_paths
        if is_unasked and _holds_home(root) and folder != root:
            return _IN_HOME
        if is_unasked and _is_marked_as_problem(root) and not self._is_beside(folder):
            return _OF_A_PROBLEM
        for part in _folders_below(root, folder):
            if part in self._private:
                return _BEING_GRADED
            if is_under(self.folder, part):
                if _is_marked_as_problem(part) and not self._is_beside(folder):
                    return _OF_A_PROBLEM
            elif basename(part).startswith("."):
                return "it lies in a hidden folder"
            elif part == self._problem_folder or basename(part) == "problems" or _is_marked_as_problem(part):
                return _OF_A_PROBLEM
        return None

    def _why_file_is_closed(self, path: str, root: str) -> str | None:
        if path in self._private:
            return _BEING_GRADED
        # A setter's draft, which lies in the problem, has what is beside it.
        if self._is_beside(path) and is_under(self.folder, self._problem_folder):
            return None
        if self._is_program_of_problem(path):
            return _OF_A_PROBLEM
        for shared in self._shared_files:
            # To import a shared package, one names the folder that holds it.
            is_named = root in self.include_paths and is_under(root, dirname(shared))
            if is_under(path, shared) and not is_named:
                return _OF_A_PROBLEM
        return None

    def _is_program_of_problem(self, path: str) -> bool:
        return any(is_under(path, program) for program in self._problem_programs)

    def _is_beside(self, path: str) -> bool:
        return self._has_neighbours and is_under(path, self.folder)

    @cached_property
    def _roots(self) -> list[str]:
        return [self._unasked_root(), *self.include_paths] if self._has_neighbours else self.include_paths

    def _unasked_root(self) -> str:
        cache = str(cache_folder())  # An archive that is unpacked there is no part of a project round it.
        for folder in (self.folder, *map(str, Path(self.folder).parents)):
            if _holds_home(folder) or folder == cache:
                break
            if os.path.exists(f"{folder}/.git") or os.path.isfile(f"{folder}/{SETTINGS_FILE}"):
                return folder
        parent = dirname(self.folder)
        return self.folder if _holds_home(parent) else parent

    @cached_property
    def _problem_folder(self) -> str:
        return os.path.realpath(self._problem.folder)

    @cached_property
    def _problem_programs(self) -> list[str]:
        """A solution that a problem knows from elsewhere is still its author's own."""
        sources = (*self._problem.programs, *self._problem.drivers.values())
        paths = [os.path.realpath(source.path) for source in sources]
        return [path for path in paths if is_under(path, self._problem_folder)]

    @cached_property
    def _shared_files(self) -> list[str]:
        return [os.path.realpath(path) for path in self._problem.authoring.includes]

    @cached_property
    def _case_files(self) -> dict[str, list[Path]]:
        by_name: dict[str, list[Path]] = {}
        for case in self._problem.cases:
            for path in case.paths:
                by_name.setdefault(path.name, []).append(path)
        return by_name


class ProblemAccess(FileAccess):
    """A problem's own program has all of the problem. That may be a stranger's, so it has no more."""

    def takes_any_file(self, path: str) -> bool:
        return self._has_neighbours and is_under(path, self._problem_folder)

    def _why_file_is_closed(self, path: str, root: str) -> str | None:
        return None

    def _unasked_root(self) -> str:
        return self.folder


class DriverAccess(ProblemAccess):
    """What a driver takes along, a submission can read. So it takes no case and no solution."""

    def takes_any_file(self, path: str) -> bool:
        return super().takes_any_file(path) and not self._is_solution(path) and not self.is_case(path)

    def refusal(self, path: str) -> str | None:
        if self._is_solution(path):
            return "a driver calls the submission, and never a solution of the problem's"
        return super().refusal(path)

    def _is_solution(self, path: str) -> bool:
        problem = self._problem
        solutions = [problem.authoring.brute, *(known.source for known in problem.authoring.solutions)]
        if any(each and is_under(path, os.path.realpath(each.path)) for each in solutions):
            return True
        return Path(path).stem.lower() == "solution"


def _holds_home(folder: str) -> bool:
    return is_under(os.path.realpath(os.path.expanduser("~")), folder)


def _is_marked_as_problem(folder: str) -> bool:
    return any(os.path.exists(f"{folder}/{mark}") for mark in _MARKS_OF_A_PROBLEM)


def _folders_below(root: str, folder: str) -> Iterator[str]:
    while folder != root:
        yield folder
        folder = dirname(folder)

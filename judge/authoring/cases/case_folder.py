"""Where a problem's new cases go, what their files are called, and how a pair is written."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from judge.files.atomic import atomic_file
from judge.files.cache import cache_folder
from judge.files.names import case_role, is_clutter
from judge.formats.cases import ROLE_FOLDERS
from judge.formats.locating import shipped_folder
from judge.model.errors import JudgeError
from judge.model.problem import Case, Problem

_LONGEST_NAME = 200


def check_writable(problem: Problem) -> None:
    if not problem.is_ours:
        raise JudgeError(
            f"{problem.name} is in the {problem.format} format, which the judge reads and never writes. "
            "Cases can be written only to a problem with our own spec, or to a plain folder of cases."
        )
    folder, package = problem.folder.resolve(), Path(__file__).resolve().parents[2]
    is_installed = folder.is_relative_to(shipped_folder()) and folder.is_relative_to(package)
    if is_installed or folder.is_relative_to(cache_folder()):
        where = "inside the installed package" if is_installed else "in an archive"
        raise JudgeError(
            f"{problem.name} lies {where}, where changes would be lost. "
            f"Make a copy of your own: judge new my-{problem.name} --from {problem.name}"
        )


class _Style(NamedTuple):
    folder: Path
    prefix: str
    suffix: str

    @staticmethod
    def of(case_name: str, file: Path) -> "_Style":
        """What is left of the file's path without the case's own name."""
        parts = list(file.parent.parts)
        for part in reversed(case_name.split("/")[:-1]):
            del parts[len(parts) - 1 - parts[::-1].index(part)]
        if ending := re.search(r"(?i)(?<=.)\.(in|out|ans)(\.txt)?$", file.name):
            return _Style(Path(*parts), "", ending[0])
        return _Style(Path(*parts), re.split(r"(?i)(?<=[a-z])(?![a-z])", file.stem + " ")[0], file.suffix)

    def path(self, name: str, separator: str) -> Path:
        inner, _, leaf = name.rpartition("/")
        gap = (separator or "_" * (not leaf[:1].isdecimal())) if self.prefix else ""
        return self.folder / inner / f"{self.prefix}{gap}{leaf}{self.suffix}"


class CaseFolder:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._cases = {case.name: case for case in problem.cases}
        self._folded = {name.casefold() for name in self._cases}
        self._separator = ""
        self._input = _Style(problem.folder / "cases", "", ".in")
        self._answer = self._input._replace(suffix=".out")
        # The last of the least deep, and one with an answer if there is any.
        model = min(
            problem.cases[::-1], key=lambda case: (not case.answer, case.name.count("/")), default=None
        )
        if model:
            self._input = _Style.of(model.name, model.input)
            self._separator = re.split(r"[^ ._-]", model.input.stem.removeprefix(self._input.prefix))[0]
            self._answer = self._input._replace(prefix="", suffix=".out")
            if model.answer:
                self._answer = _Style.of(model.name, model.answer)

    @property
    def root(self) -> Path:
        folder = self._input.folder
        return (
            folder.parent
            if folder.name.lower() in ROLE_FOLDERS and folder != self._problem.folder
            else folder
        )

    def files_of(self, name: str) -> tuple[Path, Path]:
        """Where the case's input and answer are, or would go. Raises JudgeError for a name that cannot be."""
        case = self._cases.get(name)
        files = (self._input.path(name, self._separator), self._answer.path(name, self._separator))
        if case:
            return case.input, case.answer or files[1]
        *folders, leaf = name.split("/")
        if (
            not name.isprintable()
            or len(os.fsencode(name)) > _LONGEST_NAME
            or any(not part.strip() or is_clutter(part) for part in (*folders, files[0].name))
            or any(part.lower() in ROLE_FOLDERS for part in folders)
            or case_role(files[0].name) != ("input", leaf)
        ):
            raise JudgeError(f"'{name}' cannot be the name of a case; use letters, digits, '-' and '/'")
        if (
            folders
            and self.root == self._problem.folder
            and not any(known.startswith(f"{folders[0]}/") for known in self._cases)
        ):
            raise JudgeError(f"'{name}' needs a subfolder; first move the cases into a folder called cases")
        return files

    def is_free(self, name: str) -> bool:
        """In any letter case, since the problem may travel to a file system that ignores it."""
        return name.casefold() not in self._folded and not any(map(os.path.lexists, self.files_of(name)))


def write_pair(draft: Case, files: tuple[Path, Path]) -> Case:
    """Never over a file. The input comes last, since a case exists from the moment that its input does."""
    if any(map(os.path.lexists, files)):
        raise JudgeError(f"a case called '{draft.name}' has just appeared; run the command again")
    try:
        if draft.answer:
            _create(files[1], draft.answer.read_bytes())
        _create(files[0], draft.input.read_bytes())
    except BaseException:
        if not files[0].exists() and draft.answer and _holds(files[1], draft.answer):
            files[1].unlink()
        raise
    return Case(draft.name, files[0], files[1] if draft.answer else None)


def remove_pair(files: tuple[Path, Path]) -> None:
    for path in files:
        path.unlink(missing_ok=True)


def _holds(path: Path, source: Path) -> bool:
    return path.is_file() and path.read_bytes() == source.read_bytes()


def _create(path: Path, data: bytes) -> None:
    with atomic_file(path, replace=False) as file:
        file.write(data)

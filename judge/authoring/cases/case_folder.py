"""Where a problem's new cases go, what their files are called, and how a pair is written."""

import os
from pathlib import Path
from typing import NamedTuple

from judge.files.atomic import atomic_file
from judge.files.cache import cache_folder
from judge.files.names import is_clutter
from judge.formats.cases import ROLE_OF_FOLDER, find_cases, read_name
from judge.formats.locating import shipped_folder
from judge.model.errors import JudgeError
from judge.model.problem import Case, Problem

_LONGEST_NAME = 200
_PACKAGE = Path(__file__).resolve().parents[2]


def check_writable(problem: Problem, only_check: bool = False) -> None:
    """A command that only checks needs our own format too, but the problem may lie anywhere."""
    if not problem.rules.is_writable:
        raise JudgeError(
            f"{problem.name} is in the {problem.format} format, which the judge reads and never writes. "
            "Cases can be written only to a problem with our own spec, or to a plain folder of cases."
        )
    folder = problem.folder.resolve()
    is_installed = folder.is_relative_to(shipped_folder()) and folder.is_relative_to(_PACKAGE)
    if not only_check and (is_installed or folder.is_relative_to(cache_folder())):
        where = "inside the installed package" if is_installed else "in an archive"
        raise JudgeError(
            f"{problem.name} lies {where}, where changes would be lost. "
            f"Make a copy of your own: judge new my-{problem.name} --from {problem.name}"
        )


class Pair(NamedTuple):
    input: Path
    answer: Path


class _Style(NamedTuple):
    """The case `big/7` in `data/big/input7.txt` has the style `data`, `input` and `.txt`."""

    folder: Path
    prefix: str
    suffix: str

    def path(self, name: str) -> Path:
        subfolder, _, leaf = name.rpartition("/")
        if self.prefix[-1:].isalpha() and not leaf[:1].isdecimal():
            leaf = f"_{leaf}"
        return self.folder / subfolder / f"{self.prefix}{leaf}{self.suffix}"


def _style_of(case: Case, file: Path) -> _Style:
    *subfolders, leaf = case.name.split("/")
    parts: list[str] = []
    for part in reversed(file.parent.parts):
        if subfolders and part == subfolders[-1]:
            subfolders.pop()
        else:
            parts.insert(0, part)
    if file.name.lower().startswith(f"{leaf.lower()}."):
        return _Style(Path(*parts), "", file.name[len(leaf) :])
    return _Style(Path(*parts), file.stem.removesuffix(leaf), file.suffix)


class CaseFolder:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._cases = {case.name: case for case in problem.cases}
        self._folded_names = {name.casefold() for name in self._cases}
        self._input = _Style(problem.folder / "cases", "", ".in")
        self._answer = _Style(problem.folder / "cases", "", ".out")
        # A declared case may take its texts from anywhere, so only the files that lie as pairs are a model.
        if stored := [case for case in find_cases(problem.folder) if case.name in self._cases]:
            # The model is the last of the least deep cases, and has an answer if any has.
            model = min(reversed(stored), key=lambda case: (not case.answer, case.name.count("/")))
            self._input = _style_of(model, model.input)
            self._answer = _Style(self._input.folder, "", ".out")
            if model.answer:
                self._answer = _style_of(model, model.answer)
        self.root = self._input.folder
        if self.root.name.lower() in ROLE_OF_FOLDER and self.root != problem.folder:
            self.root = self.root.parent

    def files_of(self, name: str) -> Pair:
        """Say where the case's files are, or would go. Raise JudgeError for a name that cannot be."""
        if case := self._cases.get(name):
            return Pair(case.input, case.answer or self._answer.path(name))
        *subfolders, leaf = name.split("/")
        pair = Pair(self._input.path(name), self._answer.path(name))
        if not self._is_read_back(pair, leaf):
            pair = Pair(self._input.folder / f"{name}.in", self._answer.folder / f"{name}.out")
        if (
            not name.isprintable()
            or len(os.fsencode(name)) > _LONGEST_NAME
            or any(not part.strip() or is_clutter(part) for part in (*subfolders, leaf))
            or any(part.lower() in ROLE_OF_FOLDER for part in subfolders)
        ):
            raise JudgeError(f"'{name}' cannot be the name of a case; use letters, digits, '-' and '/'")
        is_flat = self.root == self._problem.folder
        if subfolders and is_flat and not any(known.startswith(f"{subfolders[0]}/") for known in self._cases):
            raise JudgeError(f"'{name}' needs a subfolder; first move the cases into a folder called cases")
        return pair

    def is_free(self, name: str) -> bool:
        """Letter case is ignored, since the problem may travel to a file system that ignores it."""
        if name.casefold() in self._folded_names:
            return False
        return not any(map(os.path.lexists, self.files_of(name)))

    def write(self, draft: Case) -> Case:
        """No file is replaced. The input comes last, since a case exists as soon as its input does."""
        pair = self.files_of(draft.name)
        if any(map(os.path.lexists, pair)):
            raise JudgeError(f"a case called '{draft.name}' has just appeared; run the command again")
        try:
            for source, path in ((draft.answer, pair.answer), (draft.input, pair.input)):
                if source:
                    with atomic_file(path, replace=False) as file:
                        file.write(source.read_bytes())
        except BaseException as error:
            if not pair.input.exists() and not isinstance(error, FileExistsError):
                pair.answer.unlink(missing_ok=True)
            raise
        return Case(draft.name, pair.input, draft.answer and pair.answer)

    def _is_read_back(self, pair: Pair, leaf: str) -> bool:
        """Say whether the loader would take these files for the two halves of that case."""
        for role, style, path in (("input", self._input, pair.input), ("answer", self._answer, pair.answer)):
            folder_role = ROLE_OF_FOLDER.get(style.folder.name.lower())
            found = read_name(path.name, folder_role, has_twin=pair.input.name == pair.answer.name)
            if not found or (found.role, found.name) != (role, leaf):
                return False
        return True

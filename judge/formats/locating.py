"""From the name that a user types to a problem's folder, or a solution's file."""

import os
import re
from functools import cache
from pathlib import Path

from judge.files.names import ARCHIVE_NAME, list_folder, natural_key
from judge.formats.cases import has_cases
from judge.formats.registry import MARKERS, is_library_checker_root
from judge.model.errors import JudgeError, suggestion

PROBLEMS_FOLDER = "problems"
"""A folder of this name holds problems, which can then be named without a path."""
ARCHIVE_ENDINGS = (".zip", ".kpp")


@cache
def shipped_folder() -> Path:
    """It lies inside the package when that is installed, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    installed = package / PROBLEMS_FOLDER
    return installed if installed.is_dir() else package.parent / PROBLEMS_FOLDER


def is_problem(path: Path) -> bool:
    if not path.is_dir():
        return path.suffix.lower() in ARCHIVE_ENDINGS and path.is_file()
    try:
        return any(name.lower() in MARKERS for name in os.listdir(path)) or has_cases(path)
    except (OSError, JudgeError):
        return True  # Loading it will say what is wrong.


def _own_folders() -> list[Path]:
    here = Path.cwd()
    folders = [folder / PROBLEMS_FOLDER for folder in (here, *here.parents)]
    return [folder for folder in folders if os.access(folder, os.R_OK) and folder.is_dir()]


def folder_for_new_problems() -> Path:
    """It is `problems`, unless the current folder is that one, or a problem in it."""
    here = Path.cwd()
    if here.name == PROBLEMS_FOLDER:
        return Path()
    if here.parent.name == PROBLEMS_FOLDER and is_problem(here):
        return Path("..")
    return Path(PROBLEMS_FOLDER)


def problems_in_reach() -> dict[str, Path]:
    return _problems_in([*_own_folders(), shipped_folder()])


def own_problems() -> dict[str, Path]:
    """Returns those in `problems`, here and in each folder above."""
    return _problems_in(_own_folders())


def shipped_problems() -> dict[str, Path]:
    """Inside a checkout there are none, since they are then the user's own."""
    return {} if shipped_folder() in _own_folders() else _problems_in([shipped_folder()])


def _problems_in(folders: list[Path]) -> dict[str, Path]:
    """Returns them by name. A nearer problem hides a farther one."""
    found: dict[str, Path] = {}
    for folder in folders:
        for path in _candidates_in(folder):
            name = path.stem if path.suffix.lower() in ARCHIVE_ENDINGS else path.name
            if name not in found and is_problem(path):
                found[name] = path
    return found


def _candidates_in(folder: Path) -> list[Path]:
    """Library Checker's repository stands for all its problems, which come after the folder's own."""
    own, library = [], []
    for path in sorted(list_folder(folder), key=lambda path: natural_key(path.name)):
        if is_library_checker_root(path) and not os.path.exists(path / "info.toml"):
            # Its category `test` holds the tests of its own tools.
            infos = sorted(path.glob("*/*/info.toml"))
            library += [info.parent for info in infos if info.parts[-3] != "test"]
        else:
            own.append(path)
    return own + library


def find_problem(name: str | os.PathLike[str]) -> Path:
    path, typed = Path(name), os.fspath(name)
    if path.name.lower() in MARKERS and path.is_file():
        return path.parent
    candidates = [path] if typed else []
    if typed and os.sep not in typed:
        candidates += [folder / path for folder in (*_own_folders(), shipped_folder())]
    for candidate in candidates:
        if is_problem(candidate):
            return candidate
    known = problems_in_reach()
    for known_name, candidate in known.items():
        if known_name.casefold() == typed.strip().casefold():
            return candidate
    if typed and path.is_dir():
        return path
    if path.is_file():
        raise JudgeError(f"{name} is a file, not a problem. Name the problem first, then the solution.")
    raise JudgeError(f"no problem called '{name}'. {suggestion(path.name, known)}")


def find_solution(name: str | os.PathLike[str]) -> Path:
    """The path may lead through archives, as reports print it. One that leads nowhere stays as it is."""
    path = typed = Path()
    for part in Path(name).parts:
        path, typed = path / part, typed / part
        if re.fullmatch(ARCHIVE_NAME, part) and path.is_file():
            from judge.files.archive import unpack  # Other runs save some milliseconds without zipfile.

            try:
                path = unpack(path)
            except JudgeError as error:
                raise JudgeError(str(error).replace(str(path), str(typed))) from None
    return path if path.exists() else Path(name)


def find_own_problem(name: str | os.PathLike[str]) -> Path:
    """A teacher who is in the wrong folder must not mark a class on a shipped problem of the same name."""
    folder = find_problem(name)
    if os.sep not in os.fspath(name) and folder in shipped_problems().values():
        raise JudgeError(
            f"there is no problem '{name}' of your own here. "
            f"--marks takes the shipped one only by its path, {folder}"
        )
    return folder

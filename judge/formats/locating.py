"""From the name that a user types to a problem's folder."""

import os
from pathlib import Path

from judge.files.names import is_clutter, natural_key
from judge.formats.cases import has_cases
from judge.model.errors import JudgeError, suggestion

PROBLEMS_FOLDER = "problems"
"""A folder of this name holds problems, which can then be named without a path."""
ARCHIVE_ENDINGS = (".zip", ".kpp")
_SPECS = ("problem.yaml", "problem.yml", "problem.xml", "config.yaml", "config.yml", "domjudge-problem.ini")


def shipped_folder() -> Path:
    """Inside the package when it is installed, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return (
        package / PROBLEMS_FOLDER
        if (package / PROBLEMS_FOLDER).is_dir()
        else package.parent / PROBLEMS_FOLDER
    )


def is_problem(path: Path) -> bool:
    if not path.is_dir():
        return path.suffix.lower() in ARCHIVE_ENDINGS and path.is_file()
    try:
        names = {name.lower() for name in os.listdir(path)}
        return not names.isdisjoint((*_SPECS, "testdata")) or has_cases(path)
    except (OSError, JudgeError):
        return True  # Loading it will say what is wrong.


def _shelves() -> list[Path]:
    here = Path.cwd()
    folders = [*(folder / PROBLEMS_FOLDER for folder in (here, *here.parents)), shipped_folder()]
    return [folder for folder in dict.fromkeys(folders) if os.access(folder, os.R_OK) and folder.is_dir()]


def _name(path: Path) -> str:
    return path.stem if path.suffix.lower() in ARCHIVE_ENDINGS else path.name


def problems_in_reach() -> dict[str, Path]:
    """By name; a nearer problem hides a farther one."""
    found: dict[str, Path] = {}
    for shelf in _shelves():
        for name in sorted(os.listdir(shelf), key=natural_key):
            path = shelf / name
            if not is_clutter(name) and _name(path) not in found and is_problem(path):
                found[_name(path)] = path
    return found


def find_problem(name: str | os.PathLike[str]) -> Path:
    path = Path(name)
    if path.name.lower() in _SPECS and path.is_file():
        return path.parent
    is_bare_name = os.sep not in os.fspath(name)
    for candidate in (path, *(shelf / path for shelf in _shelves() if is_bare_name)):
        if os.fspath(name) and is_problem(candidate):
            return candidate
    known = problems_in_reach()
    for known_name, candidate in known.items():
        if known_name.casefold() == os.fspath(name).strip().casefold():
            return candidate
    if os.fspath(name) and path.is_dir():
        return path
    if path.is_file():
        raise JudgeError(f"{name} is a file, not a problem. Name the problem first, then the solution.")
    raise JudgeError(f"no problem called '{name}'. {suggestion(path.name, known)}")

"""Loading a problem in whichever format it is, from a folder or a zip."""

import os
from importlib import import_module
from pathlib import Path

from judge.files.links import is_within, link_leaving
from judge.files.names import list_folder
from judge.formats import native
from judge.formats.cases import CASE_FOLDERS
from judge.formats.folder import ProblemFolder
from judge.formats.locating import find_problem
from judge.formats.registry import FORMATS, MARKERS, UNSUPPORTED
from judge.model.errors import JudgeError
from judge.model.problem import Problem


def load_problem(name: str | os.PathLike[str]) -> Problem:
    path = find_problem(name)
    return load_folder(path) if path.is_dir() else _load_zip(path)


def load_folder(path: Path) -> Problem:
    folder = ProblemFolder(path)
    for each in FORMATS:
        if each.detect(folder):
            if link := link_leaving(path, [path / name for name in each.unfollowed_links]):
                raise JudgeError(f"{link} is a link that leaves the package; put a copy of the file there")
            problem: Problem = import_module(f"judge.formats.{each.module}").load(folder)
            return problem._replace(notes=tuple(folder.notes))
    for marker, site in UNSUPPORTED.items():
        if folder.is_marked_by(marker):
            raise JudgeError(
                f"{folder.entries[marker]}: the {site} format is not supported. To judge its cases by our "
                "own rules, lay them out as pairs such as 1.in and 1.out, and add an empty problem.yaml."
            )
    return native.load(folder)


def _load_zip(zip_path: Path) -> Problem:
    from judge.files.archive import unpack  # Importing zipfile would cost every run some milliseconds.

    folder = unpacked = unpack(zip_path)
    name = zip_path.stem
    # A lone folder wraps the problem and names it, unless it is the problem's own folder of cases.
    while len(inside := list_folder(folder)) == 1 and inside[0].is_dir() and not inside[0].is_symlink():
        if inside[0].name.lower() not in (*CASE_FOLDERS, "testdata"):
            name = inside[0].name
        elif not ProblemFolder(inside[0]).has(*MARKERS):
            break
        folder = inside[0]
    try:
        problem = load_folder(folder)
    except JudgeError as error:
        raise JudgeError(str(error).replace(str(unpacked), str(zip_path))) from None
    for path in problem.named_paths:
        if not is_within(path, unpacked):
            raise JudgeError(f"{zip_path}: its problem.yaml names '{path.name}', which is outside the zip")
    if not problem.cases:
        raise JudgeError(f"{zip_path} has no cases. If it holds several problems, unpack it and name one.")
    return problem._replace(name=name)

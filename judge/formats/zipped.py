"""A problem of any format, in a zip."""

from collections.abc import Callable
from pathlib import Path

from judge.files.archive import unpack
from judge.files.links import is_within
from judge.formats.common import entries, named_paths
from judge.model.errors import JudgeError
from judge.model.problem import Problem

# A folder with one of these names is a part of the problem, and does not wrap it.
_PARTS = ("cases", "test", "tests", "data", "testdata")


def load_zipped(zip_path: Path, load_folder: Callable[[Path], Problem]) -> Problem:
    folder = unpacked = unpack(zip_path)
    name = zip_path.stem
    while len(inside := entries(folder)) == 1 and inside[0].is_dir() and not inside[0].is_symlink():
        if inside[0].name.lower() in _PARTS and not _has_settings(inside[0]):
            break
        folder = inside[0]
        name = name if folder.name.lower() in _PARTS else folder.name
    try:
        problem = load_folder(folder)
    except JudgeError as error:
        raise JudgeError(str(error).replace(str(unpacked), str(zip_path))) from None
    if problem.format == "native":
        for path in named_paths(problem):
            if not is_within(path, unpacked):
                raise JudgeError(
                    f"{zip_path}: its problem.yaml names '{path.name}', which is outside the zip"
                )
    if not problem.cases:
        raise JudgeError(f"{zip_path} has no cases. If it holds several problems, unpack it and name one.")
    return problem._replace(name=name)


def _has_settings(folder: Path) -> bool:
    return any(path.suffix.lower() in (".yaml", ".yml", ".xml") for path in entries(folder))

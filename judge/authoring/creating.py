"""Starting a problem, from the template or from another. It appears whole or not at all."""

import os
import shutil
from pathlib import Path

from judge.authoring.cases.generating import generate_cases
from judge.authoring.relocating import bring_along
from judge.files.atomic import atomic_folder
from judge.files.names import is_clutter
from judge.formats.locating import is_problem
from judge.formats.native import load_native
from judge.model.errors import JudgeError
from judge.model.problem import Problem
from judge.model.progress import Progress
from judge.running.pool import Pool

_TEMPLATE = Path(__file__).with_name("template")


def place_for(name: str) -> Path:
    """A bare name goes under `problems`, where the other commands find it. A path is taken as it is."""
    path, here = Path(name), Path.cwd()
    if not name.isprintable() or not path.name.strip() or is_clutter(path.name) or path.name.startswith("-"):
        raise JudgeError(f"'{name}' cannot be the name of a problem; use letters, digits, '-' and '_'")
    if os.sep not in name and here.name != "problems":
        if is_problem(path):
            raise JudgeError(f"{path} is already a problem; choose another name")
        is_in_problem = here.parent.name == "problems" and is_problem(here)
        path = Path(".." if is_in_problem else "problems", name)
    if os.path.lexists(path) and not (path.is_dir() and not path.is_symlink() and not os.listdir(path)):
        raise JudgeError(f"{path} already exists; choose another name")
    return path


def create_problem(pool: Pool, target: Path, progress: Progress) -> Problem:
    """Its cases are generated ones, so they give way when the spec is edited."""
    with atomic_folder(target) as draft:
        copy_folder(_TEMPLATE, draft, draft)
        generate_cases(pool, load_native(draft), progress)
    return load_native(target)


def copy_problem(original: Problem, target: Path) -> Problem:
    if not original.is_ours:
        raise JudgeError(
            f"{original.name} is in the {original.format} format, which the judge reads and never writes. "
            "It can be judged where it is; to copy it, copy its folder."
        )
    with atomic_folder(target) as draft:
        copy_folder(original.folder, draft, draft)
        bring_along(original, draft, lambda source, copy: copy_folder(source, copy, draft))
        load_native(draft)
    return load_native(target)


def copy_folder(source: Path, copy: Path, draft: Path) -> None:
    """What links lead to is copied, and the copy can be written even where the original cannot."""
    if len(copy.relative_to(draft).parts) > 40:
        raise JudgeError(f"{source} is nested more than 40 folders deep; is there a link to a folder above?")
    copy.mkdir(parents=True, exist_ok=True)
    for path in source.iterdir():
        if path.name in ("__pycache__", ".git") or path.resolve() == draft.resolve():
            continue
        if path.is_dir():
            copy_folder(path, copy / path.name, draft)
        else:
            shutil.copyfile(path, copy / path.name)
            if os.access(path, os.X_OK):
                (copy / path.name).chmod(0o755)

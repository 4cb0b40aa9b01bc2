"""Starting a problem, from the template or from another. It appears whole or not at all."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from judge.authoring.cases.generating import generate_cases
from judge.authoring.context import Context
from judge.files.atomic import atomic_folder
from judge.files.names import is_clutter
from judge.formats.folder import find_spec
from judge.formats.locating import folder_for_new_problems, is_problem
from judge.formats.native import load_native
from judge.model.errors import JudgeError
from judge.model.problem import Problem
from judge.model.source import Source
from judge.running.pool import Pool
from judge.toolchain.bundle import gather
from judge.toolchain.languages import Languages

_TEMPLATE = Path(__file__).with_name("template")
_DEEPEST = 40


def place_for(name: str) -> Path:
    """A bare name goes under `problems`, where the other commands find it. A path is taken as it is."""
    path = Path(name)
    if not name.isprintable() or not path.name.strip() or is_clutter(path.name) or path.name.startswith("-"):
        raise JudgeError(f"'{name}' cannot be the name of a problem; use letters, digits, '-' and '_'")
    if os.sep not in name:
        if is_problem(path):
            raise JudgeError(f"{path} is already a problem; choose another name")
        path = folder_for_new_problems() / name
    is_empty_folder = path.is_dir() and not path.is_symlink() and not os.listdir(path)
    if os.path.lexists(path) and not is_empty_folder:
        raise JudgeError(f"{path} already exists; choose another name")
    return path


def create_problem(pool: Pool, target: Path) -> None:
    """Its cases are generated ones, so they give way when the spec is edited."""
    with atomic_folder(target) as draft:
        _copy(_TEMPLATE, draft, draft)
        generate_cases(Context(pool, load_native(draft)))


def copy_problem(original: Problem, target: Path) -> None:
    if not original.rules.is_writable:
        raise JudgeError(
            f"{original.name} is in the {original.format} format, which the judge reads and never writes. "
            "It can be judged where it is; to copy it, copy its folder."
        )
    with atomic_folder(target) as draft:
        _copy(original.folder, draft, draft)
        if spec := find_spec(draft):
            _replace_paths(spec, _copy_dependencies(original, draft))
        for path in load_native(draft).named_paths:
            if not path.resolve().is_relative_to(draft.resolve()):
                raise JudgeError(f"{original.name} cannot be copied while its spec names {path}")


def _copy_dependencies(original: Problem, draft: Path) -> dict[str, str]:
    """Mirror under `lib` what the spec names outside its folder. Return the new spelling of each path."""
    home = original.folder.resolve()
    spellings, outside = {}, {}
    for path in original.named_paths:
        # The loader joined each path to the folder, so this is how the spec spells it.
        written = str(path).removeprefix(f"{original.folder}/")
        if not path.resolve().is_relative_to(home):
            outside[written] = path.resolve()
        elif os.path.isabs(written) or written.startswith(".."):
            spellings[written] = str(path.resolve().relative_to(home))
    library = Path("lib")
    while (draft / library).exists():
        library = library / "outside"
    shared = os.path.commonpath([path.parent for path in outside.values()] or [home])
    for written, path in outside.items():
        place = library / path.relative_to(shared)
        spellings[written] = str(place)
        for name in {path.name, *_imported_by(path)}:
            _copy(path.parent / name, draft / place.parent / name, draft)
    return spellings


def _imported_by(path: Path) -> list[str]:
    if path.is_file():
        with suppress(JudgeError):  # It may be no program, but a header or a statement.
            bundle = gather(Source(path), Languages())
            return [name for name in bundle.files if (path.parent / name).is_file()]
    return []


def _replace_paths(spec: Path, spellings: dict[str, str]) -> None:
    """The spec is edited as text, so that its comments and layout stay."""
    if not spellings:
        return
    paths = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    pattern = rf"(?m)^(?:title|source):.*|(?<![\w./-])(?:\./)?({paths})(?![\w.-])"
    text = spec.read_bytes().decode(errors="surrogateescape")
    text = re.sub(pattern, lambda match: spellings.get(match[1], match[0]), text)
    spec.write_bytes(text.encode(errors="surrogateescape"))


def _copy(source: Path, copy: Path, draft: Path) -> None:
    """What links lead to is copied, and the copy can be written even where the original cannot."""
    if source.name in ("__pycache__", ".git") or source.resolve() == draft.resolve():
        return
    if len(copy.relative_to(draft).parts) > _DEEPEST:
        raise JudgeError(
            f"{source} is nested more than {_DEEPEST} folders deep; is there a link to a folder above?"
        )
    if source.is_dir():
        copy.mkdir(parents=True, exist_ok=True)
        for path in source.iterdir():
            _copy(path, copy / path.name, draft)
        return
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, copy)
    if os.access(source, os.X_OK):
        copy.chmod(0o755)

"""Making the copy of a problem stand alone: what its spec names outside its folder comes along."""

import json
import os
import re
import shlex
import shutil
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path

import yaml

from judge.formats.common import named_paths
from judge.formats.native import find_spec
from judge.model.errors import JudgeError
from judge.model.problem import Problem
from judge.model.source import Source
from judge.toolchain.bundle import gather
from judge.toolchain.languages import Languages


def bring_along(original: Problem, copy: Path, copy_folder: Callable[[Path, Path], None]) -> None:
    """Only the paths in the spec are rewritten, so its comments and layout stay."""
    spec = find_spec(copy)
    if not spec:
        return
    home = original.folder.resolve()
    named = {path.resolve(): path for path in named_paths(original)}
    places: dict[Path, Path] = {}

    def new_path(written: str) -> str | None:
        if not os.path.isabs(written) and ".." not in Path(written).parts:
            return None
        real = (home / written).resolve()
        if real not in named:
            return None
        if real.is_relative_to(home):
            return real.relative_to(home).as_posix()
        if real not in places:
            places[real] = _copy_in(named[real], copy, copy_folder)
        return places[real].relative_to(copy).as_posix()

    text = spec.read_bytes().decode("utf-8", "surrogateescape")
    try:
        scalars = [token for token in yaml.scan(text) if isinstance(token, yaml.ScalarToken)]
    except yaml.YAMLError:
        raise JudgeError(f"{original.folder / spec.name} cannot be rewritten; save it as UTF-8") from None
    for token in reversed(scalars):
        if (value := _with_new_path(token.value, new_path)) != token.value:
            spelt = value if re.fullmatch(r"\w[\w./ -]*", value) else json.dumps(value, ensure_ascii=False)
            assert token.start_mark and token.end_mark
            start, end = token.start_mark.index, token.end_mark.index
            text = text[:start] + spelt + text[start + len(text[start:end].rstrip()) :]
    spec.write_bytes(text.encode("utf-8", "surrogateescape"))


def _with_new_path(value: str, new_path: Callable[[str], str | None]) -> str:
    """A path stands alone, starts a command, or follows the name of a protocol."""
    if not value.strip().isprintable() or len(value) > 4000:
        return value
    if whole := new_path(value.strip()):
        return whole
    with suppress(ValueError, IndexError):
        program, *args = shlex.split(value)
        if moved := new_path(program):
            unquoted = value.strip().removeprefix(program)
            return shlex.quote(moved) + unquoted if unquoted != value.strip() else shlex.join([moved, *args])
    if (short := re.fullmatch(r"(\s*\w+[\s:=]+)(.+)", value)) and (moved := new_path(short[2].strip())):
        return short[1] + moved
    return value


def _copy_in(path: Path, copy: Path, copy_folder: Callable[[Path, Path], None]) -> Path:
    """Under `lib`, and under its own name, by which programs import it."""
    files = [] if path.is_dir() else _with_neighbours(path)

    def has_room(shelf: Path) -> bool:
        clashes = (name for name in files if (shelf / name).exists())
        same = all(
            (shelf / name).is_file() and (shelf / name).read_bytes() == (path.parent / name).read_bytes()
            for name in clashes
        )
        return not shelf.is_file() and (same if files else not (shelf / path.name).exists())

    shelf = next(filter(has_room, (copy / f"lib{number if number > 1 else ''}" for number in count(1))))
    if path.is_dir():
        copy_folder(path, shelf / path.name)
    for name in files:
        (shelf / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path.parent / name, shelf / name)
    return shelf / path.name


def _with_neighbours(file: Path) -> list[str]:
    try:
        names = list(gather(Source(file), Languages()).files)
    except JudgeError:  # It is no program: a header, data or a statement.
        names = []
    return [name for name in dict.fromkeys([file.name, *names]) if (file.parent / name).is_file()]

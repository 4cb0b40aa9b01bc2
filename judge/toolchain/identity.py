"""Telling whether installed files have changed: the judge's own code, toolchains and libraries."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from judge.files.digests import digest_files

_PACKAGE = Path(__file__).parents[1]
_JUDGING_CODE = ("checkers", "files", "judging", "model", "running", "sandbox", "toolchain", "unit_tests")


class Stamp(NamedTuple):
    """No edit, and no undoing of one, gives a file an earlier stamp back."""

    path: str
    size: int = -1
    modified_ns: int = 0
    changed_ns: int = 0


@cache
def code_digest(packages: tuple[str, ...] = _JUDGING_CODE) -> str:
    """Names the code of these parts of the judge, which changes more often than its version does."""
    paths = sorted(path for package in packages for path in _files_under(str(_PACKAGE / package)))
    return digest_files({path.removeprefix(str(_PACKAGE)): Path(path).read_bytes() for path in paths})


def stamps(paths: Iterable[str]) -> list[Stamp]:
    found = []
    for path in paths:
        try:
            info = os.stat(path)
            found.append(Stamp(path, info.st_size, info.st_mtime_ns, info.st_ctime_ns))
        except OSError:
            found.append(Stamp(path))
    return found


def tree_stamps(paths: Iterable[str]) -> list[Stamp]:
    return stamps(sorted(file for path in paths for file in _files_under(path)))


def _files_under(path: str) -> list[str]:
    if os.path.isfile(path):
        return [path]
    files = []
    for parent, folders, names in os.walk(path):
        folders[:] = [name for name in folders if name not in ("__pycache__", ".git")]
        files += [os.path.join(parent, name) for name in names]
    return files

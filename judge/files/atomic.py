"""Writing users' files so that a reader, or a crash, never meets half of one.

The content goes into a hidden draft beside its place, and is then renamed. A judge holds a lock on its
draft. So a draft that nobody has locked was left by a judge that was killed, and is cleared away.
"""

import ctypes
import errno
import os
import re
import shutil
import stat
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from fcntl import LOCK_EX, LOCK_NB, flock
from functools import cache
from pathlib import Path
from typing import BinaryIO

from judge.files.names import is_clutter
from judge.model.errors import JudgeError

_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


def write_atomically(path: Path, data: bytes) -> None:
    with atomic_file(path) as file:
        file.write(data)


@contextmanager
def atomic_file(path: Path, *, replace: bool = True) -> Iterator[BinaryIO]:
    """A replaced file keeps its mode and any link to it. Without `replace`, one raises FileExistsError."""
    if replace and path.exists() and not path.is_file():
        with path.open("wb") as device:
            yield device
        return
    target = Path(os.path.realpath(path)) if replace else path
    with _draft(target, Path.touch, str(path)) as draft:
        with draft.open("wb") as file:
            yield file
        if not replace:
            _rename_unless_taken(draft, target)
            return
        if target.exists():
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        draft.replace(target)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yields a folder to fill. It takes the place of an empty folder, and never of a filled one."""
    with _draft(path, Path.mkdir, str(path)) as draft:
        yield draft
        draft.rename(path)


@contextmanager
def replacing_folder(path: Path, option: str, is_ours: Callable[[Path], bool]) -> Iterator[Path]:
    """Yields a folder to fill, which takes the place of our earlier one in one step. Clutter is kept."""
    target = Path(os.path.realpath(path))
    with _draft(target, Path.mkdir, str(path)) as draft:
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        for kept in check_replaceable(path, option, is_ours):
            copy = draft / kept.relative_to(path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if kept.is_dir() and not kept.is_symlink():
                shutil.copytree(kept, copy, symlinks=True)
            elif not copy.exists():
                shutil.copy2(kept, copy, follow_symlinks=False)
        _swap(draft, target)


def check_replaceable(folder: Path, option: str, is_ours: Callable[[Path], bool]) -> list[Path]:
    """Refuses a folder that holds more than our own files and clutter, such as .git. Returns the clutter."""
    real = Path(os.path.realpath(folder))
    if not real.exists():
        return []
    if not real.is_dir():
        raise JudgeError(f"{option} wants a folder, and {folder} is a file")
    clutter, entries = [], sorted(folder.iterdir())
    for path in entries:
        if is_clutter(path.name):
            clutter.append(path)
        elif path.is_dir() and not path.is_symlink():
            entries += sorted(path.iterdir())
        elif path.is_symlink() or not is_ours(path):
            raise JudgeError(f"{option} would replace {folder}, and did not write {path}; name a new folder")
    if real.is_mount() or Path.cwd().is_relative_to(real) or not os.access(real.parent, os.W_OK):
        raise JudgeError(f"{option} cannot replace {folder} as a whole; name a new folder inside it")
    return clutter


def _swap(draft: Path, path: Path) -> None:
    """Only Linux exchanges two folders in one step. Elsewhere there is a moment with neither."""
    exchange = getattr(ctypes.CDLL(None), "renameat2", None)
    if exchange and exchange(_AT_FDCWD, bytes(draft), _AT_FDCWD, bytes(path), _RENAME_EXCHANGE) == 0:
        return
    with _draft(path, Path.mkdir, str(path)) as old:
        try:
            with suppress(FileNotFoundError):
                path.rename(old / path.name)
            draft.rename(path)
        except BaseException:
            with suppress(OSError):  # This fails, as it should, once the new folder is in place.
                (old / path.name).rename(path)
            raise


def _rename_unless_taken(draft: Path, path: Path) -> None:
    try:
        os.link(draft, path)
    except OSError as error:
        if error.errno not in (errno.EPERM, errno.ENOTSUP) or os.path.lexists(path):
            raise
        draft.rename(path)  # The file system has no hard links.


@contextmanager
def _draft(path: Path, create: Callable[[Path], None], name_in_errors: str) -> Iterator[Path]:
    had_parent = path.parent.exists()
    path.parent.mkdir(parents=True, exist_ok=True)
    clear_dead_drafts(path.parent)
    draft = path.with_name(f".judge-{os.urandom(6).hex()}.tmp")
    try:
        while True:
            create(draft)
            with locked(draft, LOCK_EX):
                if draft.exists():  # Another judge may have cleared it away before it was locked.
                    yield draft
                    return
    except OSError as error:
        if error.filename and draft.name not in str(error.filename):
            raise
        raise OSError(error.errno, error.strerror, name_in_errors) from None
    finally:
        remove(draft)
        if not had_parent:
            with suppress(OSError):  # It stays unless it is empty.
                path.parent.rmdir()


@cache  # Once is enough for a command that writes thousands of cases into one folder.
def clear_dead_drafts(folder: Path) -> None:
    for draft in folder.glob(".judge-*.tmp"):
        if re.fullmatch(r"\.judge-[0-9a-f]{12}\.tmp", draft.name):
            with locked(draft, LOCK_EX | LOCK_NB) as is_dead:
                if is_dead:
                    remove(draft)


@contextmanager
def locked(path: Path, how: int) -> Iterator[bool]:
    """Yields whether it got the lock. Where a file system has no locks, no draft is taken for dead."""
    with ExitStack() as stack:
        has_lock = False
        with suppress(OSError):
            descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
            stack.callback(os.close, descriptor)
            flock(descriptor, how)
            has_lock = True
        yield has_lock


def remove(path: Path) -> None:
    """Removes a file or a folder, as far as it can."""
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()


def write_files(folder: Path, files: Mapping[str, bytes], mode: int = 0o644) -> None:
    """Fills a folder that nobody reads yet, such as a draft. Names may hold slashes."""
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        path.chmod(mode)

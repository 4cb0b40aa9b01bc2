"""Writing users' files so that a reader, or a crash, never meets half of one.

The content goes into a hidden draft beside its place, and is then renamed. A judge holds a lock on its
draft. So a draft that nobody has locked was left by a judge that was killed, and is cleared away.
"""

import errno
import os
import re
import stat
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from fcntl import LOCK_EX, LOCK_NB, flock
from functools import cache
from pathlib import Path
from typing import BinaryIO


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
    import shutil  # A run whose build is cached saves 2 ms without it.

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

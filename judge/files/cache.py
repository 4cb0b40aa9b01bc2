"""The folder for what can be made again: builds, results, unpacked archives."""

import errno
import marshal
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from judge.files.atomic import remove
from judge.model.errors import JudgeError
from judge.model.limits import GIB, MIB

MOST_BYTES = 2 * GIB
# Another judge may be using an entry, and there are no locks to go stale.
_SPARED_FOR_S = 6 * 3600
_TRIMMED_EVERY_S = 600
"""Trimming looks at every entry, which would make each edit of a solution wait."""


def cache_folder() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folder = Path(os.environ.get("JUDGE_CACHE_DIR") or os.path.join(base, "judge"))
    with suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)
    if os.access(folder, os.W_OK | os.X_OK):
        return folder.resolve()
    # Service accounts and containers often have no home to write in.
    spare = Path(os.environ.get("TMPDIR") or "/tmp", f"judge-cache-of-{os.getuid()}")
    spare.mkdir(0o700, exist_ok=True)
    if spare.lstat().st_uid != os.getuid() or spare.lstat().st_mode & 0o022:
        raise JudgeError(f"cannot write to {folder}; set JUDGE_CACHE_DIR to a folder of your own")
    return spare.resolve()


def private_folder(name: str) -> Path:
    """Each part of the cache is closed to others, since JUDGE_CACHE_DIR may be a folder that is open."""
    folder = cache_folder() / name
    with suppress(OSError):  # Whoever writes in it meets the fault again.
        folder.mkdir(0o700, exist_ok=True)
        folder.chmod(0o700)
    return folder


class FolderCache:
    """Folders kept under a key. Each appears whole or not at all, and the least used go first."""

    def __init__(self, name: str) -> None:
        self.folder = private_folder(name)

    def get(self, key: str) -> Path | None:
        entry = self.folder / key
        if (sizes := _sizes(entry)) is None:
            return None
        try:
            # Cleaners of caches and full disks leave entries with files that are missing or cut short.
            if any(os.lstat(entry / "files" / name).st_size != size for name, size in sizes.items()):
                return None
            os.utime(entry)
        except OSError:
            return None
        return entry / "files"

    def get_or_make(self, key: str, fill: Callable[[Path], object]) -> Path:
        return self.get(key) or self.put(key, fill)

    def put(self, key: str, fill: Callable[[Path], object]) -> Path:
        """`fill` writes the entry's files into the folder that it is given."""
        entry = self.folder / key
        draft = self.folder / f"draft-{os.urandom(8).hex()}"
        files = draft / "files"
        try:
            files.mkdir(parents=True)
            fill(files)
            paths = [path for path in files.rglob("*") if not path.is_dir()]
            sizes = {str(path.relative_to(files)): path.lstat().st_size for path in paths}
            (draft / "sizes").write_bytes(marshal.dumps(sizes))
            if entry.exists() and self.get(key) is None:
                remove(entry)
            try:
                draft.rename(entry)
            except OSError:
                if self.get(key) is None:  # Otherwise another judge has just made the same entry.
                    raise
        except OSError as error:
            if self._is_full(error):
                raise JudgeError(
                    f"the disk of the cache, {self.folder.parent}, is full; "
                    "free some space, or set JUDGE_CACHE_DIR to a folder on another disk"
                ) from None
            raise
        finally:
            if os.path.exists(draft):
                remove(draft)
        self._trim()
        return entry / "files"

    def _is_full(self, error: OSError) -> bool:
        """Making an entry may also write to TMPDIR, and not every error names its file."""
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            return False
        if error.filename:
            return Path(error.filename2 or error.filename).is_relative_to(self.folder)
        disk = os.statvfs(self.folder.parent)
        return error.errno == errno.EDQUOT or disk.f_bavail * disk.f_frsize < MIB

    def _trim(self) -> None:
        stamp = self.folder.with_name(f".{self.folder.name}-trimmed")
        with suppress(OSError):
            if stamp.exists() and abs(time.time() - stamp.stat().st_mtime) < _TRIMMED_EVERY_S:
                return
            stamp.touch(0o600)
            kept = 0
            for entry in sorted(self.folder.iterdir(), key=os.path.getmtime, reverse=True):
                sizes = _sizes(entry)
                kept += sum(sizes.values()) if sizes else 0
                is_unwanted = sizes is None or kept > MOST_BYTES
                if is_unwanted and time.time() - entry.stat().st_mtime > _SPARED_FOR_S:
                    remove(entry)


def _sizes(entry: Path) -> dict[str, int] | None:
    """Returns None for an entry that is damaged, or that a killed judge left unfinished."""
    try:
        return dict(marshal.loads((entry / "sizes").read_bytes()))
    except (EOFError, OSError, TypeError, ValueError):
        return None

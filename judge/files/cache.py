"""The folder for what can be made again: builds, results, unpacked archives."""

import errno
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from judge.model.errors import JudgeError
from judge.model.limits import GIB, MIB

SHELF_BYTES = 2 * GIB
# Another judge may be using an entry, and there are no locks to go stale.
_SPARED_FOR_S = 6 * 3600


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


class FolderCache:
    """Folders kept under a key. Each appears whole or not at all, and the least used go first."""

    def __init__(self, name: str) -> None:
        self.folder = cache_folder() / name
        self._trimmed = False

    def get(self, key: str) -> Path | None:
        entry = self.folder / key
        try:
            for line in (entry / "sizes").read_bytes().split(b"\0")[:-1]:
                size, _, name = line.partition(b" ")
                if os.lstat(entry / "files" / os.fsdecode(name)).st_size != int(size):
                    return None
            os.utime(entry)
        except (OSError, ValueError):
            return None
        return entry / "files" if _total(entry) is not None else None

    def get_or_make(self, key: str, fill: Callable[[Path], object]) -> Path:
        return self.get(key) or self.put(key, fill)

    def put(self, key: str, fill: Callable[[Path], object]) -> Path:
        """`fill` writes the entry's files into the folder that it is given."""
        entry = self.folder / key
        draft = self.folder / f"draft-{os.urandom(8).hex()}"
        try:
            (draft / "files").mkdir(parents=True)
            fill(draft / "files")
            sizes = {
                os.path.relpath(path, draft / "files"): os.lstat(path).st_size
                for folder, _, names in os.walk(draft / "files")
                for path in (os.path.join(folder, name) for name in names)
            }
            listing = b"".join(b"%d %s\0" % (size, os.fsencode(name)) for name, size in sizes.items())
            (draft / "sizes").write_bytes(listing + b"total %d" % sum(sizes.values()))
            if entry.exists() and self.get(key) is None:
                shutil.rmtree(entry, ignore_errors=True)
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
            shutil.rmtree(draft, ignore_errors=True)
        self._trim()
        return entry / "files"

    def _is_full(self, error: OSError) -> bool:
        """Making an entry may also write to TMPDIR, and not every error names its file."""
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            return False
        if error.filename:
            return Path(error.filename2 or error.filename).is_relative_to(self.folder)
        return error.errno == errno.EDQUOT or shutil.disk_usage(self.folder.parent).free < MIB

    def _trim(self) -> None:
        if self._trimmed:
            return
        self._trimmed = True
        with suppress(OSError):
            kept = 0
            for used, entry in sorted((path.stat().st_mtime, path) for path in self.folder.iterdir())[::-1]:
                size = _total(entry)
                kept += size or 0
                if (size is None or kept > SHELF_BYTES) and time.time() - used > _SPARED_FOR_S:
                    shutil.rmtree(entry, ignore_errors=True)


def _total(entry: Path) -> int | None:
    """None for an entry that is damaged, or that a killed judge left unfinished."""
    try:
        return int((entry / "sizes").read_bytes().rpartition(b"\0")[2].removeprefix(b"total "))
    except (OSError, ValueError):
        return None

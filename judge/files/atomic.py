"""Writing users' files so that a reader, or a crash, never meets half of one."""

import os
import stat
from collections.abc import Mapping
from pathlib import Path


def draft_beside(path: Path) -> Path:
    """A hidden name on the same file system, from which a rename is atomic."""
    return path.with_name(f".judge-{os.urandom(6).hex()}.tmp")


def write_atomically(path: Path, data: bytes) -> None:
    """Replaces the file, keeping its mode and any link to it. Devices and pipes are written as they are."""
    if path.exists() and not path.is_file():
        path.write_bytes(data)
        return
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = draft_beside(target)
    try:
        draft.write_bytes(data)
        if target.exists():
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def write_files(folder: Path, files: Mapping[str, bytes], mode: int = 0o644) -> None:
    """Fills a folder that nobody reads yet, such as a draft. Names may hold slashes."""
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        path.chmod(mode)

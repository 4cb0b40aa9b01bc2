"""Keeping a stranger's package from reaching the files round it."""

import os
from pathlib import Path


def is_within(path: Path, folder: Path) -> bool:
    """Every link is followed first. The path need not exist."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def link_leaving(folder: Path, unread: Path | None = None) -> Path | None:
    """Finds a link at any depth that leads out of the folder, other than the `unread` one."""
    pending = [os.fspath(folder)]
    for parent in pending:
        for entry in list(os.scandir(parent)):
            if entry.is_symlink():
                if Path(entry.path) != unread and not is_within(Path(entry.path), folder):
                    return Path(entry.path)
            elif entry.is_dir():
                pending.append(entry.path)
    return None

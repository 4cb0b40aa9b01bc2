"""Keeping a stranger's package from reaching the files round it."""

import os
from collections.abc import Sequence
from pathlib import Path


def is_within(path: Path, folder: Path) -> bool:
    """Every link is followed first. The path need not exist."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def link_leaving(folder: Path, unread: Sequence[Path] = ()) -> Path | None:
    """Finds a link at any depth that leads out of the folder, other than at or below the `unread` paths."""
    links, pending = [], [os.fspath(folder)]
    for parent in pending:
        for entry in list(os.scandir(parent)):
            if entry.is_symlink():
                links.append(Path(entry.path))
            elif entry.is_dir():
                pending.append(entry.path)
    for link in links:
        if is_within(link, folder):
            continue
        # Through a link to its folder, it could be read after all.
        if not any(map(link.is_relative_to, unread)) or any(is_within(link.parent, each) for each in links):
            return link
    return None

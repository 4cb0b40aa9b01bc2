"""File names as people mean them."""

import os
import re
from pathlib import Path

# A copy's number may stand between the two endings, as in `hw1.tar-1.gz`.
ARCHIVE_NAME = r"(?is)(?P<stem>.+?)\.(?P<ending>zip|7z|rar|t[gx]z|tbz2?|tar(?:[ ()\d-]*\.(?:gz|xz|bz2))?)"
_BACKUP_ENDINGS = ("~", ".bak", ".swp", ".orig", ".tmp")
_CLUTTER = ("__pycache__", "__MACOSX")


def natural_key(name: str) -> tuple[list[str | int], str]:
    """Sorts 2 before 10, whatever the letter case."""
    parts = re.split(r"([0-9]{1,30})", name.casefold())
    return [int(part) if position % 2 else part for position, part in enumerate(parts)], name


def fold(name: str) -> str:
    """Names are the same in any letter case, and with `-`, `_` and space alike."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def is_clutter(name: str) -> bool:
    """Tells whether a file or folder is hidden, a backup, or something that a tool left."""
    is_backup = name.lower().endswith(_BACKUP_ENDINGS) or name[:1] == name[-1:] == "#"
    return is_backup or name.startswith((".", "~$")) or name in _CLUTTER


def list_folder(folder: Path, starts: tuple[str, ...] = ("",)) -> list[Path]:
    """Lists in order, and without clutter, the names with these starts. What is no folder is empty."""
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    return [folder / name for name in names if name.lower().startswith(starts) and not is_clutter(name)]


def files_in(folder: Path, pattern: str = "**/*") -> dict[str, Path]:
    """Gives the files that match, in order, by their paths from the folder. Clutter is among them."""
    paths = sorted(folder.glob(pattern))
    return {path.relative_to(folder).as_posix(): path for path in paths if path.is_file()}


def case_role(name: str) -> tuple[str, str] | None:
    """Tells whether a file with a usual name is an `input` or an `answer`, and the name of its case."""
    match = re.fullmatch(
        r"(?i)(.+)\.(in|out|ans)(?:\.txt)?|(in|out|ans)(?:put|wer)?(\b.*|[\d_].*)\.txt", name
    )
    if not match:
        return None
    shared = match[1] or match[4].strip(" ._-") or "1"
    return "input" if (match[2] or match[3]).lower() == "in" else "answer", shared


def is_case_file(name: str) -> bool:
    return case_role(name) is not None

"""Working folders, whose content a program may have made to trip whoever looks at it."""

import os

MOST_ENTRIES = 20_000


def folder_bytes(folder: str) -> int | None:
    """None means that the folder has too many entries, or is too deep or too closed to measure."""
    total = entries = 0
    pending = [folder]
    while pending:
        try:
            with os.scandir(pending.pop()) as listing:
                for entry in listing:
                    entries += 1
                    if entries > MOST_ENTRIES:
                        return None
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
                    else:
                        total += _entry_bytes(entry)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return None
    return total


def _entry_bytes(entry: os.DirEntry[str]) -> int:
    try:
        return entry.stat(follow_symlinks=False).st_size
    except FileNotFoundError:
        return 0


def empty_folder(folder: str) -> None:
    """No program may be running there. Inner folders are lifted to the top, so that depth costs nothing."""
    while entries := list(os.scandir(folder)):
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                os.unlink(entry.path)
                continue
            os.chmod(entry.path, 0o700)
            for inner in list(os.scandir(entry.path)):
                if inner.is_dir(follow_symlinks=False):
                    os.chmod(inner.path, 0o700)
                    os.rename(inner.path, os.path.join(folder, os.urandom(8).hex()))
                else:
                    os.unlink(inner.path)
            os.rmdir(entry.path)


def remove_folder(folder: str) -> None:
    if os.path.isdir(folder):
        empty_folder(folder)
        os.rmdir(folder)

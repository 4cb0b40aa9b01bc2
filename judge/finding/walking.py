"""Listing everything under the paths that were given, with archives opened."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal, NamedTuple

from judge.files.archive import LARGEST_CONTENT, archive_stem, unpack
from judge.files.names import is_clutter, list_folder
from judge.formats.locating import PROBLEMS_FOLDER
from judge.model.errors import JudgeError, describe_error
from judge.model.limits import GIB, MIB
from judge.sites.registry import read_names

MOST_FILES = 1_000_000
LARGEST_UNPACKED = 16 * GIB
_LARGEST_INNER_ARCHIVE = 256 * MIB
_DEEPEST = 30
_DEEPEST_ARCHIVES = 3
COLLECTED = ".judge-collected"
"""It lists the files in a folder that `--collect` wrote."""
IGNORED = "--ignore covers it"
_TOOLS_FOLDERS = {"node_modules", "site-packages", "cmakefiles"}
_IN_A_VENV = {"pyvenv.cfg", "bin", "lib64", "scripts", "share"}
_IN_A_CONDA_ENVIRONMENT = {*_IN_A_VENV, "conda-meta", "etc", "include", "lib"}


class FoundFile(NamedTuple):
    """A file, or a folder that is not looked into."""

    root: str
    """The PATH that it lies under. A file that was named has its folder here."""
    parts: tuple[str, ...]
    """Its place below the root."""
    path: str = ""
    """Where it can be read. What lies in an archive is read in the cache."""
    kind: Literal["file", "empty folder", "unreadable", "left out"] = "file"
    reason: str = ""
    """Why it is of no use, unless it is a file."""
    is_named: bool = False
    """Whether the user named this very file."""
    problem: str = ""
    """What a layout's `{problem}` says of it, which may be no problem's name."""

    @property
    def label(self) -> str:
        return self.label_at(len(self.parts))

    def label_at(self, depth: int) -> str:
        above = [] if self.root == "." and depth else [self.root]
        return os.path.join(*above, *self.parts[:depth])

    @property
    def folders(self) -> tuple[str, ...]:
        """The names on the way to it that are folders' or archives', its own included."""
        is_archive = self.kind == "unreadable" and archive_stem(self.parts[-1])
        return self.parts if is_archive or self.kind == "empty folder" else self.parts[:-1]


def walk(paths: Sequence[Path], problem_folders: Iterable[Path], ignore: Collection[str]) -> list[FoundFile]:
    walker = _Walker(problem_folders, ignore)
    by_folder = defaultdict(list)
    for path in paths:
        by_folder[str(path.parent)].append(path.name)
    # A shell may have spelled out the names in an export, among which are folders and archives.
    uploads = {folder: _site_names(folder, folder, names) for folder, names in by_folder.items()}
    for path in paths:
        walker.add_path(path, is_upload=path.name in uploads[str(path.parent)])
    return list({os.path.abspath(item.label): item for item in walker.items}.values())


class _Walker:
    def __init__(self, problem_folders: Iterable[Path], ignore: Collection[str]) -> None:
        self.items: list[FoundFile] = []
        self._ignore = [pattern.removeprefix("./").strip("/") for pattern in ignore]
        self._problem_folders = set()
        for folder in problem_folders:
            is_shelved = folder.parent.name == PROBLEMS_FOLDER
            self._problem_folders.add(os.path.realpath(folder.parent if is_shelved else folder))
            self._problem_folders.add(os.path.realpath(folder))
        self._room = LARGEST_UNPACKED

    def add_path(self, path: Path, is_upload: bool) -> None:
        path.stat()
        item = FoundFile(str(path.parent), (path.name,), str(path), is_named=True)
        if self._is_ignored(item) or is_upload or not (path.is_dir() or archive_stem(path.name)):
            self._add(item, archives=0)
        elif path.is_dir():
            self._add_content(FoundFile(str(path), (), str(path)), archives=0)
        else:
            self._add_content(FoundFile(str(path), (), str(unpack(path))), archives=1)

    def _add_content(self, folder: FoundFile, archives: int) -> None:
        names = sorted(os.listdir(folder.path))
        if folder.parts and COLLECTED in names:
            self.items.append(folder._replace(kind="left out", reason="--collect wrote it"))
            return
        if folder.parts and not names:
            self.items.append(folder._replace(kind="empty folder", reason="it is empty"))
        uploads = set()
        if any(is_clutter(name) or archive_stem(name) for name in names):
            uploads = _site_names(folder.path, folder.label, names)
        of_tools = _folders_of_tools(folder.path, names)
        for name in names:
            item = FoundFile(folder.root, (*folder.parts, name), os.path.join(folder.path, name))
            if name.lower() in of_tools or (is_clutter(name) and name not in uploads):
                self.items.append(item._replace(kind="left out", reason="it is hidden, a backup or a tool's"))
            else:
                self._add(item, archives, may_be_export=not folder.parts and name not in uploads)
        if len(self.items) > MOST_FILES:
            raise JudgeError(f"more than {MOST_FILES:,} files, which is the limit")

    def _add(self, item: FoundFile, archives: int, may_be_export: bool = False) -> None:
        """What cannot be searched must not stop the batch, so it stands as one item."""
        name, is_folder = item.parts[-1], os.path.isdir(item.path)
        if self._is_ignored(item):
            self.items.append(item._replace(kind="left out", reason=IGNORED))
        elif is_folder and os.path.realpath(item.path) in self._problem_folders:
            self.items.append(item._replace(kind="left out", reason="it holds problems"))
        elif os.path.islink(item.path) and not item.is_named:
            # It could lead to the reference, or to another student's work.
            self._add_unreadable(item, f"{name} is a link, not a file of its own")
        elif not is_folder and not archive_stem(name):
            self.items.append(item)
        elif len(item.parts) > _DEEPEST or (archives == _DEEPEST_ARCHIVES and not is_folder):
            self._add_unreadable(item, f"{name} lies deeper than {_DEEPEST} folders or {archives} archives")
        else:
            try:
                path = item.path if is_folder else self._unpack(item, may_be_export)
                self._add_content(item._replace(path=path), archives + (not is_folder))
            except (JudgeError, OSError) as error:
                if len(self.items) > MOST_FILES:
                    raise
                self._add_unreadable(item, describe_error(error).replace(item.path, name))

    def _add_unreadable(self, item: FoundFile, reason: str) -> None:
        self.items.append(item._replace(kind="unreadable", reason=reason))

    def _unpack(self, item: FoundFile, may_be_export: bool) -> str:
        largest = LARGEST_CONTENT if may_be_export else _LARGEST_INNER_ARCHIVE
        folder = unpack(Path(item.path), min(largest, self._room))
        self._room -= sum(file.lstat().st_size for file in folder.rglob("*"))
        return str(folder)

    def _is_ignored(self, item: FoundFile) -> bool:
        return any(fnmatchcase(f"/{item.label}/", f"*/{pattern}/*") for pattern in self._ignore)


def _folders_of_tools(folder: str, names: Collection[str]) -> set[str]:
    """After `python -m venv .`, a student's own modules may share `lib` with the environment's."""
    if "conda-meta" in names:
        return _TOOLS_FOLDERS | _IN_A_CONDA_ENVIRONMENT
    if "pyvenv.cfg" not in names:
        return _TOOLS_FOLDERS
    has_own_lib = any(path.is_file() for path in list_folder(Path(folder, "lib")))
    return _TOOLS_FOLDERS | _IN_A_VENV | (set() if has_own_lib else {"lib"})


def _site_names(folder: str, label: str, names: Sequence[str]) -> set[str]:
    return {name for name, upload in read_names(folder, label, names).items() if not upload.doubt}

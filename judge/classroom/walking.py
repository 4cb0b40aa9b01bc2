"""Listing everything under the paths that were given, with archives opened and sites' names read."""

import os
from collections.abc import Collection, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePath
from typing import Literal, NamedTuple

from judge.classroom.sites import Export, Upload, doubt_about
from judge.classroom.submission_names import ProblemNames
from judge.files.archive import LARGEST_CONTENT, archive_stem, unpack
from judge.files.names import is_clutter
from judge.formats.locating import PROBLEMS_FOLDER
from judge.model.errors import JudgeError, describe_error
from judge.model.limits import GIB, MIB

MOST_FILES = 1_000_000
LARGEST_UNPACKED = 16 * GIB
_LARGEST_INNER_ARCHIVE = 256 * MIB
_DEEPEST = 30
_DEEPEST_ARCHIVES = 3
_NOT_WORK = ("node_modules", "venv")
COLLECTED = ".judge-collected"
"""It lists the files in a folder that `--collect` wrote."""
_SIGNS_OF_TOOLS = {"pyvenv.cfg", "conda-meta", COLLECTED}


class Root(NamedTuple):
    """One of the paths that were given. For a file, it is the folder of that file."""

    label: str
    above: tuple[str, ...]
    """The folders between it and the one that holds all the paths."""
    hints: tuple[str, ...]
    """The names at or above it that may name a problem."""
    is_wrapped: bool = False
    """Whether it is an archive whose content is all in one folder."""


class Item(NamedTuple):
    root: Root
    parts: tuple[str, ...]
    """Its place below the root."""
    path: str
    kind: Literal["file", "given file", "empty folder", "unreadable"] = "file"
    fault: str = ""
    """Why it cannot be read."""
    upload: Upload | None = None
    upload_depth: int = 0
    """How many of the parts lead to what the site named."""
    attempt: str = ""
    """What a layout calls its attempt."""

    @property
    def is_file(self) -> bool:
        return self.kind in ("file", "given file")

    @property
    def way(self) -> tuple[str, ...]:
        """Its place below the folder that holds all the paths."""
        return self.root.above + self.parts

    @property
    def place(self) -> str:
        return "/".join(self.parts)

    @property
    def label(self) -> str:
        return self.label_at(len(self.parts))

    def label_at(self, depth: int) -> str:
        above = [] if self.root.label == "." and depth else [self.root.label]
        return os.path.join(*above, *self.parts[:depth])


class Walk:
    def __init__(self, paths: Sequence[Path], problems: Mapping[str, Path], ignore: Collection[str]) -> None:
        """The problems' own folders are left out."""
        self.paths = paths
        self.items: list[Item] = []
        self.ignored = False
        self.ambiguity = ""
        self._problems = ProblemNames(problems)
        self._ignore = [pattern.removeprefix("./").strip("/") for pattern in ignore]
        shelves = [folder.parent for folder in problems.values() if folder.parent.name == PROBLEMS_FOLDER]
        self._skipped = set(map(os.path.realpath, [*problems.values(), *shelves]))
        self._room = LARGEST_UNPACKED
        self._given(paths)
        self.items = list({os.path.abspath(item.label): item for item in self.items}.values())
        self.ambiguity = self.ambiguity or doubt_about(item.upload for item in self.items if item.upload)

    def _given(self, paths: Sequence[Path]) -> None:
        folders = [os.path.abspath(path if path.is_dir() else path.parent) for path in paths]
        base = os.path.commonpath(folders)
        files: dict[Root, list[str]] = {}
        # A shell may have spelled out the files of an export, among which are the students' own archives.
        names = [path.name for path in paths if not path.is_dir()]
        uploads = Export(base, "", names, self._problems, is_top=False).uploads
        for path, folder in zip(paths, folders, strict=True):
            path.stat()
            if self._is_ignored(str(path)):
                continue
            above = PurePath(os.path.relpath(folder, base)).parts
            root = Root(str(path), above, (os.path.basename(base), *above))
            if path.is_dir():
                self._folder(Item(root, (), str(path)), 0)
            elif archive_stem(path.name) and path.name not in uploads:
                content = unpack(path)
                inside = [each for each in content.iterdir() if not is_clutter(each.name)]
                is_wrapped = len(inside) == 1 and inside[0].is_dir() and len(os.listdir(inside[0])) > 1
                root = root._replace(hints=(*root.hints, path.name), is_wrapped=is_wrapped)
                self._folder(Item(root, (), str(content)), 1)
            else:
                files.setdefault(root._replace(label=str(path.parent)), []).append(path.name)
        for root, names in files.items():
            self._entries(Item(root, (), root.label, "given file"), names, 0)

    def _folder(self, folder: Item, archives: int) -> None:
        names = sorted(os.listdir(folder.path))
        if folder.parts and _SIGNS_OF_TOOLS.intersection(names):
            return
        count = len(self.items)
        self._entries(folder, names, archives)
        is_empty = folder.parts and len(self.items) == count
        # A folder whose content is ignored is no student's, unless a site says so.
        if is_empty and (folder.upload or not any(self._is_ignored(f"{folder.label}/{n}") for n in names)):
            self.items.append(folder._replace(kind="empty folder"))

    def _entries(self, folder: Item, names: list[str], archives: int) -> None:
        uploads: dict[str, Upload] = {}
        if not folder.upload:
            is_top = len(folder.parts) <= folder.root.is_wrapped
            export = Export(folder.path, folder.label, names, self._problems, is_top)
            uploads, self.ambiguity = export.uploads, self.ambiguity or export.ambiguity
        is_given = folder.kind == "given file"
        for name in names:
            item = folder._replace(parts=(*folder.parts, name), path=os.path.join(folder.path, name))
            if name in uploads:
                item = item._replace(upload=uploads[name], upload_depth=len(item.parts))
            elif not is_given and (is_clutter(name) or name in _NOT_WORK):
                continue
            if not (self._ignore and self._is_ignored(item.label)):
                self._entry(item, archives)
        if len(self.items) > MOST_FILES:
            raise JudgeError(f"more than {MOST_FILES:,} files, which is the limit")

    def _entry(self, item: Item, archives: int) -> None:
        """What cannot be searched must not stop the batch, so it stands as one item."""
        is_folder = os.path.isdir(item.path)
        if os.path.islink(item.path) and item.kind != "given file":
            # It could lead to the reference, or to another student's work.
            fault = f"{item.label} is a link, not a file of its own"
        elif not is_folder and not archive_stem(item.parts[-1]):
            self.items.append(item)
            return
        elif len(item.parts) > _DEEPEST or (archives == _DEEPEST_ARCHIVES and not is_folder):
            fault = f"{item.label} lies deeper than {_DEEPEST} folders or {_DEEPEST_ARCHIVES} archives"
        elif os.path.realpath(item.path) in self._skipped:
            return
        else:
            try:
                path = item.path if is_folder else self._unpack(item)
                self._folder(item._replace(path=path, kind="file"), archives + (not is_folder))
                return
            except (JudgeError, OSError) as error:
                if len(self.items) > MOST_FILES:
                    raise
                fault = describe_error(error).replace(item.path, item.label)
        if os.path.realpath(item.path) not in self._skipped or not is_folder:
            self.items.append(item._replace(kind="unreadable", fault=fault))

    def _unpack(self, item: Item) -> str:
        may_be_export = len(item.parts) == 1 and not item.upload
        largest = LARGEST_CONTENT if may_be_export else _LARGEST_INNER_ARCHIVE
        folder = unpack(Path(item.path), min(largest, self._room))
        self._room -= sum(file.lstat().st_size for file in folder.rglob("*"))
        return str(folder)

    def _is_ignored(self, label: str) -> bool:
        found = any(fnmatchcase(f"/{label}/", f"*/{pattern}/*") for pattern in self._ignore)
        self.ignored |= found
        return found

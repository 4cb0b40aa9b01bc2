"""Reading the files of a program from disk, and naming them.

Each file has a path, where it lies on the disk, and a place, where the compiler is to find it. Places are
absolute until the end, so that `../lib/a.h` can climb above the solution's folder. Then each tree of
places loses its leading folders, and what is left are the names.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from os.path import basename, dirname, join, normpath
from pathlib import Path

from judge.files.names import is_clutter
from judge.model.errors import JudgeError
from judge.model.limits import MIB, format_size
from judge.model.source import Source
from judge.toolchain.access import FileAccess, is_under

MOST_FILES = 2000
LARGEST_BUNDLE = 128 * MIB
_MOST_FOLDERS_SEARCHED = 200


def has_ending(name: str, endings: tuple[str, ...]) -> bool:
    return name.endswith(endings) or name.lower().endswith(endings)


def files_under(folder: str) -> Iterator[str]:
    """Yields their paths from the folder, in order and without clutter."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        for name in sorted(names):
            if not is_clutter(name):
                yield join(parent, name)[len(folder) :].lstrip("/")


def _files_round(home: str) -> Iterator[str]:
    """The folders beside it may hold other people's work, but C keeps a project's headers in one of them."""
    folders = [home, join(dirname(home), "include")]
    for folder in islice(folders, _MOST_FOLDERS_SEARCHED):
        with suppress(OSError), os.scandir(folder) as scanned:
            entries = list(scanned)
            yield from sorted(each.path for each in entries if each.is_file())
            folders += sorted(each.path for each in entries if each.is_dir() and not is_clutter(each.name))


def distance(start: str, folder: str) -> tuple[int, int]:
    """Gives the steps up, and then the steps down."""
    steps = os.path.relpath(folder, start).split("/")
    return steps.count(".."), len(steps) - steps.count(".")


class Collector:
    def __init__(self, source: Source, access: FileAccess) -> None:
        self.source = source
        self.access = access
        self.files: dict[str, bytes] = {}
        self.paths: dict[str, str] = {}
        self.supplied: set[str] = set()
        """The places of what came from the problem or from an include path."""
        self.base = access.folder
        """The place of the folder that holds its own files."""
        self.handed_in: dict[str, str] = {}
        """The path of each of the source's `files`, by its place."""
        if source.files:
            entry = source.entry or source.path.name
            root = normpath(join(self.base, "../" * entry.count("/")))
            self.base = dirname(join(root, entry))
            self.handed_in = {normpath(join(root, name)): str(path) for name, path in source.files}
        self.tops = {self.base}
        """The folders that the compiler must find, with all that is between them and the files."""
        self._room = LARGEST_BUNDLE

    def add_own_files(self) -> list[str]:
        """Returns their names within its folder."""
        path = self.source.path
        if self.source.files:
            self._add_file(path, basename(self.source.entry or path.name))
        elif path.is_dir():
            self._add_folder(path, "")
        elif path.exists():
            self._add_file(path, path.name)
        else:
            raise JudgeError(f"{path}: no such file or folder")
        return [os.path.relpath(place, self.base) for place in self.files]

    def add_supplied(self, path: Path) -> None:
        """Puts a file or folder among its own, in place of any file of the same name."""
        if path.is_dir():
            self._add_folder(path, f"{path.name}/")
        else:
            self._add_file(path, path.name)
        self.supplied.update(place for place in self.files if is_under(place, join(self.base, path.name)))

    @cached_property
    def nearby(self) -> dict[str, str]:
        """The path of each file that the program may take without giving its path, the nearest first."""
        if not self.handed_in:
            return {path: path for path in _files_round(self.base)} if self.access.searches_nearby else {}
        distances = {folder: distance(self.base, folder) for folder in set(map(dirname, self.handed_in))}
        return dict(sorted(self.handed_in.items(), key=lambda item: (distances[dirname(item[0])], item[0])))

    def read(self, path: str) -> bytes:
        with open(path, "rb", buffering=0) as file:
            if os.fstat(file.fileno()).st_size > self._room or len(self.files) >= MOST_FILES:
                limit = f"{MOST_FILES} files and {format_size(LARGEST_BUNDLE)}"
                raise JudgeError(f"{self.source.path} is too large for a program; the limit is {limit}")
            return file.readall()

    def keep(self, place: str, path: str, data: bytes) -> None:
        if place in self.handed_in:
            self.add_way_to(dirname(place))
        self._room -= len(data)
        self.files[place], self.paths[place] = data, path

    def add_way_to(self, folder: str) -> None:
        """Widens the program's own tree until it holds the folder."""
        self.tops.add(os.path.commonpath([self.base, folder]))

    def name_of(self, place: str) -> str:
        """Ask only once every file has been added."""
        for top, prefix in self._trees.items():
            if is_under(place, top):
                return (prefix + place[len(top) :].lstrip("/")).rstrip("/") or "."
        raise AssertionError(f"{place} lies in no tree")

    @cached_property
    def _trees(self) -> dict[str, str]:
        """The names in the program's own tree have no prefix. Those in another start with its folder."""
        own = min(top for top in self.tops if is_under(self.base, top))
        taken = {place[len(own) :].lstrip("/").split("/")[0] for place in self.files if is_under(place, own)}
        trees = {own: ""}
        for top in sorted(self.tops):
            if not any(is_under(top, tree) for tree in trees):
                name = basename(top).lstrip(".-")
                while name in taken or not name:
                    name += "_"
                taken.add(name)
                trees[top] = f"{name}/"
        return trees

    def _add_file(self, path: Path, name: str) -> None:
        if not path.is_file():
            raise JudgeError(f"{path} is not a regular file")
        self.keep(normpath(join(self.base, name)), str(path), self.read(str(path)))

    def _add_folder(self, folder: Path, prefix: str) -> None:
        home = os.path.realpath(folder)
        for name in files_under(home):
            real = os.path.realpath(join(home, name))
            is_inside = is_under(real, home) or self.access.takes_any_file(real)
            if is_inside and os.path.isfile(real) and not self.access.is_case(real):
                self._add_file(folder / name, prefix + name)

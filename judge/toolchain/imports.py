"""Finding what a program includes or imports, as its compiler would.

A file is looked for beside the one that asks for it, then beside the entry, then in the include paths.
Headers keep their folders, and the compiler is told where to look. The modules of other languages are put
beside the entry, where they are found without any setting.
"""

import os
import re
from functools import cache
from itertools import pairwise
from os.path import basename, dirname, join, normpath
from typing import NamedTuple

from judge.toolchain.collector import Collector, files_under, has_ending
from judge.toolchain.languages import Language
from judge.toolchain.reach import is_under

_LOOKS_LIKE_C = rb"(?m)^[ \t]*#[ \t]*(?:include|define|pragma|if)|[;}][ \t]*(?://.*)?\r?$"
_ABSOLUTE_INCLUDE = r'#[ \t]*include[ \t]*(["<]/[^">\n]+[">])'


class _Folder(NamedTuple):
    place: str
    path: str


class Imports:
    def __init__(self, collector: Collector, language: Language, entry: str) -> None:
        """`entry` is the place of a file that the collector has."""
        self.withheld: dict[str, str] = {}
        """For each header or module that did not come along, a sentence that says why."""
        self._collector = collector
        self._language = language
        self._syntax = language.syntax
        self._own = list(collector.files)
        self._home = self._folder_of(entry)
        self._search = [self._home]
        for path in collector.reach.include_paths:
            self._search.append(_Folder(path if self._syntax.has_headers else self._home.place, path))
        self._options: dict[str, str] = {}
        self._endings = language.endings + language.headers + self._syntax.also_included
        self._pending = [place for place in self._own if place == entry or has_ending(place, self._endings)]
        self._seen = set(self._pending)
        self._generated = {os.path.realpath(path): data for path, data in collector.source.generated}
        # A library has hundreds of headers in a few folders.
        self._real_folder = cache(os.path.realpath)
        self._names_in = cache(_names_in)
        self._in_no_folder: set[str] = set()

    def add_all(self, flags: tuple[str, ...]) -> None:
        forced = [name for flag, name in pairwise(flags) if flag == "-include"]
        self._find(forced, self._home)
        for place in self._pending:
            text = self._collector.files[place].decode("utf-8-sig", "replace")
            for path in self._syntax.search_folders(text, self._collector.paths[place], self._home.path):
                if _Folder(self._home.place, path) not in self._search:
                    self._search.append(_Folder(self._home.place, path))
                    self._in_no_folder.clear()
                    self._pending += sorted(self._seen)  # What they lacked may be there.
            self._find(list(self._syntax.imports(text)), self._folder_of(place))
            if self._syntax.has_headers and ('"/' in text or "</" in text):
                for written in re.findall(_ABSOLUTE_INCLUDE, text):
                    self._take_absolute(place, written)

    def search_options(self) -> list[tuple[str, str]]:
        """Lists, in order, the places in which a C compiler must look, each after its option."""
        places = dict.fromkeys([*(folder.place for folder in self._search), *self._options])
        return [(self._options[place], place) for place in places if place in self._options]

    def _folder_of(self, place: str) -> _Folder:
        return _Folder(dirname(place), dirname(self._collector.paths[place]))

    def _find(self, wanted: list[str], beside: _Folder) -> None:
        """Takes each header or module from the first folder that has it."""
        wanted = self._take_from(beside, [name for name in wanted if not name.startswith("/")], wanted)
        wanted = [name for name in wanted if name not in self._in_no_folder]
        for folder in self._search:
            is_home = folder is self._home
            missing = self._take_from(folder, [n for n in wanted if self._syntax.may_lie(n, is_home)], wanted)
            if self._syntax.has_headers and len(missing) < len(wanted):
                self._collector.tops.add(folder.place)
                self._options[folder.place] = "-I"
            wanted = missing
        self._in_no_folder.update(wanted)
        if self._syntax.has_headers:
            for name in wanted:
                self._find_among_own(name)

    def _take_from(self, folder: _Folder, tried: list[str], wanted: list[str]) -> list[str]:
        """Returns what is still wanted. A module has several names, and any one will do."""
        found = {self._syntax.module_of(name) for name in tried if self._take(folder, name)}
        for module in found:
            self.withheld.pop(module, None)
        return [name for name in wanted if self._syntax.module_of(name) not in found] if found else wanted

    def _find_among_own(self, wanted: str) -> None:
        """A project's build file would name the folder. But a stray string.h must not hide the system's."""
        name, is_quoted = wanted.lstrip("/"), not wanted.startswith("/")
        for place in self._own:
            folder = place.removesuffix(f"/{name}")
            if folder == place or not is_under(folder, self._collector.base):
                continue
            if is_quoted:
                self._options.setdefault(folder, "-iquote")
            elif basename(folder) in ("include", "inc"):
                self._options[folder] = "-I"
            self.withheld.pop(name, None)
            self._follow_later(place)
            return

    def _take(self, folder: _Folder, wanted: str) -> bool:
        relative = wanted.strip("/")
        place, path = normpath(f"{folder.place}/{relative}"), join(folder.path, relative)
        is_found = False
        if wanted.endswith("/"):
            for name in files_under(path):
                if has_ending(name, self._endings):
                    is_found |= self._take_file(join(place, name), join(path, name), wanted)
        else:
            is_found = self._take_file(place, path, wanted)
        if is_found and ".." in relative:
            climb = normpath(relative).split("/").count("..")
            self._collector.tops.add(normpath(join(folder.place, "../" * climb)))
        return is_found

    def _take_file(self, place: str, path: str, wanted: str) -> bool:
        if place not in self._collector.files:
            data = self._read_source(path, wanted)
            if data is None:
                return False
            self._keep(place, path, data)
            if self._syntax.has_headers and has_ending(place, self._language.headers):
                self._take_implementation(place, path)
        self._follow_later(place)
        return True

    def _take_implementation(self, header_place: str, header_path: str) -> None:
        """Takes the source that is named like a header, unless that is a program of its own."""
        place_stem, path_stem = header_place.rpartition(".")[0], header_path.rpartition(".")[0]
        folder, _, stem = path_stem.rpartition("/")
        for ending in self._language.endings:
            place, path = place_stem + ending, path_stem + ending
            if place in self._collector.files or stem + ending not in self._names_in(folder or "."):
                continue
            data = self._read_source(path)
            if data is None or self._syntax.has_main(data):
                continue
            # In a library, the two may well be separate versions of one thing.
            if is_under(place, self._collector.base) or basename(header_place).encode() in data:
                self._keep(place, path, data)
                self._follow_later(place)
                return

    def _take_absolute(self, importer: str, written: str) -> None:
        """The compiler sees only copies, so the line is made to name the copy."""
        path, files = written[1:-1], self._collector.files
        place = os.path.realpath(path.replace("\0", ""))
        if self._take_file(place, path, path):
            self._collector.tops.add(os.path.commonpath([dirname(importer), dirname(place)]))
            relative = os.path.relpath(place, dirname(importer))
            files[importer] = files[importer].replace(written.encode(), f'"{relative}"'.encode())

    def _read_source(self, path: str, wanted: str = "") -> bytes | None:
        """Returns None for a file that is absent or withheld. The reason is noted if the file is `wanted`."""
        exists = os.path.isfile(path)
        if not exists and (not self._generated or "\0" in path):
            return None
        real = self._real(path)
        if real in self._generated or not exists:
            return self._generated.get(real)
        reach = self._collector.reach
        refusal = reach.refusal(real)
        if not refusal:
            if has_ending(real, self._endings) or (self._syntax.has_headers and reach.takes_any_file(real)):
                return self._collector.read(path)
            if self._syntax.has_headers and "." not in basename(real):
                data = self._collector.read(path)
                if b"\0" not in data and re.search(_LOOKS_LIKE_C, data):
                    return data
            ending = (self._language.headers + self._language.endings)[0]
            refusal = f"only source files come along. Rename it to end in {ending}"
        if wanted:
            module = self._syntax.module_of(wanted)
            self.withheld.setdefault(module, f"The judge withheld {module}: {refusal}.")
        return None

    def _real(self, path: str) -> str:
        folder, name = os.path.split(path)
        return os.path.realpath(path) if os.path.islink(path) else f"{self._real_folder(folder)}/{name}"

    def _keep(self, place: str, path: str, data: bytes) -> None:
        collector = self._collector
        collector.keep(place, path, data)
        folder = self._real_folder(dirname(path))
        is_library = any(is_under(folder, each) for each in collector.reach.include_paths)
        if is_library and not is_under(folder, collector.base):
            collector.supplied.add(place)

    def _follow_later(self, place: str) -> None:
        if place not in self._seen:
            self._seen.add(place)
            self._pending.append(place)


def _names_in(folder: str) -> frozenset[str]:
    try:
        return frozenset(os.listdir(folder))
    except OSError:
        return frozenset()

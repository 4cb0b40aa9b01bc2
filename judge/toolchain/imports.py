"""Finding what a program includes or imports, as its compiler would.

A file is looked for beside the one that asks for it, then beside the entry, then in the include paths.
Headers keep their folders, and the compiler is told where to look. The modules of other languages are put
beside the entry, where they are found without any setting.

Reading a source cannot tell what `#ifdef` leaves out, or whether a name is a class or a variable. So all
that is found here is spare: it comes along, and the compiler takes it only if the program needs it.
"""

import os
import re
from contextlib import suppress
from functools import cache
from itertools import pairwise
from os.path import basename, dirname, join, normpath, relpath
from typing import NamedTuple

from judge.files.names import is_case_file
from judge.model.errors import JudgeError, describe_error
from judge.model.limits import MIB
from judge.toolchain.access import is_under
from judge.toolchain.collector import LARGEST_BUNDLE, MOST_FILES, Collector, distance, files_under, has_ending
from judge.toolchain.languages import Language
from judge.toolchain.spelling import respell_includes
from judge.toolchain.syntax import LONGEST_SCANNED, found_in, text_of

_LOOKS_LIKE_C = rb"(?m)^[ \t]*+#[ \t]*(?:include|define|pragma|if)|[;}][ \t]*+(?://|\r?$)"
_ABSOLUTE_INCLUDE = r'#[ \t]*include[ \t]*(["<]/[^">\n]{1,4096}+[">])'
_NAME_IN_QUOTES = r"""["']([\w./ {}%-]{1,200}+)(?=["'])"""
SOLUTION = "solution"
"""A driver asks for the submission by this name."""
SOURCE_PATH = "--source-path="
_MOST_LINKED = 200
# This leaves room for the sources that the last of them may import.
_MOST_DATA = MOST_FILES - _MOST_LINKED
_LARGEST_UNNAMED = 16 * MIB


class _SearchFolder(NamedTuple):
    place: str
    path: str


class Imports:
    def __init__(self, collector: Collector, language: Language, entry: str, driver: str | None) -> None:
        """`entry` is the place of a file that the collector has. Only a solution has a `driver`'s text."""
        self._is_solution, self._driver = driver is not None, driver or ""
        self._searches = self._is_solution and bool(collector.handed_in or collector.access.searches_nearby)
        self.withheld: dict[str, str] = {}
        """For each header or module that did not come along, a sentence that says why."""
        self.unnamed: set[str] = set()
        """The places of the files that came along only in case the program opens them."""
        self._collector = collector
        self._language = language
        self._syntax = language.syntax
        self._own = list(collector.files)
        place, path = self._folder_of(entry)
        root = self._syntax.root(text_of(collector.files[entry]), place)
        self._home = _SearchFolder(root, path if root == place else join(path, relpath(root, place)))
        self._search = [self._home]
        for path in collector.access.include_paths:
            self._search.append(_SearchFolder(path if self._syntax.has_headers else self._home.place, path))
        self._options: dict[str, str] = {}
        if language.imports == "java":
            self._options[root] = SOURCE_PATH
            collector.tops.add(root)
        self._endings = language.endings + language.headers + self._syntax.also_included
        self._pending = [place for place in self._own if place == entry or has_ending(place, self._endings)]
        self._seen = set(self._pending)
        self._opens_own_files = False
        self._strings: set[str] = set()
        self._wanted: set[str] = set()
        self._offers: dict[str, set[str]] = {}
        self._generated = {os.path.realpath(path): data for path, data in collector.source.generated}
        # A library has hundreds of headers in a few folders.
        self._real_folder = cache(os.path.realpath)
        self._in_no_folder: set[str] = set()

    def add_all(self, flags: tuple[str, ...]) -> None:
        self._find([name for flag, name in pairwise(flags) if flag == "-include"], self._home)
        if self._driver:
            self._follow_driver(self._driver)
        while self._pending:
            while self._pending:
                self._follow(self._pending.pop(0))
            self._take_definitions()
            self._take_named()
        if self._collector.handed_in and self._opens_own_files:
            self._take_unnamed()

    def _follow_driver(self, driver: str) -> None:
        """A hand-in, or a file's neighbours, also give what the driver asks for."""
        syntax = self._syntax
        given = {SOLUTION, *syntax.defined(text_of(self._collector.files[self._own[0]]))}
        # A file that is named on its own is never passed over for its neighbour.
        if self._collector.handed_in or (self._searches and given & syntax.called(driver)):
            uses = re.findall(r"\b(\w++)(?:\.| import )(\w+)", driver) if syntax.is_script else []
            given |= {module for module, name in uses if name in given}
            asked = [name for name in syntax.imports(driver) if syntax.module_of(name) not in given]
            self._find([name for name in asked if syntax.may_lie(name, False)], self._home)
            self._wanted = syntax.wanted("", driver) - given if syntax.links else set()

    def _follow(self, place: str) -> None:
        collector, syntax = self._collector, self._syntax
        if syntax.has_headers and place not in collector.supplied:
            respell_includes(collector, place, syntax)
        text = text_of(collector.files[place])
        for path in syntax.search_folders(text, collector.paths[place], self._home.path):
            if _SearchFolder(self._home.place, path) not in self._search:
                self._search.append(_SearchFolder(self._home.place, path))
                self._in_no_folder.clear()
                self._pending += sorted(self._seen)  # What they lacked may be there.
        self._find(list(syntax.imports(text)), self._folder_of(place))
        if basename(place) == "__init__.py" and re.search(syntax.own_folder, syntax.code(text)):
            self._take(self._folder_of(place), "./")  # A package may work out the names of its modules.
        if syntax.has_headers and ('"/' in text or "</" in text):
            for written in re.findall(_ABSOLUTE_INCLUDE, text):
                self._take_absolute(place, written)
        if place in collector.supplied or not self._searches:
            return
        if syntax.links:
            self._wanted |= syntax.wanted(place, text)
        if re.search(syntax.own_folder, text) and re.search(syntax.own_folder, syntax.uncommented(text)):
            self._opens_own_files = True
        if self._opens_own_files or len(collector.handed_in) > 1:
            self._strings |= found_in(_NAME_IN_QUOTES, syntax.uncommented(text))

    def _take_definitions(self) -> None:
        """Takes the sources without a `main` that define something which the program may lack."""
        collector = self._collector
        headers = {_stem(place) for place in collector.files if has_ending(place, self._language.headers)}
        ranks = {}
        for place, path in collector.nearby.items() if self._wanted else ():
            is_new = place not in collector.files and has_ending(place, self._language.endings)
            if is_new and (names := self._offered_by(path) & self._wanted):
                # An older copy is not named like its header, and tends to have fewer functions.
                likeness = (_stem(place) not in headers, -len(names), len(place))
                ranks[place] = (distance(collector.base, dirname(place)), likeness)
        for place in sorted(ranks, key=ranks.__getitem__)[: max(_MOST_LINKED - len(self._seen), 0)]:
            self._take_nearby(place)

    def _offered_by(self, path: str) -> set[str]:
        if path not in self._offers:
            data = b""
            with suppress(OSError), open(path, "rb", buffering=0) as file:
                data = file.read(min(os.fstat(file.fileno()).st_size, LONGEST_SCANNED))
            is_program = self._syntax.has_main(data) and not self._driver
            self._offers[path] = set() if is_program else self._syntax.defined(text_of(data))
        return self._offers[path]

    def _take_named(self) -> None:
        """Takes what a string names, by its file or its folder: a table, or a module for importlib."""
        names = {part for string in self._strings for part in (*string.split("/"), *string.split("."))}
        named = []
        for place in self._collector.nearby if names else ():
            first = place.removeprefix(f"{self._collector.base}/").partition("/")[0]
            if has_ending(place, self._language.endings):
                is_named = self._opens_own_files and _stem(first) in names
            else:
                is_named = bool(self._collector.handed_in) and (basename(place) in names or first in names)
            if is_named:
                named.append(place)
        self._take_data(named, LARGEST_BUNDLE)

    def _take_unnamed(self) -> None:
        """What lies above the entry's folder may be for another problem."""
        below = [place for place in self._collector.nearby if is_under(place, self._home.place)]
        self.unnamed.update(self._take_data(below, _LARGEST_UNNAMED))

    def _take_data(self, places: list[str], room: int) -> list[str]:
        """Takes the nearest and smallest of the files that the program may open as it runs."""
        sizes, taken = {}, []
        for place in places:
            if place not in self._collector.files and self._may_be_opened(place):
                with suppress(OSError):
                    sizes[place] = os.path.getsize(self._collector.nearby[place])
        for place in sorted(sizes, key=lambda place: (place.count("/"), sizes[place])):
            if sizes[place] <= room and len(self._collector.files) < _MOST_DATA and self._take_nearby(place):
                room -= sizes[place]
                taken.append(place)
        return taken

    def _may_be_opened(self, place: str) -> bool:
        """An old build, or a module with the name of one of Python's, would be used unasked."""
        if not has_ending(place, self._language.endings):
            return not place.endswith((".class", ".jar", ".pyc")) and not is_case_file(basename(place))
        is_in_the_way = self._driver and _stem(place) == SOLUTION
        is_loaded = self._syntax.is_script or self._language.imports == "none"
        name = relpath(place, self._home.place)
        return is_loaded and not is_in_the_way and self._syntax.may_lie(name, False)

    def _take_nearby(self, place: str) -> bool:
        is_taken = self._take_file(place, self._collector.nearby[place], "")
        if is_taken:
            self._collector.add_way_to(dirname(place))
        return is_taken

    def search_options(self) -> list[tuple[str, str]]:
        """Lists, in order, the places in which a C compiler must look, each after its option."""
        places = dict.fromkeys([*(folder.place for folder in self._search), *self._options])
        return [(self._options[place], place) for place in places if place in self._options]

    def _folder_of(self, place: str) -> _SearchFolder:
        return _SearchFolder(dirname(place), dirname(self._collector.paths[place]))

    def _find(self, wanted: list[str], beside: _SearchFolder) -> None:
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

    def _take_from(self, folder: _SearchFolder, tried: list[str], wanted: list[str]) -> list[str]:
        """Returns what is still wanted. A module has several names, and any one will do."""
        found = {self._syntax.module_of(name) for name in tried if self._take(folder, name)}
        for module in found:
            self.withheld.pop(module, None)
        return [name for name in wanted if self._syntax.module_of(name) not in found] if found else wanted

    def _find_among_own(self, wanted: str) -> None:
        """A project's build file would name the folder. But a stray string.h must not hide the system's."""
        collector, name, is_quoted = self._collector, wanted.lstrip("/"), not wanted.startswith("/")
        # Every program has includes in angle brackets, so these start no search of the disk without a sign.
        signs = [join(collector.base, folder, name) for folder in ("include", "inc", "../include")]
        may_be_near = is_quoted or collector.handed_in or any(map(os.path.isfile, signs))
        nearby = collector.nearby if may_be_near else {}
        for place in [each for each in (*self._own, *nearby) if each.endswith(f"/{name}")]:
            folder = place.removesuffix(f"/{name}")
            if not is_quoted and basename(folder) not in ("include", "inc"):
                continue
            if place in nearby and not self._take_nearby(place):
                continue
            if is_quoted:
                self._options.setdefault(folder, "-iquote")
            else:
                self._options[folder] = "-I"
            collector.add_way_to(folder)
            self.withheld.pop(name, None)
            self._follow_later(place)
            return

    def _take(self, folder: _SearchFolder, wanted: str) -> bool:
        relative = wanted.strip("/")
        place, path = normpath(f"{folder.place}/{relative}"), join(folder.path, relative)
        is_found = False
        if wanted.endswith("/"):
            names = [each[len(place) + 1 :] for each in self._collector.handed_in if is_under(each, place)]
            for name in names or files_under(path):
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
            path = self._collector.handed_in.get(place, path)
            data = self._read_source(place, path, wanted)
            if data is None:
                return False
            self._keep(place, path, data)
            if self._syntax.has_headers and has_ending(place, self._language.headers):
                self._take_implementation(place, path)
        if wanted or has_ending(place, self._endings):
            self._follow_later(place)
        return True

    def _take_implementation(self, header_place: str, header_path: str) -> None:
        """Takes the source that is named like a header, unless that is a program of its own."""
        for ending in self._language.endings:
            place = header_place.rpartition(".")[0] + ending
            path = self._collector.handed_in.get(place, header_path.rpartition(".")[0] + ending)
            data = None if place in self._collector.files else self._read_source(place, path)
            # A `main` for its own tests may well stand under an `#ifdef`.
            if data is None or (self._syntax.has_main(data) and not (self._is_solution and b"#if" in data)):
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
            relative = relpath(place, dirname(importer))
            files[importer] = files[importer].replace(written.encode(), f'"{relative}"'.encode())

    def _read_source(self, place: str, path: str, wanted: str = "") -> bytes | None:
        """Returns None for a file that is absent or withheld. The reason is noted if the file is `wanted`."""
        exists = os.path.isfile(path)
        if not exists and (not self._generated or "\0" in path):
            return None
        real = self._real(path)
        if real in self._generated or not exists:
            return self._generated.get(real)
        access, is_own = self._collector.access, place in self._collector.handed_in
        refusal = None if is_own else access.refusal(real)
        try:
            if not refusal:
                takes_any = is_own or (self._syntax.has_headers and access.takes_any_file(real))
                if takes_any or has_ending(real, self._endings):
                    return self._collector.read(path)
                if self._syntax.has_headers and "." not in basename(real):
                    data = self._collector.read(path)
                    if b"\0" not in data and re.search(_LOOKS_LIKE_C, data):
                        return data
                ending = (self._language.headers + self._language.endings)[0]
                refusal = f"only source files come along. Rename it to end in {ending}"
        except (JudgeError, OSError) as error:
            refusal = describe_error(error)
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
        is_library = any(is_under(folder, each) for each in collector.access.include_paths)
        if is_library and not is_under(folder, collector.base):
            collector.supplied.add(place)

    def _follow_later(self, place: str) -> None:
        if place not in self._seen:
            self._seen.add(place)
            self._pending.append(place)


def _stem(path: str) -> str:
    return os.path.splitext(basename(path))[0]

"""Reading the files of a program from disk: a folder whole, or a source with what it imports."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from judge.files.names import is_case_file, is_clutter
from judge.model.errors import JudgeError
from judge.model.limits import MIB, format_size
from judge.toolchain.languages import Language

MOST_FILES = 2000
LARGEST_BUNDLE = 128 * MIB


def has_ending(name: str, endings: tuple[str, ...]) -> bool:
    ending = os.path.splitext(name)[1]
    return ending in endings or ending.lower() in endings


class Collector:
    def __init__(self, program: Path, links_within: Path, files: dict[str, bytes] | None = None) -> None:
        self.files = {} if files is None else files
        self._program = program
        self._links_within = links_within.resolve()
        self._room = LARGEST_BUNDLE

    def add(self, path: Path, name: str) -> None:
        if not path.is_file():
            raise JudgeError(f"{path} is not a regular file")
        self._room -= path.stat().st_size
        if self._room < 0 or len(self.files) >= MOST_FILES:
            limit = f"{MOST_FILES} files and {format_size(LARGEST_BUNDLE)}"
            raise JudgeError(f"{self._program} is too large for a program; the limit is {limit}")
        self.files[name] = path.read_bytes()

    def add_folder(self, folder: Path, prefix: str, withheld: frozenset[Path] = frozenset()) -> None:
        for path in self._walk(folder):
            if not withheld or path.resolve() not in withheld:
                self.add(path, prefix + path.relative_to(folder).as_posix())

    def add_imports(self, folder: Path, entry: str, language: Language) -> None:
        pending = [entry]
        for importer in pending:
            for path in self._imported_by(folder, importer, language):
                name = path.relative_to(folder).as_posix()
                if name not in self.files and self._is_source(path, language.endings + language.headers):
                    self.add(path, name)
                    pending.append(name)
                    if language.syntax.has_headers and has_ending(name, language.headers):
                        pending += self._add_implementation(folder, name, language)

    def _imported_by(self, folder: Path, importer: str, language: Language) -> Iterator[Path]:
        for wanted in language.syntax.imports(self.files[importer].decode("utf-8-sig", "replace")):
            base = "" if wanted.startswith("/") else os.path.dirname(importer)
            relative = os.path.normpath(os.path.join(base, wanted.lstrip("/")))
            if relative.split("/")[0] == ".." or not os.path.exists(folder / relative):
                continue
            if wanted.endswith("/"):
                yield from self._walk(folder / relative)
            else:
                yield folder / relative

    def _add_implementation(self, folder: Path, header: str, language: Language) -> list[str]:
        """Adds the source that is named like a header, unless that is a program of its own."""
        for ending in language.endings:
            name = os.path.splitext(header)[0] + ending
            if name not in self.files and self._is_source(folder / name, language.endings):
                self.add(folder / name, name)
                if not re.search(rb"\bmain\s*\(", self.files[name]):
                    return [name]
                del self.files[name]
        return []

    def _walk(self, folder: Path) -> Iterator[Path]:
        for parent, folders, names in os.walk(folder):
            folders[:] = sorted(name for name in folders if not is_clutter(name))
            for name in sorted(names):
                real = Path(os.path.realpath(Path(parent, name)))
                if not is_clutter(name) and not is_case_file(real.name) and self._is_own(real):
                    yield Path(parent, name)

    def _is_source(self, path: Path, endings: tuple[str, ...]) -> bool:
        real = Path(os.path.realpath(path))
        return has_ending(real.name, endings) and self._is_own(real)

    def _is_own(self, real: Path) -> bool:
        return real.is_relative_to(self._links_within) and real.is_file()

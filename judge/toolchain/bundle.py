"""Gathering the files of a program. Only these are ever shown to its compiler, or to the program."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.files.digests import digest_files, digest_of
from judge.files.names import is_case_file, is_clutter, natural_key
from judge.model.errors import JudgeError
from judge.model.limits import MIB, format_size
from judge.model.source import Source
from judge.toolchain.imports import SCANNERS, python_modules, python_sources_in_use
from judge.toolchain.jvm import public_class
from judge.toolchain.languages import EXECUTABLE, Language, Languages

MOST_FILES = 2000
LARGEST_BUNDLE = 128 * MIB

_SCRIPTED = EXECUTABLE._replace(build=("./build",))


class Bundle(NamedTuple):
    language: Language
    entry: str
    files: dict[str, bytes]
    sources: tuple[str, ...]
    """What the compiler is given, the entry first."""

    def content_digest(self) -> str:
        """Names what the files hold, whatever they are called."""
        return digest_of(sorted(digest_files({"": data}) for data in self.files.values()))

    def installed_modules(self) -> list[str]:
        """What a Python program imports from outside itself."""
        if self.language.imports != "python":
            return []
        own = {part for name in self.files for part in name.removesuffix(".py").split("/")}
        texts = (self.files[name].decode(errors="replace") for name in self.sources)
        return sorted({module for text in texts for module in python_modules(text)} - own)


def is_entry(name: str, languages: Languages) -> bool:
    return _is_main(name) and languages.of_file(name) is not None


def _is_main(name: str) -> bool:
    return os.path.splitext(os.path.basename(name))[0].lower() in ("main", "__main__")


def sample_bundle(language: Language) -> Bundle:
    """The language's own program for a + b."""
    code = language.sample.encode()
    name = _name_for_compiler("sample", code, language)
    return Bundle(language, name, {name: code}, (name,))


def gather(source: Source, languages: Languages) -> Bundle:
    path = source.path
    if not path.exists():
        raise JudgeError(f"{path}: no such file or folder")
    files = _Files(path, (source.links_within or (path if path.is_dir() else path.parent)).resolve())
    if path.is_dir():
        files.add_folder(path, "", source.withheld)
    else:
        files.add(path, path.name)
    own = list(files.content)
    scripted = source.scripts and path.is_dir() and ("build" in own or "run" in own)
    if scripted:
        language = _SCRIPTED if "build" in own else EXECUTABLE
    else:
        language = _language_of(source, own, languages)
    if source.with_neighbours and not path.is_dir():
        files.add_imports(path.parent, path.name, language)
    for extra in source.includes:
        if extra.is_dir():
            _Files(extra, extra.resolve(), files.content).add_folder(extra, f"{extra.name}/")
        else:
            files.add(extra, extra.name)
    content = files.content
    for name, data in content.items():
        if language is not EXECUTABLE or scripted:
            data = data.removeprefix(BOM_UTF8)
        if re.match(rb"#![^\n]*\r\n", data):
            data = data.replace(b"\r\n", b"\n")
        for old, new in source.substitutions:
            data = data.replace(old.encode(), new.encode())
        content[name] = data
    if scripted or language is EXECUTABLE:
        return Bundle(language, "run" if scripted else source.entry or path.name, content, ())
    return _arrange(source, language, content, own)


def _language_of(source: Source, names: list[str], languages: Languages) -> Language:
    if source.language:
        return languages.named(source.language)
    path = source.path
    entries = [source.entry] if source.entry else [name for name in names if is_entry(name, languages)]
    found = {each.name: each for name in entries or names if (each := languages.of_file(name))}
    if len(found) == 1:
        return found.popitem()[1]
    if found:
        raise JudgeError(f"{path} holds {' and '.join(found)} sources; call the one to start main.*")
    if path.is_dir():
        raise JudgeError(f"{path} holds no source file in a known language")
    with path.open("rb") as file:
        if file.read(4).startswith((b"\x7fELF", b"#!", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")):
            return EXECUTABLE
    endings = " ".join(dict.fromkeys(each.endings[0] for each in languages.all if each.endings))
    raise JudgeError(f"{path}: unknown language. Use one of the endings {endings}, or give --language.")


def _arrange(source: Source, language: Language, content: dict[str, bytes], own: list[str]) -> Bundle:
    sources = sorted((name for name in content if _has_ending(name, language.endings)), key=natural_key)
    mains = sorted((name for name in sources if _is_main(name)), key=lambda name: name.count("/"))
    if source.path.is_dir():
        candidates = [name for name in mains + sources if name in own or ("/" not in name and name in mains)]
    else:
        # The problem may supply the file to start, with the solution as a part that it calls.
        candidates = [extra.name for extra in source.includes if extra.name in mains] + own
    entry = source.entry or next(iter(candidates), "")
    if entry not in content:
        raise JudgeError(f"{source.path} has no {source.entry or f'{language.title} source'}")
    if language.imports == "python":
        sources = python_sources_in_use(entry, {name: content[name] for name in (entry, *sources)})
    imported = _included_by_others(content) if language.imports == "c" and len(sources) > 1 else set()
    ordered = [entry, *(name for name in sources if name != entry and name not in imported)]
    for position, name in enumerate(ordered):
        wanted = _name_for_compiler(name, content[name], language)
        if wanted not in content:
            content[wanted] = content.pop(name)
            ordered[position] = wanted
    return Bundle(language, ordered[0], content, tuple(ordered))


def _included_by_others(content: dict[str, bytes]) -> set[str]:
    """A C file that is included must not be compiled a second time."""
    return {
        os.path.normpath(os.path.join(os.path.dirname(name), wanted))
        for name, data in content.items()
        for wanted in SCANNERS["c"](data.decode(errors="replace"))
    }


def _name_for_compiler(name: str, data: bytes, language: Language) -> str:
    stem, ending = os.path.splitext(name)
    if language.imports == "none" and (not stem[0].isalnum() or stem.endswith("_test")) and "/" not in stem:
        stem = f"x{stem}x"  # Go takes such a name for an option, or passes over the file.
    if language.imports == "java" and (public := public_class(data.decode(errors="replace"))):
        stem = os.path.join(os.path.dirname(name), public)
    return stem + (ending if ending in language.endings or not language.endings else language.endings[0])


def _has_ending(name: str, endings: tuple[str, ...]) -> bool:
    ending = os.path.splitext(name)[1]
    return ending in endings or ending.lower() in endings


class _Files:
    def __init__(self, program: Path, links_within: Path, content: dict[str, bytes] | None = None) -> None:
        self.content = {} if content is None else content
        self._program = program
        self._links_within = links_within
        self._room = LARGEST_BUNDLE

    def add(self, path: Path, name: str) -> None:
        if not path.is_file():
            raise JudgeError(f"{path} is not a regular file")
        self._room -= path.stat().st_size
        if self._room < 0 or len(self.content) >= MOST_FILES:
            limit = f"{MOST_FILES} files and {format_size(LARGEST_BUNDLE)}"
            raise JudgeError(f"{self._program} is too large for a program; the limit is {limit}")
        self.content[name] = path.read_bytes()

    def add_folder(self, folder: Path, prefix: str, withheld: frozenset[Path] = frozenset()) -> None:
        for path in self._walk(folder):
            if not withheld or path.resolve() not in withheld:
                self.add(path, prefix + path.relative_to(folder).as_posix())

    def add_imports(self, folder: Path, entry: str, language: Language) -> None:
        endings = language.endings + language.headers
        pending = [entry]
        for name in pending:
            for wanted in SCANNERS[language.imports](self.content[name].decode("utf-8-sig", "replace")):
                base = "" if wanted.startswith("/") else os.path.dirname(name)
                relative = os.path.normpath(os.path.join(base, wanted.lstrip("/")))
                if re.match(r"\.\.(/|$)", relative) or not os.path.exists(folder / relative):
                    continue
                for path in self._walk(folder / relative) if wanted.endswith("/") else [folder / relative]:
                    found = path.relative_to(folder).as_posix()
                    real = Path(os.path.realpath(path))
                    if found not in self.content and _has_ending(real.name, endings) and self._is_own(real):
                        self.add(path, found)
                        pending.append(found)
                        if language.imports == "c" and _has_ending(found, language.headers):
                            pending += self._add_implementation(folder, found, language)

    def _add_implementation(self, folder: Path, header: str, language: Language) -> list[str]:
        """The source named like a header, unless that is a program of its own."""
        for name in (os.path.splitext(header)[0] + ending for ending in language.endings):
            real = Path(os.path.realpath(folder / name))
            if name not in self.content and _has_ending(real.name, language.endings) and self._is_own(real):
                self.add(real, name)
                if not re.search(rb"\bmain\s*\(", self.content[name]):
                    return [name]
                del self.content[name]
        return []

    def _walk(self, folder: Path) -> Iterator[Path]:
        for parent, folders, names in os.walk(folder):
            folders[:] = sorted(name for name in folders if not is_clutter(name))
            for name in sorted(names):
                real = Path(os.path.realpath(Path(parent, name)))
                if not is_clutter(name) and not is_case_file(real.name) and self._is_own(real):
                    yield Path(parent, name)

    def _is_own(self, real: Path) -> bool:
        return real.is_relative_to(self._links_within) and real.is_file()

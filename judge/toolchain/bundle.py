"""Gathering the files of a program. Only these are ever shown to its compiler, or to the program."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Container, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from judge.files.digests import digest_files, digest_of
from judge.files.names import natural_key
from judge.model.errors import JudgeError
from judge.model.source import Source
from judge.toolchain.access import FileAccess
from judge.toolchain.collector import Collector, has_ending
from judge.toolchain.imports import Imports
from judge.toolchain.languages import EXECUTABLE, Language, Languages
from judge.toolchain.syntax import text_of

_SCRIPTED = EXECUTABLE._replace(build=("./build",))
# These start an ELF file, a script, and the two kinds of macOS binary.
_EXECUTABLE_MARKS = (b"\x7fELF", b"#!", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


class Bundle(NamedTuple):
    language: Language
    entry: str
    files: dict[str, bytes]
    sources: tuple[str, ...]
    """These are given to the compiler, the entry first."""
    flags: tuple[str, ...] = ()
    supplied: frozenset[str] = frozenset()
    """The names of the files that are not the author's own: the problem's, or a library's."""
    paths: Mapping[str, str] = MappingProxyType({})
    """Where each file was read. One that the judge made up has no path."""
    search: tuple[tuple[str, str], ...] = ()
    """The folders in which a C compiler must look for headers, each after its option."""
    withheld: Mapping[str, str] = MappingProxyType({})
    """For each header or module that did not come along, a sentence that says why."""
    spare: tuple[str, ...] = ()
    """These sources are built only if the program needs them. The likeliest come first."""
    unnamed: frozenset[str] = frozenset()
    """These files came along only in case the program works out their names."""
    control: "Bundle | None" = None
    """Its driver, joined with a submission that is no student's. What fails there is the driver's fault."""
    make: tuple[str, ...] = ()
    """Where a Makefile builds it, these are the arguments of `make`. The last is the program."""
    originals: Mapping[str, bytes] = MappingProxyType({})
    """For a check of the source: the author's files before a driver changed them."""

    @property
    def own_files(self) -> list[str]:
        return [name for name in self.files if name not in self.supplied]

    @property
    def jars(self) -> list[str]:
        return [name for name in self.files if name.endswith(".jar") and name in self.supplied]

    def text(self, name: str) -> str:
        return text_of(self.files[name])

    def with_names(self, names: Mapping[str, str]) -> "Bundle":
        """Keeps only the files that are keys of `names`, and renames each to its value."""
        return self._replace(
            entry=names.get(self.entry, self.entry),
            files={new: self.files[old] for old, new in names.items()},
            sources=tuple(names[name] for name in self.sources if name in names),
            spare=tuple(names[name] for name in self.spare if name in names),
            supplied=frozenset(names[name] for name in self.supplied if name in names),
            unnamed=frozenset(names[name] for name in self.unnamed if name in names),
            paths={names[name]: path for name, path in self.paths.items() if name in names},
            originals={names[name]: data for name, data in self.originals.items() if name in names},
        )

    def without(self, names: Container[str]) -> "Bundle":
        """The entry always stays."""
        return self.with_names({name: name for name in self.files if name == self.entry or name not in names})

    def renamed(self, old: str, new: str) -> "Bundle":
        """The file replaces any that had its new name."""
        return self.with_names({name: name for name in self.files if name != new} | {old: new})

    def with_class_path(self) -> "Bundle":
        """Tells a compiler for the JVM of the jars."""
        if not self.jars or "{main_class}" not in self.language.run:
            return self
        return self._replace(flags=("-cp", ":".join([*self.jars, "."]), *self.flags))

    def listed_files(self, unused: Container[str] = ()) -> tuple[str, ...]:
        """Lists what a result says that the program is made of, without the folders that all share."""
        names = [name for name in self.own_files if name not in self.unnamed and name not in unused]
        shared = os.path.commonpath([os.path.dirname(name) for name in names] or [""])
        return tuple(name.removeprefix(f"{shared}/") for name in names)

    def content_digest(self) -> str:
        """Names what the author's files hold, whatever they are called."""
        return digest_of(sorted(digest_files({"": self.files[name]}) for name in self.own_files))

    def installed_modules(self) -> list[str]:
        """Lists what a Python program imports from outside itself."""
        modules = set()
        for name in self.files:
            if has_ending(name, self.language.endings):
                modules.update(self.language.syntax.modules(self.text(name)))
        for name in self.files.keys() - self.unnamed:
            modules.difference_update(name.removesuffix(".py").split("/"))
        return sorted(modules)


def notes_on(withheld: Mapping[str, str], failure: str) -> list[str]:
    """Says why each file that a failure names was withheld."""
    return [note for name, note in withheld.items() if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", failure)]


def is_entry(name: str, languages: Languages) -> bool:
    return is_main(name) and languages.of_file(name) is not None


def is_main(name: str) -> bool:
    return os.path.splitext(os.path.basename(name))[0].lower() in ("main", "__main__")


def sample_bundle(language: Language) -> Bundle:
    """Bundles the language's own program for a + b."""
    code = language.sample.encode()
    name = _name_for_compiler("sample", code, language)
    return Bundle(language, name, {name: code}, (name,))


class Gathering:
    """A program's own files tell its language, which decides its flags and driver, and so what it needs."""

    def __init__(self, source: Source, languages: Languages, access: FileAccess) -> None:
        self._collector = Collector(source, access)
        own = self._collector.add_own_files()
        if source.scripts and source.path.is_dir() and ("build" in own or "run" in own):
            self.language, entry = _SCRIPTED if "build" in own else EXECUTABLE, "run"
        else:
            self.language = _language_of(source, own, languages)
            entry = own[0] if source.files else source.entry or _find_entry(source, self.language, own)
        self._entry = os.path.normpath(os.path.join(self._collector.base, entry))
        for extra in source.includes:
            self._collector.add_supplied(extra)

    def bundle(self, more_flags: Sequence[str] = (), caller: str | None = None) -> Bundle:
        """For a solution, `caller` is the code of its driver or tests, and is empty if it has none.

        Any other program has no spare sources, as it may be exported to another judge.
        """
        collector, source, language = self._collector, self._collector.source, self.language
        if language.name == EXECUTABLE.name:
            return _bundle_of(collector, language, self._entry)
        if self._entry not in collector.files:
            raise JudgeError(f"{source.path} has no {source.entry or f'{language.title} source'}")
        standard = language.standards.get((source.language or "").strip().lower(), "")
        flags, given = (*standard.split(), *source.flags, *more_flags), len(collector.files)
        imports = Imports(collector, language, self._entry, caller)
        imports.add_all(flags)
        found = [] if caller is None else list(collector.files)[given:]
        bundle = _bundle_of(collector, language, self._entry)._replace(
            flags=flags,
            search=tuple((option, collector.name_of(folder)) for option, folder in imports.search_options()),
            withheld=imports.withheld,
            spare=tuple(map(collector.name_of, found)),
            unnamed=frozenset(map(collector.name_of, imports.unnamed)),
        )
        return ready_to_compile(bundle)


def gather(source: Source, languages: Languages, access: FileAccess | None = None) -> Bundle:
    return Gathering(source, languages, access or FileAccess(source)).bundle()


def supplied_bundle(paths: Sequence[Path], language: Language) -> Bundle:
    """Gathers files that a problem adds to every solution. A main.* among them is the entry."""
    source = Source(paths[0].parent)
    collector = Collector(source, FileAccess(source))
    for path in paths:
        collector.add_supplied(path)
    mains = [path.name for path in paths if is_main(path.name) and has_ending(path.name, language.endings)]
    bundle = _bundle_of(collector, language, collector.base)
    return bundle._replace(entry=mains[0] if mains else "")


def _bundle_of(collector: Collector, language: Language, entry: str) -> Bundle:
    names = {place: collector.name_of(place) for place in collector.files}
    return Bundle(
        language,
        collector.name_of(entry),
        {names[place]: _prepared(data, collector.source) for place, data in collector.files.items()},
        (),
        supplied=frozenset(names[place] for place in collector.supplied),
        paths={names[place]: path for place, path in collector.paths.items()},
    )


def _prepared(data: bytes, source: Source) -> bytes:
    data = data.removeprefix(BOM_UTF8)
    if data.startswith(b"#!") and re.match(rb"#![^\n]*\r\n", data):
        data = data.replace(b"\r\n", b"\n")
    for old, new in source.substitutions:
        data = data.replace(old.encode(), new.encode())
    return data


def _language_of(source: Source, names: list[str], languages: Languages) -> Language:
    if source.language:
        return languages.named(source.language)
    path = source.path
    entries = [source.entry] if source.entry else [name for name in names if is_entry(name, languages)]
    found = {}
    for name in entries or names:
        if language := languages.of_file(name):
            found[language.name] = language
    if len(found) == 1:
        return found.popitem()[1]
    if found:
        raise JudgeError(f"{path} holds {' and '.join(found)} sources; call the one to start main.*")
    if path.is_dir():
        raise JudgeError(f"{path} holds no source file in a known language")
    with path.open("rb") as file:
        if file.read(4).startswith(_EXECUTABLE_MARKS):
            return EXECUTABLE
    endings = " ".join(languages.usual_endings)
    raise JudgeError(
        f"{path}: unknown language. Rename it to end in one of {endings}, or give --language to 'judge run'."
    )


def _find_entry(source: Source, language: Language, own: list[str]) -> str:
    if not source.path.is_dir() and len(own) == 1:
        return own[0]
    sources = sorted((name for name in own if has_ending(name, language.endings)), key=natural_key)
    mains = sorted(filter(is_main, sources), key=lambda name: name.count("/"))
    return [*mains, *sources, ""][0]


def ready_to_compile(bundle: Bundle, *also_used: str) -> Bundle:
    """Puts the sources in order, under the names that the compiler wants."""
    language, syntax = bundle.language, bundle.language.syntax
    sources = sorted((name for name in bundle.files if has_ending(name, language.endings)), key=natural_key)
    used = [bundle.entry]
    for start in (bundle.entry, *also_used):
        used += syntax.to_compile(start, sources, bundle.files)
    # A source that another includes is never compiled alone.
    spare = tuple(name for name in bundle.spare if name in used and syntax.links and name != bundle.entry)
    given = tuple(name for name in dict.fromkeys(used) if name not in spare)
    files, names = dict(bundle.files), {name: name for name in bundle.files}
    for name in dict.fromkeys(used):
        files[name] = syntax.recoded(files[name])
        wanted = _name_for_compiler(name, files[name], language)
        if wanted not in names.values():
            names[name] = wanted
    return bundle._replace(files=files, sources=given, spare=spare).with_names(names)


def _name_for_compiler(name: str, data: bytes, language: Language) -> str:
    stem, ending = os.path.splitext(name)
    if language.endings and ending not in language.endings:
        ending = language.endings[0]
    return language.syntax.file_stem(stem, data) + ending

"""Gathering the files of a program. Only these are ever shown to its compiler, or to the program."""

import os
import re
from codecs import BOM_UTF8
from typing import NamedTuple

from judge.files.digests import digest_files, digest_of
from judge.files.names import natural_key
from judge.model.errors import JudgeError
from judge.model.source import Source
from judge.toolchain.collector import Collector, has_ending
from judge.toolchain.languages import EXECUTABLE, Language, Languages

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

    def content_digest(self) -> str:
        """Names what the files hold, whatever they are called."""
        return digest_of(sorted(digest_files({"": data}) for data in self.files.values()))

    def installed_modules(self) -> list[str]:
        """Lists what a Python program imports from outside itself."""
        modules = set()
        for name in self.sources:
            modules.update(self.language.syntax.modules(self.files[name].decode(errors="replace")))
        for name in self.files:
            modules.difference_update(name.removesuffix(".py").split("/"))
        return sorted(modules)


def is_entry(name: str, languages: Languages) -> bool:
    return _is_main(name) and languages.of_file(name) is not None


def _is_main(name: str) -> bool:
    return os.path.splitext(os.path.basename(name))[0].lower() in ("main", "__main__")


def sample_bundle(language: Language) -> Bundle:
    """Bundles the language's own program for a + b."""
    code = language.sample.encode()
    name = _name_for_compiler("sample", code, language)
    return Bundle(language, name, {name: code}, (name,))


def gather(source: Source, languages: Languages) -> Bundle:
    path = source.path
    if not source.files and not path.exists():
        raise JudgeError(f"{path}: no such file or folder")
    is_folder = path.is_dir()
    collector = Collector(path, source.links_within or (path if is_folder else path.parent))
    if source.files:
        for name, file in source.files:
            collector.add(file, name)
    elif is_folder:
        collector.add_folder(path, "", source.withheld)
    else:
        collector.add(path, path.name)
    own = list(collector.files)
    if source.scripts and is_folder and ("build" in own or "run" in own):
        source = source._replace(entry="run")
        language = _SCRIPTED if "build" in own else EXECUTABLE
    else:
        language = _language_of(source, own, languages)
    if source.with_neighbours and not is_folder and not source.files:
        collector.add_imports(path.parent, path.name, language)
    for extra in source.includes:
        if extra.is_dir():
            Collector(extra, extra, collector.files).add_folder(extra, f"{extra.name}/")
        else:
            collector.add(extra, extra.name)
    files = {name: _prepared(data, source) for name, data in collector.files.items()}
    if language.name == EXECUTABLE.name:
        return Bundle(language, source.entry or path.name, files, ())
    return _arrange(source, language, files, own)


def _prepared(data: bytes, source: Source) -> bytes:
    data = data.removeprefix(BOM_UTF8)
    if re.match(rb"#![^\n]*\r\n", data):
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
    endings = " ".join(dict.fromkeys(each.endings[0] for each in languages.all if each.endings))
    raise JudgeError(f"{path}: unknown language. Use one of the endings {endings}, or give --language.")


def _arrange(source: Source, language: Language, files: dict[str, bytes], own: list[str]) -> Bundle:
    """Puts the sources in order, under the names that the compiler wants."""
    sources = sorted((name for name in files if has_ending(name, language.endings)), key=natural_key)
    entry = source.entry or _find_entry(source, sources, own)
    if entry not in files:
        raise JudgeError(f"{source.path} has no {source.entry or f'{language.title} source'}")
    others = [name for name in language.syntax.to_compile(entry, sources, files) if name != entry]
    compiled = []
    for name in (entry, *others):
        data = language.syntax.recoded(files.pop(name))
        wanted = _name_for_compiler(name, data, language)
        compiled.append(name if wanted in files else wanted)
        files[compiled[-1]] = data
    standard = language.standards.get((source.language or "").strip().lower(), "")
    flags = (*standard.split(), *source.flags)
    supplied = frozenset(extra.name for extra in source.includes)
    return Bundle(language, compiled[0], files, tuple(compiled), flags, supplied)


def _find_entry(source: Source, sources: list[str], own: list[str]) -> str:
    """The problem may supply the file to start, with the solution as a part that it calls."""
    mains = sorted(filter(_is_main, sources), key=lambda name: name.count("/"))
    if source.files or source.path.is_dir():
        candidates = [name for name in mains if name in own or "/" not in name]
        candidates += [name for name in sources if name in own]
    else:
        candidates = [extra.name for extra in source.includes if extra.name in mains] + own
    return candidates[0] if candidates else ""


def _name_for_compiler(name: str, data: bytes, language: Language) -> str:
    stem, ending = os.path.splitext(name)
    if language.endings and ending not in language.endings:
        ending = language.endings[0]
    return language.syntax.file_stem(stem, data) + ending

"""The languages: those that ship, and the user's own on top."""

import os
import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from judge.files.yaml_files import read_document, read_yaml
from judge.files.yaml_nodes import Node
from judge.model.errors import JudgeError, suggestion
from judge.toolchain.syntax import SYNTAXES, Syntax

_FLAGS = "{flags}"
_COMMANDS = ("locate", "version", "build", "build_several", "prepare", "precompile", "run")


class Language(NamedTuple):
    name: str
    title: str = ""
    aliases: tuple[str, ...] = ()
    endings: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    imports: str = "none"
    tools: tuple[str, ...] = ()
    package: str = ""
    locate: tuple[str, ...] = ()
    version: tuple[str, ...] = ()
    oldest: str = ""
    reads: tuple[str, ...] = ()
    build: tuple[str, ...] = ()
    build_several: tuple[str, ...] = ()
    build_environment: Mapping[str, str] = MappingProxyType({})
    prepare: tuple[str, ...] = ()
    precompile: tuple[str, ...] = ()
    precompiled_header: str = ""
    static_library: str = ""
    run: tuple[str, ...] = ()
    environment: Mapping[str, str] = MappingProxyType({})
    warm: bool = False
    out_of_memory: tuple[int, str] | None = None
    exception: str = ""
    thread_exception: str = ""
    dependency_variable: str = ""
    sample: str = ""
    standards: Mapping[str, str] = MappingProxyType({})
    investigate: Mapping[str, str] = MappingProxyType({})

    @property
    def syntax(self) -> Syntax:
        return SYNTAXES[self.imports]

    def exception_in(self, stderr: str) -> str | None:
        """The last uncaught exception that this language's runtime reported."""
        found = re.findall(self.exception, stderr, re.MULTILINE) if self.exception else None
        return str(found[-1]).strip() if found else None


EXECUTABLE = Language("executable", "executable", run=("{folder}/{entry}",))


class Languages:
    def __init__(self) -> None:
        self.all = _read_languages(tuple((path, read_document(path)) for path in _language_files()))

    def named(self, name: str) -> Language:
        known = {alias: each for each in self.all for alias in each.standards}
        known |= {alias: each for each in (*self.all, EXECUTABLE) for alias in (each.name, *each.aliases)}
        if language := known.get(name.strip().lower()):
            return language
        raise JudgeError(f"unknown language '{name}'. {suggestion(name, [each.name for each in self.all])}")

    def named_at(self, name: str, node: Node) -> Language:
        """An error names the place in a file."""
        try:
            return self.named(name)
        except JudgeError as error:
            raise node.error(str(error)) from None

    @property
    def usual_endings(self) -> list[str]:
        return list(dict.fromkeys(each.endings[0] for each in self.all if each.endings))

    def is_code(self, name: str) -> bool:
        """Tells whether a file is a source or a header."""
        ending = os.path.splitext(name)[1].lower()
        return bool(self.of_file(name)) or any(ending in each.headers for each in self.all)

    def of_file(self, name: str) -> Language | None:
        """By its ending. Letter case matters only where it tells languages apart, as `.c` and `.C` do."""
        ending = os.path.splitext(name)[1]
        for form in (ending, ending.lower()):
            for language in self.all:
                if form in language.endings:
                    return language
        return None


def _language_files() -> list[Path]:
    files = [Path(__file__).with_name("languages.yaml")]
    config = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    if os.path.isfile(personal := os.path.join(config, "judge", "languages.yaml")):
        files.append(Path(personal))
    if named := os.environ.get("JUDGE_LANGUAGES"):
        files.append(Path(named))
    return files


@lru_cache(maxsize=1)
def _read_languages(files: tuple[tuple[Path, bytes], ...]) -> tuple[Language, ...]:
    """The files come with their content, so that an edit is noticed."""
    entries: dict[str, tuple[Node, dict[str, Node]]] = {}
    for path, _ in files:
        for name, node in read_yaml(path).mapping().items():
            shipped = entries.get(name.lower(), (node, {}))[1]
            own = node.mapping(Language._fields[1:])
            if "build" in own or "tools" in own:
                shipped.pop("build_several", None)  # It does what the replaced command did.
            entries[name.lower()] = node, shipped | own
    return tuple(_read_language(name, node, keys) for name, (node, keys) in entries.items())


def _read_language(name: str, node: Node, keys: dict[str, Node]) -> Language:
    if "run" not in keys:
        raise node.error(f"the language '{name}' needs a 'run' command")
    values = {key: _read_value(key, value) for key, value in keys.items()}
    return _with_place_for_flags(Language(name, title=name)._replace(**values))  # type: ignore[arg-type]


def _with_place_for_flags(language: Language) -> Language:
    """Flags go to the interpreter where the source itself is run, and else to the compiler."""
    if _FLAGS in language.build + language.run:
        return language
    for position, word in enumerate(language.run):
        if position and "{entry}" in word and language.imports != "c":
            return language._replace(run=(*language.run[:position], _FLAGS, *language.run[position:]))
    if not language.build:
        return language
    *words, last = language.build
    # A C compiler wants its libraries after the sources. Others take no option after them.
    if language.imports != "c" and ("{sources}" in last or "{entry}" in last):
        return language._replace(build=(*words, _FLAGS, last))
    return language._replace(build=(*words, last, _FLAGS))


def _read_value(key: str, node: Node) -> object:
    if key in _COMMANDS and isinstance(node.value, str):
        return tuple(node.value.split())
    if key in ("environment", "build_environment", "standards", "investigate"):
        return {name: value.text() for name, value in node.mapping().items()}
    if key == "out_of_memory":
        sign = node.mapping(("status", "says"))
        if len(sign) < 2:
            raise node.error("give both 'status' and 'says'")
        return sign["status"].integer(-64, 255), sign["says"].text()
    if key == "imports":
        return node.choice(SYNTAXES)
    if key == "warm":
        return node.flag()
    if isinstance(Language._field_defaults[key], tuple):
        return node.texts()
    return node.text()

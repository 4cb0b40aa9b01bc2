"""A user's own include paths and flags, from the command line and from judge.yaml."""

import os
import re
import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.files.yaml_files import read_yaml
from judge.files.yaml_nodes import Node
from judge.model.errors import JudgeError
from judge.toolchain.languages import Language, Languages

SETTINGS_FILE = "judge.yaml"
_INCLUDE_FLAG = r"(?s)(?:-I|-isystem|-iquote)(.*)"
_C_FLAG = r"-(?:D|std=|O[0-9gs]|W[a-z]|f[a-z]|g$|ansi$|pedantic|include$)"


class Flags(NamedTuple):
    language: str
    """It is empty where the user named none."""
    words: tuple[str, ...]

    def suit(self, language: Language) -> bool:
        """A `-DLOCAL` that names no language is not meant for the Python oracle beside a C++ solution."""
        if self.language:
            return self.language == language.name
        if language.syntax.is_script:
            return False  # An interpreter may take a compiler's flag for its own, as Python does `-march`.
        return language.syntax.takes_c_flags or not any(re.match(_C_FLAG, word) for word in self.words)


class BuildSettings(NamedTuple):
    include_paths: tuple[Path, ...] = ()
    flags: tuple[Flags, ...] = ()
    private: frozenset[str] = frozenset()
    """Real paths, such as those of a class's work, that an include path above them does not open."""

    def flags_for(self, language: Language) -> list[str]:
        return [word for each in self.flags if each.suit(language) for word in each.words]


NO_SETTINGS = BuildSettings()


def find_settings_file(graded: Sequence[Path] = ()) -> Path | None:
    """Finds the nearest one. A student could have written any that is not above all the `graded` paths."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        is_above = all(folder in path.resolve().parents for path in graded)
        if is_above and os.path.isfile(folder / SETTINGS_FILE):
            return Path(os.path.relpath(folder / SETTINGS_FILE))
    return None


def read_settings(
    file: Path | None, include: Iterable[str], flags: Iterable[str], languages: Languages
) -> BuildSettings:
    """The command line wins: its folders are searched first, and its flags come last."""
    folders = [_folder(Path(), name, "-I") for name in include]
    all_flags = []
    if file:
        keys = read_yaml(file).mapping(("include", "flags"))
        for node in keys["include"].items():
            folders.append(_folder(file.parent, node.text(), f"{node.file}:{node.line}"))
        for language, words in read_flags(keys["flags"], languages).items():
            all_flags.append(Flags(language, _without_folders(words, file.parent, str(file), folders)))
    for text in flags:
        language = ""
        if named := re.fullmatch(r"(?s)\s*(\w[\w+#-]*)\s*:(.*)", text):
            language, text = languages.named(named[1]).name, named[2]
        try:
            words = tuple(shlex.split(text))
        except ValueError as error:
            raise JudgeError(f"--flags: {str(error).lower()}") from None
        all_flags.append(Flags(language, _without_folders(words, Path(), "--flags", folders)))
    return BuildSettings(tuple(dict.fromkeys(folders)), tuple(all_flags))


def read_flags(node: Node, languages: Languages) -> dict[str, tuple[str, ...]]:
    """Reads `{cpp: -DLOCAL -O0}`, where a list of words may stand for the text."""
    if not isinstance(node.value, dict | None):
        raise node.error("name the language of these flags, as in 'flags: {cpp: -std=c++17}'")
    flags: dict[str, tuple[str, ...]] = {}
    for name, entry in node.mapping().items():
        words = [word for item in entry.items() for word in item.parse(shlex.split)]
        language = languages.named_at(name, entry).name
        flags[language] = (*flags.get(language, ()), *words)
    return flags


def _without_folders(words: Iterable[str], base: Path, where: str, folders: list[Path]) -> tuple[str, ...]:
    """Moves each `-I` to the folders, since the compiler sees only the files that the judge gathers."""
    others = []
    words = iter(words)
    for word in words:
        if option := re.fullmatch(_INCLUDE_FLAG, word):
            folders.append(_folder(base, option[1] or next(words, ""), where))
        else:
            others.append(word)
    return tuple(others)


def _folder(base: Path, name: str, where: str) -> Path:
    path = base / os.path.expanduser(name.strip())
    if not name.strip() or not os.path.isdir(path):
        raise JudgeError(f"{where}: there is no folder '{name}' to include from")
    return path.resolve()

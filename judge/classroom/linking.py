"""Which of a hand-in's files a program needs.

A source's imports are followed first, as `judge run` follows them. Where a language links sources that
never name each other, one is then added if it defines something that the program mentions and lacks.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from functools import cache

from judge.files.cleaning import read_start
from judge.files.names import is_case_file
from judge.model.limits import MIB
from judge.toolchain.collector import has_ending
from judge.toolchain.languages import Language, Languages
from judge.toolchain.syntax import without_comments

_LONGEST_SCANNED = MIB
_SCRIPTED = ("python", "javascript")
_LINKED_BY_NAME = ("c", "java")
_JAVA_TYPE = re.compile(r"\b(?:class|interface|enum|record)\s+(\w+)")
_C_FUNCTION = re.compile(r"\b((?:\w+::)?\w+)\s{0,9}\([^;{}]{0,999}\{")
_C_VARIABLE = re.compile(r"\b(\w+)(?:\[\w*\])*\s*[=;]")


class Linker:
    def __init__(self, paths: Mapping[str, str], languages: Languages, aside: Container[str] = ()) -> None:
        """`paths` gives each file's place on disk, by its name. One that is `aside` needs an import."""
        self._aside = aside
        self._paths = paths
        self.language = cache(languages.of_file)
        self._text = cache(lambda name: read_start(paths[name], _LONGEST_SCANNED))
        self._code = cache(lambda name: without_comments(self._text(name)))
        self._defined = cache(self._find_defined)
        self._parts = cache(self._find_parts)
        self._below: dict[str, list[str]] = defaultdict(list)
        for name in sorted(paths, key=lambda name: (name.count("/"), name)):
            for folder in folders_of(name):
                self._below[folder].append(name)

    def can_start(self, name: str) -> bool:
        return self.is_script(name) or bool(re.search(r"\bmain\s*\(", self._code(name)))

    def is_script(self, name: str) -> bool:
        language = self.language(name)
        return bool(language and language.imports in _SCRIPTED)

    def project(self, name: str) -> str:
        """Gives the folder in which a source's other files are looked for."""
        folders = name.split("/")[:-1]
        if "src" in folders:
            return "/".join(folders[: len(folders) - 1 - folders[::-1].index("src")])
        if name.endswith(".java") and (package := re.search(r"\bpackage\s+([\w.]+)", self._code(name))):
            packages = package[1].split(".")
            if folders[-len(packages) :] == packages:
                return "/".join(folders[: -len(packages)])
        return "/".join(folders)

    def below(self, folder: str) -> list[str]:
        return self._below.get(folder, [])

    def needed_by(self, entry: str, only_named: bool = False) -> list[str]:
        """Lists the entry first. With `only_named`, a file counts only where an import gives its path."""
        language = self.language(entry)
        needed = {entry: None}
        if not language or len(self._paths) == 1:
            return [entry]
        project = None if only_named else self.project(entry)
        roots = [posixpath.dirname(entry), self.project(entry)]
        pending = [entry]
        while pending:
            for name in pending:
                for used in self._imported_by(name, language, roots, project):
                    if used not in needed:
                        needed[used] = None
                        pending.append(used)
            pending = [] if project is None else self._linked(list(needed), language, project)
            needed |= dict.fromkeys(pending)
        return list(needed)

    def _imported_by(
        self, importer: str, language: Language, roots: list[str], project: str | None
    ) -> Iterator[str]:
        endings = language.endings + language.headers
        for wanted in language.syntax.imports(self._text(importer)):
            found = self._at_path(wanted, roots if wanted.startswith("/") else [posixpath.dirname(importer)])
            if not found and project is not None and language.imports in _LINKED_BY_NAME:
                found = self._anywhere(wanted, project)
            for name in found:
                if has_ending(name, endings) or (name == found[0] and language.syntax.has_headers):
                    yield name
        if has_ending(importer, language.headers):
            stem = posixpath.splitext(importer)[0]
            found = [stem + ending for ending in language.endings if stem + ending in self._paths]
            yield from [name for name in found if not self.can_start(name)][:1]

    def _at_path(self, wanted: str, folders: list[str]) -> list[str]:
        for folder in folders:
            name = posixpath.normpath(posixpath.join(folder, wanted.strip("/")))
            if wanted.endswith("/") and name in self._below:
                return [each for each in self._below[name] if not each.endswith("Test.java")]
            if name in self._paths:
                return [name]
        return []

    def _anywhere(self, wanted: str, project: str) -> list[str]:
        for folder in (project, posixpath.join(posixpath.dirname(project), "include")):
            for name in self.below(folder):
                if f"/{name}".endswith(f"/{wanted}") and name not in self._aside:
                    return [name]
        return []

    def _linked(self, needed: list[str], language: Language, project: str) -> list[str]:
        """Gives sources without a `main` that the program needs, though it does not import them."""
        if language.imports in (*_SCRIPTED, "rust"):
            return []
        parts = [name for name in self._parts(project, language.name) if name not in needed]
        if not parts:
            return []
        if language.imports not in _LINKED_BY_NAME:
            is_main = posixpath.basename(needed[0]).lower().startswith("main.")
            return parts if is_main or self.can_start(needed[0]) else []
        defined = set[str]().union(*(self._defined(name) for name in needed))
        code = " ".join(map(self._code, needed))
        word = r"\b(\w+)" if language.imports == "java" else r"\b(?:(?:class|struct)\s+(\w+)|(\w+)\s*\()"
        mentioned = {match[match.lastindex or 0] for match in re.finditer(word, code)}
        stems = {_stem(name) for name in needed if has_ending(name, language.headers)}
        externs = " ".join(re.findall(r"\bextern\b[^;{(]{0,999};", code))
        variables = set(_C_VARIABLE.findall(externs))
        linked = []
        for name in sorted(parts, key=lambda name: _stem(name) not in stems):
            own = self._defined(name)
            is_wanted = _stem(name) in stems or any(each.split("::")[0] in mentioned for each in own)
            if variables and not own:
                is_wanted |= bool(variables.intersection(_C_VARIABLE.findall(self._code(name))))
            # An earlier version of a file defines the same things again.
            if is_wanted and len(own & defined) * 2 <= len(own):
                linked.append(name)
                defined |= own
        return linked

    def _find_parts(self, project: str, language_name: str) -> list[str]:
        """A folder further down that has a program of its own keeps its sources to itself."""
        sources = []
        for name in self.below(project):
            language = self.language(name)
            if language and language.name == language_name and name not in self._aside:
                sources.append(name)
        taken = {self.project(name) for name in sources if self.can_start(name)} - {project}
        return [name for name in sources if not self.can_start(name) and self.project(name) not in taken]

    def _find_defined(self, name: str) -> set[str]:
        """Gives the types of a Java source, or the functions that another offers to the linker."""
        if name.endswith(".java"):
            return set(_JAVA_TYPE.findall(self._code(name)))
        code = re.sub(r"(?m)^\s*#.*|\b(?:namespace[\w\s:]{0,99}|extern\s+)\{", ";", self._code(name))
        defined, depth = set(), 0
        for piece in re.findall(r"[^{};]*[{};]", code + ";"):
            if depth == 0 and not re.search(r"\bstatic\b", piece):
                defined.update(_C_FUNCTION.findall(piece)[:1])
            depth = max(0, depth + {"{": 1, "}": -1, ";": 0}[piece[-1]])
        return defined

    def opened_by(self, needed: list[str]) -> list[str]:
        """Lists what the program's text names in quotes, such as a table, or a module for importlib."""
        quoted = {"package.json", "go.mod"}
        for name in needed:
            for literal in re.findall(r"""["']([\w./ {}%-]{1,200})(?=["'])""", self._text(name)):
                quoted.update(literal.split("/"))
        project = self.project(needed[0])
        opened = []
        for name in self.below(project):
            first = name.removeprefix(project).lstrip("/").partition("/")[0]
            is_named = first in quoted or (self.is_script(name) and _stem(first) in quoted)
            if is_named and name not in needed and (self.is_script(name) or not self.language(name)):
                opened.append(name)
        return [name for name in opened if not is_case_file(posixpath.basename(name))]


def folders_of(name: str) -> list[str]:
    """Lists the folders that hold a file, from the nearest to the hand-in's own, which is empty."""
    parts = name.split("/")
    return ["/".join(parts[:depth]) for depth in reversed(range(len(parts)))]


def _stem(name: str) -> str:
    return posixpath.splitext(posixpath.basename(name))[0]

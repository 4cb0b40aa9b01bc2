"""Finding a language's compiler and runtime on this machine, and what they need to read."""

import os
import re
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from glob import escape, glob
from pathlib import Path

from judge.files.cache import FolderCache
from judge.files.digests import digest_of
from judge.files.names import natural_key
from judge.model.errors import JudgeError
from judge.toolchain.identity import stamps, tree_stamps
from judge.toolchain.languages import Language

_PARTS_OF_AN_INSTALLATION = ("bin", "lib", "lib64", "libexec", "include")
# A compiler that brings its own C library, as conda-forge's do, keeps it in a folder named for its target.
_TARGET_FOLDERS = ("{home}/*-linux-*",)
# These stand in for a tool, and want a cache or a configuration that the sandbox hides.
_PROXIES = ("ccache", "rustup")


class MissingTool(JudgeError):
    pass


class Tools:
    def __init__(self, language: Language) -> None:
        self._language = language
        self.paths: list[str] = []
        self.reads: list[str] = []
        for name in language.tools:
            if name == "{python}":
                self.paths.append(sys.executable)
                self.reads += _own_interpreter() + _matching(language.reads, sys.base_prefix)
            else:
                self.paths.append(_find(name, language))
                self.reads += _installation(self.paths[-1], language)
        self.placeholders = {"tool": self.paths[0], "runtime": self.paths[-1]} if self.paths else {}
        folders = [*map(os.path.dirname, self.paths), "/usr/local/bin", "/usr/bin", "/bin"]
        self.search_path = ":".join(dict.fromkeys(folders))
        # The toolchain's own folders change only along with its programs.
        patterns = [pattern for pattern in language.reads if "{home}" not in pattern]
        added = [path for path in _matching(patterns, "") if not path.endswith("-packages")]
        self.installation_digest = digest_of(stamps(self.paths), tree_stamps(added))
        self.identity = digest_of(self.installation_digest, language)

    @cached_property
    def packages_digest(self) -> str:
        """Changes with any file of the packages that a Python program could import."""
        folders = [path for path in self.reads if path.endswith("-packages")]
        return digest_of(tree_stamps(folders))

    def find(self, name: str) -> str | None:
        """Gives the path of another program of this toolchain."""
        return shutil.which(name, path=self.search_path)

    @cached_property
    def links_statically(self) -> bool:
        """A static program starts twice as fast, but not every system has the libraries."""
        if not self._language.static_library:
            return False
        libraries = {self._language.static_library, "libc.a"}
        return all(os.path.isabs(_ask([self.paths[0], f"-print-file-name={name}"])) for name in libraries)

    def chosen(self, words: Iterable[str]) -> tuple[str, ...]:
        """Of `-a|-b`, gives the first flag that a C compiler takes, or else the last, which may be empty."""
        kept = []
        for word in words:
            if self._language.imports == "c" and re.fullmatch(r"-\S*\|\S*", word):
                *wishes, last = word.split("|")
                kept += next(filter(self._takes, wishes), last).split()
            else:
                kept.append(word)
        return tuple(kept)

    @cached_property
    def age_warning(self) -> str:
        """Says so if the compiler is older than the language's `oldest`."""
        language = self._language
        if not (language.version and language.oldest):
            return ""
        said = self._answer(fill(language.version, self.placeholders))
        found = re.search(r"(?m)\d+(?:\.\d+)+|^\d+$", said or "")
        if not found or natural_key(found[0]) >= natural_key(language.oldest):
            return ""
        return (
            f"{self.paths[0]} is version {found[0]}, which is too old for some right programs. "
            f"Install {language.oldest} or later."
        )

    def _takes(self, flag: str) -> bool:
        stage = ["-o", "empty"] if flag.startswith(("-Wl,", "-no-pie")) else ["-fsyntax-only"]
        source = f"empty{self._language.endings[0]}"
        return self._answer([self.paths[0], "-Werror", flag, *stage, source], source) is not None

    def _answer(self, argv: Sequence[str], source: str = "") -> str | None:
        """Asks each installation only once. Gives None if the command fails."""

        def ask(target: Path) -> None:
            if source:
                (target / source).write_text("int main(void) { return 0; }\n")
            status, output, errors = _run(argv, target, os.environ | {"PATH": self.search_path})
            if status < 0:
                raise JudgeError(f"{argv[0]} did not start, or was stopped")
            if status == 0:
                (target / "said").write_bytes(output + errors)

        said = FolderCache("prepared").get_or_make(digest_of(self.installation_digest, argv), ask) / "said"
        return said.read_text(errors="replace") if said.exists() else None


def with_prepared(words: Iterable[str], folder: Path | None) -> tuple[str, ...]:
    """Fills in `{prepared}`, and leaves out each word that names a file which could not be prepared."""
    kept = []
    for word in words:
        before, mark, name = word.partition("{prepared}")
        if not mark:
            kept.append(word)
        elif folder and os.path.exists(f"{folder}{name}"):
            kept.append(f"{before}{folder}{name}")
    return tuple(kept)


def fill(template: Iterable[str], values: Mapping[str, str | Sequence[str]]) -> tuple[str, ...]:
    """Puts values in place of `{names}`. A word that is just the name of a list becomes that list."""
    lists = {f"{{{name}}}": value for name, value in values.items() if not isinstance(value, str)}
    words: list[str] = []
    for word in template:
        if word in lists:
            words += lists[word]
        else:
            words.append(re.sub(r"\{(\w+)\}", lambda name: str(values.get(name[1], name[0])), word))
    return tuple(words)


def _find(name: str, language: Language) -> str:
    for folder in os.get_exec_path():
        path = os.path.join(folder, name)
        if not (os.path.isabs(path) and os.path.isfile(path) and os.access(path, os.X_OK)):
            continue
        if language.locate and (home := _ask(fill(language.locate, {"tool": path}))):
            path = os.path.join(home, "bin", os.path.basename(name))
        real = os.path.realpath(path)
        is_proxy = os.path.basename(real) in _PROXIES or "/shims/" in real
        if os.path.isfile(real) and not is_proxy:
            return _named_as_called(path, real)
    message = f"{language.title} needs '{name}', which is not on PATH."
    if language.package:
        message += f" Install it: on Debian or Ubuntu, 'apt install {language.package}'."
    raise MissingTool(message)


def _named_as_called(path: str, real: str) -> str:
    """clang++ is a link to clang, which tells from the name that it is called by whether to link C++."""
    if "++" not in os.path.basename(path) or "++" in os.path.basename(real):
        return real
    beside = os.path.join(os.path.dirname(real), "clang++")
    return beside if os.path.realpath(beside) == real else path


def _installation(tool: str, language: Language) -> list[str]:
    home = os.path.dirname(os.path.dirname(tool))
    reads = [tool]
    if home not in ("/", "/usr", os.path.expanduser("~")):
        reads += [os.path.join(home, part) for part in _PARTS_OF_AN_INSTALLATION]
        reads += _matching(_TARGET_FOLDERS, home)
    return reads + _matching(language.reads, home)


def _matching(patterns: Iterable[str], home: str) -> list[str]:
    return [path for pattern in fill(patterns, {"home": escape(home)}) for path in sorted(glob(pattern))]


def _ask(argv: Sequence[str]) -> str:
    """Gets what a tool says about itself. It runs far from users' files, which could configure it."""
    status, output, _ = _run(argv, Path("/"), os.environ)
    return os.fsdecode(output).strip() if status == 0 else ""


def _run(argv: Sequence[str], folder: Path, environment: Mapping[str, str]) -> tuple[int, bytes, bytes]:
    try:
        done = subprocess.run(argv, capture_output=True, cwd=folder, env=environment, input=b"", timeout=60)
    except (OSError, subprocess.TimeoutExpired):
        return -1, b"", b""
    return done.returncode, done.stdout, done.stderr


def _own_interpreter() -> list[str]:
    reads = [os.path.realpath(sys.executable), f"{sys.prefix}/pyvenv.cfg", *site.getsitepackages()]
    if site.ENABLE_USER_SITE:
        reads.append(site.getusersitepackages())
    libraries = os.path.dirname(os.path.dirname(os.__file__))
    return [*reads, libraries, os.path.join(sys.base_exec_prefix, sys.platlibdir)]

"""Finding a language's compiler and runtime on this machine, and what they need to read."""

import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from judge.model.errors import JudgeError
from judge.toolchain.languages import Language

_PARTS_OF_AN_INSTALLATION = ("bin", "lib", "lib64", "libexec", "include")


class MissingTool(JudgeError):
    pass


class Tools(NamedTuple):
    paths: tuple[str, ...]
    reads: tuple[str, ...]
    identity: str
    """Changes when the toolchain does."""

    @property
    def placeholders(self) -> dict[str, str]:
        return {"tool": self.paths[0], "runtime": self.paths[-1]} if self.paths else {}

    @property
    def search_path(self) -> str:
        return ":".join(
            dict.fromkeys([*map(os.path.dirname, self.paths), "/usr/local/bin", "/usr/bin", "/bin"])
        )


def fill(template: Iterable[str], values: Mapping[str, str | Sequence[str]]) -> tuple[str, ...]:
    """Puts values in place of `{names}`. A word that is just the name of a list becomes that list."""
    words: list[str] = []
    for word in template:
        whole = values.get(word[1:-1], word) if word[:1] + word[-1:] == "{}" else word
        if isinstance(whole, str):
            words.append(re.sub(r"\{(\w+)\}", lambda name: str(values.get(name[1], name[0])), word))
        else:
            words += whole
    return tuple(words)


def find_tools(language: Language) -> Tools:
    paths: list[str] = []
    reads: list[str] = []
    for name in language.tools:
        if name == "{python}":
            paths.append(sys.executable)
            reads += _own_interpreter()
            continue
        path = _find(name, language)
        home = os.path.dirname(os.path.dirname(path))
        paths.append(path)
        reads.append(path)
        if home not in ("/", "/usr", os.path.expanduser("~")):
            reads += [os.path.join(home, part) for part in _PARTS_OF_AN_INSTALLATION]
        if language.reads:
            from glob import escape, glob

            reads += [found for each in fill(language.reads, {"home": escape(home)}) for found in glob(each)]
    # Installing a Python package changes site-packages, and may change a verdict.
    watched = paths + [path for path in reads if path.endswith("-packages") and os.path.isdir(path)]
    stamps = [(path, (info := os.stat(path)).st_size, info.st_mtime_ns) for path in watched]
    return Tools(tuple(paths), tuple(dict.fromkeys(reads)), repr((stamps, language)))


def _find(name: str, language: Language) -> str:
    for folder in os.get_exec_path():
        path = os.path.join(folder, name)
        if os.path.isabs(path) and os.path.isfile(path) and os.access(path, os.X_OK):
            if language.locate and (home := ask(fill(language.locate, {"tool": path}))):
                path = os.path.join(home, "bin", os.path.basename(name))
            real = os.path.realpath(path)
            # These stand in for the tool, and want a cache or a configuration that the sandbox hides.
            if (
                os.path.basename(real) not in ("ccache", "rustup")
                and "/shims/" not in real
                and os.path.isfile(real)
            ):
                return real
    package = (
        f" Install it: on Debian or Ubuntu, 'apt install {language.package}'." if language.package else ""
    )
    raise MissingTool(f"{language.title} needs '{name}', which is not on PATH.{package}")


def ask(argv: Sequence[str]) -> str:
    """What a tool says about itself. It runs far from users' files, which could configure it."""
    import subprocess

    try:
        done = subprocess.run(argv, capture_output=True, cwd="/", stdin=subprocess.DEVNULL, timeout=60)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return os.fsdecode(done.stdout).strip() if done.returncode == 0 else ""


def _own_interpreter() -> list[str]:
    import site

    libraries = os.path.dirname(os.path.dirname(os.__file__))
    reads = [
        os.path.realpath(sys.executable),
        os.path.join(sys.prefix, "pyvenv.cfg"),
        *site.getsitepackages(),
    ]
    if site.ENABLE_USER_SITE:
        reads.append(site.getusersitepackages())
    return [*reads, libraries, os.path.join(sys.base_exec_prefix, sys.platlibdir)]

"""A package's programs: their languages, the validators, and the files included with solutions."""

import re
from functools import cached_property
from pathlib import Path

from judge.files.names import is_clutter
from judge.formats.common import cached_folder, entries, left_aside
from judge.formats.icpc.data import Constants, substitute
from judge.model.errors import JudgeError
from judge.model.limits import KIB
from judge.model.problem import Validator
from judge.model.source import Source
from judge.toolchain.languages import Languages

_OUR_NAMES = {"python3": ("python", "pypy"), "python3numpy": ("python",), "cppgmp": ("cpp",), "cgmp": ("c",)}
_NOT_PROGRAMS = (".h", ".hpp", ".hh", ".md", ".txt", ".yaml", ".json", ".disabled")
_PYTHON2_WORDS = r"(?m)(?:^|:)[ \t]*print[ \t]+[\w\"'\[>-]|\b(raw_input|xrange)\("
_READ_BYTES = 256 * KIB


def files_of(program: Path) -> list[Path]:
    if not program.is_dir():
        return [program] if program.is_file() else []
    return sorted(path for path in program.rglob("*") if path.is_file() and not is_clutter(path.name))


def start_of(file: Path) -> str:
    with file.open("rb") as opened:
        return opened.read(_READ_BYTES).decode("utf-8-sig", "replace")


def programs_in(folder: Path) -> list[Path]:
    return [path for path in entries(folder) if path.suffix.lower() not in _NOT_PROGRAMS and files_of(path)]


class Programs:
    def __init__(self, folder: Path, constants: Constants, legacy: bool, notes: list[str]) -> None:
        self.folder = folder
        self.legacy = legacy
        self._constants = constants
        self._notes = notes
        self._languages = Languages()

    def submission(self, path: Path, code: str | None, entry: str | None) -> Source | None:
        """None if its language is not one that we have."""
        language = next(iter(self._ours(code)), None) if code else self._language_of(path)
        if not language:
            return None
        files = files_of(path)
        # The limits were set with PyPy, which is what the judges of this format run.
        if language == "python" and self._pypy_is_installed and not any(map(_needs_cpython, files)):
            language = "pypy"
        # For the JVM an entry point is a class, and the one that has a main method is found anyway.
        entry = entry if entry and path / entry in files else None
        return Source(path, language, entry, with_neighbours=False, substitutions=self._constants)

    def with_reason(self, program: Path, name: str, code: str | None = None) -> str:
        """Names a program whose language we lack. Its ending alone would not show that it is Python 2."""
        files = [file for file in files_of(program) if file.suffix in (".py", ".py2")]
        is_python2 = code == "python2" or any(
            file.suffix == ".py2" or _is_python2(file, self.legacy) for file in files
        )
        return f"{name} (Python 2)" if is_python2 else name

    def output_validators(self) -> list[Path]:
        single, several = self.folder / "output_validator", self.folder / "output_validators"
        inside = programs_in(single)
        if inside:
            return inside if len(inside) == 1 and inside[0].is_dir() else [single]
        return [several] if _is_scripted(several) else programs_in(several)

    def output_validator(self, path: Path) -> Source:
        if source := self._validator(path):
            return source
        raise JudgeError(
            f"{self.with_reason(path, str(path))}: the language of this output validator is not supported"
        )

    def input_validators(self) -> tuple[Validator, ...]:
        from importlib.util import find_spec

        validators, unknown, scripts = [], [], []
        for place in ("input_validators", "input_format_validators"):
            for path in programs_in(self.folder / place):
                if path.suffix != ".ctd":
                    source = self._validator(path)
                elif find_spec("checktestdata"):
                    main = Path(__file__).with_name("checktestdata_main.py")
                    source = Source(path, "python", main.name, False, (main,), self._constants)
                else:
                    scripts.append(path.name)
                    continue
                if source:
                    validators.append(Validator(source, frozenset({0 if path.suffix == ".ctd" else 42})))
                else:
                    unknown.append(self.with_reason(path, path.name))
        self._notes += left_aside("input validators not run, for want of their language", unknown)
        self._notes += left_aside("input validators not run until you 'pip install checktestdata'", scripts)
        return tuple(validators)

    def allowed_languages(self, codes: tuple[str, ...]) -> frozenset[str] | None:
        if not codes or "all" in codes:
            return None
        return frozenset(name for code in codes for name in self._ours(code))

    def included_files(self) -> dict[str, tuple[Path, ...]]:
        included: dict[str, tuple[Path, ...]] = {}
        for folder in entries(self.folder / "include"):
            names = ("*",) if folder.name == "default" else self._ours(folder.name)
            if self._constants:
                files = {str(path.relative_to(folder)): path.read_bytes() for path in files_of(folder)}
                folder = cached_folder(
                    {name: substitute(data, self._constants) for name, data in files.items()}
                )
            included = dict.fromkeys(names, tuple(entries(folder))) | included
        return included

    @cached_property
    def _pypy_is_installed(self) -> bool:
        from shutil import which

        return all(map(which, self._languages.named("pypy").tools))

    def _ours(self, code: str) -> tuple[str, ...]:
        """Our names for one of the format's language codes."""
        named = (each.name for each in self._languages.all if code in (each.name, *each.aliases))
        return _OUR_NAMES.get(code) or tuple(named)

    def _validator(self, path: Path) -> Source | None:
        source = Source(path, substitutions=self._constants)
        if _is_scripted(path):
            return source._replace(scripts=True)
        if language := self._language_of(path):
            return source._replace(language=language)
        is_shell_script = path.is_file() and re.match(r"#!.*\b(ba)?sh\b", start_of(path))
        return source if is_shell_script else None

    def _language_of(self, program: Path) -> str | None:
        by_language: dict[str, list[Path]] = {}
        for file in files_of(program):
            if language := self._languages.of_file(file.name):
                by_language.setdefault(language.name, []).append(file)

        def weight(name: str) -> tuple[bool, int]:
            return any(file.stem.lower().strip("_") == "main" for file in by_language[name]), len(
                by_language[name]
            )

        name = max(by_language, key=weight, default=None)
        if name == "python" and any(_is_python2(file, self.legacy) for file in by_language[name]):
            return next(iter(self._ours("python2")), None)
        return name


def _is_scripted(path: Path) -> bool:
    return (path / "build").is_file() or (path / "run").is_file()


def _needs_cpython(file: Path) -> bool:
    return bool(re.search(r"(?m)\A#!.*cpython|^\s*(?:import|from)\s+(?:numpy|scipy)\b", start_of(file)))


def _is_python2(file: Path, legacy: bool) -> bool:
    text = start_of(file)
    if shebang := re.match(r"#!.*(?:python|pypy)([23])", text):
        return shebang[1] == "2"
    # Old packages hold Python 2 with nothing to say so.
    found = set(re.findall(_PYTHON2_WORDS, text)) if legacy and file.suffix == ".py" else set()
    if any(name and not re.search(rf"\b{name}\s*=|def {name}\b|version_info", text) for name in found):
        return True
    return "" in found and not _parses(text)


def _parses(text: str) -> bool:
    import ast
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True

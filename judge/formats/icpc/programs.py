"""A package's programs: their languages, the validators, and the files included with solutions."""

import re
from importlib.util import find_spec
from pathlib import Path
from shutil import which

from judge.files.cleaning import read_start
from judge.files.links import link_leaving
from judge.files.names import is_clutter, list_folder
from judge.formats.common import cached_folder
from judge.formats.folder import ProblemFolder
from judge.formats.icpc.names import INPUT_VALIDATORS, LANGUAGES_OF_CODE
from judge.formats.icpc.settings import PackageSettings
from judge.model.errors import JudgeError
from judge.model.problem import ProtocolProgram, Validator
from judge.model.source import Source
from judge.toolchain.languages import Languages
from judge.toolchain.python_paths import parse_python
from judge.toolchain.syntax import Python

_NOT_PROGRAMS = (".h", ".hpp", ".hh", ".md", ".txt", ".yaml", ".json", ".disabled")
_CHECKTESTDATA = Path(__file__).with_name("checktestdata_main.py")


def files_of(program: Path) -> list[Path]:
    paths = sorted(program.rglob("*")) if program.is_dir() else [program]
    return [path for path in paths if path.is_file() and not is_clutter(path.name)]


def programs_in(folder: Path) -> list[Path]:
    paths = list_folder(folder)
    return [path for path in paths if path.suffix.lower() not in _NOT_PROGRAMS and files_of(path)]


class Programs:
    def __init__(self, package: PackageSettings) -> None:
        self._package = package
        self._languages = Languages()
        self._has_pypy = all(map(which, self._languages.named("pypy").tools))

    def submission(self, path: Path, code: str, entry: str) -> Source | None:
        """`code` and `entry` are empty unless they are stated. Returns None if we lack its language."""
        if not (source := self._source(path, code)):
            return None
        files = files_of(path)
        # The limits were set with PyPy, which is what the judges of this format run.
        if source.language == "python" and self._has_pypy and not any(map(_needs_cpython, files)):
            source = source._replace(language="pypy")
        # For the JVM an entry point is a class, and the one that has a main method is found anyway.
        if entry and path / entry in files:
            source = source._replace(entry=entry)
        return source._replace(with_neighbours=False)

    def with_reason(self, program: Path, name: str, code: str = "") -> str:
        """Names a program whose language we lack. Its ending alone would not show that it is Python 2."""
        return f"{name} (Python 2)" if (code or self._code_of(program)) == "python2" else name

    def referees(self, protocol: str) -> tuple[ProtocolProgram, ...]:
        """Returns the output validators. With none, the default one is meant."""
        folder, traits, ini = self._package.folder, self._package.traits, self._package.ini
        special = ini.get("special_run") or ini.get("special_compare")
        wanted = special or traits & {"custom", "interactive", "multi-pass"}
        found = _output_validators(folder)
        if found and not wanted and self._package.is_legacy and not folder.part("output_validator").is_dir():
            reason = "problem.yaml does not say 'validation: custom'"
            folder.notes.append(f"output_validators is not used, since {reason}")
            return ()
        if special and (not found or ("special_run" in ini and "interactive" not in traits)):
            raise special.error("a run or compare script that is installed in DOMjudge is not supported")
        if wanted and not found:
            raise JudgeError(f"{folder.path}: problem.yaml asks for an output validator, and there is none")
        if len(found) > 1 and traits & {"interactive", "multi-pass", "score"}:
            raise JudgeError(f"{folder.path}: this type of problem needs one output validator, not several")
        referees = []
        for path in found:
            if not (source := self._validator(path)):
                name = self.with_reason(path, str(path))
                raise JudgeError(f"{name}: the language of this output validator is not supported")
            referees.append(ProtocolProgram(source, protocol))
        return tuple(referees)

    def input_validators(self) -> tuple[Validator, ...]:
        package = self._package
        validators, lacking, scripts = [], [], []
        root = package.folder.path
        if link := link_leaving(root, [root / "problem.pdf"]):
            what = "input validators not run until 'cp -rL' replaces this link, which leaves the package"
            package.folder.note(what, [str(link.relative_to(root))])
            return ()
        for place in INPUT_VALIDATORS:
            for path in programs_in(package.folder.part(place)):
                if path.suffix == ".ctd" and find_spec("checktestdata"):
                    script = Source(
                        path, "python", _CHECKTESTDATA.name, False, (_CHECKTESTDATA,), package.constants
                    )
                    validators.append(Validator(script, frozenset({0})))
                elif path.suffix == ".ctd":
                    scripts.append(path.name)
                elif source := self._validator(path):
                    validators.append(Validator(source, frozenset({42})))
                else:
                    lacking.append(self.with_reason(path, path.name))
        package.folder.note("input validators not run, for want of their language", lacking)
        package.folder.note("input validators not run until you 'pip install checktestdata'", scripts)
        return tuple(validators)

    def allowed_languages(self, codes: tuple[str, ...]) -> frozenset[str] | None:
        if not codes or "all" in codes:
            return None
        return frozenset(name for code in codes for name in self._ours(code))

    def included_files(self) -> dict[str, tuple[Path, ...]]:
        included: dict[str, tuple[Path, ...]] = {}
        for folder in list_folder(self._package.folder.part("include")):
            names = ("*",) if folder.name == "default" else self._ours(folder.name)
            if self._package.constants:
                files = {
                    str(path.relative_to(folder)): self._package.with_constants(path.read_bytes())
                    for path in files_of(folder)
                }
                folder = cached_folder(files)
            for name in names:
                included.setdefault(name, tuple(list_folder(folder)))
        return included

    def _ours(self, code: str) -> tuple[str, ...]:
        """Returns our names for one of the format's language codes."""
        named = (each.name for each in self._languages.all if code in (each.name, *each.aliases))
        return LANGUAGES_OF_CODE.get(code) or tuple(named)

    def _source(self, path: Path, code: str = "") -> Source | None:
        names = self._ours(code or self._code_of(path))
        return Source(path, names[0], substitutions=self._package.constants) if names else None

    def _validator(self, path: Path) -> Source | None:
        if _is_scripted(path):
            return Source(path, substitutions=self._package.constants, scripts=True)
        if re.match(r"#!.*\b(ba)?sh\b", read_start(path)):
            return self._source(path) or Source(path, substitutions=self._package.constants)
        return self._source(path)

    def _code_of(self, program: Path) -> str:
        """Tells its language by the file called main, or else by most of its files."""
        by_language: dict[str, list[Path]] = {}
        for file in files_of(program):
            if language := self._languages.of_file(file.name):
                by_language.setdefault(language.name, []).append(file)
            elif file.suffix == ".py2":
                by_language.setdefault("python2", []).append(file)

        def weight(name: str) -> tuple[bool, int]:
            files = by_language[name]
            return any(file.stem.lower().strip("_") == "main" for file in files), len(files)

        name = max(by_language, key=weight, default="")
        if name == "python" and any(_is_python2(file, self._package.is_legacy) for file in by_language[name]):
            return "python2"
        return name


def _output_validators(folder: ProblemFolder) -> list[Path]:
    single, several = folder.part("output_validator"), folder.part("output_validators")
    if inside := programs_in(single):
        return inside if len(inside) == 1 and inside[0].is_dir() else [single]
    return [several] if _is_scripted(several) else programs_in(several)


def _is_scripted(path: Path) -> bool:
    return (path / "build").is_file() or (path / "run").is_file()


def _needs_cpython(file: Path) -> bool:
    text = read_start(file)
    return bool(re.match(r"#!.*cpython", text) or {"numpy", "scipy"}.intersection(Python().modules(text)))


def _is_python2(file: Path, is_legacy: bool) -> bool:
    text = read_start(file)
    if shebang := re.match(r"#!.*(?:python|pypy)([23])", text):
        return shebang[1] == "2"
    # Only old packages hold Python 2 with nothing to say so.
    if not is_legacy or file.suffix != ".py":
        return False
    for name in ("raw_input", "xrange"):
        is_defined = re.search(rf"\b{name}\s*=|def {name}\b|version_info", text)
        if re.search(rf"\b{name}\(", text) and not is_defined:
            return True
    has_print_statement = re.search(r"(?m)(?:^|:)[ \t]*print[ \t]+[\w\"'\[>-]", text)
    return bool(has_print_statement) and not parse_python(text)

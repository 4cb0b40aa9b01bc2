"""The validators of an exported package, made of our own code and the problem's own programs."""

import re
import shlex

from judge.authoring.context import Context
from judge.authoring.export.files import plain_name, portable_bundle
from judge.checkers.protocols import PROTOCOLS
from judge.model.errors import JudgeError
from judge.model.problem import Checker, Comparison
from judge.model.source import Source
from judge.standalone import description_script, script
from judge.toolchain.bundle import Bundle
from judge.toolchain.languages import EXECUTABLE
from judge.toolchain.tools import fill

_HERE = '"$(dirname "$0")"'


def output_validator(context: Context) -> dict[str, bytes]:
    problem, folder = context.problem, _ProgramFolder(context)

    def step(checker: Checker) -> dict[str, object]:
        if isinstance(checker, Comparison):
            return checker._asdict()
        if checker.protocol == "lemon" or problem.passes > 1:
            what = "a Lemon checker" if checker.protocol == "lemon" else "a multi-pass checker"
            raise JudgeError(f"{checker.source.path} is {what}, which cannot be exported")
        program, bundle = folder.add(checker.source)
        name = PROTOCOLS[checker.protocol].solution_file
        if name and re.search(rf"[\"'](\./)?{name}[\"']".encode(), b"".join(bundle.files.values())):
            raise JudgeError(f"{checker.source.path} reads the solution's source; that cannot be exported")
        return {"program": program, "protocol": checker.protocol, "exception": bundle.language.exception}

    interactor = problem.interactor and step(problem.interactor)
    checkers = list(map(step, problem.checkers))
    code = script("output_validator", interactor=interactor, checkers=checkers, scored=bool(problem.groups))
    files = {"validator.py": code}
    if not problem.referees:
        return files
    files |= folder.files(f'exec python3 {_HERE}/validator.py "$@"')
    # The format takes this whole folder for the validator, but problemtools takes each program in it for one.
    outer = _scripts("cd validator && ./build", f'exec {_HERE}/validator/run "$@"')
    return outer | {f"validator/{name}": data for name, data in files.items()}


def input_validators(context: Context) -> dict[str, dict[str, bytes]]:
    """Returns the files of each, by the name of its folder."""
    validators = {}
    if description := context.problem.authoring.description:
        validators["description"] = {"main.py": description_script(description)}
    for validator in context.problem.authoring.validators:
        folder = _ProgramFolder(context)
        program, _ = folder.add(validator.source)
        python = "python3 " if program.endswith(".py") else ""
        statuses = "|".join(map(str, sorted(validator.valid_statuses)))
        run = f"{python}{_HERE}/{shlex.quote(program)}\ncase $? in {statuses}) exit 42 ;; esac\nexit 43"
        validators[f"{len(validators) + 1}-{plain_name(validator.source.path.stem)}"] = folder.files(run)
    return validators


class _ProgramFolder:
    """Programs, with the scripts `build` and `run` that the format asks for."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._files: dict[str, bytes] = {}
        self._builds: list[str] = []

    def add(self, source: Source) -> tuple[str, Bundle]:
        """Returns the path of what is to be run, which ends in .py if it needs Python."""
        bundle = portable_bundle(self._context, source, str(source.path))
        language, place = bundle.language, f"program{len(self._builds) + 1}"
        self._files |= {f"{place}/{name}": data for name, data in bundle.files.items()}
        if language.imports == "python":
            self._builds.append("true")
            self._files[f"{place}/__main__.py"] = self._files.pop(f"{place}/{bundle.entry}")
            return f"{place}/__main__.py", bundle
        if language is EXECUTABLE or language.run != ("{folder}/program",):
            raise JudgeError(f"{source.path} cannot be exported; write it in C, C++, Go, Python or Rust")
        sources = [f"./{name}" for name in bundle.sources]
        flags = [*(f"{option}./{folder}" for option, folder in bundle.search), *bundle.flags]
        # The other judge's compiler cannot be asked which flags it takes.
        words = [re.sub(r"^(-\S+)\|\S+$", r"\1", word) for word in language.build if not word.endswith("|")]
        lists = {"sources": sources, "flags": flags, "static": [], "precompiled": []}
        build = fill(words, {"tool": language.tools[0], "entry": bundle.entry, **lists})
        settings = [f"{name}={value}" for name, value in language.build_environment.items()]
        self._builds.append(f"(cd {place} && {shlex.join(['env', *settings, *build])})")
        return f"{place}/program", bundle

    def files(self, run: str) -> dict[str, bytes]:
        return self._files | _scripts("\n".join(["set -e", *self._builds]), run)


def _scripts(build: str, run: str) -> dict[str, bytes]:
    return {"build": f"#!/bin/sh\n{build}\n".encode(), "run": f"#!/bin/sh\n{run}\n".encode()}

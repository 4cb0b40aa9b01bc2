"""The validators of an exported package, made of our own comparisons and the problem's own programs."""

import re
import shlex

from judge.authoring.export.adapter import Wrapped
from judge.authoring.export.files import plain_name
from judge.authoring.export.solutions import foreign_modules, with_used_includes
from judge.checkers.protocols import PROTOCOLS
from judge.inputs.standalone import module_source, validator_files
from judge.model.errors import JudgeError
from judge.model.problem import Checker, Comparison, Problem
from judge.model.source import Source
from judge.running.pool import Pool
from judge.toolchain.languages import EXECUTABLE
from judge.toolchain.tools import fill

_MODULES = (
    *("files.streams", "checkers.streams", "checkers.positions", "checkers.numbers"),
    *("checkers.comparisons", "checkers.explain", "checkers.protocols", "authoring.export.adapter"),
)
# It stands in for what those modules take from judge.model, and from Pythons after 3.9.
_HEAD = '''\
#!/usr/bin/env python3
"""A validator, written by `judge export`. Its last line says what it does."""

from __future__ import annotations

import builtins
import sys
from collections import namedtuple
from enum import Enum

Comparison = namedtuple("Comparison", "name tolerance", defaults=["lines", 0.0])
Verdict = Enum("Verdict", "AC WA JE")
JudgeError = ValueError
streams = positions = sys.modules[__name__]


def zip(*iterables, strict=False):
    return builtins.zip(*iterables)
'''
_RUN = b'#!/bin/sh\nexec python3 "$(dirname "$0")/validator.py" "$@"\n'


def output_validator(pool: Pool, problem: Problem) -> dict[str, bytes]:
    for referee in problem.referees:
        if referee.protocol == "lemon" or problem.passes > 1:
            what = "a Lemon checker" if referee.protocol == "lemon" else "a multi-pass checker"
            raise JudgeError(f"{referee.source.path} is {what}, which cannot be exported")
    folder = _Folder(pool, problem)

    def step(checker: Checker) -> Comparison | Wrapped:
        if isinstance(checker, Comparison):
            return checker
        name = PROTOCOLS[checker.protocol].solution_file
        sources = with_used_includes(pool, problem, checker.source).files.values()
        if name and any(re.search(rf"[\"'](\./)?{name}[\"']".encode(), source) for source in sources):
            raise JudgeError(f"{checker.source.path} reads the solution's source; that cannot be exported")
        return folder.wrap(checker.source)._replace(protocol=checker.protocol)

    interactor = step(problem.interactor) if problem.interactor else None
    checkers = list(map(step, problem.checkers))
    return folder.files(f"validate_output({interactor!a}, {checkers!a}, scored={bool(problem.groups)})")


def input_validators(pool: Pool, problem: Problem) -> dict[str, dict[str, bytes]]:
    """The files of each, by the name of its folder."""
    validators = {"description": validator_files(problem.description)} if problem.description else {}
    for validator in problem.validators:
        folder = _Folder(pool, problem)
        call = f"validate_input({folder.wrap(validator.source)!a}, {sorted(validator.valid_statuses)})"
        validators[f"{len(validators) + 1}-{plain_name(validator.source.path.stem)}"] = folder.files(call)
    return validators


class _Folder:
    """A script, and the programs that it calls."""

    def __init__(self, pool: Pool, problem: Problem) -> None:
        self._pool = pool
        self._problem = problem
        self._files: dict[str, bytes] = {}
        self._build: list[str] = []

    def wrap(self, source: Source) -> Wrapped:
        bundle = with_used_includes(self._pool, self._problem, source)
        language, place = bundle.language, f"program{len(self._build) + 1}"
        if foreign := foreign_modules(bundle):
            raise JudgeError(f"{source.path} imports {' and '.join(foreign)}, which other judges may lack")
        self._files |= {f"{place}/{name}": data for name, data in bundle.files.items()}
        if language.imports == "python":
            self._build.append("true")
            return Wrapped(("{python}", f"{{here}}/{place}/{bundle.entry}"), exception=language.exception)
        if language is EXECUTABLE or language.run != ("{folder}/program",):
            raise JudgeError(f"{source.path} cannot be exported; write it in C, C++, Go, Python or Rust")
        sources = [f"./{name}" for name in bundle.sources]
        values = {"tool": language.tools[0], "entry": bundle.entry}
        build = fill(language.build, {**values, "sources": sources, "static": [], "precompiled": []})
        settings = [f"{name}={value}" for name, value in language.build_environment.items()]
        self._build.append(f"(cd {place} && {shlex.join(['env', *settings, *build] if settings else build)})")
        return Wrapped((f"{{here}}/{place}/program",), exception=language.exception)

    def files(self, call: str) -> dict[str, bytes]:
        modules = (module_source(f"judge.{name}") for name in _MODULES)
        script = {"validator.py": "\n\n".join([_HEAD, *modules, f"sys.exit({call})\n"]).encode()}
        if not self._files:
            return script
        build = "\n".join(["#!/bin/sh", "set -e", *self._build, ""])
        return script | self._files | {"build": build.encode(), "run": _RUN}

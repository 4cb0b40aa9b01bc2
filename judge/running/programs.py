"""What each program of a problem is built from, and what is kept from its sight."""

import os
from collections.abc import Iterable
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from judge.files.cache import cache_folder
from judge.formats.locating import shipped_folder
from judge.model.errors import JudgeError
from judge.model.limits import Limits
from judge.model.problem import Problem
from judge.model.source import Source
from judge.sandbox.runner import Command
from judge.toolchain.builder import Builder, BuildFailure
from judge.toolchain.bundle import Bundle, gather
from judge.toolchain.program import Program

if TYPE_CHECKING:
    from judge.running.pool import Worker

_TESTLIB = "testlib.h"
_WHERE_TO_GET_TESTLIB = (
    f"{_TESTLIB} was not found. Get it from https://github.com/MikeMirzayanov/testlib, and put it in the "
    "problem's folder, or in a folder that you name in JUDGE_TESTLIB."
)


class Programs:
    def __init__(self, private: Iterable[Path]) -> None:
        self.builder = Builder()
        self._private = [*private, shipped_folder(), cache_folder(), Path(os.path.expanduser("~"))]
        self._hidden: dict[Path, tuple[str, ...]] = {}
        self._commands: dict[object, Command] = {}
        self._own: dict[tuple[Path, Source], Program] = {}
        self._building: dict[Source, Lock] = {}

    def bundle(self, problem: Problem, source: Source) -> Bundle:
        """Of a solution. One that the problem itself names is built as the problem means it."""
        languages = self.builder.languages
        declared = [problem.reference, problem.brute, *(known.source for known in problem.known_solutions)]
        for own in filter(None, declared):
            if own.path.name == source.path.name and own.path.resolve() == source.path.resolve():
                source = own._replace(language=source.language or own.language)
                return self._with_solution_files(problem, self._as_own(problem, source))
        if source.path.is_dir() and problem.folder.resolve().is_relative_to(source.path.resolve()):
            # Other judges' cases may have any name.
            files = (path for case in problem.cases for path in (case.input, case.answer) if path)
            source = source._replace(withheld=frozenset(path.resolve() for path in files))
        bundle = self._with_solution_files(problem, source)
        if problem.languages is not None and bundle.language.name not in problem.languages:
            allowed = ", ".join(each.title for each in languages.all if each.name in problem.languages)
            raise JudgeError(
                f"{problem.name} takes solutions only in {allowed or 'languages that are not set up'}"
            )
        return bundle

    def own_bundle(self, problem: Problem, source: Source) -> Bundle:
        return gather(self._as_own(problem, source), self.builder.languages)

    def build(self, worker: "Worker", problem: Problem, bundle: Bundle) -> Program:
        """Raises BuildFailure for a program that does not build."""
        with worker.together():
            return self.builder.build(bundle, worker.runner, self.hidden(problem))

    def own(self, worker: "Worker", problem: Problem, source: Source) -> Program:
        """One of the problem's own programs, built once. If it does not build, the problem is broken."""
        key = (problem.folder, source)
        if key not in self._own:
            with self._building.setdefault(source, Lock()):
                if key not in self._own:
                    self._own[key] = self._build_own(worker, problem, source)
        return self._own[key]

    def command(
        self, problem: Problem, program: Program, limits: Limits, *, piped: bool = False, timed: bool = True
    ) -> Command:
        key = (problem.folder, program.folder, limits, piped, timed)
        if key not in self._commands:
            self._commands[key] = program.command(limits, self.hidden(problem), piped=piped, timed=timed)
        return self._commands[key]

    def hidden(self, problem: Problem) -> tuple[str, ...]:
        """It matters for what lies inside a toolchain or a system folder; all else is closed anyway."""
        if problem.folder not in self._hidden:
            folder = problem.folder.resolve()
            paths = [folder.parent if folder.parent.name == "problems" else folder, *self._private]
            self._hidden[problem.folder] = tuple(dict.fromkeys(map(os.path.realpath, paths)))
        return self._hidden[problem.folder]

    def _build_own(self, worker: "Worker", problem: Problem, source: Source) -> Program:
        is_solution = source in (problem.reference, problem.brute)
        bundle = self.bundle(problem, source) if is_solution else self.own_bundle(problem, source)
        try:
            return self.build(worker, problem, bundle)
        except BuildFailure as failure:
            words = _WHERE_TO_GET_TESTLIB if f"{_TESTLIB}: No such file" in str(failure) else f"\n{failure}"
            raise JudgeError(f"{source.path} does not build: {words}") from None

    def _with_solution_files(self, problem: Problem, source: Source) -> Bundle:
        bundle = gather(source, self.builder.languages)
        extra = problem.solution_files.get(bundle.language.name, problem.solution_files.get("*"))
        if not extra:
            return bundle
        source = source._replace(language=bundle.language.name, includes=(*source.includes, *extra))
        return gather(source, self.builder.languages)

    def _as_own(self, problem: Problem, source: Source) -> Source:
        includes = (*source.includes, *problem.includes, *_testlib_for(problem, source))
        inside = source.path.resolve().is_relative_to(problem.folder.resolve())
        return source._replace(includes=includes, links_within=problem.folder if inside else None)


def _testlib_for(problem: Problem, source: Source) -> list[Path]:
    beside = source.path if source.path.is_dir() else source.path.parent
    files = [path for path in beside.iterdir() if path.is_file()] if source.path.is_dir() else [source.path]
    if not any(_TESTLIB.encode() in path.read_bytes() for path in files if path.is_file()):
        return []
    folders = [
        beside,
        problem.folder,
        problem.folder / "files",
        *map(Path, filter(None, [os.environ.get("JUDGE_TESTLIB")])),
    ]
    found = (path for folder in folders for path in (folder / _TESTLIB, folder) if path.name == _TESTLIB)
    return [path for path in found if path.is_file()][:1]

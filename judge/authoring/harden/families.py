"""The mutants of one right program, and their builds."""

from pathlib import Path
from random import Random

from judge.authoring.harden.mutation.mutants import mutants_of
from judge.authoring.harden.mutation.schema import NO_MUTANT, Schema, choosing
from judge.authoring.harden.suspects import Original, Suspect
from judge.files.digests import digest_files
from judge.model.errors import BuildFailure, JudgeError
from judge.model.expectation import KnownSolution
from judge.model.problem import Problem
from judge.running.worker import Worker
from judge.toolchain.bundle import Bundle
from judge.toolchain.collector import has_ending
from judge.toolchain.program import Program

_MOST_MUTANTS = 2000
_SCHEMA_BUILDS = 4


class Family:
    def __init__(self, worker: Worker, problem: Problem, known: KnownSolution, seed: int) -> None:
        self._problem = problem
        self._bundle = worker.bundle(problem, known.source)
        try:
            self.original = Original(problem, worker.build(problem, self._bundle))
        except BuildFailure as failure:
            raise JudgeError(f"{known.name} does not build:\n{failure}") from None
        self.code = self.code_of(self.original.program)
        if self._bundle.language.name in ("c", "cpp"):
            # A problem may turn warnings into errors, and a mistake often brings one.
            self._bundle = self._bundle._replace(flags=(*self._bundle.flags, "-w"))
        mutants = mutants_of(self._bundle, _own_work(problem, self._bundle))
        Random(seed).shuffle(mutants)
        self._mutants = mutants[:_MOST_MUTANTS]
        self.suspects = [
            Suspect(known.name, each.mutation(known.name), self.original) for each in self._mutants
        ]
        self._schema = Schema(self._bundle, dict(enumerate(self._mutants)))
        self.unchanged: Original | None = None
        """This is the schema with no mutant chosen. It is slower than the original."""
        for _ in range(_SCHEMA_BUILDS):
            if self._schema.held and not self.unchanged:
                self._build_schema(worker)

    def in_schema(self, worker: Worker, number: int) -> Program | None:
        if not self.unchanged or number not in self._schema.held:
            return None
        return worker.build(self._problem, choosing(self._schema_bundle, number))

    def plain(self, worker: Worker, number: int) -> Program:
        """Raise BuildFailure for a mutant that does not build."""
        return worker.build(self._problem, self._mutants[number].bundle())

    def code_of(self, program: Program) -> str | None:
        """Name what the compiler made, if it makes anything that can be compared."""
        made = {}
        for path in program.folder.rglob("[!.]*"):
            name = path.relative_to(program.folder).as_posix()
            if path.is_file() and name not in self._bundle.files and path.suffix != ".pyc":
                made[name] = path.read_bytes()
        return digest_files(made) if made else None

    def _build_schema(self, worker: Worker) -> None:
        self._schema_bundle = self._schema.bundle()
        try:
            program = worker.build(self._problem, choosing(self._schema_bundle, NO_MUTANT))
            self.unchanged = Original(self._problem, program)
        except BuildFailure as failure:
            self._schema.drop_refused(str(failure))


def _own_work(problem: Problem, bundle: Bundle) -> list[str]:
    """What a solution uses of the problem's `include` is its own work, unlike a driver or a library."""
    shared = [path.resolve() for path in problem.includes]
    names = [
        name
        for name in bundle.own_files
        if has_ending(name, bundle.language.endings + bundle.language.headers)
    ]
    for name, path in bundle.paths.items():
        is_used = name in bundle.sources or has_ending(name, bundle.language.headers)
        if is_used and any(map(Path(path).resolve().is_relative_to, shared)):
            names.append(name)
    return sorted(set(names))

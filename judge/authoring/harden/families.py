"""A family is one right program with all its mutants."""

from functools import partial
from pathlib import Path
from random import Random

from judge.files.digests import digest_files
from judge.files.names import files_in
from judge.judging.case import judge_case
from judge.model.errors import BuildFailure, JudgeError
from judge.model.expectation import KnownSolution
from judge.model.problem import Case, Problem
from judge.model.results import CaseResult
from judge.mutation.mutants import mutants_of
from judge.mutation.schema import Schema
from judge.running.worker import Worker
from judge.toolchain.bundle import Bundle
from judge.toolchain.collector import has_ending
from judge.toolchain.program import Program

_MOST_MUTANTS = 2000


class Original:
    """A mutant's limits follow from the time that this program, from which it was made, needs."""

    def __init__(self, problem: Problem, program: Program) -> None:
        self.program = program
        self._problem = problem
        self._results: dict[Case, CaseResult] = {}

    def result_on(self, worker: Worker, case: Case) -> CaseResult:
        if case not in self._results:
            self._results[case] = judge_case(worker, self._problem, self.program, case, timed=False)
        return self._results[case]


class Family:
    def __init__(self, worker: Worker, problem: Problem, known: KnownSolution, seed: int) -> None:
        self.name = known.name
        bundle = worker.builder.bundle(problem, known.source)
        self._sources = set(bundle.files)
        try:
            self.original = Original(problem, worker.build(problem, bundle))
        except BuildFailure as failure:
            raise JudgeError(f"{known.name} does not build:\n{failure}") from None
        self.is_compiled = bool(self.code_of(self.original.program))
        if bundle.language.name in ("c", "cpp"):
            # A problem may turn warnings into errors, and a mistake often brings one.
            bundle = bundle._replace(flags=(*bundle.flags, "-w"))
        mutants = mutants_of(bundle, _own_work(problem, bundle))
        Random(seed).shuffle(mutants)
        self.mutants = mutants[:_MOST_MUTANTS]
        self.bundle = bundle
        self.schema = Schema(bundle, self.mutants)
        program = self.schema.built(partial(worker.build, problem), worker.is_stopped)
        self.unchanged = Original(problem, program) if program else None
        """This is the schema with no mutant chosen, if it builds. It is slower than the original."""

    def holds(self, number: int) -> bool:
        return bool(self.unchanged) and number in self.schema.held

    def code_of(self, program: Program) -> str | None:
        """Name what the compiler made, if it makes anything that can be compared."""
        made = {}
        for name, path in files_in(program.folder, "**/[!.]*").items():
            if name not in self._sources and path.suffix != ".pyc":
                made[name] = path.read_bytes()
        return digest_files(made) if made else None


def _own_work(problem: Problem, bundle: Bundle) -> list[str]:
    """What a solution uses of the problem's `include` is its own work, unlike a driver or a library."""
    shared = [path.resolve() for path in problem.authoring.includes]
    headers = bundle.language.headers
    names = [name for name in bundle.own_files if has_ending(name, bundle.language.endings + headers)]
    for name, path in bundle.paths.items():
        is_used = name in (*bundle.sources, *bundle.spare) or has_ending(name, headers)
        if is_used and any(map(Path(path).resolve().is_relative_to, shared)):
            names.append(name)
    return sorted(set(names))

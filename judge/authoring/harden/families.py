"""The mutants of a right program: building them, and telling which of them an input reaches."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random

from judge.files.cleaning import read_clean
from judge.files.digests import digest_files
from judge.files.names import files_in
from judge.judging.case import judge_case
from judge.judging.helpers import run_unchecked
from judge.model.errors import BuildFailure, JudgeError
from judge.model.expectation import KnownSolution
from judge.model.limits import KIB
from judge.model.problem import Case, Problem
from judge.model.results import CaseResult
from judge.mutation.mutants import mutants_of
from judge.mutation.schema import Schema
from judge.mutation.tracing import counts_in, traced_python
from judge.running.worker import Worker
from judge.toolchain.bundle import Bundle
from judge.toolchain.collector import has_ending
from judge.toolchain.program import Program

_MOST_MUTANTS = 2000
_LARGEST_TRACED, _TRACE_S = 8 * KIB, 0.5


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
    """One right program with all its mutants."""

    def __init__(self, worker: Worker, problem: Problem, known: KnownSolution, seed: int) -> None:
        self.name, self.source = known.name, known.source
        self._problem = problem
        bundle = worker.builder.bundle(problem, known.source)
        try:
            self.original = Original(problem, worker.build(problem, bundle))
        except BuildFailure as failure:
            raise JudgeError(f"{known.name} does not build:\n{failure}") from None
        if bundle.language.name in ("c", "cpp"):
            # A problem may turn warnings into errors, and a mistake often brings one.
            bundle = bundle._replace(flags=(*bundle.flags, "-w"))
        self._bundle = bundle
        self.code = self.code_of(self.original.program)
        mutants = mutants_of(bundle, _own_work(problem, bundle))
        Random(seed).shuffle(mutants)
        self.mutants = mutants[:_MOST_MUTANTS]
        self._schema = Schema(bundle, self.mutants)
        program = self._schema.built(partial(worker.build, problem), worker.is_stopped)
        self._unchanged = Original(problem, program) if program else None
        """This is the schema with no mutant chosen, if it builds. It is slower than the original."""
        self._traced: Program | None = None
        self._places: Mapping[int, Collection[int]] = {}
        self._counts: dict[Case, dict[int, int]] = {}

    def needs_compiler(self, number: int) -> bool:
        return bool(self.code) and not (self._unchanged and number in self._schema.held)

    def build(self, worker: Worker, number: int) -> tuple[Program, Original]:
        """Return a mutant, and the program that it is held against. Or raise BuildFailure."""
        if self._unchanged and number in self._schema.held:
            return worker.build(self._problem, self._schema.choosing(number)), self._unchanged
        return worker.build(self._problem, self.mutants[number].bundle()), self.original

    def code_of(self, program: Program) -> str | None:
        """Name what the compiler made, if it makes anything that can be compared."""
        made = {}
        for name, path in files_in(program.folder, "**/[!.]*").items():
            if name not in self._bundle.files and path.suffix != ".pyc":
                made[name] = path.read_bytes()
        return digest_files(made) if made else None

    def trace(self, worker: Worker) -> None:
        """Build a copy that tells which code an input reaches. That takes Python, C, C++ or Java."""
        build, mutants = partial(worker.build, self._problem), self.mutants
        if self._problem.interactor or not mutants:
            return
        if mutants[0].source.is_python:
            bundle, self._places = traced_python(self._bundle, mutants)
            with suppress(BuildFailure):
                self._traced = build(bundle)
            return
        spots = {
            at: (mutants[at].file, edits[0].start, len(edits)) for at, edits in self._schema.held.items()
        }
        one_a_spot = {spot: mutants[at] for at, spot in spots.items()}
        schema = Schema(self._bundle, list(one_a_spot.values()), is_optimised=False, is_traced=True)
        self._traced = schema.built(build, worker.is_stopped)
        place_of = {spot: place for place, spot in enumerate(one_a_spot) if place in schema.held}
        self._places = {at: [place_of[spot]] for at, spot in spots.items() if spot in place_of}

    def counts(self, worker: Worker, case: Case) -> dict[int, int]:
        """Give how often each place is reached, or nothing where that is not known."""
        if not self._traced or case.spec or case.input.stat().st_size > _LARGEST_TRACED:
            return {}
        if case not in self._counts:
            limits, data = self._problem.helper_limits._replace(time_s=_TRACE_S), read_clean(case.input)
            run = run_unchecked(worker, self._problem, self._traced, limits, data, timed=False)
            is_whole = run.succeeded and run.stderr_bytes <= len(run.stderr)
            self._counts[case] = counts_in(run.stderr) if is_whole else {}
        return self._counts[case]

    def misses(self, worker: Worker, number: int, case: Case) -> bool:
        """A mutant of code that the case does not reach needs no run."""
        counts = self.counts(worker, case) if number in self._places else {}
        return bool(counts) and counts.keys().isdisjoint(self._places[number])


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

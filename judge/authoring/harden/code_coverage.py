"""Which code of the reference an input reaches. A mutant of code that it does not reach needs no run."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import partial

from judge.authoring.harden.families import Family
from judge.files.cleaning import read_clean
from judge.judging.helpers import run_unchecked
from judge.model.errors import BuildFailure
from judge.model.limits import KIB
from judge.model.problem import Case, Problem
from judge.mutation.schema import Schema
from judge.mutation.tracing import counts_in, traced_python
from judge.running.worker import Worker

_LARGEST_TRACED, _TRACE_S = 8 * KIB, 0.5


class CodeCoverage:
    """It knows nothing of other languages than Python, C, C++ and Java, or of an interactive problem."""

    def __init__(self, worker: Worker, problem: Problem, family: Family) -> None:
        self._problem, self._family, self._program = problem, family, None
        self._counts: dict[Case, dict[int, int]] = {}
        self._places: Mapping[int, Collection[int]] = {}
        build, mutants = partial(worker.build, problem), family.mutants
        if problem.interactor or not mutants:
            return
        if mutants[0].source.is_python:
            bundle, self._places = traced_python(family.bundle, mutants)
            with suppress(BuildFailure):
                self._program = build(bundle)
            return
        spots = {
            at: (mutants[at].file, edits[0].start, len(edits)) for at, edits in family.schema.held.items()
        }
        one_a_spot = {spot: mutants[at] for at, spot in spots.items()}
        schema = Schema(family.bundle, list(one_a_spot.values()), is_optimised=False, is_traced=True)
        self._program = schema.built(build, worker.is_stopped)
        place_of = {spot: place for place, spot in enumerate(one_a_spot) if place in schema.held}
        self._places = {at: [place_of[spot]] for at, spot in spots.items() if spot in place_of}

    def counts(self, worker: Worker, case: Case) -> dict[int, int]:
        """Gives how often each place is reached, or nothing where that is not known."""
        if case not in self._counts:
            counts = {}
            if self._program and not case.spec and case.input.stat().st_size <= _LARGEST_TRACED:
                limits, data = self._problem.helper_limits._replace(time_s=_TRACE_S), read_clean(case.input)
                run = run_unchecked(worker, self._problem, self._program, limits, data, timed=False)
                if run.succeeded and run.stderr_bytes <= len(run.stderr):
                    counts = counts_in(run.stderr)
            self._counts[case] = counts
        return self._counts[case]

    def misses(self, worker: Worker, family: Family | None, mutant: int, case: Case) -> bool:
        if family is not self._family or mutant not in self._places:
            return False
        counts = self.counts(worker, case)
        return bool(counts) and counts.keys().isdisjoint(self._places[mutant])

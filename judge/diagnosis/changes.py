"""Looking for one change of one line with which a failing solution passes every case.

The changes are screened by rank, many to a schema, on a few cheap cases and under short limits. Nearly all
fall to the first failing case. Screening pauses at one that stands. That one is built as the user would
build it, and all the workers judge it on every case under the real limits. Only that is the proof.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from math import inf, log2
from time import monotonic

from judge.diagnosis.variants import Variants
from judge.files.digests import digest_file
from judge.judging.case import judge_case
from judge.model.cause import Cause
from judge.model.errors import BuildFailure, JudgeError
from judge.model.limits import KIB, Limits
from judge.model.problem import Case, Problem
from judge.model.results import CaseResult, SolutionResult
from judge.model.verdict import Verdict
from judge.mutation.mutants import Mutant
from judge.mutation.repairs import repairs_of
from judge.mutation.schema import Schema
from judge.running.pool import Pool
from judge.running.worker import Worker
from judge.toolchain.bundle import Bundle
from judge.toolchain.collector import has_ending
from judge.toolchain.program import Program

FEWEST_CASES = 5
# These causes say where a mistake shows, which is seldom where it was made.
_SYMPTOMS = ("exception", "assertion", "recursion", "slow", "waiting", "wrapped", "unanswered")
_AT_A_TIME = {"c": 250, "cpp": 80, "java": 250, "python": 10, "pypy": 10}
_LARGEST_FILE = 16 * KIB
_SLOWER, _CHEAP_S = 3, 0.25
_SHORT_RUNS = 600
"""So many runs under the shortest limit would take all the time of the search."""


@dataclass
class _Round:
    """Changes that share one build, and how far their screening has come."""

    first: int
    variants: Variants
    screened: int = 0


@dataclass
class ChangeSearch:
    pool: Pool
    problem: Problem
    bundle: Bundle
    result: SolutionResult
    new_cases: Callable[[Worker], Sequence[Case]]
    budget_s: float
    deadline: float
    _screen: list[tuple[Case, Limits]] = field(default_factory=list)
    _sieved: list[tuple[Case, float]] = field(default_factory=list)
    _standing: dict[int, Mutant] = field(default_factory=dict)

    def run(self, judged: list[tuple[Case, CaseResult]]) -> Cause | None:
        """The screen is chosen from the cases on which the solution was `judged`."""
        size, cause = _AT_A_TIME.get(self.bundle.language.name), self.result.cause
        if not size or self.result.verdict is Verdict.JE or (cause and cause.kind not in _SYMPTOMS):
            return None
        if cause and cause.growth:
            return None  # The program ends, but needs a better algorithm.
        judged = sorted(judged, key=_cost)
        self._screen, self._sieved = self._cheap_cases(judged), self._sieved_cases(judged)
        mutants = self._mutants()
        rounds = [
            _Round(first, Variants(self.problem, self.bundle, mutants[first : first + size]))
            for first in range(0, len(mutants), size)
        ]
        while True:
            self.pool.map(self._screen_round, rounds, self.result.limits.memory_bytes)
            if not self._standing:
                return None
            if change := self._proven(self._standing.pop(min(self._standing))):
                return change

    def _cheap_cases(self, judged: list[tuple[Case, CaseResult]]) -> list[tuple[Case, Limits]]:
        ended_s = [result.time_s for _, result in judged if result.verdict in (Verdict.AC, Verdict.WA)]
        cheap: list[tuple[Case, Limits]] = []
        total_s = 0.0
        for case, result in judged:
            usual_s = result.time_s
            if result.verdict in (Verdict.TLE, Verdict.OLE):
                usual_s = min(max(ended_s, default=_CHEAP_S / 8), _CHEAP_S)
            if not cheap or total_s + result.time_s < _CHEAP_S:
                cheap.append((case, self._short_limits(result.limits, usual_s)))
                total_s += usual_s
        return cheap

    def _sieved_cases(self, judged: list[tuple[Case, CaseResult]]) -> list[tuple[Case, float]]:
        """Each has its limit in a runtime that has started already."""
        start_s = min(result.time_s for _, result in judged)
        sieved = []
        for case, result in judged:
            if (own_s := result.time_s - start_s) < _CHEAP_S:
                sieved.append((case, _SLOWER * self.budget_s / _SHORT_RUNS + own_s))
        return sieved

    def _short_limits(self, limits: Limits, usual_s: float) -> Limits:
        """Many changes make a loop endless. Each set of limits costs a process, so they go by doubling."""
        shortest_s = self.budget_s / _SHORT_RUNS
        time_s = shortest_s * 2 ** round(log2(1 + _SLOWER * usual_s / shortest_s))
        return limits._replace(time_s=min(time_s, limits.time_s))

    def _mutants(self) -> list[Mutant]:
        bundle, cause, ranked = self.bundle, self.result.cause, []
        endings = bundle.language.endings + bundle.language.headers
        for name in bundle.own_files:
            if has_ending(name, endings) and len(bundle.files[name]) <= _LARGEST_FILE and not self._is_over():
                repairs = repairs_of(bundle, name, _misprints(self.result))
                held = Schema(bundle, [mutant for _, mutant in repairs]).held
                for number, (rank, mutant) in enumerate(repairs):
                    if cause and cause.file == name and cause.line == mutant.line:
                        rank -= 1
                    # One that needs a build of its own costs as much as a hundred others, so it comes later.
                    ranked.append((rank if number in held or not held else 2.5 + 3 * rank, mutant))
        return [mutant for _, mutant in sorted(ranked, key=lambda each: each[0])]

    def _is_over(self, position: int = 0) -> bool:
        """The last eighth of the time is kept for a proof."""
        is_late = monotonic() > self.deadline - self.budget_s / 8
        return is_late or position > min(self._standing.copy(), default=inf)

    def _screen_round(self, worker: Worker, this_round: _Round) -> None:
        variants = this_round.variants
        for number in range(this_round.screened, len(variants.mutants)):
            if self._is_over(this_round.first + number):
                return
            this_round.screened += 1
            # An error here would end the pool, which other solutions may still need.
            with suppress(BuildFailure, JudgeError, OSError):
                if number == 0:
                    variants.build_shared(worker, partial(self._stands, worker), self._is_over)
                if number not in variants.failed and not self._is_over():
                    limits = self.result.limits._replace(time_s=self.budget_s / 4)
                    variants.sieve(worker, number, self._sieved, limits)
                if number in variants.failed or self._is_over():
                    continue
                if self._stands(worker, variants.program(worker, number)):
                    self._standing[this_round.first + number] = variants.mutants[number]

    def _stands(self, worker: Worker, program: Program) -> bool:
        screen, timeouts = self._screen, 0
        for position, (case, limits) in enumerate(screen):
            verdict = judge_case(worker, self.problem, program, case, limits, timed=False).verdict
            timeouts += verdict is Verdict.TLE
            # A case that failed early may rightly take longer now, so some timeouts are forgiven.
            if verdict is Verdict.AC or (verdict is Verdict.TLE and 2 * timeouts <= position):
                continue
            if position > 1 and verdict is not Verdict.TLE:
                # The case that stops one change is the likeliest to stop the next.
                self._screen = [screen[0], screen[position], *screen[1:position], *screen[position + 1 :]]
            return False
        return True

    def _proven(self, mutant: Mutant) -> Cause | None:
        own, built, new = self.problem.cases, list[Program](), list[Case]()

        def prepare(worker: Worker, is_build: bool) -> None:
            with suppress(BuildFailure, JudgeError, OSError):
                if is_build:
                    built.append(worker.build(self.problem, mutant.bundle()))
                else:
                    new.extend(self.new_cases(worker))

        self.pool.map(prepare, [True, False])
        # Where every case has the same answer, to print that would pass.
        answers = {digest_file(case.answer) if case.answer else case.name for case in (*own, *new)}
        is_varied = len(answers) > 1 or self.problem.referees
        if not built or not is_varied or len(own) + len(new) < FEWEST_CASES:
            return None
        if not self._passes_all(built[0], [*own, *new]):
            return None
        message = f"With this change, {f'all {len(own):,} cases pass' if own[1:] else 'the case passes'}"
        message += f", and so do {len(new)} new inputs." if new else "."
        _, file, line, before, after = mutant.mutation("", is_verbatim=True)
        case = (self.result.explained_failure or self.result.cases[0]).name
        return Cause("change", case, file, line, message, before.strip(), before=before, after=after)

    def _passes_all(self, program: Program, cases: Sequence[Case]) -> bool:
        """A proof may take half as long again as the search. A case that ends it joins the screen."""
        end = self.deadline + self.budget_s / 2
        longest_s = end - monotonic()
        passed: list[tuple[Case, CaseResult]] = []
        failed: list[tuple[Case, CaseResult]] = []

        def judge(worker: Worker, case: Case) -> None:
            if not failed and monotonic() < end:
                limits = self.problem.limits_for(program.language.name, case)
                limits = limits._replace(time_s=min(limits.time_s, longest_s))
                result = judge_case(worker, self.problem, program, case, limits)
                (passed if result.verdict is Verdict.AC else failed).append((case, result))

        self.pool.map(judge, cases, self.result.limits.memory_bytes)
        for case, result in failed[:1]:
            if result.verdict is not Verdict.TLE:
                self._screen.insert(1, (case, self._short_limits(result.limits, result.time_s)))
        return len(passed) == len(cases)


def _cost(judged: tuple[Case, CaseResult]) -> tuple[bool, float, int]:
    """The cheapest failing case comes first."""
    case, result = judged
    return result.verdict is Verdict.AC, round(result.time_s, 1), case.input.stat().st_size


def _misprints(result: SolutionResult) -> list[tuple[str, str]]:
    """Pairs what was printed with what was expected, as lines and as words."""
    pairs = []
    for case in result.failures:
        for row in case.evidence.diff if case.evidence else ():
            if row.differs and row.got and row.expected:
                pairs.append((row.got.strip(), row.expected.strip()))
                pairs += zip(row.got.split(), row.expected.split(), strict=False)
    plain = [pair for pair in pairs if all(re.fullmatch(r"[ !#-&(-\[\]-~]{1,60}", text) for text in pair)]
    return [(got, expected) for got, expected in dict.fromkeys(plain) if got != expected][:20]

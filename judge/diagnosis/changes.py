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
from judge.mutation.schema import VARIABLE, Schema
from judge.running.pool import Pool
from judge.running.worker import Worker
from judge.toolchain.bundle import Bundle
from judge.toolchain.collector import has_ending
from judge.toolchain.program import Program

FEWEST_CASES = 5
# These causes say where a mistake shows, which is seldom where it was made.
_SYMPTOMS = ("exception", "assertion", "recursion", "slow", "waiting", "wrapped", "unanswered")
_AT_A_TIME = {"c": 250, "cpp": 80, "java": 60, "python": 10, "pypy": 10}
_LARGEST_FILE = 16 * KIB
_SLOWER, _CHEAP_S = 3, 0.25
_SHORT_RUNS = 600
"""So many runs under the shortest limit would take all the time of the search."""


@dataclass
class _Round:
    """Changes that share one build, and how far their screening has come."""

    first: int
    mutants: list[Mutant]
    screened: int = 0
    schema: Schema | None = None
    program: Program | None = None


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
    _standing: dict[int, Mutant] = field(default_factory=dict)

    def run(self, judged: list[tuple[Case, CaseResult]]) -> Cause | None:
        """The screen is chosen from the cases on which the solution was `judged`."""
        size, cause = _AT_A_TIME.get(self.bundle.language.name), self.result.cause
        if not size or self.result.verdict is Verdict.JE or (cause and cause.kind not in _SYMPTOMS):
            return None
        self._screen = self._cheap_cases(judged)
        mutants = self._mutants()
        rounds = [_Round(first, mutants[first : first + size]) for first in range(0, len(mutants), size)]
        while True:
            self.pool.map(self._screen_round, rounds, self.result.limits.memory_bytes)
            if not self._standing:
                return None
            if change := self._proven(self._standing.pop(min(self._standing))):
                return change

    def _cheap_cases(self, judged: list[tuple[Case, CaseResult]]) -> list[tuple[Case, Limits]]:
        """The cheapest failing case comes first."""
        ended_s = [result.time_s for _, result in judged if result.verdict in (Verdict.AC, Verdict.WA)]
        cheap: list[tuple[Case, Limits]] = []
        total_s = 0.0
        for case, result in sorted(judged, key=_cost):
            usual_s = result.time_s
            if result.verdict in (Verdict.TLE, Verdict.OLE):
                usual_s = min(max(ended_s, default=_CHEAP_S / 8), _CHEAP_S)
            if not cheap or total_s + result.time_s < _CHEAP_S:
                cheap.append((case, self._short_limits(result.limits, usual_s)))
                total_s += usual_s
        return cheap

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
                    if cause and cause.file == name and cause.line == mutant.mutation("").line:
                        rank -= 1
                    # One that needs a build of its own costs as much as a hundred others, so it comes later.
                    ranked.append((rank if number in held or not held else 2.5 + 3 * rank, mutant))
        return [mutant for _, mutant in sorted(ranked, key=lambda each: each[0])]

    def _is_over(self, position: int = 0) -> bool:
        """The last eighth of the time is kept for a proof."""
        is_late = monotonic() > self.deadline - self.budget_s / 8
        return is_late or position > min(self._standing.copy(), default=inf)

    def _screen_round(self, worker: Worker, round: _Round) -> None:
        while round.screened < len(round.mutants) and not self._is_over(round.first + round.screened):
            number = round.screened
            round.screened += 1
            # An error here would end the pool, which other solutions may still need.
            with suppress(BuildFailure, JudgeError, OSError):
                if (program := self._program(worker, round, number)) and self._stands(worker, program):
                    self._standing[round.first + number] = round.mutants[number]

    def _program(self, worker: Worker, round: _Round, number: int) -> Program | None:
        """Return None for a change that the compiler has refused."""
        if not round.schema:
            round.schema = Schema(self.bundle, round.mutants, is_optimised=False)
            # A unit test's run takes no variables, which choose the change.
            if not self.problem.tests:
                program = round.schema.built(partial(worker.build, self.problem), self._is_over)
                # A fault that depends on the optimiser may not show in the schema, which then tells nothing.
                round.program = program if program and not self._stands(worker, program) else None
        if round.program and number in round.schema.held:
            return round.program.with_variables({VARIABLE: str(number)})
        if number in round.schema.refused or self._is_over():
            return None
        return worker.build(self.problem, round.mutants[number].bundle())

    def _stands(self, worker: Worker, program: Program) -> bool:
        screen = self._screen
        for position, (case, limits) in enumerate(screen):
            if judge_case(worker, self.problem, program, case, limits, timed=False).verdict is not Verdict.AC:
                if position > 1:  # The case that stops one change is the likeliest to stop the next.
                    self._screen = [screen[0], screen[position], *screen[1:position], *screen[position + 1 :]]
                return False
        return True

    def _proven(self, mutant: Mutant) -> Cause | None:
        own, worker = self.problem.cases, self.pool.worker
        try:
            program = worker.build(self.problem, mutant.bundle())
        except BuildFailure:
            return None
        if not self._passes_all(program, own):
            return None
        new = self.new_cases(worker)
        # Where every case has the same answer, to print that would pass.
        answers = {digest_file(case.answer) if case.answer else case.name for case in (*own, *new)}
        is_varied = len(answers) > 1 or self.problem.referees
        if len(own) + len(new) < FEWEST_CASES or not is_varied or not self._passes_all(program, new):
            return None
        message = f"With this change, {f'all {len(own):,} cases pass' if own[1:] else 'the case passes'}"
        message += f", and so do {len(new)} new inputs." if new else "."
        _, file, line, before, after = mutant.mutation("", is_verbatim=True)
        case = (self.result.explained_failure or self.result.cases[0]).name
        return Cause("change", case, file, line, message, before.strip(), before=before, after=after)

    def _passes_all(self, program: Program, cases: Sequence[Case]) -> bool:
        """A proof may take half as long again as the search. A case that ends it joins the screen."""
        passed, failed = [], []

        def judge(worker: Worker, case: Case) -> None:
            if not failed and monotonic() < self.deadline + self.budget_s / 2:
                result = judge_case(worker, self.problem, program, case)
                (passed if result.verdict is Verdict.AC else failed).append((case, result))

        self.pool.map(judge, cases, self.result.limits.memory_bytes)
        for case, result in failed[:1]:
            self._screen.insert(1, (case, self._short_limits(result.limits, result.time_s)))
        return len(passed) == len(cases)


def _cost(judged: tuple[Case, CaseResult]) -> tuple[bool, float, int]:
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

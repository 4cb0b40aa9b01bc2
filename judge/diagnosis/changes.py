"""Looking for one change of one line with which a failing solution passes every case.

The changes are tried by rank, many to a schema, on the cheap cases and under short limits.
Nearly all fall to the first failing case. One that stands is built as the user would build it, and judged on
every case under the real limits. Only that is the proof.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from math import inf, log2
from time import monotonic

from judge.files.digests import digest_file
from judge.judging.case import judge_case
from judge.model.cause import Cause
from judge.model.errors import BuildFailure, JudgeError
from judge.model.limits import KIB, Limits
from judge.model.problem import Case, Problem
from judge.model.results import SolutionResult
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
class ChangeSearch:
    problem: Problem
    bundle: Bundle
    result: SolutionResult
    new_cases: Callable[[Worker], Sequence[Case]]
    """It is called only for a change that passes the problem's own cases."""
    budget_s: float
    deadline: float

    def run(self, pool: Pool) -> Cause | None:
        size, cause = _AT_A_TIME.get(self.bundle.language.name), self.result.cause
        if not size or self.result.verdict is Verdict.JE or (cause and cause.kind not in _SYMPTOMS):
            return None
        self._found: dict[int, Cause] = {}
        self._cheap = self._cheap_cases()
        mutants = self._mutants()

        def try_some(worker: Worker, first: int) -> None:
            # An error here would end the pool, which other solutions may still need.
            with suppress(JudgeError, OSError):
                if not self._is_over(first):
                    self._try(worker, first, mutants[first : first + size])

        pool.map(try_some, range(0, len(mutants), size), self.result.limits.memory_bytes)
        return self._found[min(self._found)] if self._found else None

    def _cheap_cases(self) -> list[tuple[Case, Limits]]:
        """The cheapest failing case comes first. Limits are short, as many changes make a loop endless."""
        cases, shortest_s = {case.name: case for case in self.problem.cases}, self.budget_s / _SHORT_RUNS
        ended_s = [each.time_s for each in self.result.cases if each.verdict in (Verdict.AC, Verdict.WA)]
        cheap: list[tuple[Case, Limits]] = []
        judged = sorted(self.result.cases, key=lambda each: cases[each.name].input.stat().st_size)
        for each in sorted(judged, key=lambda each: (each.verdict is Verdict.AC, round(each.time_s, 1))):
            usual_s = each.time_s
            if each.verdict in (Verdict.TLE, Verdict.OLE):
                usual_s = min(max(ended_s, default=_CHEAP_S / 8), _CHEAP_S)
            if not cheap or each.time_s < _CHEAP_S:
                # Each set of limits costs a process, so they go by doubling.
                time_s = shortest_s * 2 ** round(log2(1 + _SLOWER * usual_s / shortest_s))
                cheap.append((cases[each.name], each.limits._replace(time_s=min(time_s, each.limits.time_s))))
        return cheap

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
        return is_late or position > min(self._found.copy(), default=inf)

    def _try(self, worker: Worker, first: int, mutants: list[Mutant]) -> None:
        schema = Schema(self.bundle, mutants, is_optimised=False)
        offered = set(schema.held)
        # A unit test's run takes no variables, which choose the change.
        build = partial(worker.build, self.problem)
        program = None if self.problem.tests else schema.built(build, self._is_over)
        # A fault that depends on the optimiser may not show in the schema, which then tells nothing.
        shows_fault = program and not self._stands(worker, program)
        for number, mutant in enumerate(mutants):
            if self._is_over(first + number):
                return
            if program and shows_fault and number in offered:
                chosen = program.with_variables({VARIABLE: str(number)})
                if number not in schema.held or not self._stands(worker, chosen):
                    continue
            with suppress(BuildFailure):
                plain = worker.build(self.problem, mutant.bundle())
                if self._stands(worker, plain) and (cause := self._proven(worker, mutant, plain)):
                    self._found[first + number] = cause

    def _passes(self, worker: Worker, program: Program, case: Case, limits: Limits | None = None) -> bool:
        # Only a proof runs under the real limits, and it may take half as long again to finish.
        if monotonic() > self.deadline + (0 if limits else self.budget_s / 2):
            return False
        return judge_case(worker, self.problem, program, case, limits, timed=not limits).verdict is Verdict.AC

    def _stands(self, worker: Worker, program: Program) -> bool:
        cheap = self._cheap
        for position, (case, limits) in enumerate(cheap):
            if not self._passes(worker, program, case, limits):
                if position > 1:  # The case that stops one change is the likeliest to stop the next.
                    self._cheap = [cheap[0], cheap[position], *cheap[1:position], *cheap[position + 1 :]]
                return False
        return True

    def _proven(self, worker: Worker, mutant: Mutant, program: Program) -> Cause | None:
        own, passes = self.problem.cases, partial(self._passes, worker, program)
        if not all(map(passes, own)):
            return None
        new = self.new_cases(worker)
        # Where every case has the same answer, to print that would pass.
        answers = {digest_file(case.answer) if case.answer else case.name for case in (*own, *new)}
        is_varied = len(answers) > 1 or self.problem.referees
        if len(own) + len(new) < FEWEST_CASES or not is_varied or not all(map(passes, new)):
            return None
        message = f"With this change, {f'all {len(own):,} cases pass' if own[1:] else 'the case passes'}"
        message += f", and so do {len(new)} new inputs." if new else "."
        _, file, line, before, after = mutant.mutation("", is_verbatim=True)
        case = self._cheap[0][0].name
        return Cause("change", case, file, line, message, before.strip(), before=before, after=after)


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

"""Finding out which suspects the problem's cases accept.

Most mutants fall to the first small case, so building them would be nearly all the work. They are run as
parts of one schema. Those that it cannot hold need a compiler of their own, and come last.
"""

from collections import Counter
from collections.abc import Sequence
from math import inf

from judge.authoring.context import Context
from judge.authoring.harden.clock import Clock
from judge.authoring.harden.code_coverage import CodeCoverage
from judge.authoring.harden.families import Family, Original
from judge.authoring.harden.suspects import State, Suspect, judge_briefly
from judge.judging.batch import Entry, judge_entry
from judge.judging.known_results import KnownResults
from judge.model.errors import BuildFailure, JudgeError
from judge.model.expectation import KnownSolution
from judge.model.problem import Case
from judge.model.verdict import Verdict
from judge.running.worker import Worker
from judge.toolchain.tools import MissingTool

_QUICK_S = 0.03
"""Once a mutant has used so much CPU time, the rest of the cases are put off."""


class Screening:
    def __init__(self, context: Context, against: Sequence[Entry], seed: int, clock: Clock) -> None:
        self._context = context
        self._problem = problem = context.problem
        self._clock = clock
        self._cases = sorted(problem.cases, key=lambda case: case.input.stat().st_size)
        self._defeats = Counter[Case]()
        """The quick cases that have defeated the most mutants are tried first."""

        def family_of(worker: Worker, known: KnownSolution) -> Family | None:
            try:
                return Family(worker, problem, known, seed)
            except MissingTool:
                if known is reference:
                    raise
                return None

        reference, *others = problem.authoring.solutions
        accepted = [known for known in others if known.is_correct]
        families = [family for family in context.pool.map(family_of, [reference, *accepted]) if family]
        self.reference = families[0]
        self.coverage = CodeCoverage(context.pool.worker, problem, self.reference)
        self._known_code = {family.code_of(family.original.program) for family in families}
        entries = [*(Entry(problem, known.source, known.name) for known in accepted), *against]
        self.suspects = [Suspect(entry.label, entry) for entry in entries]
        mutants = []
        for family in families:
            for number, mutant in enumerate(family.mutants):
                suspect = Suspect(family.name, None, family, number, mutant.mutation(family.name))
                suspect.is_put_off = family.is_compiled and not family.holds(number)
                mutants.append(suspect)
        # The families take turns, so that each has had its share if the time runs out.
        self.suspects += sorted(mutants, key=lambda suspect: suspect.number)

    def in_state(self, state: State) -> list[Suspect]:
        return [suspect for suspect in self.suspects if suspect.state is state]

    def waiting(self, is_put_off: bool) -> list[Suspect]:
        return [suspect for suspect in self.in_state(State.WAITING) if suspect.is_put_off == is_put_off]

    def run(self, is_put_off: bool) -> None:
        """Screen those of one kind that wait, until the clock's step is over."""
        waiting, progress = self.waiting(is_put_off), self._context.progress
        progress.begin("trying mutants and programs on the cases", len(waiting))

        def screen(worker: Worker, suspect: Suspect) -> None:
            if self._clock.is_up():
                return
            if suspect.family:
                self._screen_mutant(worker, suspect, suspect.family)
            elif suspect.entry:
                self._screen_program(worker, suspect, suspect.entry, cache)
            if suspect.state is not State.WAITING:
                progress.advance()

        with KnownResults(refresh=False) as cache:
            self._context.pool.map(screen, waiting, self._problem.limits.memory_bytes)
        for suspect in waiting if is_put_off else ():
            if suspect.state is State.STANDING and suspect.family:
                code = suspect.family.code_of(suspect.program)
                if code and code in self._known_code:
                    suspect.state = State.VOID
                self._known_code.add(code)

    def finish(self, worker: Worker, suspect: Suspect) -> None:
        """Run the cases that were put off, until the clock's step is over."""
        if suspect.original:
            self._run_cases(worker, suspect, suspect.original, suspect.unchecked, inf)

    def _screen_program(self, worker: Worker, suspect: Suspect, entry: Entry, cache: KnownResults) -> None:
        result = judge_entry(worker, entry._replace(problem=self._problem, fail_fast=True), cache)
        if result.verdict is Verdict.JE:
            suspect.state = State.UNJUDGED
        elif not result.passed:
            suspect.state = State.DEFEATED
        else:
            suspect.program = worker.build(self._problem, entry.bundle(worker))
            suspect.state = State.STANDING

    def _screen_mutant(self, worker: Worker, suspect: Suspect, family: Family) -> None:
        cases = sorted(self._cases, key=lambda case: (-self._defeats[case], not case.sample))
        is_held = family.holds(suspect.number)
        bundle = (
            family.schema.choosing(suspect.number) if is_held else family.mutants[suspect.number].bundle()
        )
        try:
            suspect.program = worker.build(self._problem, bundle)
        except BuildFailure as failure:
            suspect.state = State.VOID if failure.repeatable else State.UNJUDGED
            return
        suspect.original = family.unchanged if family.unchanged and is_held else family.original
        self._run_cases(worker, suspect, suspect.original, cases, _QUICK_S)

    def _run_cases(
        self, worker: Worker, suspect: Suspect, original: Original, cases: Sequence[Case], most_s: float
    ) -> None:
        suspect.state, suspect.unchecked = State.STANDING, cases
        while suspect.unchecked and most_s > 0 and not self._clock.is_up():
            case, *suspect.unchecked = suspect.unchecked
            own = original.result_on(worker, case)
            if own.verdict is not Verdict.AC:
                plain = self.reference.original.result_on(worker, case)
                if suspect.family is self.reference and plain.verdict is not Verdict.AC:
                    raise JudgeError(
                        f"{suspect.name} gets {plain.verdict} on {case.name}; see 'judge verify'"
                    )
                suspect.state = State.UNJUDGED
                return
            if self.coverage.misses(worker, suspect.family, suspect.number, case):
                continue
            result = judge_briefly(worker, self._problem, suspect.program, case, own.time_s)
            if result.verdict is not Verdict.AC:
                self._defeats[case] += own.time_s < most_s < inf
                suspect.state = State.UNJUDGED if result.verdict is Verdict.JE else State.DEFEATED
                return
            most_s -= result.time_s

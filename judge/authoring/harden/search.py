"""Trying the suspects: first on the problem's cases, and then on new inputs.

Most mutants fall to the first small case, so building them would be nearly all the work. They are run as
parts of one schema. Those that it cannot hold need a compiler of their own, and come last.

New inputs are tried in rounds, and what one round learns guides the inputs of the next. A suspect takes them
in their order, so those that it fails are the same with any number of workers.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import inf

from judge.authoring.context import Context
from judge.authoring.harden.clock import Clock
from judge.authoring.harden.families import Family, Original
from judge.authoring.harden.probes import Probe, Probes
from judge.authoring.harden.suspects import BY_A_LIMIT, State, Suspect, judge_briefly
from judge.judging.batch import Entry, judge_entry
from judge.judging.case import judge_case
from judge.judging.known_results import KnownResults
from judge.model.errors import BuildFailure, JudgeError
from judge.model.execution import OVERRUN
from judge.model.expectation import KnownSolution
from judge.model.problem import Case
from judge.model.verdict import Verdict
from judge.running.worker import Worker
from judge.toolchain.tools import MissingTool

_QUICK_S = 0.03
"""Once a mutant has used so much CPU time, the rest of the cases are put off."""
_ROUNDS = (40, 80, 160, 240, 320, 400, 500, 750, 1000)
"""Every suspect gets so many inputs before any gets more."""
_FOR_A_MUTANT = 500
"""Most mutants that last this long are right. A program that somebody wrote is worth more tries."""
_ENOUGH_FAILURES, _COST_OF_A_TIMEOUT = 6, 3
_TURN, _BUILDING_TURN = 0.15, 0.04
"""These are shares of the time."""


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
        self.reference.trace(context.pool.worker)
        self._known_code = {family.code for family in families}
        entries = [*(Entry(problem, known.source, known.name) for known in accepted), *against]
        self.suspects = [Suspect(entry.label, entry) for entry in entries]
        mutants = []
        for family in families:
            for number, mutant in enumerate(family.mutants):
                suspect = Suspect(family.name, None, family, number, mutant.mutation(family.name))
                suspect.is_put_off = family.needs_compiler(number)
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
        try:
            suspect.program, suspect.original = family.build(worker, suspect.number)
        except BuildFailure as failure:
            suspect.state = State.VOID if failure.repeatable else State.UNJUDGED
            return
        suspect.state = State.STANDING
        suspect.unchecked = sorted(self._cases, key=lambda case: (-self._defeats[case], not case.sample))
        self.run_unchecked(worker, suspect, _QUICK_S)

    def run_unchecked(self, worker: Worker, suspect: Suspect, most_s: float = inf) -> None:
        """Go on with a mutant's cases, until it has used so much CPU time or the clock's step is over."""
        while suspect.original and suspect.unchecked and most_s > 0 and not self._clock.is_up():
            case, *suspect.unchecked = suspect.unchecked
            own = suspect.original.result_on(worker, case)
            if own.verdict is not Verdict.AC:
                plain = self.reference.original.result_on(worker, case)
                if suspect.family is self.reference and plain.verdict is not Verdict.AC:
                    raise JudgeError(
                        f"{suspect.name} gets {plain.verdict} on {case.name}; see 'judge verify'"
                    )
                suspect.state = State.UNJUDGED
                return
            if suspect.is_missed_by(worker, case):
                continue
            result = judge_briefly(worker, self._problem, suspect.program, case, own.time_s)
            if result.verdict is not Verdict.AC:
                if own.time_s < most_s < inf:
                    self._defeats[case] += 1
                suspect.state = State.UNJUDGED if result.verdict is Verdict.JE else State.DEFEATED
                return
            most_s -= result.time_s


@dataclass
class Search:
    context: Context
    screening: Screening
    probes: Probes
    clock: Clock

    def run(self, until: float) -> None:
        """Screening and trying take turns up to that share of the time, so that each gets some of it."""
        clock, probes, screening, is_finished = self.clock, self.probes, self.screening, False
        while not is_finished:
            clock.allow(1, until)
            if clock.cuts_short():
                break
            for is_put_off, share in ((False, _TURN), (True, _BUILDING_TURN)):
                clock.allow(share, until)
                screening.run(is_put_off)
            clock.allow(_TURN, until)
            probes.extend(_ROUNDS[0])
            clock.allow(_TURN, until)
            is_finished = self._try_rounds() and not screening.in_state(State.WAITING)
        if not probes.all:  # The builds took the search's time. Inputs can still cover what the cases lack.
            clock.allow(_TURN, until=1)
            probes.extend(_ROUNDS[0])
        if not probes.all and probes.too_slow:
            raise JudgeError("no input could be tried: the reference passed its limits on each")
        if not probes.all and clock.ran_out:
            raise JudgeError("building the mutants took all the time; give more with --time")

    def _try_rounds(self) -> bool:
        """Go on from where the last call stopped. Return whether it got to the end within the step."""
        memory_bytes = self.context.problem.limits.memory_bytes
        for count in _ROUNDS:
            going = list(filter(_goes_on, self.screening.suspects))
            if count > _FOR_A_MUTANT:
                going = [suspect for suspect in going if not suspect.mutation]
                if not going:
                    break
            # Those that were put off join at a time that depends on the machine, so they guide nothing.
            if count > max(len(self.probes.all), _ROUNDS[0]) and self.screening.waiting(is_put_off=False):
                return False
            self.context.progress.begin("answering new inputs")
            self.probes.extend(count, self._defeating_rare_mutants())
            tried = self.probes.all[:count]
            going.sort(key=lambda suspect: suspect.state is not State.STANDING)
            stage = f"trying {len(tried):,} new inputs"
            self.context.map(stage, partial(self._try, tried), going, memory_bytes)
            if self.clock.is_up():
                return False
        return True

    def _defeating_rare_mutants(self) -> list[Probe]:
        rare = [each for each in self.screening.suspects if each.is_rare and not each.is_put_off]
        return list(dict.fromkeys(suspect.failed[-1] for suspect in rare))

    def _try(self, probes: list[Probe], worker: Worker, suspect: Suspect) -> None:
        for probe in probes[suspect.tried :]:
            if self.clock.is_up() or not _goes_on(suspect):
                return
            suspect.tried += 1
            if not suspect.original:
                self._judge(worker, suspect, probe)
            elif not suspect.is_missed_by(worker, probe.case):
                self._judge_briefly(worker, suspect, suspect.original, probe)

    def confirm(self) -> None:
        """A mutant is a weakness only if it passes every case, and fails again under the problem's limits."""
        failing = [each for each in self.screening.in_state(State.STANDING) if each.failed or each.timed_out]
        failing.sort(key=lambda mutant: (not mutant.failed, len(mutant.unchecked)))
        self.context.map("confirming", self._confirm, failing, self.context.problem.limits.memory_bytes)

    def _confirm(self, worker: Worker, mutant: Suspect) -> None:
        self.screening.run_unchecked(worker, mutant)
        needed_s = self.context.problem.limits_for(mutant.program.language.name).time_s * OVERRUN
        for probe in (*mutant.failed, *mutant.timed_out):
            if mutant.state is not State.STANDING:
                return
            if mutant.unchecked or (probe in mutant.timed_out and self.clock.left_s < needed_s):
                mutant.state, self.clock.ran_out = State.UNJUDGED, True
            else:
                self._judge(worker, mutant, probe)

    def _judge(self, worker: Worker, suspect: Suspect, probe: Probe) -> None:
        result = judge_case(worker, self.context.problem, suspect.program, probe.case, timed=False)
        if result.verdict not in (Verdict.AC, Verdict.JE):
            suspect.state, suspect.witness, suspect.failure = State.WEAK, probe, result
        suspect.lacks_verdict |= result.verdict is Verdict.JE

    def _judge_briefly(self, worker: Worker, mutant: Suspect, original: Original, probe: Probe) -> None:
        """A failure that the original shares says nothing of the mutant."""
        usual = original.result_on(worker, probe.case)
        if usual.verdict is not Verdict.AC:
            return
        result = judge_briefly(worker, self.context.problem, mutant.program, probe.case, usual.time_s)
        if result.verdict is Verdict.JE:
            mutant.lacks_verdict = True
        elif result.verdict in BY_A_LIMIT:
            mutant.timed_out.append(probe)
        elif result.verdict is not Verdict.AC:
            mutant.failed.append(probe)


def _goes_on(suspect: Suspect) -> bool:
    """A program goes on until it fails. A mutant goes on until it is known how often it does."""
    if not suspect.original:
        return suspect.state is State.STANDING
    failures = len(suspect.failed) + _COST_OF_A_TIMEOUT * len(suspect.timed_out)
    return failures < _ENOUGH_FAILURES and 2 * failures <= suspect.tried and suspect.state is not State.VOID

"""Trying the suspects on new inputs, in rounds. What one round learns guides the inputs of the next.

A suspect takes the inputs in their order, so those that it fails are the same with any number of workers.
"""

from dataclasses import dataclass
from functools import partial

from judge.authoring.context import Context
from judge.authoring.harden.clock import Clock
from judge.authoring.harden.families import Original
from judge.authoring.harden.probes import Probe, Probes
from judge.authoring.harden.screening import Screening
from judge.authoring.harden.suspects import BY_A_LIMIT, State, Suspect, judge_briefly
from judge.judging.case import judge_case
from judge.model.errors import JudgeError
from judge.model.execution import OVERRUN
from judge.model.results import CaseResult
from judge.model.verdict import Verdict
from judge.running.worker import Worker

_ROUNDS = (40, 80, 160, 240, 320, 400, 500, 750, 1000)
"""Every suspect gets so many inputs before any gets more."""
_FOR_A_MUTANT = 500
"""Most mutants that last this long are right. A program that somebody wrote is worth more tries."""
_ENOUGH_FAILURES, _COST_OF_A_TIMEOUT = 6, 3
_TURN, _BUILDING_TURN = 0.15, 0.04
"""These are shares of the time."""


@dataclass
class Search:
    context: Context
    screening: Screening
    probes: Probes
    clock: Clock

    def run(self, until: float) -> None:
        """Screening and trying take turns up to that share of the time, so that each gets some of it."""
        clock, probes, screening, is_finished = self.clock, self.probes, self.screening, False
        while not probes.doubts and not is_finished:
            if clock.is_past(until):
                clock.ran_out = True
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
        if not probes.all and not probes.doubts:
            if probes.too_slow:
                raise JudgeError("no input could be tried: the reference passed its limits on each")
            if clock.ran_out:
                raise JudgeError("building the mutants took all the time; give more with --time")

    def _try_rounds(self) -> bool:
        """Go on from where the last call stopped. Return whether it got to the end within the step."""
        suspects = self.screening.suspects
        for count in _ROUNDS:
            going = [
                each for each in suspects if _goes_on(each) and not (each.mutation and count > _FOR_A_MUTANT)
            ]
            if count > _FOR_A_MUTANT and not going:
                break
            # Those that were put off join at a time that depends on the machine, so they guide nothing.
            if (
                count > len(self.probes.all)
                and count > _ROUNDS[0]
                and self.screening.waiting(is_put_off=False)
            ):
                return False
            self.context.progress.begin("answering new inputs")
            self.probes.extend(count, self._defeating_rare_mutants())
            tried = self.probes.all[:count]
            going.sort(key=lambda suspect: suspect.state is not State.STANDING)
            if not self.probes.doubts:
                stage = f"trying {len(tried):,} new inputs"
                self.context.map(
                    stage, partial(self._try, tried), going, self.context.problem.limits.memory_bytes
                )
            if self.probes.doubts or self.clock.is_up():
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
            elif failure := self._brief_failure(worker, suspect, suspect.original, probe):
                if failure.verdict is Verdict.JE:
                    suspect.lacks_verdict = True
                elif failure.verdict in BY_A_LIMIT:
                    suspect.timed_out.append(probe)
                else:
                    suspect.failed.append(probe)

    def confirm(self) -> None:
        """A mutant is a weakness only if it passes every case, and fails again under the problem's limits."""
        failing = [each for each in self.screening.in_state(State.STANDING) if each.failed or each.timed_out]
        failing.sort(key=lambda mutant: (not mutant.failed, len(mutant.unchecked)))
        self.context.map("confirming", self._confirm, failing, self.context.problem.limits.memory_bytes)

    def _confirm(self, worker: Worker, mutant: Suspect) -> None:
        self.screening.finish(worker, mutant)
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

    def _brief_failure(
        self, worker: Worker, mutant: Suspect, original: Original, probe: Probe
    ) -> CaseResult | None:
        """A failure that the original shares says nothing of the mutant."""
        if self.screening.coverage.misses(worker, mutant.family, mutant.number, probe.case):
            return None
        usual = original.result_on(worker, probe.case)
        if usual.verdict is not Verdict.AC:
            return None
        result = judge_briefly(worker, self.context.problem, mutant.program, probe.case, usual.time_s)
        return None if result.verdict is Verdict.AC else result


def _goes_on(suspect: Suspect) -> bool:
    """A program goes on until it fails. A mutant goes on until it is known how often it does."""
    if not suspect.original:
        return suspect.state is State.STANDING
    failures = len(suspect.failed) + _COST_OF_A_TIMEOUT * len(suspect.timed_out)
    return failures < _ENOUGH_FAILURES and 2 * failures <= suspect.tried and suspect.state is not State.VOID

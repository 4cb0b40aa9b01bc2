"""Trying the suspects that pass the cases on new inputs, until each fails one.

A suspect takes the inputs in their order, so the first that it fails is the same with any number of workers.
"""

from dataclasses import dataclass
from functools import partial

from judge.authoring.context import Context
from judge.authoring.harden.clock import Clock
from judge.authoring.harden.families import Original
from judge.authoring.harden.probes import Probe, Probes
from judge.authoring.harden.screening import Screening
from judge.authoring.harden.suspects import State, Suspect, judge_briefly
from judge.judging.case import judge_case
from judge.model.errors import JudgeError
from judge.model.execution import OVERRUN
from judge.model.results import CaseResult
from judge.model.verdict import Verdict
from judge.running.worker import Worker

_ROUNDS = (20, 40, 80, 160, 300, 500, 750, 1000)
"""Every suspect gets so many inputs before any gets more."""
_FOR_A_MUTANT = 300
"""Most mutants that last this long are right. A program that somebody wrote is worth more tries."""
_TURN, _SEARCH_ENDS = 0.15, 0.75
"""These are shares of the time."""
_FEWEST_INPUTS = 40
"""So many get turns of their own, since they serve to cover features however slow the suspects are."""


@dataclass
class Search:
    context: Context
    screening: Screening
    probes: Probes
    clock: Clock

    def run(self) -> None:
        """Screening, answering and trying take turns, so that each gets some of a time that is too short."""
        clock, probes, is_finished = self.clock, self.probes, False
        while not probes.doubts and (self.screening.in_state(State.WAITING) or not is_finished):
            if clock.is_past(_SEARCH_ENDS):
                clock.ran_out = True
                break
            clock.allow(_TURN, until=_SEARCH_ENDS)
            self.screening.run()
            clock.allow(_TURN, until=_SEARCH_ENDS)
            probes.extend(_FEWEST_INPUTS)
            clock.allow(_TURN, until=_SEARCH_ENDS)
            is_finished = self._try_rounds()
        if not probes.all and not probes.doubts:
            if probes.too_slow:
                raise JudgeError("no input could be tried: the reference passed its limits on each")
            if clock.ran_out:
                raise JudgeError("the time ran out before any input was tried; give more with --time")

    def _try_rounds(self) -> bool:
        """Go on from where the last call stopped. Return whether it got to the end within the step."""
        for count in _ROUNDS:
            suspects = self.screening.in_state(State.STANDING)
            if count > _FOR_A_MUTANT:
                suspects = [suspect for suspect in suspects if not suspect.mutation]
                if not suspects:
                    break
            self.context.progress.begin("answering new inputs")
            self.probes.extend(count)
            if self.probes.doubts:
                return False
            tried = self.probes.all[:count]
            stage = f"trying {len(tried):,} new inputs on those that stand"
            memory_bytes = self.context.problem.limits.memory_bytes
            self.context.map(stage, partial(self._try, tried), suspects, memory_bytes)
            if self.clock.is_up():
                return False
        return True

    def _try(self, probes: list[Probe], worker: Worker, suspect: Suspect) -> None:
        problem = self.context.problem
        for probe in probes[suspect.passed :]:
            if self.clock.is_up():
                return
            if suspect.family:
                brief = self._brief_failure(worker, suspect, suspect.family.original, probe)
                if not brief:
                    suspect.passed += 1
                    continue
                if not self.screening.passes_every_case(worker, suspect):
                    return
                needed_s = problem.limits_for(suspect.program.language.name).time_s * OVERRUN
                if brief.verdict is Verdict.TLE and not self.clock.has_room_for(needed_s):
                    suspect.state, self.clock.ran_out = State.UNJUDGED, True
                    return
            # A mutant counts only if it fails again, under the problem's own limits.
            result = judge_case(worker, problem, suspect.program, probe.case, timed=False)
            if result.verdict not in (Verdict.AC, Verdict.JE):
                suspect.state, suspect.witness, suspect.failure = State.WEAK, probe, result
                return
            suspect.lacks_verdict |= result.verdict is Verdict.JE
            suspect.passed += 1

    def _brief_failure(
        self, worker: Worker, mutant: Suspect, original: Original, probe: Probe
    ) -> CaseResult | None:
        """A failure that the original shares says nothing of the mutant."""
        usual_s = probe.reference_s
        if original is not self.screening.reference:
            usual_s = original.result_on(worker, probe.case).time_s
        result = judge_briefly(worker, self.context.problem, mutant.program, probe.case, usual_s)
        if result.verdict is Verdict.AC or original.result_on(worker, probe.case).verdict is not Verdict.AC:
            return None
        return result

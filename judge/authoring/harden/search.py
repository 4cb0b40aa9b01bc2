"""Trying the suspects that stand on new inputs, until each fails one.

A suspect takes the inputs in their order, so its witness is the same with any number of workers.
"""

from judge.authoring.harden.clock import Clock
from judge.authoring.harden.probes import Probe, Probes
from judge.authoring.harden.screening import Screening
from judge.authoring.harden.suspects import Original, State, Suspect, judge_briefly
from judge.judging.case import judge_case
from judge.model.execution import OVERRUN
from judge.model.problem import Problem
from judge.model.progress import Progress
from judge.model.results import CaseResult
from judge.model.verdict import Verdict
from judge.running.pool import Pool
from judge.running.worker import Worker

_ROUNDS = (20, 40, 80, 160, 300, 500, 750, 1000)
"""Every suspect gets so many inputs before any gets more."""
_FOR_A_MUTANT = 300
"""Most mutants that last this long are right. A program that somebody wrote is worth more tries."""


class Search:
    def __init__(
        self, pool: Pool, problem: Problem, screening: Screening, probes: Probes, clock: Clock
    ) -> None:
        self.is_finished = False
        self._pool = pool
        self._problem = problem
        self._screening = screening
        self._probes = probes
        self._clock = clock

    def run(self, progress: Progress) -> None:
        """Go on from where the last call stopped, until the clock's step is over."""
        self.is_finished = False
        for count in _ROUNDS:
            suspects = self._screening.in_state(State.STANDING)
            if count > _FOR_A_MUTANT:
                suspects = [suspect for suspect in suspects if not suspect.mutation]
                if not suspects:
                    break
            progress.begin("answering new inputs")
            self._probes.extend(count)
            if self._probes.doubts:
                return
            self._try_all(suspects, min(count, len(self._probes.all)), progress)
            if self._clock.is_up():
                return
        self.is_finished = True

    def _try_all(self, suspects: list[Suspect], count: int, progress: Progress) -> None:
        def try_inputs(worker: Worker, suspect: Suspect) -> None:
            while suspect.state is State.STANDING and suspect.passed < count and not self._clock.is_up():
                self._try(worker, suspect, self._probes.all[suspect.passed])
            progress.advance()

        progress.begin(f"trying {count:,} new inputs on those that stand", len(suspects))
        self._pool.map(try_inputs, suspects, self._problem.limits.memory_bytes)

    def _try(self, worker: Worker, suspect: Suspect, probe: Probe) -> None:
        problem, program = self._problem, suspect.program
        if suspect.original:
            brief = self._brief_failure(worker, suspect, suspect.original, probe)
            if not brief:
                suspect.passed += 1
                return
            if not self._screening.passes_every_case(worker, suspect):
                return
            needed_s = problem.limits_for(program.language.name).time_s * OVERRUN
            if brief.verdict is Verdict.TLE and not self._clock.has_room_for(needed_s):
                suspect.state = State.UNJUDGED
                self._clock.ran_out = True
                return
        # A mutant counts only if it fails again, under the problem's own limits.
        result = judge_case(worker, problem, program, probe.case, timed=False)
        if result.verdict in (Verdict.AC, Verdict.JE):
            suspect.passed += 1
        else:
            suspect.state, suspect.witness, suspect.failure = State.WEAK, probe, result

    def _brief_failure(
        self, worker: Worker, mutant: Suspect, original: Original, probe: Probe
    ) -> CaseResult | None:
        """A failure that the original shares says nothing of the mutant."""
        usual_s = probe.reference_s
        if original is not self._screening.reference:
            usual_s = original.result_on(worker, probe.case).time_s
        result = judge_briefly(worker, self._problem, mutant.program, probe.case, usual_s)
        if result.verdict is Verdict.AC or original.result_on(worker, probe.case).verdict is not Verdict.AC:
            return None
        return result

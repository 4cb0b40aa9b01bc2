"""Picking a few inputs that catch and cover the most, and making each small.

This is the greedy answer to set cover. The input with the most that is still wanted is taken, and shrunk for
as long as it keeps all of that. Inputs that shrink to the same bytes become one, which leaves room for more.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from math import log2
from typing import NamedTuple

from judge.authoring.context import Context
from judge.authoring.harden.clock import Clock
from judge.authoring.harden.features import mere_words, most_varied
from judge.authoring.harden.probes import Probe, Probes
from judge.authoring.harden.suspects import BY_A_LIMIT, State, Suspect, judge_briefly
from judge.authoring.random_inputs import digest
from judge.authoring.stress.shrinking import offer_smaller
from judge.authoring.validity import can_validate
from judge.inputs.coverage import bounds
from judge.inputs.shrink.search import OutOfEffort
from judge.model.limits import MIB
from judge.model.verdict import Verdict
from judge.running.worker import Worker

_SHORTLIST = 40
_WORTH_OF_A_PROGRAM, _WORTH_OF_A_MUTANT, _WORTH_OF_A_BOUND = 10_000, 12, 2
"""A feature is worth 1, and one that is a bound has this on top."""
_CASES_FOR_A_RARE_MUTANT = 3
"""Each of them is worth less than the one before."""
_SMALL_BYTES, _SMALL_CASE_BYTES = 64, 1 << 14
_MOST_TRIES, _MOST_BYTES = 200, 8 * MIB
"""Shrinking is bounded by these, which are the same on any machine."""


class ChosenInput(NamedTuple):
    probe: Probe
    catches: list[Suspect]
    covers: frozenset[str]
    rare: tuple[Suspect, ...] = ()
    """It defeats these rare mutants, which too few of the cases do."""


class Chooser:
    def __init__(self, context: Context, probes: Probes, clock: Clock) -> None:
        self._context = context
        self._probes = probes
        self._clock = clock
        description = context.problem.authoring.description
        self._bounds = set(bounds(description.items) if description else ())

    def choose(self, suspects: Sequence[Suspect], covered: frozenset[str], most: int) -> list[ChosenInput]:
        weak = [suspect for suspect in suspects if suspect.state is State.WEAK]
        # Mutants that the same inputs defeat count as one.
        rare = list({tuple(each.failed): each for each in suspects if each.is_rare}.values())
        defeats = self._context.map("counting the cases that defeat rare mutants", self._cases_against, rare)
        best_first = self._best_first(weak, dict(zip(rare, defeats, strict=True)), covered)
        chosen: dict[bytes, ChosenInput] = {}
        while taken := list(islice(best_first, most - len(chosen))):
            for choice in self._context.map("shrinking", self._shrunk, taken):
                key = digest(choice.probe.case.input.read_bytes())
                if twin := chosen.get(key):
                    catches, covers = twin.catches + choice.catches, twin.covers | choice.covers
                    choice = twin._replace(catches=catches, covers=covers)
                chosen[key] = choice
        return list(chosen.values())

    def _cases_against(self, worker: Worker, mutant: Suspect) -> int:
        """Large cases are left out, since they take long and seldom hold what a rare mutant needs."""
        if mutant.state is not State.DEFEATED or not mutant.original:
            return 0
        problem, count = self._context.problem, 0
        for case in problem.cases:
            if case.input.stat().st_size <= _SMALL_CASE_BYTES and not self._clock.cuts_short():
                usual_s = mutant.original.result_on(worker, case).time_s
                if judge_briefly(worker, problem, mutant.program, case, usual_s).verdict is not Verdict.AC:
                    count += 1
        return max(count, 1)  # The case that defeated it may be a large one.

    def _best_first(
        self, weak: Sequence[Suspect], defeats: dict[Suspect, int], covered: frozenset[str]
    ) -> Iterator[ChosenInput]:
        probes = self._probes.all
        features = _telling_features(probes)
        covered |= mere_words(features)
        shortlist = [probes[at] for at in most_varied(features, covered, _SHORTLIST)]
        shortlist = list(dict.fromkeys([*shortlist, *(suspect.witness for suspect in weak)]))
        failed = self._context.map("choosing cases", partial(self._failed_among, shortlist), weak)
        wanted = dict(zip(weak, failed, strict=True))
        times_covered = Counter(covered)
        left = dict(zip(probes, features, strict=True))
        while left:
            options = {probe: ChosenInput(probe, [], left[probe].difference(times_covered)) for probe in left}
            for suspect, failing in wanted.items():
                for probe in failing & left.keys():
                    options[probe].catches.append(suspect)
            for suspect, count in defeats.items():
                for probe in left.keys() & suspect.failed if count < _CASES_FOR_A_RARE_MUTANT else ():
                    options[probe] = options[probe]._replace(rare=(*options[probe].rare, suspect))
            best = max(options.values(), key=lambda option: self._merit(option, defeats, times_covered))
            if not (best.catches or best.covers or best.rare):
                break
            yield best
            # Shrinking keeps only what an input was taken for.
            kept = left.pop(best.probe)
            times_covered.update(best.covers if best.catches else kept)
            for suspect in best.catches:
                del wanted[suspect]
            for suspect in best.rare:
                defeats[suspect] += 1

    def _merit(
        self, option: ChosenInput, defeats: dict[Suspect, int], times_covered: Counter[str]
    ) -> tuple[float, ...]:
        """Ties go to a small size, and then to the fewest repeats."""
        worth: float = len(option.covers) + _WORTH_OF_A_BOUND * len(option.covers & self._bounds)
        for suspect in option.catches:
            worth += _WORTH_OF_A_MUTANT if suspect.mutation else _WORTH_OF_A_PROGRAM
        for suspect in option.rare:
            worth += log2(suspect.tried / len(suspect.failed)) / (1 + defeats[suspect])
        freshness = sum(1000 // (1 + times_covered[feature]) for feature in option.probe.features)
        return worth, -max(option.probe.size, _SMALL_BYTES).bit_length(), freshness

    def _failed_among(self, shortlist: list[Probe], worker: Worker, suspect: Suspect) -> set[Probe]:
        failed = {suspect.witness, *suspect.failed}
        tried = failed.union(self._probes.all[: suspect.tried])
        for probe in shortlist:
            if probe not in tried and not self._clock.cuts_short() and self._fails(worker, suspect, probe):
                failed.add(probe)
        return failed

    def _fails(self, worker: Worker, suspect: Suspect, probe: Probe) -> bool:
        """Each timeout would cost the whole limit, so only a failure of another kind is looked for."""
        usual_s = probe.reference_s
        if suspect.state is State.WEAK:
            if suspect.failure.verdict in BY_A_LIMIT:
                return False
            usual_s = max(usual_s, suspect.failure.time_s)
        result = judge_briefly(worker, self._context.problem, suspect.program, probe.case, usual_s)
        return result.verdict not in (Verdict.AC, Verdict.JE, *BY_A_LIMIT)

    def _shrunk(self, worker: Worker, choice: ChosenInput) -> ChosenInput:
        """An input that catches nothing stays as it is, since plainer values would only test less."""
        problem, best = self._context.problem, choice.probe
        tries = spent_bytes = 0

        def keeps_all(data: bytes) -> bool:
            nonlocal best, tries, spent_bytes
            if tries >= _MOST_TRIES or spent_bytes > _MOST_BYTES or self._clock.cuts_short():
                raise OutOfEffort
            tries, spent_bytes = tries + 1, spent_bytes + len(data)
            if digest(data) in self._probes.stored:  # Only a program that fails at random could fail on it.
                return False
            probe = self._probes.probe(worker, data, choice.covers)
            if not isinstance(probe, Probe) or (probe.answers_zero and not choice.probe.answers_zero):
                return False
            if not all(self._fails(worker, suspect, probe) for suspect in (*choice.catches, *choice.rare)):
                return False
            best = probe
            return True

        is_by_a_limit = any(suspect.failure.verdict in BY_A_LIMIT for suspect in choice.catches)
        if choice.catches and not is_by_a_limit and can_validate(problem):
            offer_smaller(problem, best.case.input.read_bytes(), keeps_all)
        return choice._replace(probe=best)


def _telling_features(probes: Sequence[Probe]) -> list[frozenset[str]]:
    """Wrong programs print 0 by accident, so an input with that answer covers only what no other can."""
    elsewhere = {feature for probe in probes if not probe.answers_zero for feature in probe.features}
    return [probe.features - elsewhere if probe.answers_zero else probe.features for probe in probes]

"""Picking a few inputs that catch and cover the most, and making each small.

This is the greedy answer to set cover. The input with the most that is still wanted is taken, and shrunk for
as long as it keeps all of that. Inputs that shrink to the same bytes become one, which leaves room for more.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from judge.authoring.cases.new_cases import cases_by_input
from judge.authoring.context import Context
from judge.authoring.harden.clock import Clock
from judge.authoring.harden.features import mere_words, most_varied
from judge.authoring.harden.probes import Probe, Probes
from judge.authoring.harden.suspects import BY_A_LIMIT, Suspect, judge_briefly
from judge.authoring.random_inputs import digest
from judge.authoring.stress.shrinking import offer_smaller
from judge.inputs.coverage import bounds
from judge.inputs.shrink.search import OutOfEffort
from judge.model.limits import MIB
from judge.model.verdict import Verdict
from judge.running.worker import Worker

_SHORTLIST = 40
_WORTH_OF_A_PROGRAM, _WORTH_OF_A_MUTANT, _WORTH_OF_A_BOUND = 10_000, 5, 2
"""A feature is worth 1, and one that is a bound has this on top."""
_SMALL_BYTES = 64
_MOST_TRIES, _MOST_BYTES = 200, 8 * MIB
"""Shrinking is bounded by these, which are the same on any machine."""


class ChosenInput(NamedTuple):
    probe: Probe
    catches: list[Suspect]
    covers: frozenset[str]


class Chooser:
    def __init__(self, context: Context, probes: Probes, clock: Clock) -> None:
        self._context = context
        self._probes = probes
        self._clock = clock
        description = context.problem.authoring.description
        self._bounds = set(bounds(description.items) if description else ())
        self._stored = cases_by_input(context.problem)

    def choose(self, weak: Sequence[Suspect], covered: frozenset[str], most: int) -> list[ChosenInput]:
        best_first = self._best_first(weak, covered)
        chosen: dict[bytes, ChosenInput] = {}
        while taken := list(islice(best_first, most - len(chosen))):
            for choice in self._context.map("shrinking", self._shrunk, taken):
                key = digest(choice.probe.case.input.read_bytes())
                if twin := chosen.get(key):
                    choice = ChosenInput(
                        twin.probe, twin.catches + choice.catches, twin.covers | choice.covers
                    )
                chosen[key] = choice
        return list(chosen.values())

    def _best_first(self, weak: Sequence[Suspect], covered: frozenset[str]) -> Iterator[ChosenInput]:
        probes = self._probes.all
        features = _telling_features(probes)
        covered |= mere_words(features)
        shortlist = [probes[at] for at in most_varied(features, covered, _SHORTLIST)]
        shortlist = list(dict.fromkeys([*shortlist, *(suspect.witness for suspect in weak)]))
        failed = self._context.map("choosing cases", partial(self._failed_among, shortlist), weak)
        wanted = dict(zip(weak, failed, strict=True))
        times_covered = Counter(covered)
        while probes:
            options = []
            for probe, telling in zip(probes, features, strict=True):
                catches = [suspect for suspect in wanted if probe in wanted[suspect]]
                options.append(ChosenInput(probe, catches, telling.difference(times_covered)))
            best = max(options, key=lambda option: self._merit(option, times_covered))
            if not best.catches and not best.covers:
                best = best._replace(covers=best.probe.details.difference(times_covered))
                if not best.covers:
                    break
            yield best
            # Shrinking keeps only what an input was taken for.
            kept = features[probes.index(best.probe)] | best.probe.details
            times_covered.update(best.covers if best.catches else kept)
            for suspect in best.catches:
                del wanted[suspect]

    def _merit(self, option: ChosenInput, times_covered: Counter[str]) -> tuple[int, ...]:
        """Ties go to new details, a small size, no zero to hide a missing value, and the fewest repeats."""
        worth = len(option.covers) + _WORTH_OF_A_BOUND * len(option.covers & self._bounds)
        for suspect in option.catches:
            worth += _WORTH_OF_A_MUTANT if suspect.mutation else _WORTH_OF_A_PROGRAM
        probe = option.probe
        freshness = sum(1000 // (1 + times_covered[feature]) for feature in probe.features)
        new_details = len(probe.details.difference(times_covered))
        return worth, new_details, -max(probe.size, _SMALL_BYTES).bit_length(), not probe.has_zero, freshness

    def _failed_among(self, shortlist: list[Probe], worker: Worker, suspect: Suspect) -> set[Probe]:
        failed = {suspect.witness}
        passed = set(self._probes.all[: suspect.passed])
        for probe in shortlist:
            if probe not in passed | failed and not self._is_late() and self._fails(worker, suspect, probe):
                failed.add(probe)
        return failed

    def _fails(self, worker: Worker, suspect: Suspect, probe: Probe) -> bool:
        """Each timeout would cost the whole limit, so only a failure of another kind is looked for."""
        if suspect.failure.verdict in BY_A_LIMIT:
            return False
        usual_s = max(suspect.failure.time_s, probe.reference_s)
        result = judge_briefly(worker, self._context.problem, suspect.program, probe.case, usual_s)
        return result.verdict not in (Verdict.AC, Verdict.JE, *BY_A_LIMIT)

    def _shrunk(self, worker: Worker, choice: ChosenInput) -> ChosenInput:
        """An input that catches nothing stays as it is, since plainer values would only test less."""
        problem, best = self._context.problem, choice.probe
        tries = spent_bytes = 0

        def keeps_all(data: bytes) -> bool:
            nonlocal best, tries, spent_bytes
            if tries >= _MOST_TRIES or spent_bytes > _MOST_BYTES or self._is_late():
                raise OutOfEffort
            tries, spent_bytes = tries + 1, spent_bytes + len(data)
            if digest(data) in self._stored:  # Only a program that fails at random could fail on it.
                return False
            probe = self._probes.probe(worker, data, choice.covers)
            if not isinstance(probe, Probe) or (probe.answers_zero and not choice.probe.answers_zero):
                return False
            if not all(self._fails(worker, suspect, probe) for suspect in choice.catches):
                return False
            best = probe
            return True

        is_by_a_limit = any(suspect.failure.verdict in BY_A_LIMIT for suspect in choice.catches)
        if (
            choice.catches
            and not is_by_a_limit
            and (problem.authoring.description or problem.authoring.validators)
        ):
            offer_smaller(problem, best.case.input.read_bytes(), keeps_all)
        return choice._replace(probe=best)

    def _is_late(self) -> bool:
        self._clock.ran_out |= self._clock.is_up()
        return self._clock.is_up()


def _telling_features(probes: Sequence[Probe]) -> list[frozenset[str]]:
    """Wrong programs print 0 by accident, so an input with that answer covers only what no other can."""
    elsewhere = {feature for probe in probes if not probe.answers_zero for feature in probe.features}
    return [probe.features - elsewhere if probe.answers_zero else probe.features for probe in probes]

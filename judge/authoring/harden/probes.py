"""Probes are the new inputs on which suspects are tried, each with its answer and its features.

Half are drawn afresh. The others are variations of those that defeated a rare mutant, and variations that
made the reference do something new.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, NamedTuple

from judge.authoring.cases.adding import BruteForce
from judge.authoring.cases.naming import Places
from judge.authoring.cases.new_cases import cases_by_input
from judge.authoring.context import Context
from judge.authoring.harden.clock import Clock
from judge.authoring.harden.drawing import new_inputs
from judge.authoring.harden.families import Family
from judge.authoring.harden.features import answer_features, input_features, is_of_answer
from judge.authoring.random_inputs import digest
from judge.authoring.stress.differential import NoAnswer, answer_in_time
from judge.authoring.validity import can_validate, passes_validators
from judge.inputs.generate.stable_random import StableRandom
from judge.inputs.variation import varied
from judge.judging.case import judge_case
from judge.model.description import InvalidInput
from judge.model.errors import JudgeError
from judge.model.limits import KIB, MIB
from judge.model.problem import Case
from judge.model.verdict import Verdict
from judge.running.worker import Worker

SERIES = "harden"
_BATCH, _CROSS_CHECKED = 40, 160
_LARGEST_GUIDE, _MOST_TRIES, _SCOUTS = 2 * KIB, 12, 60
"""Only small inputs are varied. Each batch has so many variations that must do something new."""
_MOST_FRUITLESS = 200
"""After so many draws in a row that give no probe, there is taken to be nothing left."""


class Probe(NamedTuple):
    case: Case
    size: int
    answers_zero: bool
    features: frozenset[str]
    group: str | None
    reference_s: float
    behaviour: frozenset[object] = frozenset()
    """It holds the places that the reference reached, and the kinds of its answer."""


@dataclass(eq=False)
class ReferenceDoubt(Exception):
    """The reference's answer to this input is in doubt. Workers return it, since an error ends the pool."""

    kind: Literal["reference", "brute"]
    data: bytes
    reason: str
    has_output: bool = True


_Outcome = Probe | ReferenceDoubt | Literal["useless", "too slow", "late"]


class _NewInput(NamedTuple):
    data: bytes | None
    must_be_novel: bool = False


class Probes:
    def __init__(
        self, context: Context, reference: Family, seed: int, covered: frozenset[str], clock: Clock
    ) -> None:
        self.all: list[Probe] = []
        """Their order depends only on the seed, and the most telling come early."""
        self.brute_crashes: set[Probe] = set()
        self.too_slow = self._fruitless = 0
        self.places = Places(context.problem, SERIES)
        self.stored = cases_by_input(context.problem)
        self._context = context
        self._reference = reference
        self._clock = clock
        self._inputs = new_inputs(context.pool.worker, context.problem, seed, covered)
        self._waiting: list[_NewInput] = []
        self._random = StableRandom(str(seed))
        self._seen = set(self.stored)
        self._behaviour: set[object] = set()
        self._novel: list[Probe] = []
        self._brute = BruteForce(context.problem)

    def extend(self, count: int, telling: Sequence[Probe] = ()) -> None:
        """Answer inputs until there are so many, or the clock's step is over. The `telling` are varied."""
        waiting = self._waiting
        while (waiting or len(self.all) < count) and self._fruitless < _MOST_FRUITLESS:
            if self._clock.is_up():
                return
            if not waiting:
                waiting.extend(self._batch(telling))
            # Workers take the inputs in order, so those that the clock stopped are the last ones.
            for outcome in self._context.pool.map(self._probe_in_time, waiting[:]):
                if isinstance(outcome, ReferenceDoubt):
                    raise outcome
                if outcome == "late":
                    return
                new = waiting.pop(0)
                if outcome == "too slow":
                    self.too_slow += 1
                else:
                    self._fruitless += 1
                if isinstance(outcome, Probe):
                    self._keep(outcome, new.must_be_novel)

    def _batch(self, telling: Sequence[Probe]) -> Iterator[_NewInput]:
        telling = [probe for probe in telling if probe.size <= _LARGEST_GUIDE]
        for number in range(_BATCH):
            data = self._variation_of(telling) if number % 2 else None
            yield _NewInput(self._if_new(data or next(self._inputs)))
        for _ in range(_SCOUTS):
            if data := self._if_new(self._variation_of(self._novel)):
                yield _NewInput(data, must_be_novel=True)

    def _keep(self, probe: Probe, must_be_novel: bool) -> None:
        is_novel = not probe.behaviour <= self._behaviour
        self._behaviour |= probe.behaviour
        if is_novel and probe.size <= _LARGEST_GUIDE:
            self._novel.append(probe)
        if is_novel or not must_be_novel:
            self.all.append(probe)
            self._fruitless = 0

    def _if_new(self, data: bytes | None) -> bytes | None:
        if data is None or (key := digest(data)) in self._seen:
            return None
        self._seen.add(key)
        return data

    def _variation_of(self, probes: Sequence[Probe]) -> bytes | None:
        if not probes:
            return None
        return self.variation(self._random, self._random.pick(probes).case.input.read_bytes())

    def variation(self, random: StableRandom, data: bytes) -> bytes | None:
        """It obeys the description. Where nothing could tell a valid input, there is none."""
        problem = self._context.problem
        other = random.pick(self._novel).case.input.read_bytes() if self._novel else data
        tries = min(_MOST_TRIES, 1 + MIB // (len(data) + 1))
        for _ in range(tries if can_validate(problem) else 0):
            with suppress(InvalidInput):
                if (changed := varied(random, data, other)) != data:
                    if problem.authoring.description:
                        problem.authoring.description.validate(changed)
                    return changed
        return None

    def probe(
        self, worker: Worker, data: bytes, wanted: frozenset[str] = frozenset(), has_features: bool = True
    ) -> _Outcome:
        """An input is useless if it is invalid, is beyond the limits of every group, or lacks a feature."""
        problem, group = self._context.problem, self.places.group_for(data)
        if (self.places.series_of and not group) or not passes_validators(worker, problem, data):
            return "useless"
        features = input_features(problem, data, [group] if group else []) if has_features else frozenset()
        if not all(map(is_of_answer, wanted - features)):
            return "useless"
        answer, time_s = None, 0.0
        if not problem.interactor:
            try:
                answer, time_s = answer_in_time(worker, problem, self._reference.source, data)
            except NoAnswer as failure:
                if failure.is_by_a_limit:
                    return "too slow"
                return ReferenceDoubt("reference", data, str(failure), has_output=False)
        features |= answer_features(answer)
        if not wanted <= features:
            return "useless"
        case = self._context.draft("", data, answer)
        if problem.referees:
            result = judge_case(
                worker, problem, worker.helper(problem, self._reference.source), case, timed=False
            )
            if result.verdict in (Verdict.TLE, Verdict.MLE):
                return "too slow"
            if result.verdict is not Verdict.AC:
                return ReferenceDoubt("reference", data, result.message, has_output=answer is not None)
            time_s = result.time_s
        answers_zero = bool(answer and b"0" in answer and not re.search(rb"[1-9]", answer))
        return Probe(case, len(data), answers_zero, features, group, time_s)

    def cross_check(self, worker: Worker, probe: Probe) -> ReferenceDoubt | None:
        try:
            if self._brute.cross_check(worker, probe.case) == "fails":
                self.brute_crashes.add(probe)
        except JudgeError as error:
            return ReferenceDoubt("brute", probe.case.input.read_bytes(), str(error))
        return None

    def _probe_in_time(self, worker: Worker, new: _NewInput) -> _Outcome:
        if self._clock.is_up():
            return "late"
        outcome = "useless" if new.data is None else self.probe(worker, new.data)
        if not isinstance(outcome, Probe):
            return outcome
        behaviour: set[object] = {each for each in outcome.features if is_of_answer(each)}
        # Counts go by their length in bits, so that once, twice and many times differ.
        for place, count in self._reference.counts(worker, outcome.case).items():
            behaviour.add((place, count.bit_length()))
        outcome = outcome._replace(behaviour=frozenset(behaviour))
        if len(self.all) < _CROSS_CHECKED and not new.must_be_novel:
            return self.cross_check(worker, outcome) or outcome
        return outcome

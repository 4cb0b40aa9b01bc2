"""Probes are the new inputs on which suspects are tried, each with its answer and its features."""

import re
from typing import Literal, NamedTuple

from judge.authoring.cases.answers import BruteForce
from judge.authoring.cases.groups import Places
from judge.authoring.context import Context
from judge.authoring.harden.clock import Clock
from judge.authoring.harden.drawing import new_inputs
from judge.authoring.harden.features import answer_features, details, input_features, is_of_answer
from judge.authoring.stress.differential import NoAnswer, answer_in_time
from judge.authoring.validity import passes_validators
from judge.judging.case import judge_case
from judge.model.errors import JudgeError
from judge.model.problem import Case
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.worker import Worker

_ZERO = re.compile(rb"(?<!\S)0(\.0+)?(?!\S)")
_BATCH, _CROSS_CHECKED = 40, 160
_MOST_FRUITLESS = 200
"""After so many draws in a row that are invalid or not new, there is taken to be nothing left."""


class Probe(NamedTuple):
    case: Case
    size: int
    has_zero: bool
    answers_zero: bool
    features: frozenset[str]
    details: frozenset[str]
    group: str | None
    reference_s: float


class ReferenceDoubt(NamedTuple):
    """On this input the reference's answer cannot be trusted."""

    kind: Literal["reference", "brute"]
    data: bytes
    reason: str
    has_output: bool = True


_Outcome = Probe | ReferenceDoubt | Literal["useless", "too slow", "late"]


class Probes:
    def __init__(self, context: Context, reference: Source, seed: int, places: Places, clock: Clock) -> None:
        self.all: list[Probe] = []
        """Their order depends only on the seed, and the most telling come early."""
        self.doubts: list[ReferenceDoubt] = []
        self.brute_crashes: set[Probe] = set()
        self.too_slow = self._fruitless = 0
        self._context = context
        self._reference = reference
        self._places = places
        self._clock = clock
        self._inputs = new_inputs(context.pool.worker, context.problem, seed)
        self._waiting: list[bytes | None] = []
        self._brute = BruteForce(context.problem)

    def extend(self, count: int) -> None:
        """Answer more inputs, until there are so many or the clock's step is over."""
        waiting, clock = self._waiting, self._clock
        while len(self.all) < count and self._fruitless < _MOST_FRUITLESS and not self.doubts:
            wanted = min(count - len(self.all), _BATCH)
            while len(waiting) < wanted and not clock.is_up():
                waiting.append(next(self._inputs))
            if clock.is_up():
                return
            # Workers take the inputs in order, so those that the clock stopped are the last ones.
            for outcome in self._context.pool.map(self._probe_in_time, waiting[:wanted]):
                if outcome == "late" or self._fruitless == _MOST_FRUITLESS:
                    return
                del waiting[0]
                self._fruitless = self._fruitless + 1 if outcome == "useless" else 0
                if isinstance(outcome, ReferenceDoubt):
                    self.doubts.append(outcome)
                elif isinstance(outcome, Probe):
                    self.all.append(outcome)
                elif outcome == "too slow":
                    self.too_slow += 1

    def probe(self, worker: Worker, data: bytes, wanted: frozenset[str] = frozenset()) -> _Outcome:
        """An input is useless if it is invalid, is beyond the limits of every group, or lacks a feature."""
        problem, group = self._context.problem, self._places.group_for(data)
        if (self._places.series_of and not group) or not passes_validators(worker, problem, data):
            return "useless"
        features = input_features(problem, data, [group] if group else [])
        if not all(map(is_of_answer, wanted - features)):
            return "useless"
        answer, time_s = None, 0.0
        if not problem.interactor:
            try:
                answer, time_s = answer_in_time(worker, problem, self._reference, data)
            except NoAnswer as failure:
                if failure.is_by_a_limit:
                    return "too slow"
                return ReferenceDoubt("reference", data, str(failure), has_output=False)
        features |= answer_features(answer)
        if not wanted <= features:
            return "useless"
        case = self._context.draft("", data, answer)
        if problem.referees:
            result = judge_case(worker, problem, worker.helper(problem, self._reference), case, timed=False)
            if result.verdict in (Verdict.TLE, Verdict.MLE):
                return "too slow"
            if result.verdict is not Verdict.AC:
                return ReferenceDoubt("reference", data, result.message, has_output=answer is not None)
            time_s = result.time_s
        has_zero = bool(_ZERO.search(data))
        answers_zero = bool(answer and b"0" in answer and not re.search(rb"[1-9]", answer))
        return Probe(case, len(data), has_zero, answers_zero, features, details(data, answer), group, time_s)

    def cross_check(self, worker: Worker, probe: Probe) -> ReferenceDoubt | None:
        try:
            if self._brute.cross_check(worker, probe.case) == "fails":
                self.brute_crashes.add(probe)
        except JudgeError as error:
            return ReferenceDoubt("brute", probe.case.input.read_bytes(), str(error))
        return None

    def _probe_in_time(self, worker: Worker, data: bytes | None) -> _Outcome:
        if self._clock.is_up():
            return "late"
        outcome = "useless" if data is None else self.probe(worker, data)
        if isinstance(outcome, Probe) and len(self.all) < _CROSS_CHECKED:
            return self.cross_check(worker, outcome) or outcome
        return outcome

"""The new inputs on which suspects are tried, each with its answer and its features."""

import re
from itertools import islice
from typing import Literal, NamedTuple

from judge.authoring.cases.answers import BruteForce
from judge.authoring.context import Context
from judge.authoring.harden.candidates import Candidate, Candidates
from judge.authoring.harden.clock import Clock
from judge.authoring.harden.features import answer_features, details, is_of_answer
from judge.authoring.stress.differential import NoAnswer, answer_in_time
from judge.judging.case import judge_case
from judge.model.errors import JudgeError
from judge.model.problem import Case
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.worker import Worker

_ZERO = re.compile(rb"(?<!\S)0(\.0+)?(?!\S)")
_BATCH, _CROSS_CHECKED = 40, 160


class Probe(NamedTuple):
    case: Case
    size: int
    has_zero: bool
    answers_zero: bool
    features: frozenset[str]
    details: frozenset[str]
    group: str | None
    reference_s: float


class Doubt(NamedTuple):
    """On this input the reference's answer cannot be trusted."""

    kind: Literal["reference", "brute"]
    data: bytes
    reason: str
    has_output: bool = True


class Probes:
    def __init__(self, context: Context, reference: Source, candidates: Candidates, clock: Clock) -> None:
        self.all: list[Probe] = []
        """Their order depends only on the seed, and the most telling come early."""
        self.doubts: list[Doubt] = []
        self.too_slow = 0
        self._context = context
        self._reference = reference
        self._clock = clock
        self._candidates = candidates
        self._brute = BruteForce(context.problem)

    def extend(self, count: int) -> None:
        """Answer more inputs, until there are so many or the clock's step is over."""
        waiting = self._candidates.waiting
        while len(self.all) < count and not self.doubts and not self._clock.is_up():
            wanted = min(count - len(self.all), _BATCH)
            self._candidates.fill(wanted, self._clock)
            if not waiting:
                return
            outcomes = self._context.pool.map(self._answer_in_time, list(islice(waiting, wanted)))
            # Workers take the inputs in order, so those that the clock stopped are the last ones.
            for outcome in outcomes:
                if outcome == "late":
                    break
                waiting.popleft()
                if isinstance(outcome, Doubt):
                    self.doubts.append(outcome)
                elif isinstance(outcome, Probe):
                    self.all.append(outcome)
                else:
                    self.too_slow += 1

    def with_features(self, worker: Worker, data: bytes, wanted: frozenset[str]) -> Probe | None:
        """Return None unless the input is valid, has an answer, and has all of these features."""
        candidate = self._candidates.checked(worker, data)
        if not candidate or not all(map(is_of_answer, wanted - candidate.features)):
            return None
        probe = self._answer(worker, candidate)
        return probe if isinstance(probe, Probe) and wanted <= probe.features else None

    def _answer(self, worker: Worker, candidate: Candidate) -> Probe | Doubt | None:
        """Return None if the reference passes its limit of time or memory."""
        problem, data = self._context.problem, candidate.data
        answer, time_s = None, 0.0
        if not problem.interactor:
            try:
                answer, time_s = answer_in_time(worker, problem, self._reference, data)
            except NoAnswer as failure:
                if failure.is_by_a_limit:
                    return None
                return Doubt("reference", data, str(failure), has_output=False)
        case = self._context.draft("", data, answer)
        if problem.referees:
            result = judge_case(worker, problem, worker.helper(problem, self._reference), case, timed=False)
            if result.verdict in (Verdict.TLE, Verdict.MLE):
                return None
            if result.verdict is not Verdict.AC:
                return Doubt("reference", data, result.message, has_output=answer is not None)
            time_s = result.time_s
        features = candidate.features | answer_features(answer)
        has_zero = bool(_ZERO.search(data))
        answers_zero = bool(answer and b"0" in answer and not re.search(rb"[1-9]", answer))
        return Probe(
            case, len(data), has_zero, answers_zero, features, details(data, answer), candidate.group, time_s
        )

    def cross_check(self, worker: Worker, probe: Probe) -> Doubt | None:
        try:
            self._brute.cross_check(worker, probe.case)
        except JudgeError as error:
            return Doubt("brute", probe.case.input.read_bytes(), str(error))
        return None

    def _answer_in_time(self, worker: Worker, candidate: Candidate) -> Probe | Doubt | Literal["late"] | None:
        if self._clock.is_up():
            return "late"
        outcome = self._answer(worker, candidate)
        if isinstance(outcome, Probe) and len(self.all) < _CROSS_CHECKED:
            return self.cross_check(worker, outcome) or outcome
        return outcome

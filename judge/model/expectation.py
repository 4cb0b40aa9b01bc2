"""What a setter expects of a solution that comes with the problem."""

from fractions import Fraction
from typing import NamedTuple

from judge.model.marks import format_score
from judge.model.results import SolutionResult
from judge.model.scoring import ROUNDING
from judge.model.source import Source
from judge.model.verdict import Verdict


def _either(verdicts: frozenset[Verdict]) -> str:
    return " or ".join(verdict for verdict in Verdict if verdict in verdicts)


class Expectation(NamedTuple):
    """Each part that is set must hold."""

    verdict: frozenset[Verdict] = frozenset()
    """The solution's own verdict is one of these."""
    permitted: frozenset[Verdict] = frozenset()
    """Every case in scope gets one of these."""
    required: frozenset[Verdict] = frozenset()
    """Some case in scope gets one of these."""
    score: tuple[Fraction, Fraction] | None = None
    message: str = ""
    """Some case in scope has this in its message."""
    cases: frozenset[str] | None = None
    """The scope; by default every case."""
    group: str | None = None
    """Whose score is meant; by default the solution's."""
    short_of: Fraction | None = None
    """The best score, which the solution must not reach."""

    @property
    def demands_acceptance(self) -> bool:
        """Whether only a solution that is right on every case can meet it."""
        is_whole = self.cases is None and self.short_of is None
        return is_whole and {Verdict.AC} in (self.verdict, self.permitted)

    def breach(self, result: SolutionResult) -> str | None:
        """Says how the result falls short, if it does."""
        if self.verdict and result.verdict not in self.verdict:
            return f"expected {_either(self.verdict)}, got {result.verdict}"
        if result.verdict in (Verdict.CE, Verdict.JE):
            return None if self.verdict else f"got {result.verdict}"
        scope = [case for case in result.cases if self.cases is None or case.name in self.cases]
        for case in scope:
            if self.permitted and case.verdict not in self.permitted:
                return f"expected only {_either(self.permitted)}, got {case.verdict} on {case.name}"
        if self.required and not any(case.verdict in self.required for case in scope):
            return f"expected {_either(self.required)} on some case, and no case gave that"
        if self.message and not any(self.message in case.message for case in scope):
            return f"expected a message with '{self.message}'"
        return self._score_breach(result)

    def _score_breach(self, result: SolutionResult) -> str | None:
        if self.score is None and self.short_of is None:
            return None
        score = {group.name: group.score for group in result.groups}.get(self.group or "", result.score)
        if score is None:
            return "expected a score, and too few cases were judged to give one"
        if score == self.short_of:
            return f"expected only a part of the score, got all {format_score(score)}"
        low, high = self.score or (score, score)
        if low - ROUNDING <= score <= high + ROUNDING:
            return None
        wanted = format_score(low) if low == high else f"{format_score(low)} to {format_score(high)}"
        where = f" on {self.group}" if self.group else ""
        return f"expected a score of {wanted}{where}, got {format_score(score)}"


ACCEPTED = Expectation(verdict=frozenset({Verdict.AC}))


class KnownSolution(NamedTuple):
    name: str
    """Its path inside the problem."""
    source: Source
    expectations: tuple[Expectation, ...]
    must_be_in_time: bool = False
    """Whether its slowest case is a lower bound for the time limit."""
    must_be_too_slow: bool = False
    """Whether its slowest case is an upper bound for the time limit."""
    in_time_on: frozenset[str] = frozenset()
    """The cases that give a lower bound, where only some do."""
    is_correct: bool = False
    """Whether it is listed as right on every case, so that its output may be trusted."""

    @staticmethod
    def expecting(name: str, source: Source, expectation: Expectation) -> "KnownSolution":
        """Makes one whose bearing on the time limit follows from its only expectation."""
        is_correct = expectation.demands_acceptance
        is_slow = {Verdict.TLE} in (expectation.verdict, expectation.required)
        return KnownSolution(name, source, (expectation,), is_correct, is_slow, is_correct=is_correct)

    def breach(self, result: SolutionResult) -> str | None:
        for expectation in self.expectations:
            if breach := expectation.breach(result):
                return breach
        return None

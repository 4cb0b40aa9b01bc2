"""What a class got wrong: how many fail each case, and who fails in the same way.

Solutions fail in the same way where they get the same verdicts on the same cases, for the same reason. One
whose reason nobody shares, as with garbage from an uninitialised variable, joins those with its verdicts.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from judge.classroom.standings import Standings
from judge.model.cause import KINDS
from judge.model.results import CaseResult, SolutionResult
from judge.model.verdict import Verdict


class CaseTally(NamedTuple):
    name: str
    failed: int
    not_run: int
    """These solutions have no verdict on the case: they did not build, stopped early or met a judge error."""


class Mistake(NamedTuple):
    results: list[SolutionResult]
    """The first is the example."""
    has_one_reason: bool
    """Without one, the solutions share only their verdicts."""


class ProblemMistakes(NamedTuple):
    problem: str
    handed_in: int
    cases: list[CaseTally]
    """The case that most solutions fail comes first."""
    mistakes: list[Mistake]
    """The largest group comes first."""

    @property
    def failed(self) -> int:
        return sum(len(mistake.results) for mistake in self.mistakes)


def class_mistakes(standings: Standings) -> list[ProblemMistakes]:
    """Leaves out the problems that nobody failed, and those with nothing to compare."""
    found = []
    for problem, results in standings.counted.items():
        failing = [result for result in results if not result.passed and result.verdict is not Verdict.JE]
        if failing and len(results) > 1:
            found.append(ProblemMistakes(problem, len(results), _tallies(results), _mistakes(failing)))
    return found


def count_causes(standings: Standings) -> list[tuple[str, int]]:
    """Says how many solutions fail for each kind of cause, the commonest first."""
    counted = [result for results in standings.counted.values() for result in results]
    kinds = Counter(result.cause.kind for result in counted if result.cause)
    return [(KINDS.get(kind, kind), count) for kind, count in kinds.most_common()]


def reason_of(result: SolutionResult | CaseResult) -> str:
    """A compiler leads with where it was; its reason is on the first line that tells of an error."""
    lines = result.message.strip().split("\n")
    if result.verdict is Verdict.CE:
        for line in lines:
            if missing := re.search(r"undefined reference to .*", line):
                return missing[0]
            if "error:" in line.lower():
                return line.strip()
    return lines[0].strip()


def _tallies(results: Sequence[SolutionResult]) -> list[CaseTally]:
    judged: Counter[str] = Counter()
    failed: Counter[str] = Counter()
    for result in results:
        judged.update([case.name for case in result.cases if case.verdict is not Verdict.JE])
        judged.update(dict.fromkeys(result.not_run, 0))
        failed.update([case.name for case in result.failures if case.verdict is not Verdict.JE])
    tallies = [CaseTally(name, failed[name], len(results) - count) for name, count in judged.items()]
    return sorted(tallies, key=lambda tally: -tally.failed)


def _mistakes(failing: Sequence[SolutionResult]) -> list[Mistake]:
    by_verdicts: dict[Hashable, dict[str, list[SolutionResult]]] = defaultdict(dict)
    for result in failing:
        verdicts = (result.verdict, *((case.name, case.verdict) for case in result.failures))
        by_verdicts[verdicts].setdefault(_shared_reason(result), []).append(result)
    mistakes = []
    for by_reason in by_verdicts.values():
        mistakes += [Mistake(results, True) for results in by_reason.values() if len(results) > 1]
        if others := [results[0] for results in by_reason.values() if len(results) == 1]:
            mistakes.append(Mistake(others, len(others) == 1))
    return sorted(mistakes, key=lambda mistake: (-len(mistake.results), not mistake.has_one_reason))


def _shared_reason(result: SolutionResult) -> str:
    """Leaves out what differs between two students' programs: places and names."""
    # The case's message tells one exception from another, which the kind of cause does not.
    if (cause := result.observed_cause) and cause.kind != "exception":
        return cause.kind
    if case := result.explained_failure:
        return reason_of(case)
    return re.sub(r"^.*?error:|['‘]\w+['’]", "", reason_of(result), flags=re.IGNORECASE)

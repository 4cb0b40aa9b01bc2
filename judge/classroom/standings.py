"""Who solved what: which attempt counts, and the totals. Every report shows this one table."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from judge.files.names import natural_key
from judge.model.results import BatchResult, SolutionResult
from judge.model.scoring import format_score
from judge.model.students import Student
from judge.model.verdict import Verdict


class Row(NamedTuple):
    name: str
    attempts: dict[str, list[SolutionResult]]
    """The solutions of each problem that was handed in. The one that counts comes first."""
    student: Student = Student("")

    def best(self, problem: str) -> SolutionResult | None:
        return self.attempts[problem][0] if problem in self.attempts else None

    @property
    def counted(self) -> list[SolutionResult]:
        return [attempts[0] for attempts in self.attempts.values()]

    @property
    def total(self) -> Fraction:
        """It is only a lower bound while a result is `unscored`."""
        return sum((result.score for result in self.counted if result.score), Fraction(0))

    @property
    def unscored(self) -> list[SolutionResult]:
        return [result for result in self.counted if result.score is None]

    @property
    def total_text(self) -> str:
        if not self.unscored:
            return format_score(self.total)
        return f"{format_score(self.total)}+?" if self.total else "?"

    @property
    def solved(self) -> int:
        return sum(result.outcome == Verdict.AC for result in self.counted)


class Standings:
    def __init__(self, batch: BatchResult) -> None:
        in_order = sorted(
            batch.results, key=lambda each: (natural_key(each.problem), natural_key(each.solution))
        )
        self.by_problem: dict[str, list[SolutionResult]] = {}
        by_author: dict[str, dict[str, list[SolutionResult]]] = defaultdict(dict)
        for result in in_order:
            self.by_problem.setdefault(result.problem, []).append(result)
            if result.author:
                attempts = by_author[result.author].setdefault(result.problem, [])
                attempts.append(result)
        self.problems = list(self.by_problem)
        self.authors = [Row(name, by_author[name]) for name in sorted(by_author, key=natural_key)]
        for row in self.authors:
            for attempts in row.attempts.values():
                attempts.sort(key=_merit, reverse=True)
        self.singles = [result for result in in_order if not result.author]
        """A solution that has no author is a row of its own."""
        self.absent = "not in this shard" if batch.shard else "missing"
        """What it means that an author has no attempt at a problem."""
        self.max_total = _max_total(list(self.by_problem.values()))

    def solvers(self, problem: str) -> int:
        counted = (row.best(problem) for row in self.authors)
        return sum(result.outcome == Verdict.AC for result in counted if result)


def _max_total(problems: Sequence[list[SolutionResult]]) -> Fraction | None:
    total = Fraction(0)
    for results in problems:
        bounds = [result.max_score for result in results if result.max_score is not None]
        if not bounds:
            return None
        total += max(bounds)
    return total


def _merit(result: SolutionResult) -> tuple[bool, bool, Fraction, bool, int]:
    score = result.score or Fraction(0)
    has_full_marks = result.passed and result.max_score is not None and score >= result.max_score
    # An attempt with no score might be the best, so only full marks come before it.
    return has_full_marks, result.score is None, score, result.passed, result.accepted_cases

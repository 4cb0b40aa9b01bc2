"""Who solved what: the students' rows, and the solutions that are nobody's. Every report shows this table."""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from judge.files.names import natural_key
from judge.model.marks import format_score
from judge.model.results import BatchResult, SolutionResult
from judge.model.students import Student
from judge.model.verdict import Verdict


class Row(NamedTuple):
    student: Student
    attempts: dict[str, list[SolutionResult]]
    """The solutions of each problem that was handed in. The one that counts comes first."""

    def best(self, problem: str) -> SolutionResult | None:
        return self.attempts[problem][0] if problem in self.attempts else None

    @property
    def counted(self) -> list[SolutionResult]:
        return [attempts[0] for attempts in self.attempts.values()]

    @property
    def unscored(self) -> list[SolutionResult]:
        if self.student.total is not None:
            return []
        return [result for result in self.counted if result.score is None]

    @property
    def total_text(self) -> str:
        if self.student.total is not None:
            return format_score(self.student.total)
        if at_least := sum((mark.points for mark in self.student.marks if mark.points), Fraction(0)):
            return f"{format_score(at_least)}+?"
        return "?" if self.unscored else "-"


class Standings:
    def __init__(self, batch: BatchResult) -> None:
        in_order = sorted(
            batch.results, key=lambda each: (natural_key(each.problem), natural_key(each.solution))
        )
        by_author = defaultdict(list)
        for result in in_order:
            by_author[result.author].append(result)
        self.singles = by_author.pop("", [])
        """A solution that has no author is a row of its own."""
        marked = [mark.problem for student in batch.students[:1] for mark in student.marks]
        self.problems = sorted({*marked, *(result.problem for result in in_order)}, key=natural_key)
        self.by_problem = self._by_problem(in_order)
        self.authors = [_row(student, by_author[student.name]) for student in batch.students]
        self.counted = self._by_problem([each for row in self.authors for each in row.counted] + self.singles)
        """Of a student's attempts at a problem, these have only the one that counts."""
        self.absent = "not in this shard" if batch.shard else "missing"
        """What it means that an author has no attempt at a problem."""

    def _by_problem(self, results: list[SolutionResult]) -> dict[str, list[SolutionResult]]:
        by_problem: dict[str, list[SolutionResult]] = {problem: [] for problem in self.problems}
        for result in results:
            by_problem[result.problem].append(result)
        return by_problem

    def solvers(self, problem: str) -> int:
        return sum(result.outcome == Verdict.AC for result in self.counted[problem] if result.author)


def _row(student: Student, results: list[SolutionResult]) -> Row:
    counted = {(mark.problem, mark.solution) for mark in student.marks}
    attempts: dict[str, list[SolutionResult]] = {}
    for result in results:
        attempts.setdefault(result.problem, []).append(result)
    for own in attempts.values():
        own.sort(key=lambda each: ((each.problem, each.solution) in counted, each.rank), reverse=True)
    return Row(student, attempts)

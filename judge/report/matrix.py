"""Who solved what: the one table behind the terminal report, the gradebook, the page and the step summary."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from judge.files.names import natural_key
from judge.model.results import BatchResult, SolutionResult
from judge.model.scoring import format_score
from judge.model.verdict import Verdict

PARTLY = "partly"


def outcome(result: SolutionResult) -> str:
    """The verdict, except that AC is kept for a solution that passed every case."""
    return PARTLY if result.verdict is Verdict.AC and not result.passed else str(result.verdict)


def score_text(result: SolutionResult) -> str:
    if result.verdict is Verdict.JE:
        return "?"
    return out_of(result.score, result.max_score)


def out_of(score: Fraction, max_score: Fraction | None) -> str:
    return format_score(score) + ("" if max_score is None else f"/{format_score(max_score)}")


class Cell(NamedTuple):
    results: tuple[SolutionResult, ...]
    """One author's solutions of one problem; the one that counts comes first."""
    outcome: str

    @property
    def best(self) -> SolutionResult:
        return self.results[0]

    @property
    def score(self) -> Fraction | None:
        """None where it is not known."""
        return None if self.outcome == Verdict.JE else self.best.score


class Row(NamedTuple):
    name: str
    cells: dict[str, Cell]
    """By problem. A problem with nothing handed in has no cell."""

    @property
    def total(self) -> Fraction:
        """Only a lower bound unless the row is `settled`."""
        return sum((cell.score for cell in self.cells.values() if cell.score), Fraction(0))

    @property
    def settled(self) -> bool:
        return all(cell.score is not None for cell in self.cells.values())

    @property
    def total_text(self) -> str:
        total = format_score(self.total)
        return total if self.settled else f"{total}+?" if self.total else "?"

    @property
    def solved(self) -> int:
        return sum(cell.outcome == Verdict.AC for cell in self.cells.values())


class Matrix(NamedTuple):
    problems: dict[str, Fraction | None]
    """Each one's highest possible score, if it has one."""
    authors: tuple[Row, ...]
    """Of whom every problem is expected."""
    singles: tuple[SolutionResult, ...]
    """The solutions that have no author, each of which is a row of its own."""
    absent: str
    """What it means that an author has no cell."""

    @property
    def max_total(self) -> Fraction | None:
        bounds = [bound for bound in self.problems.values() if bound is not None]
        return sum(bounds, Fraction(0)) if len(bounds) == len(self.problems) else None

    def solvers(self, problem: str) -> int:
        return sum(problem in row.cells and row.cells[problem].outcome == Verdict.AC for row in self.authors)


def build_matrix(batch: BatchResult) -> Matrix:
    bounds: dict[str, list[Fraction]] = {result.problem: [] for result in batch.results}
    by_author: dict[str, dict[str, list[SolutionResult]]] = defaultdict(lambda: defaultdict(list))
    for result in batch.results:
        if result.max_score is not None:
            bounds[result.problem].append(result.max_score)
        by_author[result.author][result.problem].append(result)
    singles = by_author.pop("", {})
    return Matrix(
        {name: max(bounds[name], default=None) for name in _in_order(bounds)},
        tuple(
            Row(name, {problem: cell_of(results) for problem, results in by_author[name].items()})
            for name in _in_order(by_author)
        ),
        tuple(
            result
            for problem in _in_order(singles)
            for result in sorted(singles[problem], key=lambda result: natural_key(result.solution))
        ),
        "not in this shard" if batch.shard else "missing",
    )


def _in_order(names: Iterable[str]) -> list[str]:
    return sorted(names, key=natural_key)


def cell_of(results: Sequence[SolutionResult]) -> Cell:
    def merit(result: SolutionResult) -> tuple[bool, bool, Fraction, bool, int]:
        passed = result.passed
        unbeatable = passed and result.max_score is not None and result.score >= result.max_score
        # A solution that could not be judged might be the best, so only full marks settle the cell.
        return unbeatable, result.verdict is Verdict.JE, result.score, passed, result.accepted_cases

    ranked = sorted(results, key=merit, reverse=True) if len(results) > 1 else results
    return Cell(tuple(ranked), outcome(ranked[0]))

"""Who solved what: the students' rows, and the solutions that are nobody's. Every report shows this table."""

import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from judge.classroom.marking import mark_alone
from judge.files.names import natural_key
from judge.model.marks import Mark, format_score
from judge.model.results import BatchResult, SolutionResult
from judge.model.students import Student
from judge.model.verdict import Verdict


class Cell(NamedTuple):
    mark: Mark
    word: str
    """The outcome of the result that counts, or else why none does."""
    result: SolutionResult | None = None
    """The program that counts."""
    attempts: Sequence[SolutionResult] = ()
    """All that was handed in for the problem. What the mark names comes first."""

    @property
    def is_counted(self) -> bool:
        """Whether the class's figures take in its program. Work in doubt is left out."""
        return self.result is not None and self.mark.state != "doubt"

    @property
    def points_text(self) -> str:
        return "" if self.mark.points is None else format_score(self.mark.points)


class StudentRow(NamedTuple):
    student: Student
    cells: dict[str, Cell]

    @property
    def total_text(self) -> str:
        return "-" if self.student.total is None else format_score(self.student.total)


class Standings:
    def __init__(self, batch: BatchResult, by_author: bool = False) -> None:
        """With `by_author`, a batch that has no students gets a row for each author, if that reads better."""
        results = sorted(
            batch.results, key=lambda each: (natural_key(each.problem), natural_key(each.solution))
        )
        marked = [mark.problem for student in batch.students[:1] for mark in student.marks]
        self.problems = sorted({*marked, *(result.problem for result in results)}, key=natural_key)
        self.has_marks = bool(batch.students)
        self.out_of = batch.out_of
        self.shares = (batch.assignment and batch.assignment.by_hand) or {}
        self.weights = {mark.problem: mark.out_of for each in batch.students[:1] for mark in each.marks}
        self.absent = "not in this shard" if batch.shard else "missing"
        """What it means that a student has no attempt at a problem."""
        by_solution = defaultdict(list)
        for result in results:
            by_solution[result.solution].append(result)
        self.rows = []
        for student in batch.students:
            solutions = dict.fromkeys(attempt.solution for attempt in student.attempts)
            self.rows.append(self._row(student, [each for name in solutions for each in by_solution[name]]))
        if by_author and not batch.students:
            for author, own in _grid_of_authors(results).items():
                self.rows.append(self._row(Student(author, marks=tuple(map(mark_alone, own))), own))
        self.rows.sort(key=lambda row: natural_key(_without_accents(row.student.name)))
        cells = [cell for row in self.rows for cell in row.cells.values()]
        in_rows = {id(result) for cell in cells for result in cell.attempts}
        self.singles = [result for result in results if id(result) not in in_rows]
        self.counted: dict[str, list[SolutionResult]] = {problem: [] for problem in self.problems}
        """The programs that count, of which every report's figures speak. A team's is here once."""
        counting = {id(cell.result) for cell in cells if cell.is_counted}
        for result in results:
            if id(result) in counting or not (id(result) in in_rows or result.is_no_program):
                self.counted[result.problem].append(result)

    def solvers(self, problem: str) -> int:
        return sum(result.outcome == Verdict.AC for result in self.counted[problem])

    def row_of_single(self, result: SolutionResult) -> StudentRow:
        """Serves the reports that have only rows. The row is named by the solution's path."""
        mark = mark_alone(result)
        student = Student(result.solution, marks=(mark,), total=mark.points, reason=mark.reason)
        return StudentRow(student, {result.problem: self._cell(mark, [result])})

    def _row(self, student: Student, results: list[SolutionResult]) -> StudentRow:
        marks = {mark.problem: mark for mark in student.marks}
        cells = {}
        for problem in self.problems:
            mark = marks.get(problem) or Mark(problem, None, None, state="missing")
            cells[problem] = self._cell(mark, [result for result in results if result.problem == problem])
        return StudentRow(student, cells)

    def _cell(self, mark: Mark, attempts: list[SolutionResult]) -> Cell:
        attempts.sort(key=lambda each: each.solution != mark.solution)
        if attempts and attempts[0].solution == mark.solution and not attempts[0].is_no_program:
            word = mark.state if mark.state == "doubt" else attempts[0].outcome
            return Cell(mark, word, attempts[0], attempts)
        word = {"graded": "by hand", "missing": self.absent}.get(mark.state, mark.state)
        return Cell(mark, word, None, attempts)


def _without_accents(name: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))


def _grid_of_authors(results: list[SolutionResult]) -> Mapping[str, list[SolutionResult]]:
    """It is empty unless several authors answer several problems, each problem with one solution."""
    by_author = defaultdict(list)
    places = [(result.author, result.problem) for result in results if result.author]
    for result in results:
        if result.author:
            by_author[result.author].append(result)
    problems = {problem for _, problem in places}
    is_grid = len(set(places)) == len(places) > max(len(by_author), len(problems))
    return by_author if is_grid else {}

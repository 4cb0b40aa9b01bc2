"""What a student may see. This is the one place that decides it.

Feedback is built anew from the fields that are named here, and its renderers get nothing else. So a field
that is later added to a result stays hidden until it is added here too.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from pathlib import PurePath
from typing import Any, NamedTuple, TypeVar

from judge.classroom.standings import Standings
from judge.classroom.students import free_name
from judge.model.marks import Mark
from judge.model.results import BatchResult, CaseResult, SolutionResult
from judge.model.students import Student
from judge.model.verdict import Verdict

T = TypeVar("T")
_OF_A_STUDENT = ("name", "feedback_name", "total", "by_hand", "reason", "unused")
_OF_A_MARK = ("problem", "points", "out_of", "late", "penalty", "by_hand", "reason")
_OF_A_RESULT = ("problem", "verdict", "score", "max_score", "language", "skipped", "not_run", "files")
_OF_A_GROUP = ("name", "verdict", "score", "max_score", "blocked_by")
_OF_ANY_CASE = ("name", "verdict", "sample", "earned", "worth")
_OF_A_SAMPLE = (*_OF_ANY_CASE, "time_s", "memory_bytes", "limits", "message", "evidence")


class ProblemFeedback(NamedTuple):
    mark: Mark
    result: SolutionResult | None
    """What may be seen of the attempt that counted, if there is one."""
    attempts: int


class Feedback(NamedTuple):
    student: Student
    out_of: Fraction | None
    problems: list[ProblemFeedback]


def class_feedback(batch: BatchResult) -> Iterator[Feedback]:
    """Yields one student's at a time, so that a large class takes no more memory than a small one."""
    standings = Standings(batch)
    for row in standings.authors:
        problems = []
        for mark in row.student.marks:
            result = row.best(mark.problem)
            # Of what is no program, the mark has the reason without the paths of the teacher's machine.
            visible = _visible_result(result) if result and not result.is_no_program else None
            attempts = len(row.attempts.get(mark.problem, ()))
            problems.append(ProblemFeedback(_only(mark, _OF_A_MARK), visible, attempts))
        yield Feedback(_only(row.student, _OF_A_STUDENT), batch.out_of, problems)
    taken = {student.feedback_name.casefold().removesuffix(".html") for student in batch.students}
    for result in standings.singles:
        yield _of_single(result, taken)


def _of_single(result: SolutionResult, taken: set[str]) -> Feedback:
    """A solution whose owner is not known has a page to itself, named for its file."""
    name = PurePath(result.solution).name
    stem = re.sub(r"[^\w.-]+", "-", name)[:50].lstrip(".")
    student = Student(name, total=result.score, feedback_name=f"{free_name(stem, taken)}.html")
    mark = Mark(result.problem, result.score, result.max_score)
    return Feedback(student, result.max_score, [ProblemFeedback(mark, _visible_result(result), 1)])


def _only(whole: T, fields: tuple[str, ...], **others: Any) -> T:
    """Copies these fields of a named tuple. Those that are not among the `others` take their defaults."""
    return type(whole)(**{name: getattr(whole, name) for name in fields}, **others)


def _visible_result(result: SolutionResult) -> SolutionResult:
    cases = tuple(map(_visible_case, result.cases))
    failing_samples = {
        case.name for case in cases if case.sample and case.verdict not in (Verdict.AC, Verdict.JE)
    }
    # Which warnings bear on a failure may depend on its cause, so they too must be about a sample.
    is_about_a_sample = result.cause.case in failing_samples if result.cause else bool(failing_samples)
    return _only(
        result,
        _OF_A_RESULT,
        solution="",
        cases=cases,
        # The compiler sees no case. The words of a judge error may quote one, or the problem's programs.
        message=result.message if result.verdict is Verdict.CE else "",
        groups=tuple(_only(group, _OF_A_GROUP) for group in result.groups),
        cause=result.cause if is_about_a_sample else None,
        warnings=result.warnings if is_about_a_sample else (),
    )


def _visible_case(case: CaseResult) -> CaseResult:
    return _only(case, _OF_A_SAMPLE if case.sample and case.verdict is not Verdict.JE else _OF_ANY_CASE)

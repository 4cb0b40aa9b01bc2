"""What a student may see. This is the one place that decides it.

Feedback is built anew from the fields that are named here, and its renderers get nothing else. So a field
that is later added to a result stays hidden until it is added here too.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from pathlib import PurePath
from typing import Any, NamedTuple, TypeVar

from judge.classroom.standings import Standings, StudentRow
from judge.model.marks import Mark
from judge.model.results import BatchResult, CaseResult, SolutionResult
from judge.model.students import Student
from judge.model.verdict import Verdict
from judge.sites.names import free_name

T = TypeVar("T")
_OF_A_STUDENT = ("name", "feedback_name", "total", "by_hand", "reason", "unused")
_OF_A_SCORE = ("attempt", "attempts", "rule", "time", "score", "max_score", "weighted")
_OF_LATENESS = ("late", "days_late", "late_penalty", "per_day", "penalty")
_OF_A_MARK = ("problem", "points", "out_of", "state", "reason", "by_hand", *_OF_A_SCORE, *_OF_LATENESS)
_OF_A_RESULT = ("problem", "verdict", "score", "max_score", "language", "skipped", "not_run", "files")
_OF_A_GROUP = ("name", "verdict", "score", "max_score", "blocked_by")
_OF_ANY_CASE = ("name", "verdict", "sample", "earned", "worth", "description", "hint")
_OF_A_SAMPLE = (*_OF_ANY_CASE, "time_s", "memory_bytes", "limits", "message", "evidence")


class ProblemFeedback(NamedTuple):
    mark: Mark
    result: SolutionResult | None
    """What may be seen of the attempt that counted, if there is one."""


class Feedback(NamedTuple):
    student: Student
    out_of: Fraction | None
    problems: list[ProblemFeedback]
    has_marks: bool = True
    """It is false for a team whose members' marks differ, since all of them read the page."""


def class_feedback(batch: BatchResult) -> Iterator[Feedback]:
    """Yields one page's at a time, so that a large class takes no more memory than a small one."""
    standings = Standings(batch)
    teams = defaultdict(list)
    for row in standings.rows:
        teams[row.student.feedback_name or row.student.name].append(row)
    for rows in teams.values():
        yield _of_team(rows, batch.out_of)
    taken = {student.feedback_name.casefold().removesuffix(".html") for student in batch.students}
    for result in standings.singles:
        # A solution whose owner is not known has a page to itself, named for its file.
        name = PurePath(result.solution).name
        stem = re.sub(r"[^\w.-]+", "-", name)[:50].lstrip(".")
        student, cells = standings.row_of_single(result)
        student = student._replace(name=name, feedback_name=f"{free_name(stem, taken)}.html")
        yield _of_team([StudentRow(student, cells)], result.max_score)


def _of_team(rows: list[StudentRow], out_of: Fraction | None) -> Feedback:
    """Most teams are one student."""
    members = [row.student for row in rows]
    student = _only(members[0], _OF_A_STUDENT)._replace(name=", ".join(each.name for each in members))
    # With such a doubt the work may be another person's.
    may_be_others = any(each.doubt for each in members)
    if may_be_others:
        student = student._replace(unused=())
    has_marks = len({(each.marks, each.total, each.by_hand, each.reason) for each in members}) == 1
    if not has_marks:
        student = Student(student.name, unused=student.unused, feedback_name=student.feedback_name)
    problems = []
    for mark in members[0].marks:
        result = None if may_be_others else rows[0].cells[mark.problem].result
        shown = _only(mark, _OF_A_MARK) if has_marks else Mark(mark.problem, None, mark.out_of)
        problems.append(ProblemFeedback(shown, _visible_result(_weighted(result, mark)) if result else None))
    return Feedback(student, out_of, problems, has_marks)


def _only(whole: T, fields: tuple[str, ...], **others: Any) -> T:
    """Copies these fields of a named tuple. Those that are not among the `others` take their defaults."""
    return type(whole)(**{name: getattr(whole, name) for name in fields}, **others)


def _weighted(result: SolutionResult, mark: Mark) -> SolutionResult:
    """Scales the points to the mark, or one case might seem worth more than the whole problem."""
    if mark.out_of is None or not result.max_score or mark.out_of == result.max_score:
        return result
    weight = mark.out_of / result.max_score

    def scaled(points: Fraction | None) -> Fraction | None:
        return None if points is None else points * weight

    groups = [
        each._replace(score=scaled(each.score), max_score=scaled(each.max_score)) for each in result.groups
    ]
    cases = [each._replace(earned=scaled(each.earned), worth=scaled(each.worth)) for each in result.cases]
    return result._replace(groups=tuple(groups), cases=tuple(cases))


def _visible_result(result: SolutionResult) -> SolutionResult:
    cases = tuple(map(_visible_case, result.cases))
    failing_samples = {
        case.name for case in cases if case.sample and case.verdict not in (Verdict.AC, Verdict.JE)
    }
    # A change would do the student's work, and it was chosen by the secret cases.
    cause = result.observed_cause
    # Which warnings bear on a failure may depend on its cause, so they too must be about a sample.
    is_about_a_sample = cause.case in failing_samples if cause else bool(failing_samples)
    return _only(
        result,
        _OF_A_RESULT,
        solution="",
        cases=cases,
        # The compiler sees no case. The words of a judge error may quote one, or the problem's programs.
        message=result.message if result.verdict is Verdict.CE else "",
        groups=tuple(_only(group, _OF_A_GROUP) for group in result.groups),
        cause=cause if is_about_a_sample else None,
        warnings=result.warnings if is_about_a_sample else (),
    )


def _visible_case(case: CaseResult) -> CaseResult:
    if case.verdict in (Verdict.AC, Verdict.JE):
        case = case._replace(hint="")
    return _only(case, _OF_A_SAMPLE if case.sample and case.verdict is not Verdict.JE else _OF_ANY_CASE)

"""What a student may see. This is the one place that decides it.

Feedback is built anew from the fields that are named here, and its renderers get nothing else. So a field
that is later added to a result stays hidden until it is added here too.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from pathlib import PurePath
from typing import NamedTuple

from judge.classroom.standings import Standings
from judge.classroom.students import free_name
from judge.model.results import BatchResult, CaseResult, GroupResult, SolutionResult
from judge.model.students import Mark
from judge.model.verdict import Verdict


class ProblemFeedback(NamedTuple):
    mark: Mark
    result: SolutionResult | None
    """What may be seen of the attempt that counted, if there is one."""
    attempts: int


class Feedback(NamedTuple):
    student: str
    file_name: str
    total: Fraction | None
    out_of: Fraction | None
    problems: list[ProblemFeedback]
    by_hand: bool = False
    reason: str = ""
    unused: tuple[str, ...] = ()


def class_feedback(batch: BatchResult) -> Iterator[Feedback]:
    """Yields one student's at a time, so that a large class takes no more memory than a small one."""
    standings = Standings(batch)
    for row in standings.authors:
        student, problems = row.student, []
        for mark in student.marks:
            result = row.best(mark.problem)
            if result and result.is_no_program:
                result = None  # The mark has the reason, without the paths of the teacher's machine.
            attempts = len(row.attempts.get(mark.problem, ()))
            problems.append(
                ProblemFeedback(_visible_mark(mark), result and _visible_result(result), attempts)
            )
        yield Feedback(
            student=student.name,
            file_name=student.feedback_name,
            total=student.total,
            out_of=batch.out_of,
            by_hand=student.by_hand,
            reason=student.reason,
            unused=student.unused,
            problems=problems,
        )
    taken = {student.feedback_name.casefold().removesuffix(".html") for student in batch.students}
    for result in standings.singles:
        yield _of_single(result, taken)


def _of_single(result: SolutionResult, taken: set[str]) -> Feedback:
    """A solution whose owner is not known has a page to itself, named for its file."""
    name = PurePath(result.solution).name
    stem = re.sub(r"[^\w.-]+", "-", name)[:50].lstrip(".")
    file_name = f"{free_name(stem, taken)}.html"
    mark = Mark(result.problem, result.score, result.max_score)
    problems = [ProblemFeedback(mark, _visible_result(result), 1)]
    return Feedback(name, file_name, result.score, result.max_score, problems)


def _visible_mark(mark: Mark) -> Mark:
    return Mark(
        problem=mark.problem,
        points=mark.points,
        out_of=mark.out_of,
        late=mark.late,
        penalty=mark.penalty,
        by_hand=mark.by_hand,
        reason=mark.reason,
    )


def _visible_result(result: SolutionResult) -> SolutionResult:
    cases = tuple(map(_visible_case, result.cases))
    failing_samples = {
        case.name for case in cases if case.sample and case.verdict not in (Verdict.AC, Verdict.JE)
    }
    # Which warnings bear on a failure may depend on its cause, so they too must be about a sample.
    is_about_a_sample = result.cause.case in failing_samples if result.cause else bool(failing_samples)
    groups = [
        GroupResult(group.name, group.verdict, group.score, group.max_score, group.blocked_by)
        for group in result.groups
    ]
    return SolutionResult(
        problem=result.problem,
        solution="",
        verdict=result.verdict,
        score=result.score,
        max_score=result.max_score,
        cases=cases,
        language=result.language,
        # The compiler sees no case. The words of a judge error may quote one, or the problem's programs.
        message=result.message if result.verdict is Verdict.CE else "",
        groups=tuple(groups),
        skipped=result.skipped,
        not_run=result.not_run,
        files=result.files,
        cause=result.cause if is_about_a_sample else None,
        warnings=result.warnings if is_about_a_sample else (),
    )


def _visible_case(case: CaseResult) -> CaseResult:
    visible = CaseResult(case.name, case.verdict, sample=case.sample, earned=case.earned, worth=case.worth)
    if not case.sample or case.verdict is Verdict.JE:
        return visible
    return visible._replace(
        time_s=case.time_s,
        memory_bytes=case.memory_bytes,
        limits=case.limits,
        message=case.message,
        evidence=case.evidence,
    )

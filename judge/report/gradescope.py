"""Gradescope's results.json: a test with the points of each problem, and then one for each of its cases."""

import json
from collections.abc import Iterator
from fractions import Fraction

from judge.classroom.feedback import ProblemFeedback, class_feedback
from judge.model.errors import JudgeError
from judge.model.marks import format_score
from judge.model.results import MEANINGS, BatchResult, CaseResult, SolutionResult
from judge.model.verdict import Verdict
from judge.report.findings import details
from judge.report.marks import notices, steps_for_student
from judge.report.solution import group_rows
from judge.report.text import escape_controls, lines_of

Fields = dict[str, object]


def render_gradescope(batch: BatchResult) -> bytes:
    everyone = list(class_feedback(batch))
    if len(everyone) != 1:
        raise JudgeError(f"--gradescope is for the hand-in of one student, and here are {len(everyone):,}")
    (feedback,) = everyone
    total, said = feedback.student.total, notices(feedback)
    document: Fields = {
        # The terminal's report quotes secret cases.
        "stdout_visibility": "hidden",
        "visibility": "visible",
        "output_format": "text",
        "output": "\n".join(map(escape_controls, said)),
        "tests": [test for problem in feedback.problems for test in _tests(problem, said, total is not None)],
    }
    if total is not None:
        document["score"] = _number(total)
    return json.dumps(document, indent=1).encode() + b"\n"


def _tests(problem: ProblemFeedback, said: list[str], has_total: bool) -> Iterator[Fields]:
    mark, result = problem
    lines = [*steps_for_student(mark, result, said), *(_summary(result) if result else ())]
    whole = _test(mark.problem, result.passed if result else mark.by_hand, lines)
    # Given no total, Gradescope would add up the tests' scores to make one.
    if mark.points is not None and has_total:
        whole["score"] = _number(mark.points)
    if mark.out_of is not None:
        whole["max_score"] = _number(mark.out_of)
    yield whole
    if result:
        for case in sorted(result.cases, key=lambda case: not case.sample):
            yield _test(f"{mark.problem}: {case.name}", case.verdict is Verdict.AC, _case_lines(result, case))


def _summary(result: SolutionResult) -> list[str]:
    lines = [MEANINGS[result.outcome]]
    if result.files:
        lines.append(f"Files graded: {', '.join(result.files)}")
    for depth, name, *standing in group_rows(result):
        lines.append(f"{'  ' * depth}{name}: {' '.join(standing)}".rstrip())
    if result.not_run:
        lines.append(f"Not run: {', '.join(result.not_run)}")
    if result.message:
        lines += ["", *lines_of(details(result, None))]
    return lines


def _case_lines(result: SolutionResult, case: CaseResult) -> list[str]:
    lines = list(filter(None, [case.verdict.meaning, case.description, case.hint and f"Hint: {case.hint}"]))
    if case.sample and case.verdict is not Verdict.AC:
        lines = lines_of(details(result, case, "whole"))
    if case.earned is not None:
        lines.append(f"Points: {format_score(case.earned, case.worth or None)}")
    return lines


def _test(name: str, passed: bool, lines: list[str]) -> Fields:
    status, output = "passed" if passed else "failed", "\n".join(map(escape_controls, lines))
    return {"name": escape_controls(name), "status": status, "output": output, "output_format": "text"}


def _number(points: Fraction) -> float:
    return round(float(points), 6)

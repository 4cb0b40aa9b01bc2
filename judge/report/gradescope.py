"""Gradescope's results.json: a test with the points of each problem, and then one for each of its cases."""

import json
from collections.abc import Iterator
from fractions import Fraction

from judge.classroom.feedback import ProblemFeedback, class_feedback
from judge.model.errors import JudgeError
from judge.model.marks import format_score
from judge.model.results import MEANINGS, NOT_RUN, BatchResult, CaseResult, SolutionResult
from judge.model.verdict import Verdict
from judge.report.findings import details
from judge.report.marks import mark_notes
from judge.report.text import escape_controls

Fields = dict[str, object]


def render_gradescope(batch: BatchResult) -> bytes:
    everyone = list(class_feedback(batch))
    if len(everyone) != 1:
        raise JudgeError(f"--gradescope is for the hand-in of one student, and here are {len(everyone):,}")
    student, problems = everyone[0].student, everyone[0].problems
    notes = [student.reason, student.unused and f"Not graded: {', '.join(student.unused)}"]
    document: Fields = {
        # The terminal's report quotes secret cases.
        "stdout_visibility": "hidden",
        "visibility": "visible",
        "output_format": "text",
        "output": "\n".join(escape_controls(note) for note in notes if note),
        "tests": [test for problem in problems for test in _tests(problem)],
    }
    # With no score Gradescope reports that the autograder failed, which is true only of a judge error.
    if student.total is not None or not any(each.result for each in problems):
        document["score"] = _number(student.total or Fraction(0))
    return json.dumps(document, indent=1).encode() + b"\n"


def _tests(problem: ProblemFeedback) -> Iterator[Fields]:
    mark, result = problem.mark, problem.result
    lines = _summary(result) if result else ["Nothing was graded."]
    whole = _test(mark.problem, bool(result and result.passed), "\n".join(lines + mark_notes(mark)))
    if mark.points is not None or not result:
        whole["score"] = _number(mark.points or Fraction(0))
    if mark.out_of is not None:
        whole["max_score"] = _number(mark.out_of)
    yield whole
    if result:
        for case in sorted(result.cases, key=lambda case: not case.sample):
            yield _test(f"{mark.problem}: {case.name}", case.verdict is Verdict.AC, _case_text(result, case))


def _summary(result: SolutionResult) -> list[str]:
    lines = [MEANINGS[result.outcome]]
    if result.files:
        lines.append(escape_controls(f"Files graded: {', '.join(result.files)}"))
    for group in result.groups:
        standing = (
            f"{group.verdict} {format_score(group.score, group.max_score)}" if group.verdict else NOT_RUN
        )
        lines.append(escape_controls(f"{group.name}: {standing}"))
    if result.not_run:
        lines.append(escape_controls(f"Not run: {', '.join(result.not_run)}"))
    if result.message:
        lines += ["", details(result, None)]
    return lines


def _case_text(result: SolutionResult, case: CaseResult) -> str:
    text = case.verdict.meaning
    if case.sample and case.verdict is not Verdict.AC:
        text = details(result, case, "whole")
    if case.earned is not None:
        text += f"\nPoints: {format_score(case.earned, case.worth or None)}"
    return text


def _test(name: str, passed: bool, output: str) -> Fields:
    status = "passed" if passed else "failed"
    return {"name": escape_controls(name), "status": status, "output": output, "output_format": "text"}


def _number(points: Fraction) -> float:
    return round(float(points), 6)

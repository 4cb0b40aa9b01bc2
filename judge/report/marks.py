"""What is said beside the marks: to the teacher before they are uploaded, and to each student."""

from collections import defaultdict
from collections.abc import Iterable

from judge.classroom.feedback import Feedback
from judge.model.errors import some
from judge.model.marks import Mark, format_score, no_mark
from judge.model.results import BatchResult, SolutionResult
from judge.model.students import Student
from judge.report.table import Column, table
from judge.report.text import Line, indented, paragraph, unwrapped

_NAMES_BY_ADVICE = 5


def mark_lists(batch: BatchResult) -> dict[str, list[tuple[str, str]]]:
    """Gives names and remarks under their titles. Nobody is left out, however many there are."""
    students = () if batch.shard else batch.students
    lists = {
        "No mark": [(each.name, each.reason) for each in students if each.reason],
        "Late": [(each.name, _steps(mark)) for each in students for mark in each.marks if mark.late],
        "Set by hand": [(each.name, text) for each in students for text in _set_by_hand(each)],
        "Not on the roster": [(name, "has no line in the sheet") for name in batch.not_on_roster],
        "Changed marks": [
            (each.student, f"{each.before or 'none'} → {each.after or 'none'}") for each in batch.mark_changes
        ],
    }
    return {title: rows for title, rows in lists.items() if rows}


def advice_on_doubts(batch: BatchResult) -> list[tuple[str, str]]:
    """Gives each piece of advice once, after a title that says whom it is for."""
    names = defaultdict(list)
    for student in batch.students:
        if student.advice:
            pieces = [mark.advice for mark in student.marks if mark.advice] or [student.advice]
            for advice in dict.fromkeys(pieces):
                names[advice].append(student.name)
    return [(f"To settle {some(names[advice], _NAMES_BY_ADVICE)}", advice) for advice in names]


def marks_blocks(batch: BatchResult, width: int) -> list[list[Line]]:
    blocks = []
    for title, rows in mark_lists(batch).items():
        names = table([Column(style="cyan", cut_at="middle")], [[name] for name, _ in rows], width // 2)
        lines: list[Line] = [[(title, "bold yellow")]]
        for name, (_, text) in zip(names, rows, strict=True):
            lines += paragraph([*name, ("  ", "")], text, width)
        blocks.append(lines)
    for title, advice in advice_on_doubts(batch):
        lines = paragraph([], title, width, "bold yellow")
        lines += indented(advice.partition("\n")[0], width)
        # The further lines are there to be copied, so they are not wrapped.
        blocks.append(lines + unwrapped(advice, indent=2)[1:])
    return blocks


def _steps(mark: Mark) -> str:
    return f"{mark.problem}: {' '.join(mark.steps)}"


def _set_by_hand(student: Student) -> Iterable[str]:
    yield from (_steps(mark) for mark in student.marks if mark.by_hand)
    if student.by_hand:
        yield f"The total is set by hand to {format_score(student.total)}."


def notices(feedback: Feedback) -> list[str]:
    """Gives the sentences that head a student's feedback."""
    student, sentences = feedback.student, []
    if not feedback.has_marks:
        sentences.append("The members of this team have different marks, so none is shown here.")
    # A reason that concerns only some of the problems stands with those.
    if student.reason and {each.mark.reason for each in feedback.problems} in ({student.reason}, {""}, set()):
        sentences.append(no_mark(student.reason))
    if student.by_hand:
        sentences.append("Your teacher set the total by hand.")
    if unused := [name for name in student.unused if name not in student.reason]:
        sentences.append(f"These files were not graded: {', '.join(unused)}.")
    return sentences


def steps_for_student(mark: Mark, result: SolutionResult | None, notices: list[str]) -> list[str]:
    """Gives the steps of the mark, less what the notices have said."""
    steps = [step for step in mark.steps if step not in notices]
    if not result or not result.failures or result.groups or any(case.worth for case in result.cases):
        return steps
    return ["This problem is all or nothing: it scores only if every case passes.", *steps]

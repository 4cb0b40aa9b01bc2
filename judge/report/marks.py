"""What a teacher should look at before uploading the marks, and the notes on a mark."""

from judge.model.marks import Mark, format_score
from judge.model.results import BatchResult
from judge.model.students import Student
from judge.report.table import Column, table
from judge.report.text import Line, counted, escape_controls, escaped_lines, paragraph


def mark_notes(mark: Mark) -> list[str]:
    """Serves the teacher's page, the student's and Gradescope. The notes are escaped."""
    notes = []
    if mark.reason:
        notes.append(escape_controls(mark.reason))
    if mark.penalty:
        notes.append(f"handed in late, which cost {format_score(mark.penalty)}")
    elif mark.late:
        notes.append("handed in late")
    if mark.by_hand:
        notes.append("marked by hand")
    return notes


def marks_lines(batch: BatchResult, width: int) -> list[Line]:
    """Nobody is left out of these lists, however long they are."""
    students = () if batch.shard else batch.students
    lists = {
        "No mark": [(each.name, each.reason) for each in students if each.total is None],
        "Marked in part": [(each.name, _gaps(each)) for each in students if each.total is not None],
        "Late": [(each.name, _lateness(each)) for each in students],
        "Set by hand": [(each.name, _by_hand(each)) for each in students],
        "Not on the roster": [(name, "has no line in the sheet") for name in batch.not_on_roster],
        "Changed marks": [
            (each.student, f"{each.before or 'none'} → {each.after or 'none'}") for each in batch.mark_changes
        ],
    }
    lines: list[Line] = []
    for title, rows in lists.items():
        if rows := [(name, text) for name, text in rows if text]:
            names = table([Column(style="cyan", cut_at="middle")], [[name] for name, _ in rows], width // 2)
            lines.append([(title, "bold yellow")])
            for name, (_, text) in zip(names, rows, strict=True):
                lines += paragraph([*name, ("  ", "")], text, width)
            lines.append([])
    if batch.ambiguity:
        fault, *readings = escaped_lines(batch.ambiguity)
        lines += paragraph([("! ", "bold yellow")], f"These are solutions, not students: {fault}", width)
        lines += [*([(reading, "")] for reading in readings), []]
    return lines


def _gaps(student: Student) -> str:
    return "; ".join(f"{mark.problem}: {mark.reason}" for mark in student.marks if mark.reason)


def _lateness(student: Student) -> str:
    days = {attempt.solution: attempt.days_late for attempt in student.attempts}
    parts = []
    for mark in student.marks:
        if mark.late:
            by = days.get(mark.solution)
            cost = f", which cost {format_score(mark.penalty)}" if mark.penalty else ""
            parts.append(f"{mark.problem} by {counted(by, 'day')}{cost}" if by else mark.problem + cost)
    return "; ".join(parts)


def _by_hand(student: Student) -> str:
    if student.by_hand:
        return format_score(student.total)
    return "; ".join(f"{mark.problem} {format_score(mark.points)}" for mark in student.marks if mark.by_hand)

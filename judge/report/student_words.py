"""A mark's circumstances, put into words once for the teacher's page, the student's and Gradescope."""

from judge.model.scoring import format_score
from judge.model.students import Mark
from judge.report.text import escape_controls


def mark_notes(mark: Mark) -> list[str]:
    """The notes are escaped."""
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

"""The terminal report of `grade --plan`: what each file is taken for, and who would have no mark."""

from judge.model.results import BatchResult
from judge.report.marks import marks_blocks
from judge.report.solution import summary_line
from judge.report.table import Column, table
from judge.report.text import Line, Span, counted, indented

_STYLES = {"entry": "green", "unclear": "bold yellow", "unused": "yellow", "left out": "dim", "part": ""}
_COLUMNS = (
    Column("file", cut_at="start"),
    Column("student", "cyan", cut_at="middle"),
    Column("problem", "bold", cut_at="end"),
    Column("role"),
)


def plan_report(batch: BatchResult, width: int) -> list[Line]:
    cells: list[list[str | Span]] = []
    for row in batch.plan:
        cells.append([row.path, row.student, row.problem, (row.role, _STYLES[row.role])])
    header, *rows = table(_COLUMNS, cells, width)
    lines = [header]
    for line, row in zip(rows, batch.plan, strict=True):
        lines.append(line)
        if row.role not in ("entry", "part"):
            lines += indented(row.reason, width, "dim", indent=4)
    lines.append([])
    for block in marks_blocks(batch, width):
        lines += [*block, []]
    facts = [counted(len(batch.plan), "file"), "nothing was judged"]
    if batch.students:
        facts[1:1] = [
            counted(len(batch.students), "student"),
            counted(len(batch.problems.highest), "problem"),
        ]
    unmarked = sum(bool(student.reason) for student in batch.students)
    words = f"{counted(unmarked, 'student')} would have no mark" if unmarked else "Nothing is in doubt"
    if batch.unmatched:
        words = f"{counted(len(batch.unmatched), 'file')} matched no problem"
    return [*lines, summary_line(batch.passed, words, "green" if batch.passed else "red", facts)]

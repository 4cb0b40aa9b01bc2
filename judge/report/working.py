"""What the setter's commands show while they work, and their wrapped remarks."""

from judge.authoring.progress import Progress
from judge.report.screen import progress_line
from judge.report.text import Line, cells, visible, visible_lines, wrap


def progress_lines(progress: Progress) -> list[Line]:
    stage = visible(progress.stage)
    if progress.total:
        return [progress_line(progress.done, progress.total, stage)]
    return [[(f"{stage}… ", "dim"), (f"{progress.done:,}" if progress.done else "", "")]]


def paragraph(lead: Line, text: str, width: int, style: str = "") -> list[Line]:
    """Users' text, wrapped to the right of the lead."""
    indent = sum(cells(words) for words, _ in lead)
    rows = [visible(row) for line in visible_lines(text) for row in wrap(line, width - indent)]
    return [[*([(" " * indent, "")] if number else lead), (row, style)] for number, row in enumerate(rows)]

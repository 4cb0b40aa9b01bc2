"""What the setter's commands show while they work, and their wrapped remarks."""

from judge.model.progress import Progress
from judge.report.screen import progress_line
from judge.report.text import Line, display_width, escape_controls, escaped_lines, wrap


def progress_lines(progress: Progress) -> list[Line]:
    stage = escape_controls(progress.stage)
    if progress.total:
        return [progress_line(progress.done, progress.total, stage)]
    return [[(f"{stage}… ", "dim"), (f"{progress.done:,}" if progress.done else "", "")]]


def paragraph(lead: Line, text: str, width: int, style: str = "") -> list[Line]:
    """Users' text, wrapped to the right of the lead."""
    indent = sum(display_width(words) for words, _ in lead)
    rows = [escape_controls(row) for line in escaped_lines(text) for row in wrap(line, width - indent)]
    return [[*([(" " * indent, "")] if number else lead), (row, style)] for number, row in enumerate(rows)]

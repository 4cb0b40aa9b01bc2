"""What commands show while they work, and their wrapped remarks."""

from judge.model.progress import Progress
from judge.report.screen import progress_line
from judge.report.text import Line, escape_controls, escaped_lines, line_width, wrap


def progress_lines(progress: Progress) -> list[Line]:
    stage = escape_controls(progress.stage)
    if progress.total:
        return [progress_line(progress.done, progress.total, stage)]
    return [[(f"{stage}… ", "dim"), (f"{progress.done:,}" if progress.done else "", "")]]


def paragraph(lead: Line, text: str, width: int, style: str = "") -> list[Line]:
    """Wraps users' text to the right of the lead."""
    indent = line_width(lead)
    first, *others = [row for line in escaped_lines(text) for row in wrap(line, width - indent)]
    return [[*lead, (first, style)], *([(" " * indent + row, style)] for row in others)]

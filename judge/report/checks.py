"""A list of checks on the terminal, each with its mark and its remarks."""

from collections.abc import Sequence

from judge.model.checks import Check, Status
from judge.report.text import Line, display_width, more_line, pad, paragraph

_MARKS = {
    Status.PASSED: ("✓", "green"),
    Status.SKIPPED: ("-", "dim"),
    Status.WARNING: ("!", "bold yellow"),
    Status.FAILED: ("✗", "bold red"),
    Status.BROKEN: ("✗", "bold red"),
}


def check_lines(checks: Sequence[Check], width: int, most_remarks: int | None = None) -> list[Line]:
    """Gives each check a row of its mark, name and summary, with its remarks below."""
    names = [check.name for check in checks if check.summary or check.remarks]
    name_width = max(map(display_width, names), default=0) + 2
    indent = " " * (name_width + 4)
    lines: list[Line] = []
    for check in checks:
        mark, style = _MARKS[check.status]
        if check.summary:
            lead = [(f"  {mark} ", style), (pad(check.name, name_width), "bold")]
            lines += paragraph(lead, check.summary, width, "dim" if check.status is Status.SKIPPED else "")
        else:
            lines.append([(f"  {mark} ", style), (check.name, "")])
        shown = check.remarks[:most_remarks]
        for remark in shown:
            if remark.status is Status.PASSED:
                lines += paragraph([(indent, "")], remark.text, width, "dim")
            else:
                mark, style = _MARKS[remark.status]
                lines += paragraph([(f"{indent}{mark} ", style)], remark.text, width)
        lines += more_line(len(check.remarks) - len(shown), "more; --all shows them", indent)
    return lines

"""What follows the verdict of a failure: the dialogue, the smallest input, and the cause."""

from collections.abc import Sequence

from judge.model.cause import KINDS, Cause
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.report.failure import dialogue_lines, explain, pictures_in, section
from judge.report.text import Line, cut, indented, wrap


def cause_lines(cause: Cause | None, warnings: Sequence[str], width: int, shown_case: str = "") -> list[Line]:
    """The cause's case is named where it is not the `shown_case`."""
    lines: list[Line] = []
    if cause:
        title: Line = [("Cause: ", "bold"), (KINDS.get(cause.kind, cause.kind), "bold yellow")]
        if cause.file:
            title += [(" · ", ""), (f"{cause.file}:{cause.line}", "cyan")]
        if shown_case and cause.case != shown_case and cause.after is None:
            title.append((f" · found on {cause.case}", ""))
        lines += [[], title, *indented(cause.message, width)]
        if cause.before is not None and cause.after is not None:
            for sign, text, style in (("-", cause.before, "red"), ("+", cause.after, "green")):
                lines.append([(f"  {cause.line} {sign} {text.expandtabs(4)}", style)])
        elif cause.source_line:
            gutter = f"  {cause.line} │ "
            source = cause.source_line.expandtabs(4)
            lines.append([(gutter, "dim"), (cut(source, 2 * width - len(gutter)), "bold")])
    if warnings:
        rows = [row for warning in warnings for row in wrap(warning, width - 4)]
        lines += section("the compiler warns", [[(row, "dim")] for row in rows])
    return lines


def observations(result: SolutionResult, width: int, is_whole: bool) -> list[Line]:
    """What the failing case showed when it was run again."""
    failure, lines = result.explained_failure, []
    if failure and failure.evidence:
        lines += dialogue_lines(failure.evidence.dialogue, width, is_whole)
    return lines + cause_lines(result.observed_cause, result.warnings, width, failure.name if failure else "")


def search_results(problem: Problem, result: SolutionResult, width: int, is_whole: bool) -> list[Line]:
    """What the searches after that have found: a change, and a small input."""
    lines = cause_lines(result.change, (), width)
    if result.shrunk:
        shrunk = result.shrunk._replace(name=f"the smallest input found from {result.shrunk.name}")
        data = shrunk.evidence.input.encode(errors="replace") if shrunk.evidence else b""
        pictures = pictures_in(problem, data)
        lines += [[], *explain(shrunk, width, pictures, detail="whole" if is_whole else "short")]
    return lines + note_lines(result.notes, width)


def note_lines(notes: Sequence[str], width: int) -> list[Line]:
    lines: list[Line] = []
    for note in notes:
        lines += [[], *indented(note, width, "yellow")]
    return lines

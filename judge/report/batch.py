"""The terminal report of a batch: who solved what, what needs a look, and one line of summary."""

from collections.abc import Sequence

from judge.classroom.standings import Cell, Standings
from judge.model.marks import format_score
from judge.model.results import BatchResult, SolutionResult
from judge.model.verdict import Verdict
from judge.report.findings import TITLES, Finding, Kind, conclusion, find
from judge.report.marks import marks_blocks
from judge.report.mistakes import mistakes_report
from judge.report.screen import VERDICT_STYLES
from judge.report.solution import FIGURES, figures, marked, summary_line
from judge.report.table import Column, table
from judge.report.text import (
    Line,
    Span,
    counted,
    display_width,
    indented,
    line_width,
    more_line,
    pad,
    paragraph,
)

_TITLE_STYLES: dict[Kind, str] = {
    "failed": "bold",
    "known": "bold",
    "accepted": "bold yellow",
    "slower": "bold yellow",
    "better": "bold green",
}
_FINDINGS_SHOWN: dict[Kind, int] = {"worse": 40, "accepted": 40, "unmatched": 40, "known": 5}
_OTHER_FINDINGS_SHOWN = 10
_ROWS_UNDER_A_HEADER = 40
_NARROWEST_NAMES = 16
_MORE = "more; --html shows all"


def batch_report(batch: BatchResult, width: int) -> list[Line]:
    standings, found = Standings(batch, by_author=True), find(batch)
    blocks = _matrices(standings, width) if standings.rows and standings.problems else []
    if standings.singles:
        blocks.append(_solution_table(standings.singles, width))
    if batch.changes is None:
        blocks += _files_graded(standings, width)
        blocks += mistakes_report(standings, width)
    blocks += [_finding_list(kind, findings, width) for kind, findings in found.items()]
    blocks += [paragraph([("! ", "bold yellow")], note, width) for note in batch.notes]
    blocks += marks_blocks(batch, width)
    lines: list[Line] = []
    for block in blocks:
        lines += [*block, []]
    cases = [case for result in batch.results for case in result.cases]
    if cached := sum(case.cached for case in cases):
        lines.append([(f"{cached:,} of {counted(len(cases), 'result')} came from the cache", "dim")])
    words, *facts = conclusion(batch, found)
    return [*lines, summary_line(batch.passed, words, "green" if batch.passed else "red", facts)]


def _solution_table(results: Sequence[SolutionResult], width: int) -> list[Line]:
    columns = [Column("problem", "bold", cut_at="end"), Column("solution", cut_at="start"), Column("verdict")]
    columns += [Column(title, right=True) for title in FIGURES]
    # Without groups, the score says no more than the verdict.
    is_scored = any(result.groups or result.score not in (None, 0, result.max_score) for result in results)
    rows: list[list[str | Span]] = []
    previous = None
    for result in results:
        problem = "" if result.problem == previous else result.problem
        score, *others = figures(result)
        rows.append([problem, result.solution, marked(result.outcome), score if is_scored else "", *others])
        previous = result.problem
    return table(columns, rows, width)


def _matrices(standings: Standings, width: int) -> list[list[Line]]:
    """Problems go by name while they fit, then by number, and then into further tables."""
    names = [("author", "dim"), *((row.student.name, "") for row in standings.rows), ("solved", "dim")]
    totals = [("", "")] * len(names)
    if standings.has_marks:
        names = [("student", "dim"), *names[1:], ("out of", "dim")]
        totals = [("total", "dim"), *((row.total_text, "") for row in standings.rows)]
        totals += [("", ""), (format_score(standings.out_of), "dim")]
    names_width = min(_NARROWEST_NAMES, max(display_width(name) for name, _ in names))
    room = width - names_width - max(len(total) for total, _ in totals) - 6
    key: list[Line] = []
    parts = _problem_columns(standings, room, by_name=True)
    if len(parts) > 1 or line_width(parts[0][0]) > room:
        parts = _problem_columns(standings, room, by_name=False)
        key = _problem_key(standings.problems, width)
    if any(cell.mark.state == "missing" for row in standings.rows for cell in row.cells.values()):
        key.append([(f"  · {standings.absent}", "dim")])
    columns = [Column(cut_at="middle"), Column(right=True), Column()]
    tables = []
    for part in parts:
        header, *rows = table(columns, zip(names, totals, part, strict=True), width)
        rows, footer = rows[: len(standings.rows)], rows[len(standings.rows) :]
        for start in range(0, len(rows), _ROWS_UNDER_A_HEADER):
            tables.append([header, *rows[start : start + _ROWS_UNDER_A_HEADER]])
        tables[-1] += footer
    return [*tables, key] if key else tables


def _problem_columns(standings: Standings, room: int, by_name: bool) -> list[list[Line]]:
    """Sets the problems side by side, each with its header and footer, in parts that fit the room."""
    gap = ("  " if by_name else " ", "")
    parts: list[list[Line]] = []
    for number, problem in enumerate(standings.problems, 1):
        spans = [(problem if by_name else str(number), "bold")]
        spans += [_cell_span(row.cells[problem], standings.has_marks, by_name) for row in standings.rows]
        spans.append(("" if problem in standings.shares else str(standings.solvers(problem)), "dim"))
        if standings.has_marks:
            spans.append((format_score(standings.weights.get(problem)), "dim"))
        size = max(3, *(display_width(text) for text, _ in spans))
        spans = [(" " * (size - display_width(text)) + text, style) for text, style in spans]
        if parts and line_width([*parts[-1][0], gap, spans[0]]) <= room:
            for line, span in zip(parts[-1], spans, strict=True):
                line += [gap, span]
        else:
            parts.append([[span] for span in spans])
    return parts


def _cell_span(cell: Cell, is_a_mark: bool, has_room: bool) -> Span:
    if cell.mark.state == "missing":
        return "·", "dim"
    word, points = "✓" if cell.word == Verdict.AC else cell.word, cell.points_text
    if not is_a_mark and cell.mark.points in (0, cell.mark.out_of):
        points = ""
    if has_room:
        text = f"{word} {points}".rstrip()
    else:
        # There is room for only one of the two, and a failure says more than its 0.
        text = word if not points or (points == "0" and cell.result and not cell.result.passed) else points
    return text, VERDICT_STYLES.get(cell.word, "yellow")


def _problem_key(problems: list[str], width: int) -> list[Line]:
    entries = [f"{number:>2} {name}" for number, name in enumerate(problems, 1)]
    size = min(max(map(display_width, entries)), width - 2)
    spans = [(f"  {pad(entry, size)}", "dim") for entry in entries]
    across = width // (size + 2)
    return [spans[start : start + across] for start in range(0, len(spans), across)]


def _files_graded(standings: Standings, width: int) -> list[list[Line]]:
    """Names the files of the hand-ins that have several, since their paths do not say."""
    rows = []
    for row in standings.rows:
        for problem, cell in row.cells.items():
            if cell.result and len(cell.result.files) > 1:
                rows.append([row.student.name, problem, ", ".join(cell.result.files)])
    if not rows:
        return []
    columns = [Column(style="cyan", cut_at="middle"), Column(cut_at="end"), Column(cut_at="end")]
    lines = [[("Files graded together", "bold")], *table(columns, rows[:_OTHER_FINDINGS_SHOWN], width)]
    return [lines + more_line(len(rows) - _OTHER_FINDINGS_SHOWN, _MORE)]


def _finding_list(kind: Kind, findings: list[Finding], width: int) -> list[Line]:
    """The words stand beside the names if all of them fit there, and else below."""
    shown = findings[: _FINDINGS_SHOWN.get(kind, _OTHER_FINDINGS_SHOWN)]
    names = table([Column(style="cyan", cut_at="start")], [[finding.solution] for finding in shown], width)
    fits_beside = all(line_width(names[0]) + display_width(finding.text) + 2 <= width for finding in shown)
    lines: list[Line] = [[(TITLES[kind], _TITLE_STYLES.get(kind, "bold red"))]]
    for name, finding in zip(names, shown, strict=True):
        if fits_beside or not finding.text:
            lines.append([*name, (f"  {finding.text}", "")])
        else:
            lines += [name, *indented(finding.text, width, indent=4)]
    return lines + more_line(len(findings) - len(shown), _MORE)

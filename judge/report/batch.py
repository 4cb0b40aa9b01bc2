"""The terminal report of a batch: who solved what, what needs a look, and one line of summary."""

from collections.abc import Sequence

from judge.classroom.standings import Standings
from judge.model.marks import format_score
from judge.model.results import PARTLY, BatchResult, SolutionResult
from judge.model.verdict import Verdict
from judge.report.findings import TITLES, Finding, Kind, conclusion, find
from judge.report.mistakes import mistakes_report
from judge.report.screen import VERDICT_STYLES
from judge.report.solution import FIGURES, figures, marked, summary_line
from judge.report.table import Column, table
from judge.report.text import (
    Line,
    Span,
    counted,
    cut,
    display_width,
    escape_controls,
    line_width,
    more_line,
    pad,
    paragraph,
    wrap,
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
    standings, found = Standings(batch), find(batch)
    blocks = _author_tables(standings, width) if standings.authors and standings.problems else []
    if standings.singles:
        blocks.append(_solution_table(standings.singles, width))
    if batch.changes is None:
        blocks += _files_graded(standings, width)
        blocks += mistakes_report(standings, width)
    blocks += [_finding_list(kind, findings, width) for kind, findings in found.items()]
    blocks += [paragraph([("! ", "bold yellow")], note, width) for note in batch.notes]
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


def _author_tables(standings: Standings, width: int) -> list[list[Line]]:
    """Problems go by name while they fit, then by number, and then into further tables."""
    authors = standings.authors
    names = [("student", "dim"), *((row.student.name, "") for row in authors), ("solved", "dim")]
    totals = [("total", "dim"), *((row.total_text, "") for row in authors), ("", "")]
    names_width = min(_NARROWEST_NAMES, max(display_width(escape_controls(name)) for name, _ in names))
    room = width - names_width - max(len(total) for total, _ in totals) - 6
    key: list[Line] = []
    parts = _problem_columns(standings, room, by_name=True)
    if len(parts) > 1 or line_width(parts[0][0]) > room:
        parts = _problem_columns(standings, room, by_name=False)
        key = _problem_key(standings.problems, width)
    if any(len(row.attempts) < len(standings.problems) for row in authors):
        key.append([(f"  · {standings.absent}", "dim")])
    columns = [Column(cut_at="middle"), Column(right=True), Column()]
    tables = []
    for part in parts:
        header, *rows, footer = table(columns, zip(names, totals, part, strict=True), width)
        for start in range(0, len(rows), _ROWS_UNDER_A_HEADER):
            tables.append([header, *rows[start : start + _ROWS_UNDER_A_HEADER]])
        tables[-1].append(footer)
    return [*tables, key] if key else tables


def _problem_columns(standings: Standings, room: int, by_name: bool) -> list[list[Line]]:
    """Sets the problems side by side, each with its header and footer, in parts that fit the room."""
    gap = ("  " if by_name else " ", "")
    parts: list[list[Line]] = []
    for number, problem in enumerate(standings.problems, 1):
        spans = [(escape_controls(problem) if by_name else str(number), "bold")]
        spans += [_mark(row.best(problem), with_verdict=by_name) for row in standings.authors]
        spans.append((str(standings.solvers(problem)), "dim"))
        size = max(3, *(display_width(text) for text, _ in spans))
        spans = [(" " * (size - display_width(text)) + text, style) for text, style in spans]
        if parts and line_width([*parts[-1][0], gap, spans[0]]) <= room:
            for line, span in zip(parts[-1], spans, strict=True):
                line += [gap, span]
        else:
            parts.append([[span] for span in spans])
    return parts


def _mark(result: SolutionResult | None, with_verdict: bool) -> Span:
    if result is None:
        return "·", "dim"
    word, score = result.outcome, format_score(result.score)
    if word == Verdict.AC and result.score == result.max_score:
        text = "✓"
    elif word == PARTLY or (result.score and not with_verdict):
        text = score
    else:
        text = f"{word} {score}" if result.score else word
    return text, VERDICT_STYLES[word]


def _problem_key(problems: list[str], width: int) -> list[Line]:
    entries = [f"{number:>2} {escape_controls(name)}" for number, name in enumerate(problems, 1)]
    size = min(max(map(display_width, entries)), width - 2)
    spans = [(f"  {pad(entry, size)}", "dim") for entry in entries]
    across = width // (size + 2)
    return [spans[start : start + across] for start in range(0, len(spans), across)]


def _files_graded(standings: Standings, width: int) -> list[list[Line]]:
    """Names the files of the hand-ins that have several, since their paths do not say."""
    results = [result for row in standings.authors for result in row.counted if len(result.files) > 1]
    if not results:
        return []
    rows = [
        [result.author, result.problem, ", ".join(result.files)] for result in results[:_OTHER_FINDINGS_SHOWN]
    ]
    columns = [Column(style="cyan", cut_at="middle"), Column(cut_at="end"), Column(cut_at="end")]
    lines = [[("Files graded together", "bold")], *table(columns, rows, width)]
    return [lines + more_line(len(results) - len(rows), _MORE)]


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
            lines.append(name)
            lines += [[(f"    {cut(row, width - 4)}", "")] for row in wrap(finding.text, width - 4)]
    return lines + more_line(len(findings) - len(shown), _MORE)

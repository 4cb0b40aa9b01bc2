"""The terminal report of a batch: who solved what, what needs a look, and one line of summary."""

from collections.abc import Sequence

from judge.model.limits import format_size, format_time
from judge.model.results import BatchResult, SolutionResult
from judge.model.scoring import format_score
from judge.model.verdict import Verdict
from judge.report.findings import TITLES, Finding, Kind, conclusion, find
from judge.report.matrix import PARTLY, Cell, Matrix, build_matrix, outcome, score_text
from judge.report.progress import paragraph
from judge.report.screen import VERDICT_STYLES
from judge.report.text import Line, Span, counted, cut, display_width, escape_controls, pad, wrap

_STYLES = {str(verdict): style for verdict, style in VERDICT_STYLES.items()} | {PARTLY: "bold yellow"}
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


def batch_report(batch: BatchResult, width: int) -> list[Line]:
    matrix, found = build_matrix(batch), find(batch)
    blocks = _author_tables(matrix, width) if matrix.authors else []
    if matrix.singles:
        blocks.append(_solution_table(matrix.singles, width))
    blocks += [_finding_list(kind, findings, width) for kind, findings in found.items()]
    blocks += [paragraph([("! ", "bold yellow")], note, width) for note in batch.notes]
    verdict, *facts = conclusion(batch, found)
    mark, style = ("✓", "bold green") if batch.passed else ("✗", "bold red")
    summary: Line = [(f"{mark} {verdict}", style), ("".join(f" · {fact}" for fact in facts), "")]
    return [*(line for block in blocks for line in (*block, [])), *_cache_note(batch), summary]


def _cache_note(batch: BatchResult) -> list[Line]:
    cached = sum(case.cached for result in batch.results for case in result.cases)
    cases = sum(len(result.cases) for result in batch.results)
    return [[(f"{cached:,} of {counted(cases, 'result')} came from the cache", "dim")]] if cached else []


def _solution_table(results: Sequence[SolutionResult], width: int) -> list[Line]:
    def figures(result: SolutionResult) -> tuple[str, ...]:
        if not result.cases:
            return score_text(result), "", "", ""
        passed = f"{result.accepted_cases:,}/{len(result.cases):,}"
        return score_text(result), passed, format_time(result.time_s), format_size(result.memory_bytes)

    # Without groups, the score says no more than the verdict.
    first = 0 if any(result.groups or result.score not in (0, result.max_score) for result in results) else 1
    rows = [row[first:] for row in [("score", "passed", "time", "memory"), *map(figures, results)]]
    sizes = [max(map(len, column)) for column in zip(*rows, strict=True)]
    tails = ["".join(f"  {text:>{size}}" for text, size in zip(row, sizes, strict=True)) for row in rows]
    room = width - len(tails[0]) - 14
    problems = max(
        7, min(max(display_width(escape_controls(result.problem)) for result in results), room // 3)
    )
    names = max(
        8, min(max(display_width(escape_controls(result.solution)) for result in results), room - problems)
    )
    lines: list[Line] = [
        [(f"  {pad('problem', problems)}  {pad('solution', names)}  verdict {tails[0]}", "dim")]
    ]
    previous = None
    for result, tail in zip(results, tails[1:], strict=True):
        word = outcome(result)
        lines.append(
            [
                (
                    f"  {pad('' if result.problem == previous else escape_controls(result.problem), problems)}",  # noqa: E501
                    "bold",
                ),
                (f"  {pad(cut(escape_controls(result.solution), names, keep_end=True), names)}  ", ""),
                (f"{'✓' if word == Verdict.AC else '✗'} {word:<6}", _STYLES[word]),
                (tail, ""),
            ]
        )
        previous = result.problem
    return lines


def _mark(cell: Cell | None, roomy: bool) -> Span:
    if cell is None:
        return "·", "dim"
    full = cell.outcome == Verdict.AC and cell.score == cell.best.max_score
    if full or not cell.score:
        return "✓" if full else "0" if cell.outcome == PARTLY else cell.outcome, _STYLES[cell.outcome]
    word = f"{cell.outcome} " if roomy and cell.outcome != PARTLY else ""
    return word + format_score(cell.score), _STYLES[cell.outcome]


def _author_tables(matrix: Matrix, width: int) -> list[list[Line]]:
    """Problems go by name while they fit, then by number, and then into further tables."""
    names = [escape_controls(row.name) for row in matrix.authors]
    totals = ["total", *(row.total_text for row in matrix.authors), ""]
    total_width, longest = max(map(len, totals)), max(6, *map(display_width, names))
    narrowest = min(longest, _NARROWEST_NAMES)
    room = width - 4 - total_width
    columns = _columns(matrix, roomy=True)
    key: list[Line] = []
    if narrowest + sum(size for size, _ in columns) > room:
        columns = _columns(matrix, roomy=False)
        key = _problem_key(list(matrix.problems), width)
    name_width = max(narrowest, min(longest, room - sum(size for size, _ in columns)))
    labels = zip(["author", *names, "solved"], totals, strict=True)
    starts = [f"  {_fitted(name, name_width)}  {total:>{total_width}}" for name, total in labels]
    tables = []
    for shelf in _shelves(columns, room - name_width):
        header, *rows, footer = ([(start, ""), *spans] for start, *spans in zip(starts, *shelf, strict=True))
        header[0], footer[0] = (starts[0], "dim"), (starts[-1], "dim")
        parts = (rows[at : at + _ROWS_UNDER_A_HEADER] for at in range(0, len(rows), _ROWS_UNDER_A_HEADER))
        tables += [[header, *part] for part in parts]
        tables[-1].append(footer)
    if any(len(row.cells) < len(matrix.problems) for row in matrix.authors):
        key.append([(f"  · {matrix.absent}", "dim")])
    return [*tables, key] if key else tables


def _fitted(name: str, width: int) -> str:
    """Cut in the middle, since either end may be what tells two names apart."""
    if display_width(name) > width:
        start = cut(name, (width + 2) // 2)
        name = start + cut(name, width - display_width(start) + 1, keep_end=True)[1:]
    return pad(name, width)


def _columns(matrix: Matrix, roomy: bool) -> list[tuple[int, list[Span]]]:
    """Each with its width, and with its header and footer."""
    columns = []
    for number, problem in enumerate(matrix.problems, 1):
        spans = [
            (escape_controls(problem) if roomy else str(number), "bold"),
            *(_mark(row.cells.get(problem), roomy) for row in matrix.authors),
            (str(matrix.solvers(problem)), "dim"),
        ]
        size = max(3, *map(display_width, {text for text, _ in spans})) + 1 + roomy
        padded = {text: " " * (size - display_width(text)) + text for text in {text for text, _ in spans}}
        columns.append((size, [(padded[text], style) for text, style in spans]))
    return columns


def _shelves(columns: list[tuple[int, list[Span]]], room: int) -> list[list[list[Span]]]:
    shelves: list[list[list[Span]]] = []
    left = 0
    for size, column in columns:
        if size > left:
            shelves.append([])
            left = room
        shelves[-1].append(column)
        left -= size
    return shelves


def _problem_key(problems: list[str], width: int) -> list[Line]:
    entries = [f"{number:>2} {escape_controls(name)}" for number, name in enumerate(problems, 1)]
    size = min(max(map(display_width, entries)), width - 2)
    across = width // (size + 2)
    return [
        [("".join(f"  {pad(entry, size)}" for entry in entries[at : at + across]), "dim")]
        for at in range(0, len(entries), across)
    ]


def _finding_list(kind: Kind, findings: list[Finding], width: int) -> list[Line]:
    most = _FINDINGS_SHOWN.get(kind, _OTHER_FINDINGS_SHOWN)
    names = [cut(escape_controls(finding.solution), width - 2, keep_end=True) for finding in findings[:most]]
    column = max(map(display_width, names))
    beside = all(column + display_width(finding.text) + 4 <= width for finding in findings[:most])
    lines: list[Line] = [[(TITLES[kind], _TITLE_STYLES.get(kind, "bold red"))]]
    for name, finding in zip(names, findings, strict=False):
        if beside or not finding.text:
            lines.append([(f"  {pad(name, column)}", "cyan"), (f"  {finding.text}" * bool(finding.text), "")])
        else:
            lines.append([(f"  {name}", "cyan")])
            lines += [[(f"    {cut(row, width - 4)}", "")] for row in wrap(finding.text, width - 4)]
    if len(findings) > most:
        lines.append([(f"  … and {len(findings) - most:,} more; --html shows all", "dim")])
    return lines

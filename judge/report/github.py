"""Annotations and the step summary of GitHub Actions."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from judge.model.limits import KIB, format_size, format_time
from judge.model.results import BatchResult
from judge.model.scoring import format_score
from judge.model.verdict import Verdict
from judge.report.findings import TITLES, Finding, Kind, conclusion, details, find
from judge.report.matrix import PARTLY, Cell, Matrix, build_matrix, outcome, score_text
from judge.report.text import escape_controls

_LEVELS: dict[str, tuple[Kind, ...]] = {
    "error": ("broken", "worse", "unmatched", "failed"),
    "warning": ("accepted", "slower"),
    "notice": ("better",),
}
_ANNOTATIONS_PER_LEVEL = 10
_LONGEST_ANNOTATION = 4000
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})

# Seven lists and two tables come to under half of GitHub's 1 MiB, which the rest of the step shares.
_LIST_BYTES, _TABLE_BYTES = 32 * KIB, 128 * KIB
_FAILURES_EXPLAINED = 10
_MARKS = {str(Verdict.AC): "✅", str(Verdict.JE): "⚠️", PARTLY: "🟡"}


def render_annotations(batch: BatchResult) -> str:
    found = find(batch)
    lines = []
    for level, kinds in _LEVELS.items():
        findings = [(kind, finding) for kind in kinds for finding in found.get(kind, ())]
        shown = _ANNOTATIONS_PER_LEVEL - (len(findings) > _ANNOTATIONS_PER_LEVEL)
        lines += [_annotation(level, kind, finding) for kind, finding in findings[:shown]]
        if rest := len(findings[shown:]):
            lines.append(f"::{level} title=judge::And {rest:,} more; see the step summary.\n")
    return "".join(lines)


def _annotation(level: str, kind: Kind, finding: Finding) -> str:
    title = TITLES[kind]
    if result := finding.result:
        words = (finding.case or result).verdict.meaning if kind == "failed" else title
        title = f"{escape_controls(result.problem)}: {words}"
    properties = {"file": escape_controls(finding.solution.removeprefix("./")), "title": title}
    if line := _line_blamed(finding):
        properties["line"] = line
    message = f"{escape_controls(finding.solution)}: {finding.text or 'no problem matches this file'}"
    if level == "error" and (explanation := details(finding.result, finding.case)):
        message += f"\n\n{explanation}"
    listed = ",".join(f"{name}={value.translate(_IN_PROPERTY)}" for name, value in properties.items())
    return f"::{level} {listed}::{message[:_LONGEST_ANNOTATION].translate(_IN_MESSAGE)}\n"


def _line_blamed(finding: Finding) -> str:
    """The line of the solution that a compiler names first, or a traceback last."""
    place = re.compile(
        rf'(?<![\w.-]){re.escape(PurePath(finding.solution).name)}(?::|", line )([1-9][0-9]{{0,6}})'
    )
    if finding.case and finding.case.evidence and finding.case.verdict is Verdict.RE:
        return "".join(place.findall(finding.case.evidence.stderr)[-1:])
    if finding.result and finding.result.verdict is Verdict.CE:
        return "".join(place.findall(finding.result.message)[:1])
    return ""


def render_step_summary(batch: BatchResult) -> bytes:
    found, matrix = find(batch), build_matrix(batch)
    mark = "⚠️" if batch.broken else "✅" if batch.passed else "❌"
    blocks = [f"## {mark} {' · '.join(conclusion(batch, found))}"]
    blocks += [_code(escape_controls(note)) for note in batch.notes]
    for kind, findings in found.items():
        items = (
            _list_item(finding, kind in _LEVELS["error"] and position < _FAILURES_EXPLAINED)
            for position, finding in enumerate(findings)
        )
        blocks += [f"### {TITLES[kind]}", _as_many_as_fit(items, len(findings), _LIST_BYTES)]
    blocks.append("### Results")
    if matrix.authors:
        blocks.append(_as_many_as_fit(_author_table(matrix), len(matrix.authors) + 1, _TABLE_BYTES))
    if matrix.singles:
        blocks.append(_as_many_as_fit(_solution_table(matrix), len(matrix.singles) + 1, _TABLE_BYTES))
    return ("\n" + "\n\n".join(blocks) + "\n").encode()


def _as_many_as_fit(items: Iterable[str], count: int, room: int) -> str:
    kept: list[str] = []
    for item in items:
        room -= len(item.encode()) + 1
        if room < 0:
            kept.append(f"\n… and {count - len(kept):,} more.")
            break
        kept.append(item)
    return "\n".join(kept)


def _code(text: str, fence: str = "`") -> str:
    """Only in code does GitHub leave mentions, issue numbers, emoji names and addresses alone."""
    while fence in text:
        fence += "`"
    return f"{fence}\n{text}\n{fence}" if "\n" in text else f"{fence} {text} {fence}"


def _name_in_table(name: str) -> str:
    # A backslash of the name's own would take the escape away from a bar that follows it.
    return _code(escape_controls(name).replace("\\|", "\\ |").replace("|", "\\|"))


def _list_item(finding: Finding, explained: bool) -> str:
    item = f"- {_code(escape_controls(finding.solution))}" + (
        f" — {_code(finding.text)}" if finding.text else ""
    )
    explanation = details(finding.result, finding.case)[:_LONGEST_ANNOTATION] if explained else ""
    if "\n" not in explanation:
        return item
    folded = f"<details><summary>Details</summary>\n\n{_code(explanation, '```')}\n\n</details>\n"
    return "\n  ".join([item, *folded.split("\n")])


def _table_row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _author_table(matrix: Matrix) -> Iterator[str]:
    def shown(cell: Cell | None) -> str:
        if cell is None:
            return f"_{matrix.absent}_"
        return _marked(cell.outcome) + (f" {format_score(cell.score)}" if cell.score else "")

    header = _table_row("Author", "Total", *map(_name_in_table, matrix.problems))
    yield f"{header}\n|---|--:|{'---|' * len(matrix.problems)}"
    for row in matrix.authors:
        cells = (shown(row.cells.get(problem)) for problem in matrix.problems)
        yield _table_row(_name_in_table(row.name), row.total_text, *cells)


def _solution_table(matrix: Matrix) -> Iterator[str]:
    yield "| Solution | Problem | Verdict | Score | Passed | Time | Memory |\n|---|---|---|--:|--:|--:|--:|"
    for result in matrix.singles:
        passed = f"{result.accepted_cases:,}/{len(result.cases):,}"
        figures = (passed, format_time(result.time_s), format_size(result.memory_bytes))
        yield _table_row(
            _name_in_table(result.solution),
            _name_in_table(result.problem),
            _marked(outcome(result)),
            score_text(result),
            *(figures if result.cases else ("", "", "")),
        )


def _marked(word: str) -> str:
    return f"{_MARKS.get(word, '❌')} {word}"

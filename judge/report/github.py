"""Annotations and the step summary of GitHub Actions."""

import re
from pathlib import PurePath

from judge.classroom.standings import Standings
from judge.model.limits import KIB
from judge.model.results import MEANINGS, PARTLY, UNFINISHED, BatchResult, SolutionResult
from judge.model.verdict import Verdict
from judge.report.findings import TITLES, Finding, Kind, conclusion, details, find
from judge.report.marks import advice_on_doubts, mark_lists
from judge.report.solution import FIGURES, figures
from judge.report.text import escape_controls, escape_lines

_LEVELS: dict[str, tuple[Kind, ...]] = {
    "error": ("broken", "worse", "unmatched", "failed"),
    "warning": ("accepted", "slower"),
    "notice": ("better",),
}
_ANNOTATIONS_PER_LEVEL = 10
_LONGEST_ANNOTATION = 4000
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})

# Twelve lists and two tables come to under half of GitHub's 1 MiB, which the rest of the step shares.
_LIST_BYTES, _TABLE_BYTES = 20 * KIB, 128 * KIB
_FAILURES_EXPLAINED = 10
_MARKS = {"AC": "✅", "JE": "⚠️", PARTLY: "🟡", UNFINISHED: "⚪"}


def render_annotations(batch: BatchResult) -> str:
    found = find(batch)
    lines = []
    for level, kinds in _LEVELS.items():
        findings = [(kind, finding) for kind in kinds for finding in found.get(kind, ())]
        shown = findings
        if len(findings) > _ANNOTATIONS_PER_LEVEL:
            shown = findings[: _ANNOTATIONS_PER_LEVEL - 1]
        lines += [_annotation(level, kind, finding) for kind, finding in shown]
        if rest := len(findings) - len(shown):
            lines.append(f"::{level} title=judge::And {rest:,} more; see the step summary.\n")
    return "".join(lines)


def _annotation(level: str, kind: Kind, finding: Finding) -> str:
    title = TITLES[kind]
    if result := finding.result:
        words = (finding.case or result).verdict.meaning if kind == "failed" else title
        title = f"{result.problem}: {words}"
    file, line = finding.solution, _line_blamed(finding)
    if level == "error" and result and result.cause and result.cause.file in result.files:
        file, line = _path_of(result, result.cause.file), str(result.cause.line or "")
    properties = {"file": file.removeprefix("./"), "title": title}
    if line:
        properties["line"] = line
    message = escape_controls(f"{finding.solution}: {finding.text or 'no problem matches this file'}")
    if level == "error" and (explanation := details(finding.result, finding.case)):
        message += f"\n\n{explanation}"
    values = {name: escape_controls(value).translate(_IN_PROPERTY) for name, value in properties.items()}
    listed = ",".join(f"{name}={value}" for name, value in values.items())
    return f"::{level} {listed}::{message[:_LONGEST_ANNOTATION].translate(_IN_MESSAGE)}\n"


def _path_of(result: SolutionResult, name: str) -> str:
    """A solution's files are named from its folder, which is either its path or holds that file."""
    for own in result.files:
        if f"/{result.solution}".endswith(f"/{own}"):
            return result.solution.removesuffix(own) + name
    # The one source may have been renamed for its compiler.
    is_one_file = len(result.files) == 1 and PurePath(result.solution).suffix
    return result.solution if is_one_file else f"{result.solution}/{name}"


def _line_blamed(finding: Finding) -> str:
    """Finds the line of the solution that a compiler names first, or a traceback last."""
    place = re.compile(
        rf'(?<![\w.-]){re.escape(PurePath(finding.solution).name)}(?::|", line )([1-9][0-9]{{0,6}})'
    )
    if finding.case and finding.case.evidence and finding.case.verdict is Verdict.RE:
        lines: list[str] = place.findall(finding.case.evidence.stderr)
        return lines[-1] if lines else ""
    if finding.result and finding.result.verdict is Verdict.CE:
        first = place.search(finding.result.message)
        return first[1] if first else ""
    return ""


def render_step_summary(batch: BatchResult) -> bytes:
    found, standings = find(batch), Standings(batch, by_author=True)
    mark = "✅" if batch.passed else "❌"
    blocks = [f"## {'⚠️' if batch.broken else mark} {' · '.join(conclusion(batch, found))}"]
    blocks += [_code(note) for note in batch.notes]
    for kind, findings in found.items():
        explained = _FAILURES_EXPLAINED if kind in _LEVELS["error"] else 0
        items = [_list_item(finding, position < explained) for position, finding in enumerate(findings)]
        blocks += [f"### {TITLES[kind]}", _as_many_as_fit(items, _LIST_BYTES)]
    for title, rows in mark_lists(batch).items():
        items = [f"- {_code(name)} — {_code(text)}" for name, text in rows]
        blocks += [f"### {title}", _as_many_as_fit(items, _LIST_BYTES)]
    if advice := [_code_block(f"{title}\n{text}") for title, text in advice_on_doubts(batch)]:
        blocks.append(_as_many_as_fit(advice, _LIST_BYTES))
    blocks.append("### Results")
    if standings.rows:
        blocks.append(_as_many_as_fit(_matrix(standings), _TABLE_BYTES))
    if standings.singles:
        blocks.append(_as_many_as_fit(_solution_table(standings.singles), _TABLE_BYTES))
    return ("\n" + "\n\n".join(blocks) + "\n").encode()


def _as_many_as_fit(items: list[str], room: int) -> str:
    for count, item in enumerate(items):
        room -= len(item.encode()) + 1
        if room < 0:
            return "\n".join([*items[:count], f"\n… and {len(items) - count:,} more."])
    return "\n".join(items)


def _code(text: str) -> str:
    """Only in code does GitHub leave mentions, issue numbers, emoji names and addresses alone."""
    fence = _fence(text, "`")
    return f"{fence} {escape_controls(text)} {fence}"


def _code_block(text: str) -> str:
    fence = _fence(text, "```")
    return f"{fence}\n{escape_lines(text)}\n{fence}"


def _fence(text: str, fence: str) -> str:
    while fence in text:
        fence += "`"
    return fence


def _name_in_table(name: str) -> str:
    # A backslash of the name's own would take the escape away from a bar that follows it.
    return _code(name).replace("\\|", "\\ |").replace("|", "\\|")


def _list_item(finding: Finding, explained: bool) -> str:
    item = f"- {_code(finding.solution)}"
    if finding.text:
        item += f" — {_code(finding.text)}"
    explanation = details(finding.result, finding.case)[:_LONGEST_ANNOTATION] if explained else ""
    if "\n" not in explanation:
        return item
    folded = f"<details><summary>Details</summary>\n\n{_code_block(explanation)}\n\n</details>\n"
    return "\n  ".join([item, *folded.split("\n")])


def _table_row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _matrix(standings: Standings) -> list[str]:
    titles = ["Student", "Total"] if standings.has_marks else ["Author"]
    header = _table_row(*titles, *map(_name_in_table, standings.problems))
    lines = [f"{header}\n|---|{'--:|' * standings.has_marks}{'---|' * len(standings.problems)}"]
    for row in standings.rows:
        cells = [row.total_text] if standings.has_marks else []
        cells += [f"{_marked(cell.word)} {cell.points_text}".rstrip() for cell in row.cells.values()]
        lines.append(_table_row(_name_in_table(row.student.name), *cells))
    return lines


def _solution_table(results: list[SolutionResult]) -> list[str]:
    header = _table_row("Solution", "Problem", "Verdict", *map(str.title, FIGURES))
    lines = [f"{header}\n|---|---|---|{'--:|' * len(FIGURES)}"]
    for result in results:
        names = map(_name_in_table, (result.solution, result.problem))
        lines.append(_table_row(*names, _marked(result.outcome), *figures(result)))
    return lines


def _marked(word: str) -> str:
    return f"{_MARKS.get(word, '❌')} {word}" if word in MEANINGS else f"_{word}_"

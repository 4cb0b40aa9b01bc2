"""The terminal report of one solution: a table of cases, one failure explained, and a line of summary."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from judge.model.limits import Limits, format_size, format_time
from judge.model.marks import format_score
from judge.model.problem import FIGURE_NOTE, Problem
from judge.model.progress import RunPlan
from judge.model.results import BLOCKED, MEANINGS, NOT_RUN, PARTLY, CaseResult, SolutionResult
from judge.model.verdict import Verdict
from judge.report.failure import Detail, explain, pictures_of, section, stream_lines
from judge.report.screen import VERDICT_STYLES
from judge.report.table import Column, table
from judge.report.text import Line, Span, counted, cut, indented, lines_of

FIGURES = ("score", "passed", "time", "memory")
_WHOLE_TABLE_UP_TO = 40
_NOT_FOUND = r"fatal error: .*(No such file|file not found)|ModuleNotFoundError"
_FAILURES_SHOWN, _SLOWEST_SHOWN = 10, 3
_COMPILER_LINES = 30
_BAR = 6
_WIDTH_WITH_MESSAGES = 76


def describe_limits(limits: Limits) -> str:
    return f"{format_time(limits.time_s)}, {format_size(limits.memory_bytes)}"


def figures(result: SolutionResult) -> list[str]:
    """Returns what FIGURES names, for a row in a table of solutions."""
    score = format_score(result.score, result.max_score)
    if not result.cases:
        return [score, "", "", ""]
    passed = f"{result.accepted_cases:,}/{len(result.cases):,}"
    return [score, passed, format_time(result.time_s), format_size(result.memory_bytes)]


def marked(outcome: str) -> Span:
    return f"{'✓' if outcome == Verdict.AC else '✗'} {outcome}", VERDICT_STYLES[outcome]


def summary_line(passed: bool, words: str, style: str, facts: Sequence[str]) -> Line:
    return [(f"{'✓' if passed else '✗'} {words}", f"bold {style}"), *((f" · {fact}", "") for fact in facts)]


def verdict_line(verdict: Verdict, facts: Sequence[str]) -> Line:
    passed = verdict is Verdict.AC
    return summary_line(passed, f"{verdict}  {verdict.meaning}", VERDICT_STYLES[verdict], facts)


def title_line(problem: Problem) -> Line:
    return [(problem.name, "bold"), (f"  {problem.title}", "")]


def heading(plan: RunPlan, solution: str) -> list[Line]:
    limits = f"{describe_limits(plan.limits)}, {format_size(plan.limits.output_bytes)} of output"
    subject = [(solution, "cyan"), (f"  {plan.language_title} · {limits}", "dim")]
    if not plan.sandbox:
        subject.append((" · no sandbox", "yellow"))
    if plan.problem.has_figure:
        return [title_line(plan.problem), subject, [(f"checker: layout · {FIGURE_NOTE}", "dim")], []]
    return [title_line(plan.problem), subject, []]


def cases_table(cases: Sequence[CaseResult], width: int) -> list[Line]:
    columns = [Column("case", cut_at="start"), Column("verdict")]
    columns += [Column(title + " " * (_BAR + 1), right=True) for title in ("time", "memory")]
    columns.append(Column(style="dim", cut_at="end"))
    has_room = all(len(case.name) + _WIDTH_WITH_MESSAGES <= width for case in cases)
    rows: list[list[str | Span | Line]] = []
    for case in cases:
        time = _with_bar(format_time(case.time_s), case.time_s / case.limits.time_s)
        memory = _with_bar(format_size(case.memory_bytes), case.memory_bytes / case.limits.memory_bytes)
        message = case.message.partition("\n")[0] if has_room and case.verdict is not Verdict.AC else ""
        if case.without_newline and not message:
            message = "only without a final newline"
        rows.append([case.name, marked(case.verdict), time, memory, message])
    return table(columns, rows, width)


def _with_bar(figure: str, share: float) -> Line:
    """The bar shows how much of the limit was used."""
    filled = min(_BAR, round(share * _BAR))
    style = "cyan"
    if share > 0.7:
        style = "red" if share > 1 else "yellow"
    return [(f"{figure:>7} ", ""), ("━" * filled, style), ("╌" * (_BAR - filled), "dim")]


def _short_table(cases: Sequence[CaseResult], width: int) -> list[Line]:
    failed = [case for case in cases if case.verdict is not Verdict.AC]
    passed = sorted((case for case in cases if case.verdict is Verdict.AC), key=lambda case: -case.time_s)
    chosen = {case.name for case in failed[:_FAILURES_SHOWN] + passed[:_SLOWEST_SHOWN]}
    rest = Counter(case.verdict for case in cases if case.name not in chosen)
    tally = ", ".join(f"{rest[verdict]:,} {verdict}" for verdict in Verdict if rest[verdict])
    note = f"  … and {tally}. Shown: first failures and slowest; --all shows every case."
    return [*cases_table([case for case in cases if case.name in chosen], width), [(note, "dim")]]


class GroupRow(NamedTuple):
    depth: int
    name: str
    word: str
    score: str
    note: str


def group_rows(result: SolutionResult) -> list[GroupRow]:
    """Lists the groups as a tree, in which `secret/small` follows `secret`."""
    places = {group.name: place for place, group in enumerate(result.groups)}
    rows = []
    for group in result.groups:
        folders = accumulate(group.name.split("/"), "{}/{}".format)
        path = [places[name] for name in folders if name in places]
        word, note = str(group.verdict or NOT_RUN), ""
        if group.blocked_by:
            word, note = BLOCKED, f"needs {', '.join(group.blocked_by)}, which failed"
        score = format_score(group.score, group.max_score) if group.verdict else ""
        rows.append((path, GroupRow(len(path) - 1, group.name, word, score, note)))
    return [row for _, row in sorted(rows)]


def _group_table(result: SolutionResult, width: int) -> list[Line]:
    columns = [Column("group", cut_at="end"), Column("verdict"), Column("score")]
    rows: list[list[str | Span]] = []
    for depth, name, word, score, note in group_rows(result):
        rows.append(["  " * depth + name, (word, VERDICT_STYLES[word]), score, note])
    return table([*columns, Column("", "dim", cut_at="end")], rows, width)


def message_lines(message: str, width: int, most: int | None) -> list[Line]:
    rows = lines_of(message)
    lines = [[(cut(row, 4 * width), "")] for row in rows[:most]]
    if left_out := len(rows) - len(lines):
        lines.append([(f"… {counted(left_out, 'more line')}", "dim")])
    return lines


def explain_result(
    problem: Problem, result: SolutionResult, width: int, rerun: str = "", detail: Detail = "short"
) -> list[Line]:
    """Says why the solution failed, if it did."""
    if result.message:
        body = message_lines(result.message, width, None if detail == "whole" else _COMPILER_LINES)
        return section("the compiler says" if result.verdict is Verdict.CE else "what went wrong", body)[1:]
    if not (failure := result.explained_failure):
        return []
    case = next((case for case in problem.cases if case.name == failure.name), None)
    return explain(
        failure, width, pictures_of(problem, case) if case and failure.evidence else (), rerun, detail
    )


def summary(result: SolutionResult) -> Line:
    facts = []
    if result.cases:
        score, passed, time, memory = figures(result)
        facts.append(f"{passed} passed, {result.skipped:,} not run" if result.skipped else f"{passed} passed")
        if result.score is not None and (result.groups or any(case.worth for case in result.cases)):
            facts.append(f"score {score}")
        facts.append(f"max {time}, {memory}")
    if result.outcome == PARTLY:
        return summary_line(False, f"AC  {MEANINGS[PARTLY]}", VERDICT_STYLES[PARTLY], facts)
    return verdict_line(result.verdict, facts)


def solution_report(
    problem: Problem, result: SolutionResult, width: int, rerun: str = "", detail: Detail = "short"
) -> list[Line]:
    lines: list[Line] = []
    if len(result.cases) > _WHOLE_TABLE_UP_TO and detail != "whole":
        lines += [*_short_table(result.cases, width), []]
    elif result.cases:
        lines += [*cases_table(result.cases, width), []]
    if result.groups:
        lines += [*_group_table(result, width), []]
    for case in result.cases:
        is_shown = detail == "stderr" or case.verdict is Verdict.AC
        if is_shown and case.evidence and case is not result.explained_failure:
            stderr = stream_lines(f"stderr of {case.name}", case.evidence.stderr, width, True)
            lines += [*stderr[1:], []] if stderr else []
    if explanation := explain_result(problem, result, width, rerun, detail):
        lines += [*explanation, []]
    reason = (result.explained_failure or result).message
    if re.search(_NOT_FOUND, reason) and "The judge withheld" not in reason:
        lines += [
            *indented("If that is a library of your own, name its folder with -I DIR.", width, "dim"),
            [],
        ]
    return [*lines, summary(result)]

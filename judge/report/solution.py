"""The terminal report of one solution: a table of cases, the first failure, and one line of summary."""

from collections import Counter
from collections.abc import Sequence

from judge.model.limits import Limits, format_size, format_time
from judge.model.problem import Problem
from judge.model.results import CaseResult, SolutionResult
from judge.model.scoring import format_score
from judge.model.verdict import Verdict
from judge.report.failure import explain, pictures_of, section
from judge.report.screen import VERDICT_STYLES
from judge.report.text import Line, counted, cut, display_width, escape_controls, escaped_lines, pad

_WHOLE_TABLE_UP_TO = 40
_FAILURES_SHOWN, _SLOWEST_SHOWN = 10, 3
_COMPILER_LINES = 30
_BAR = 6
_FIGURES_WIDTH = 46


def describe_limits(limits: Limits) -> str:
    return f"{format_time(limits.time_s)}, {format_size(limits.memory_bytes)}"


def heading(problem: Problem, solution: str, language: str, limits: Limits, sandbox: bool) -> list[Line]:
    title = f"  {escape_controls(problem.title)}" if problem.title else ""
    conditions = f"  {language} · {describe_limits(limits)}, {format_size(limits.output_bytes)} of output"
    return [
        [(escape_controls(problem.name), "bold"), (title, "")],
        [
            (escape_controls(solution), "cyan"),
            (conditions, "dim"),
            ("" if sandbox else " · no sandbox", "yellow"),
        ],
        [],
    ]


def name_width(names: Sequence[str], width: int) -> int:
    return min(
        max([4, *(display_width(escape_controls(name)) for name in names)]), max(width - _FIGURES_WIDTH, 10)
    )


def case_table(cases: Sequence[CaseResult], names: int, width: int) -> list[Line]:
    header = f"  {pad('case', names)}  verdict  {'time':>6}{'':{_BAR + 1}}  {'memory':>9}"
    return [[(header, "dim")], *(_case_row(case, names, width) for case in cases)]


def _case_row(case: CaseResult, names: int, width: int) -> Line:
    row: Line = [
        (f"  {pad(cut(escape_controls(case.name), names, keep_end=True), names)}  ", ""),
        (f"{'✓' if case.verdict is Verdict.AC else '✗'} {case.verdict:<3}", VERDICT_STYLES[case.verdict]),
        (f"   {format_time(case.time_s):>7} ", ""),
        *_bar(case.time_s / case.limits.time_s),
        (f"  {format_size(case.memory_bytes):>9} ", ""),
        *_bar(case.memory_bytes / case.limits.memory_bytes),
    ]
    room = width - names - _FIGURES_WIDTH
    if case.message and case.verdict is not Verdict.AC and room >= 30:
        row.append(("  " + cut(escape_controls(case.message.partition("\n")[0]), room), "dim"))
    return row


def _bar(share: float) -> Line:
    """How much of the limit was used."""
    filled = min(_BAR, round(share * _BAR))
    style = "red" if share > 1 else "yellow" if share > 0.7 else "cyan"
    return [("━" * filled, style), ("╌" * (_BAR - filled), "dim")]


def _short_table(cases: Sequence[CaseResult], width: int, whole: bool) -> list[Line]:
    shown = cases
    if not whole and len(cases) > _WHOLE_TABLE_UP_TO:
        failed = [case for case in cases if case.verdict is not Verdict.AC]
        passed = sorted((case for case in cases if case.verdict is Verdict.AC), key=lambda case: -case.time_s)
        chosen = {case.name for case in failed[:_FAILURES_SHOWN] + passed[:_SLOWEST_SHOWN]}
        shown = [case for case in cases if case.name in chosen]
    lines = case_table(shown, name_width([case.name for case in shown], width), width)
    if len(shown) < len(cases):
        rest = Counter(case.verdict for case in cases) - Counter(case.verdict for case in shown)
        tally = ", ".join(f"{rest[verdict]:,} {verdict}" for verdict in Verdict if rest[verdict])
        lines.append(
            [(f"  … and {tally}. Shown: first failures and slowest; --all shows every case.", "dim")]
        )
    return lines


def _group_table(result: SolutionResult, width: int) -> list[Line]:
    names = name_width(["group", *(group.name for group in result.groups)], width)
    lines: list[Line] = [[], [(f"  {pad('group', names)}  verdict  score", "dim")]]
    for group in result.groups:
        out_of = "" if group.max_score is None else f"/{format_score(group.max_score)}"
        lines.append(
            [
                (f"  {pad(escape_controls(group.name), names)}  ", ""),
                (f"{group.verdict or 'not run':<7}  ", VERDICT_STYLES[group.verdict or Verdict.AC]),
                (format_score(group.score) + out_of if group.verdict else "", ""),
                (
                    f"  needs {escape_controls(', '.join(group.blocked_by))}" if group.blocked_by else "",
                    "dim",
                ),
            ]
        )
    return lines


def explain_result(problem: Problem, result: SolutionResult, width: int, rerun: str = "") -> list[Line]:
    """Why the solution failed, if it did."""
    if result.message:
        rows = escaped_lines(result.message)
        body = [
            [(row if len(row) < 4 * width else cut(row, width - 4), "")] for row in rows[:_COMPILER_LINES]
        ]
        if len(rows) > _COMPILER_LINES:
            body.append([(f"… {counted(len(rows) - _COMPILER_LINES, 'more line')}", "dim")])
        return section("the compiler says" if result.verdict is Verdict.CE else "what went wrong", body)[1:]
    if not (failure := result.explained_failure):
        return []
    case = next(case for case in problem.cases if case.name == failure.name)
    return explain(failure, width, pictures_of(problem, case) if failure.evidence else (), rerun)


def summary(result: SolutionResult) -> Line:
    facts = []
    if result.cases:
        skipped = f", {result.skipped:,} not run" if result.skipped else ""
        facts.append(f"{result.accepted_cases:,}/{len(result.cases):,} passed{skipped}")
        if result.groups and result.score is not None:
            out_of = "" if result.max_score is None else f"/{format_score(result.max_score)}"
            facts.append(f"score {format_score(result.score)}{out_of}")
        facts.append(f"max {format_time(result.time_s)}, {format_size(result.memory_bytes)}")
    partly = result.verdict is Verdict.AC and not result.passed
    words = "Partly accepted" if partly else result.verdict.meaning
    style = "bold yellow" if partly else f"bold {VERDICT_STYLES[result.verdict]}"
    return [
        (f"{'✓' if result.passed else '✗'} {result.verdict}  {words}", style),
        ("".join(f" · {fact}" for fact in facts), ""),
    ]


def solution_report(
    problem: Problem, result: SolutionResult, width: int, rerun: str = "", whole: bool = False
) -> list[Line]:
    lines = _short_table(result.cases, width, whole) if result.cases else []
    if result.groups:
        lines += _group_table(result, width)
    if explanation := explain_result(problem, result, width, rerun):
        lines += [[], *explanation] if lines else explanation
    return [*lines, [], summary(result)]

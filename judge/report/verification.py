"""The report of `judge verify`: the checks, and which case defeats which solution."""

from collections.abc import Sequence

from judge.model.authoring import SolutionRun, Verification
from judge.model.checks import Status
from judge.model.limits import format_time
from judge.model.marks import format_score
from judge.model.problem import Problem
from judge.model.verdict import Verdict
from judge.report.case_changes import heading
from judge.report.checks import check_lines
from judge.report.screen import VERDICT_STYLES
from judge.report.solution import describe_limits, explain_result
from judge.report.table import Column, table
from judge.report.text import Line, Span, counted, paragraph

_REMARKS_SHOWN = 8


def verification_report(problem: Problem, verification: Verification, width: int, whole: bool) -> list[Line]:
    limits = describe_limits(verification.limits or problem.limits)
    lines = heading(problem, f"{counted(len(problem.cases), 'case')} · {limits}", width)
    lines += check_lines(verification.checks, width, None if whole else _REMARKS_SHOWN)
    if verification.solutions:
        lines += [[], *_solution_table(verification.solutions, width, whole)]
    if whole:
        lines += _case_tables(problem, verification.solutions, width)
    for run in verification.solutions:
        if run.breach and not run.result.passed:
            lines += [[], [(run.result.solution, "cyan")]]
            lines += explain_result(problem, run.result, width)
            break
    return [*lines, []]


def verification_summary(verifications: Sequence[Verification], width: int) -> list[Line]:
    if failed := [each.problem for each in verifications if each.status >= Status.FAILED]:
        lead = "Failed"
        if len(verifications) > 1:
            lead = f"{len(failed):,} of {len(verifications):,} problems failed"
        return paragraph([("✗ ", "bold red")], f"{lead}: {', '.join(failed)}", width, "bold red")
    line = [(f"✓ Verified {counted(len(verifications), 'problem')}", "bold green")]
    if warned := sum(each.status is Status.WARNING for each in verifications):
        line.append((f", {warned:,} with warnings", "yellow"))
    return [line]


def _solution_table(runs: Sequence[SolutionRun], width: int, is_numbered: bool) -> list[Line]:
    is_scored = any(run.result.groups for run in runs)
    most_named = width // 30
    rows: list[list[str | Span | Line]] = []
    for number, run in enumerate(runs, 1):
        result = run.result
        verdict = (f"✓ {result.verdict}", "green")
        if run.breach:
            verdict = (f"✗ {result.verdict}", "bold red")
        failures = [case.name for case in result.failures]
        defeated_by = [(", ".join(failures[:most_named]), "")]
        if len(failures) > most_named:
            defeated_by.append((f" +{len(failures) - most_named:,}", ""))
        if failures and result.skipped:
            defeated_by.append((" (stopped)", "dim"))
        name = result.solution.removeprefix("submissions/")
        score = format_score(result.score) if is_scored else ""
        slowest = format_time(result.time_s) if result.cases else ""
        rows.append([str(number) if is_numbered else "", name, verdict, score, slowest, defeated_by])
    columns = [Column(right=True), Column("solution", cut_at="start"), Column("verdict")]
    columns += [Column("score", right=True), Column("slowest", right=True)]
    columns.append(Column("defeated by", cut_at="end"))
    return table(columns, rows, width)


def _case_tables(problem: Problem, runs: Sequence[SolutionRun], width: int) -> list[Line]:
    """Each solution has a column under its number, in as many tables as the width calls for."""
    rows: dict[str, list[Span]] = {case.name: [] for case in problem.cases}
    for run in runs:
        verdicts = {case.name: case.verdict for case in run.result.cases}
        for name, row in rows.items():
            row.append(_cell(verdicts.get(name)))
    across = width // 8
    lines: list[Line] = []
    for start in range(0, len(runs), across):
        end = min(start + across, len(runs))
        columns = [Column("case", cut_at="start")]
        columns += [Column(str(number + 1), right=True) for number in range(start, end)]
        lines += [[], *table(columns, [[name, *row[start:end]] for name, row in rows.items()], width)]
    return lines


def _cell(verdict: Verdict | None) -> Span:
    if verdict is None:
        return " ", ""
    if verdict is Verdict.AC:
        return "·", "dim"
    return verdict, VERDICT_STYLES[verdict]

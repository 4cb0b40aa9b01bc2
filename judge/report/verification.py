"""The report of `judge verify`: the checks, and which case defeats which solution."""

from collections.abc import Sequence

from judge.authoring.verify.findings import SolutionRun, Verification
from judge.model.checks import Status
from judge.model.limits import format_time
from judge.model.scoring import format_score
from judge.model.verdict import Verdict
from judge.report.checks import check_lines
from judge.report.progress import paragraph
from judge.report.screen import VERDICT_STYLES
from judge.report.solution import describe_limits, explain_result
from judge.report.text import Line, counted, cut, display_width, escape_controls, pad

_REMARKS_SHOWN = 8


def verification_report(verification: Verification, width: int, whole: bool = False) -> list[Line]:
    problem, runs = verification.problem, verification.runs
    facts = f"{counted(len(problem.cases), 'case')} · {describe_limits(problem.limits)}"
    title = cut(escape_controls(problem.title), max(width - display_width(problem.name) - len(facts) - 4, 10))
    lines: list[Line] = [
        [(escape_controls(problem.name), "bold"), (title and f"  {title}", ""), (f"  {facts}", "dim")],
        [],
    ]
    lines += check_lines(verification.checks, width, None if whole else _REMARKS_SHOWN)
    if runs:
        lines += [[], *_solution_table(runs, width, whole)]
    if runs and whole:
        lines += _case_table(verification, width)
    surprise = next((run for run in runs if run.breach and not run.result.passed), None)
    if surprise:
        lines += [
            [],
            [(escape_controls(surprise.known.name), "cyan")],
            *explain_result(problem, surprise.result, width),
        ]
    return [*lines, []]


def verification_summary(statuses: Sequence[tuple[str, Status]], width: int) -> list[Line]:
    failed = [name for name, status in statuses if status >= Status.FAILED]
    if failed:
        share = f"{len(failed):,} of {len(statuses):,} problems failed: " if statuses[1:] else "Failed: "
        return paragraph([("✗ ", "bold red")], share + ", ".join(failed), width, "bold red")
    warned = sum(status is Status.WARNING for _, status in statuses)
    warnings = f", {warned:,} with warnings" if warned else ""
    return [[(f"✓ Verified {counted(len(statuses), 'problem')}", "bold green"), (warnings, "yellow")]]


def _solution_table(runs: Sequence[SolutionRun], width: int, numbered: bool) -> list[Line]:
    labels = [escape_controls(run.known.name).removeprefix("submissions/") for run in runs]
    names = min(max(map(display_width, ["solution", *labels])), width // 2 - 6)
    labels = [f"{at:>2} " * numbered + cut(label, names, keep_end=True) for at, label in enumerate(labels, 1)]
    names += 3 * numbered
    scored = any(run.result.groups for run in runs)
    header = f"  {pad('solution', names)}  verdict  {'score  ' * scored}slowest  "
    lines: list[Line] = [[(header + "defeated by", "dim")]]
    for label, (_, result, breach) in zip(labels, runs, strict=True):
        failures = [escape_controls(case.name) for case in result.cases if case.verdict is not Verdict.AC]
        score = format_score(result.score)
        stopped = " (stopped)" if result.skipped and failures else ""
        lines.append(
            [
                (f"  {pad(label, names)}  ", ""),
                (f"{'✗' if breach else '✓'} {result.verdict:<7}", "bold red" if breach else "green"),
                (f"{score:>5}  " * scored, ""),
                (f"{format_time(result.time_s):>7}  ", ""),
                (_fitted(failures, width - len(header) - len(stopped)), ""),
                (stopped, "dim"),
            ]
        )
    return lines


def _fitted(names: Sequence[str], width: int) -> str:
    """As many of the names as fit, and a count of the rest."""
    for shown in range(min(len(names), width), 0, -1):
        listed, rest = ", ".join(names[:shown]), f" +{len(names) - shown:,}" * (shown < len(names))
        if shown == 1 or display_width(listed + rest) <= width:
            return cut(listed, max(width - len(rest), 8), keep_end=True) + rest
    return ""


def _case_table(verification: Verification, width: int) -> list[Line]:
    """A column for each solution, by its number."""
    cases = [case.name for case in verification.problem.cases]
    names = min(max(map(display_width, map(escape_controls, ["case", *cases]))), width // 2)
    columns = [{case.name: case.verdict for case in run.result.cases} for run in verification.runs]
    across = (width - names - 2) // 4
    lines: list[Line] = []
    for start in range(0, len(columns), across):
        part = columns[start : start + across]
        numbers = "".join(f"{start + at + 1:>4}" for at in range(len(part)))
        lines += [[], [(f"  {pad('case', names)}{numbers}", "dim")]]
        for name in cases:
            label = pad(cut(escape_controls(name), names, keep_end=True), names)
            lines.append([(f"  {label}", ""), *(_cell(column.get(name)) for column in part)])
    return lines


def _cell(verdict: Verdict | None) -> tuple[str, str]:
    if verdict is None or verdict is Verdict.AC:
        return f"{'·' if verdict else '':>4}", "dim"
    return f"{verdict:>4}", VERDICT_STYLES[verdict]

"""What a reader of a batch should hear of, put into words once for all the reports."""

from collections import Counter, defaultdict
from typing import Literal, NamedTuple

from judge.model.results import BatchResult, CaseResult, Change, SolutionResult
from judge.model.verdict import Verdict
from judge.report.failure import explain
from judge.report.text import counted, cut, escape_controls, escaped_lines, plain

Kind = Literal["broken", "unmatched", "worse", "failed", "slower", "better", "known"]
TITLES: dict[Kind, str] = {
    "broken": "Could not be judged",
    "unmatched": "Matched no problem",
    "worse": "Worse than the baseline",
    "failed": "Failures",
    "slower": "Slower than the baseline",
    "better": "Better than the baseline",
    "known": "Known failures",
}
_LONGEST_HEADLINE = 200
_DETAIL_WIDTH, _DETAIL_LINES = 100, 40


class Finding(NamedTuple):
    solution: str
    text: str
    """One line, already escaped."""
    result: SolutionResult | None = None
    case: CaseResult | None = None
    """The failure that explains it best."""


def find(batch: BatchResult) -> dict[Kind, list[Finding]]:
    """The most pressing kind first, and at most one finding of a kind for each solution."""
    found: dict[Kind, list[Finding]] = {kind: [] for kind in TITLES}
    changes = changes_by_solution(batch)
    for result in batch.results:
        own = changes.pop((result.problem, result.solution), [])
        if result.verdict is Verdict.JE:
            found["broken"].append(_failure(result))
        elif not result.passed and all(change.kind != "worse" for change in own):
            found["failed" if batch.changes is None else "known"].append(_failure(result))
        _add_changes(found, own, result)
    for gone in changes.values():
        _add_changes(found, gone, None)
    found["unmatched"] = [Finding(path, "") for path in batch.unmatched]
    return {kind: findings for kind, findings in found.items() if findings}


def changes_by_solution(batch: BatchResult) -> dict[tuple[str, str], list[Change]]:
    changes = defaultdict(list)
    for change in batch.changes or ():
        changes[change.problem, change.solution].append(change)
    return dict(changes)


def _failure(result: SolutionResult) -> Finding:
    return Finding(result.solution, headline(result), result, result.first_failure)


def _add_changes(
    found: dict[Kind, list[Finding]], changes: list[Change], result: SolutionResult | None
) -> None:
    for kind in {change.kind for change in changes}:
        alike = [change for change in changes if change.kind == kind]
        first = min(alike, key=lambda change: change.case is None)
        text, case = describe_change(first), None
        if result and kind == "worse":
            failures = (each for each in result.cases if each.verdict is not Verdict.AC)
            case = next((each for each in failures if each.name == first.case), result.first_failure)
            if cause := case.message.strip() if case else _cause(result):
                text += f": {one_line(cause)}"
        if others := sum(change.case is not None for change in alike if change is not first):
            text += f" (and {counted(others, 'more case')})"
        found[kind].append(Finding(first.solution, text, result, case))


def describe_change(change: Change) -> str:
    return one_line(change.message if change.case is None else f"case {change.case}: {change.message}")


def one_line(text: str) -> str:
    line = text.partition("\n")[0].rstrip()
    return escape_controls(line[:_LONGEST_HEADLINE]) + "…" * (len(line) > _LONGEST_HEADLINE)


def headline(result: SolutionResult) -> str:
    """Why the solution failed, in one line."""
    if case := result.first_failure:
        return one_line(f"{case.verdict} on {case.name}: {case.message.strip()}".removesuffix(": "))
    return one_line(f"{result.verdict}: {_cause(result) or result.verdict.meaning}")


def _cause(result: SolutionResult) -> str:
    """A compiler leads with where it was; the cause is on the first line that calls itself an error."""
    lines = result.message.strip().split("\n")
    errors = (line for line in lines if result.verdict is Verdict.CE and "error:" in line.lower())
    return next(errors, lines[0]).strip()


def details(result: SolutionResult | None, case: CaseResult | None) -> str:
    """A failure explained in plain text, escaped."""
    if case:
        return plain(explain(case, _DETAIL_WIDTH)).removesuffix("\n")
    if not result or not result.message:
        return ""
    rows = escaped_lines(result.message)
    shown = [cut(row, 4 * _DETAIL_WIDTH) for row in rows[:_DETAIL_LINES]]
    return "\n".join(shown + ["…"] * (len(rows) > _DETAIL_LINES))


def conclusion(batch: BatchResult, found: dict[Kind, list[Finding]]) -> list[str]:
    """The facts of the summary line; the first is the one that decides."""
    passed = sum(result.passed for result in batch.results)
    facts = [f"{passed:,} of {counted(len(batch.results), 'solution')} passed"]
    count = Counter({kind: len(findings) for kind, findings in found.items()})
    if batch.changes is not None:
        worse = f"{counted(count['worse'], 'solution')} got worse" if count["worse"] else "Nothing got worse"
        facts = [worse, f"{passed:,}/{len(batch.results):,} passed"]
    words: dict[Kind, str] = {
        "broken": "not judged",
        "unmatched": "unmatched",
        "better": "better",
        "slower": "slower",
    }
    facts += [f"{count[kind]:,} {word}" for kind, word in words.items() if count[kind]]
    return facts + ([f"shard {batch.shard[0]}/{batch.shard[1]}"] if batch.shard else [])

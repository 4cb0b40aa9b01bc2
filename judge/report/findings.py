"""What a reader of a batch should hear of, put into words once for all the reports."""

from collections import defaultdict
from typing import Literal, NamedTuple

from judge.classroom.mistakes import reason_of
from judge.model.results import BatchResult, CaseResult, Change, SolutionResult
from judge.model.verdict import Verdict
from judge.report.cause import cause_lines
from judge.report.failure import Detail, dialogue_lines, explain
from judge.report.solution import message_lines
from judge.report.text import counted, plain

Kind = Literal["broken", "unmatched", "worse", "accepted", "failed", "slower", "better", "known"]
TITLES: dict[Kind, str] = {
    "broken": "Could not be judged",
    "unmatched": "Matched no problem",
    "worse": "Worse than the baseline",
    "accepted": "Worse, and accepted into the baseline",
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
    result: SolutionResult | None = None
    case: CaseResult | None = None
    """The failure that explains it best."""
    case_name: str = ""
    """The case that its words are about, which need not have failed."""


def find(batch: BatchResult) -> dict[Kind, list[Finding]]:
    """The most pressing kind comes first, and a solution has at most one finding of each kind."""
    found: dict[Kind, list[Finding]] = {kind: [] for kind in TITLES}
    changes = changes_by_solution(batch)
    for result in batch.results:
        own = changes.pop((result.problem, result.solution), [])
        if not result.passed and all(change.kind != "worse" for change in own):
            kind: Kind = "failed" if batch.changes is None else "known"
            if result.verdict is Verdict.JE:
                kind = "broken"
            found[kind].append(Finding(result.solution, headline(result), result, result.explained_failure))
        for kind in {change.kind for change in own}:
            found[kind].append(_summed_up([change for change in own if change.kind == kind], result))
    for gone in changes.values():
        found["worse"].append(Finding(gone[0].solution, describe_change(gone[0])))
    if batch.baseline_updated:
        found["accepted"], found["worse"] = found["worse"], []
    found["unmatched"] = [Finding(path, "") for path in batch.unmatched]
    return {kind: findings for kind, findings in found.items() if findings}


def changes_by_solution(batch: BatchResult) -> dict[tuple[str, str], list[Change]]:
    changes = defaultdict(list)
    for change in batch.changes or ():
        changes[change.problem, change.solution].append(change)
    return dict(changes)


def _summed_up(changes: list[Change], result: SolutionResult) -> Finding:
    """One change speaks for the others of its kind: that of a failing sample, or else of the first case."""
    failures: dict[str | None, CaseResult] = {case.name: case for case in result.failures}
    of_cases = [change for change in changes if change.case is not None]
    of_samples = [change for change in of_cases if change.case in failures and failures[change.case].sample]
    chosen = (of_samples or of_cases or changes)[0]
    text, case = describe_change(chosen), None
    if chosen.kind == "worse":
        case = failures.get(chosen.case)
        if reason := reason_of(case or result):
            text += f": {one_line(reason)}"
    if len(of_cases) > 1:
        text += f" (and {counted(len(of_cases) - 1, 'more case')})"
    return Finding(result.solution, text, result, case, chosen.case or "")


def describe_change(change: Change) -> str:
    return one_line(change.message if change.case is None else f"case {change.case}: {change.message}")


def one_line(text: str) -> str:
    line = text.partition("\n")[0].rstrip()
    return line[:_LONGEST_HEADLINE] + "…" if len(line) > _LONGEST_HEADLINE else line


def headline(result: SolutionResult) -> str:
    """Says in one line why the solution failed."""
    if case := result.explained_failure:
        cause = result.observed_cause
        reason = cause.message_with_place if cause and cause.case == case.name else reason_of(case)
        return one_line(f"{case.verdict} on {case.name}: {reason}".removesuffix(": "))
    word = "not graded" if result.is_no_program else result.verdict
    return one_line(f"{word}: {reason_of(result) or result.verdict.meaning}")


def details(result: SolutionResult | None, case: CaseResult | None, detail: Detail = "short") -> str:
    """Explains a failure in plain text. The cause leads, since a long text may be cut."""
    if not result:
        return ""
    if not case:
        return plain(message_lines(result.message, _DETAIL_WIDTH, _DETAIL_LINES)).strip("\n")
    is_chief = case is result.explained_failure
    cause = result.cause if result.cause and (is_chief or result.cause.case == case.name) else None
    lines = cause_lines(cause, result.warnings if is_chief else (), _DETAIL_WIDTH, case.name)
    lines += [[], *explain(case, _DETAIL_WIDTH, detail=detail)]
    if case.evidence:
        lines += dialogue_lines(case.evidence.dialogue, _DETAIL_WIDTH, detail == "whole")
    return plain(lines).strip("\n")


def conclusion(batch: BatchResult, found: dict[Kind, list[Finding]]) -> list[str]:
    """Returns the facts of the summary line. The first is the one that decides the exit status."""
    facts = []
    if "broken" in found:
        facts.append(f"{counted(len(found['broken']), 'solution')} could not be judged")
    if "unmatched" in found:
        facts.append(f"{counted(len(found['unmatched']), 'file')} matched no problem")
    if "worse" in found:
        facts.append(f"{counted(len(found['worse']), 'solution')} got worse")
    elif "accepted" in found:
        facts.append(f"Accepted {counted(len(found['accepted']), 'solution')} that got worse")
    elif batch.changes is not None and not batch.broken:
        facts.append("Nothing got worse")
    unmarked = sum(student.total is None for student in batch.students)
    if unmarked and not batch.shard:
        is_deciding = not (batch.passed or batch.broken or "worse" in found)
        facts.insert(0 if is_deciding else len(facts), f"{counted(unmarked, 'student')} with no mark")
    passed = sum(result.passed for result in batch.results)
    if batch.changes is None:
        facts.append(f"{passed:,} of {counted(len(batch.results), 'solution')} passed")
    else:
        facts.append(f"{passed:,}/{len(batch.results):,} passed")
        if not any(case.verdict is Verdict.AC for result in batch.results for case in result.cases):
            facts.append("no case passes, so nothing is guarded")
    facts += [f"{len(found[kind]):,} {kind}" for kind in found if kind in ("better", "slower")]
    if batch.shard:
        facts.append(f"shard {batch.shard[0]}/{batch.shard[1]}")
    return facts

"""What the class got wrong: the words for it, and its part of the terminal's report."""

from judge.classroom.mistakes import Mistake, ProblemMistakes, class_mistakes, count_causes, reason_of
from judge.classroom.standings import Standings
from judge.model.errors import some
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.report.findings import one_line
from judge.report.table import Column, table
from judge.report.text import Line, counted, cut, indented

_CASES_NAMED = 3
_CASES_SHOWN, _MISTAKES_SHOWN = 5, 4


def mistakes_title(standings: Standings) -> str:
    return "What the class got wrong" if standings.has_marks else "How the solutions fail"


def who(result: SolutionResult) -> str:
    return result.author or result.solution


def verdicts_of(mistake: Mistake) -> str:
    """Gives `WA on case 2, large` or `WA and RE on every case`."""
    example = mistake.results[0]
    if not (failures := example.failures):
        return example.verdict.meaning
    verdicts = " and ".join(dict.fromkeys(case.verdict for case in failures))
    cases = some([_titled(case.name) for case in failures], _CASES_NAMED)
    if len(failures) == len(example.cases) > 1 and not example.skipped:
        cases = "every case"
    return f"{verdicts} on {cases}"


def _titled(case: str) -> str:
    """A bare number would be read as a count."""
    return f"case {case}" if case.isdigit() else case


def what_is_wrong(result: SolutionResult) -> str:
    if cause := result.observed_cause:
        return one_line(cause.message_with_place)
    reason = reason_of(result.explained_failure or result)
    if result.verdict is Verdict.CE:
        reason = reason.partition(" error: ")[2] or reason
    return one_line(reason)


def mistakes_report(standings: Standings, width: int) -> list[list[Line]]:
    blocks = [_problem_block(problem, width) for problem in class_mistakes(standings)]
    if not blocks:
        return []
    blocks[0].insert(0, [(mistakes_title(standings), "bold")])
    if causes := count_causes(standings):
        rows = [[f"{count:,}", kind] for kind, count in causes]
        blocks.append([[("Causes", "bold")], *table([Column(right=True), Column()], rows, width)])
    return blocks


def _problem_block(problem: ProblemMistakes, width: int) -> list[Line]:
    name = cut(problem.problem, width // 2)
    lines: list[Line] = [[(f"  {name}", "bold"), (f"  {problem.failed:,} of {problem.handed_in:,} fail", "")]]
    failed = [case for case in problem.cases if case.failed]
    rows = []
    for case in failed[:_CASES_SHOWN]:
        rows.append(
            [
                f"{case.failed:,}",
                "fail",
                _titled(case.name),
                f"{case.not_run:,} not run" if case.not_run else "",
            ]
        )
    columns = [Column(right=True), Column(style="dim"), Column(cut_at="start"), Column(style="dim")]
    lines += table(columns, rows, width, indent="    ")
    if len(failed) > _CASES_SHOWN:
        lines.append([(f"    … and {counted(len(failed) - _CASES_SHOWN, 'more case')}", "dim")])
    for mistake in problem.mistakes[:_MISTAKES_SHOWN]:
        words = verdicts_of(mistake) + ("" if mistake.has_one_reason else ", for various reasons")
        count = f"    {len(mistake.results):,} × "
        lines.append([(count, "bold"), (cut(words, width - len(count)), "")])
        first = mistake.results[0]
        example = f"{who(first)}: {what_is_wrong(first)}".removesuffix(": ")
        lines += indented(f"e.g. {example}", width, "dim", indent=len(count))
    if len(problem.mistakes) > _MISTAKES_SHOWN:
        lines.append([(f"    … and {counted(len(problem.mistakes) - _MISTAKES_SHOWN, 'more group')}", "dim")])
    return lines

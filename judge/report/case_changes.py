"""What `judge new`, `add` and `generate` say of the problem that they changed."""

import os
from collections import Counter
from collections.abc import Sequence

from judge.model.authoring import AddedCase, GeneratedCase
from judge.model.errors import some
from judge.model.limits import format_size
from judge.model.problem import Problem
from judge.report.problems import case_view
from judge.report.solution import summary_line
from judge.report.table import Column, table
from judge.report.text import Line, Span, command_line, counted, indented, more_line, paragraph

_SHOWN_IN_FULL, _CASE_LINES, _ROWS, _NAMED = 3, 14, 40, 5
_CROSS_CHECKS = {
    None: ("", ""),
    "agrees": ("the brute force agrees", "dim"),
    "too large": ("too large for the brute force", "dim"),
    "fails": ("the brute force crashes on it", "yellow"),
}
_DONE = {
    "new": ("written", "green"),
    "changed": ("rewritten", "yellow"),
    "dropped": ("removed", "yellow"),
    "same": ("up to date", "dim"),
}
_FOUND = {
    "new": ("missing", "green"),
    "changed": ("out of date", "yellow"),
    "dropped": ("no longer in the spec", "yellow"),
    "foreign": ("added or edited by hand", "red"),
    "same": ("up to date", "dim"),
}


def created_report(problem: Problem, name: str, width: int) -> list[Line]:
    entries = []
    for path in sorted(problem.folder.glob("[!.]*"))[:_ROWS]:
        entries.append(f"{path.name}/" if path.is_dir() else path.name)
    steps = {"add": "to type a case in", "verify": "to check the whole problem"}
    if problem.authoring.recipes:
        steps = {"generate": "after editing problem.yaml or the reference"} | steps
    rows = [[command_line(command, [name], {}), purpose] for command, purpose in steps.items()]
    where = os.path.relpath(problem.folder)
    return [
        summary_line(True, f"Created {where}", "green", [counted(len(problem.cases), "case")]),
        *indented("  ".join(entries), width),
        [],
        *table([Column(style="cyan"), Column(style="dim")], rows, width),
    ]


def added_report(problem: Problem, added: Sequence[AddedCase], wanted: int, width: int) -> list[Line]:
    """The problem must have been loaded again, with its new cases. `wanted` is the count for --random."""
    new = [each for each in added if not each.is_duplicate]
    lines: list[Line] = []
    if len(new) <= _SHOWN_IN_FULL:
        cases = {case.name: case for case in problem.cases}
        for each in new:
            lines += [*case_view(problem, cases.get(each.case.name, each.case), width, _CASE_LINES), []]
    rows: list[list[str | Span]] = []
    for each in new[:_ROWS]:
        size = format_size(each.case.input.stat().st_size)
        rows.append([each.case.name, size, _CROSS_CHECKS[each.cross_check]])
    lines += table([Column(), Column(right=True), Column()], rows, width, "  + ")
    lines += more_line(len(new) - _ROWS)
    for each in added:
        if each.is_duplicate:
            words = f"not added: {each.origin} is the same as {each.case.name}"
            lines += paragraph([("  = ", "yellow")], words, width)
    if len(added) < wanted:
        lines += warning(f"only {len(added):,} new inputs turned up", width)
    if spaced := [each.case.name for each in new if each.has_unchecked_spacing]:
        words = "spaces or empty lines at the end were kept, as no description says whether they matter: "
        lines += warning(words + some(spaced, _NAMED), width)
    lines += ungrouped_warning(problem, [each.case.name for each in new], width)
    if not new:
        return [*lines, [("Nothing was added", "bold yellow")]]
    folder = os.path.commonpath([each.case.input.absolute().parent for each in new])
    where = os.path.relpath(folder)
    return [*lines, [(f"✓ Added {counted(len(new), 'case')}", "bold green"), (f" to {where}", "")]]


def whole_runs_warning(problem: Problem, width: int) -> list[Line]:
    if not (names := problem.whole_runs):
        return []
    return warning(
        f"only stdin is varied, so nothing like these cases was tried: {some(names, _NAMED)}", width
    )


def ungrouped_warning(problem: Problem, new_names: Sequence[str], width: int) -> list[Line]:
    if problem.groups and (names := sorted(set(new_names).intersection(problem.groups.ungrouped_cases()))):
        listed = some(names, _NAMED)
        return warning(f"in no group, so worth no points: {listed}. A case's name decides its group.", width)
    return []


def _refusals_warning(refused: int, drawn: int, width: int) -> list[Line]:
    return warning(
        f"a validator refused {refused:,} of {drawn:,} draws, and those that are left may be trivial. "
        "Say its rule under 'input' too, or add a generator.py.",
        width,
    )


def generated_report(cases: Sequence[GeneratedCase], only_checked: bool, width: int) -> list[Line]:
    states = _FOUND if only_checked else _DONE
    rows: list[list[str | Span]] = []
    for case in cases:
        if case.state != "same":
            rows.append([case.name, states[case.state], " and ".join(case.differing)])
    counts = Counter(states[case.state] for case in cases)
    tally = ", ".join(f"{count:,} {words}" for (words, _), count in counts.most_common())
    heading = ("✓ Generated cases: ", "bold green")
    if only_checked and rows:
        heading = ("✗ Generated cases: ", "bold red")
    lines = table([Column(), Column(), Column(style="dim")], rows[:_ROWS], width)
    lines += more_line(len(rows) - _ROWS)
    if (refused := sum(case.refused_draws for case in cases)) > len(cases) / 2:
        lines += _refusals_warning(refused, refused + len(cases), width)
    lines.append([heading, (tally or "none", "")])
    if only_checked and any(case.state in ("new", "changed", "dropped") for case in cases):
        words = "'judge generate' renews them. Until then, the stored cases are judged as they are."
        lines += indented(words, width, "dim")
    return lines


def warning(words: str, width: int) -> list[Line]:
    return paragraph([("  ! ", "bold yellow")], words, width)


def heading(problem: Problem, facts: str, width: int) -> list[Line]:
    columns = [Column(style="bold"), Column(cut_at="end"), Column(style="dim")]
    return [*table(columns, [[problem.name, problem.title, facts]], width, indent=""), []]

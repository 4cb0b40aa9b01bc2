"""What `judge new`, `add` and `generate` say of the problem that they changed."""

import os
from collections import Counter
from collections.abc import Sequence
from shlex import quote

from judge.authoring.cases.adding import Added
from judge.authoring.cases.generating import Generated
from judge.model.limits import format_size
from judge.model.problem import Problem
from judge.report.problems import case_view
from judge.report.progress import paragraph
from judge.report.text import Line, counted, display_width, escape_controls, pad

_SHOWN_IN_FULL, _CASE_LINES, _ROWS = 3, 14, 40
_CROSS_CHECKS = {
    "": "",
    "agrees": "the brute force agrees",
    "too large": "too large for the brute force",
    "fails": "the brute force crashes on it",
}
_STATES = {
    # What was done, what would be, and the style.
    "new": ("written", "missing", "green"),
    "changed": ("rewritten", "out of date", "yellow"),
    "dropped": ("removed", "no longer in the spec", "yellow"),
    "foreign": ("", "added or edited by hand", "red"),
    "same": ("up to date", "up to date", "dim"),
}


def created_report(problem: Problem, name: str, width: int) -> list[Line]:
    entries = sorted(entry for entry in os.listdir(problem.folder) if not entry.startswith("."))
    files = "  ".join(entry + "/" * (problem.folder / entry).is_dir() for entry in entries[:_ROWS])
    steps = [("generate", "after editing problem.yaml or the reference")] * bool(problem.recipes)
    steps += [("add", "to type a case in"), ("verify", "to check the whole problem")]
    commands = [escape_controls(f"judge {command} {quote(name)}") for command, _ in steps]
    return [
        [
            (f"✓ Created {escape_controls(str(problem.folder))}", "bold green"),
            (f" · {counted(len(problem.cases), 'case')}", ""),
        ],
        *paragraph([("  ", "")], files, width),
        [],
        *(
            [(f"  {pad(command, max(map(display_width, commands)))}", "cyan"), (f"  {purpose}", "dim")]
            for command, (_, purpose) in zip(commands, steps, strict=True)
        ),
    ]


def added_report(problem: Problem, added: Sequence[Added], width: int, in_full: bool = True) -> list[Line]:
    """The problem must have been loaded again, with its new cases."""
    new = [each for each in added if not each.is_duplicate]
    lines: list[Line] = []
    if in_full and len(new) <= _SHOWN_IN_FULL:
        for each in new:
            lines += [*case_view(problem, each.case, width, _CASE_LINES), []]
    names = max((display_width(escape_controls(each.case.name)) for each in new), default=0)
    for each in new[:_ROWS]:
        size = format_size(each.case.input.stat().st_size)
        lines.append(
            [
                ("  + ", "green"),
                (f"{pad(escape_controls(each.case.name), names)}  {size:>9}  ", ""),
                (_CROSS_CHECKS[each.cross_check], "yellow" if each.cross_check == "fails" else "dim"),
            ]
        )
    lines += _and_more(len(new))
    for each in added:
        if each.is_duplicate:
            lines += paragraph(
                [("  = ", "yellow")], f"not added: {each.origin} is the same as {each.case.name}", width
            )
    if spaced := [each.case.name for each in new if each.has_unchecked_spacing]:
        words = "spaces or empty lines at the end were kept, as no description says whether they matter: "
        lines += paragraph([("  ! ", "yellow")], words + ", ".join(spaced[:5]), width)
    if problem.groups and (loose := {each.case.name for each in new} & set(problem.groups.ungrouped_cases())):
        words = f"in no group, so worth no points: {', '.join(sorted(loose)[:5])}. --name chooses the name."
        lines += paragraph([("  ! ", "yellow")], words, width)
    if not new:
        return [*lines, [("Nothing was added", "bold yellow")]]
    where = escape_controls(
        os.path.relpath(os.path.commonpath([each.case.input.parent for each in new]) or ".")
    )
    return [*lines, [(f"✓ Added {counted(len(new), 'case')}", "bold green"), (f" to {where}", "")]]


def generated_report(cases: Sequence[Generated], only_checked: bool) -> list[Line]:
    differing = [case for case in cases if case.state != "same"]
    names = max((display_width(escape_controls(case.name)) for case in differing), default=0)
    lines: list[Line] = [
        [
            (f"  {pad(escape_controls(case.name), names)}  ", ""),
            (_STATES[case.state][only_checked], _STATES[case.state][2]),
            (case.detail and f" ({case.detail})", "dim"),
        ]
        for case in differing[:_ROWS]
    ]
    counts = Counter(case.state for case in cases)
    tally = ", ".join(f"{count:,} {_STATES[state][only_checked]}" for state, count in counts.most_common())
    mark, style = ("✗", "bold red") if only_checked and differing else ("✓", "bold green")
    return [*lines, *_and_more(len(differing)), [(f"{mark} Generated cases: ", style), (tally or "none", "")]]


def _and_more(total: int) -> list[Line]:
    return [[(f"  … and {total - _ROWS:,} more", "dim")]] if total > _ROWS else []

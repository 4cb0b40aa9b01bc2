"""The report of `judge harden`."""

from collections.abc import Sequence
from os.path import commonprefix

from judge.model.errors import some
from judge.model.hardening import (
    FoundCase,
    Hardening,
    Mutation,
    ReferenceFault,
    SlowestInput,
    Tally,
    Weakness,
)
from judge.model.limits import format_size, format_time
from judge.model.problem import Problem
from judge.report.case_changes import heading, ungrouped_warning, warning, whole_runs_warning
from judge.report.failure import text_lines
from judge.report.solution import summary_line
from judge.report.stress import explained_trial
from judge.report.table import Column, table
from judge.report.text import Line, Span, counted, cut, more_line, paragraph

_INPUT_LINES, _MUTANTS_OF_A_CASE, _FEATURES, _SURVIVORS = 4, 2, 4, 10
_NEAR = 0.5
_CONTEXT = 16
"""A long line is shown from so many characters before its change."""


def hardening_report(problem: Problem, result: Hardening, width: int) -> list[Line]:
    facts = f"seed {result.seed} · {counted(result.inputs, 'new input')} · {format_time(result.seconds)}"
    lines = heading(problem, facts, width)
    if result.fault:
        return lines + _fault(problem, result.fault, width)
    for number, case in enumerate(result.cases, 1):
        lines += [*_case(case, number, width), []]
    if result.uncaught:
        advice = "raise --most, or run it again"
        lines.append([("  wrong, and left for lack of room", "bold"), (f"  {advice}", "dim")])
        lines += [*_weaknesses("missed", result.uncaught, _SURVIVORS, width), []]
    if result.survivors:
        meaning = "no input is known to defeat them, so they may be right"
        lines.append([("  survivors", "bold"), (f"  {meaning}", "dim")])
        lines += [*_diffs(result.survivors, _SURVIVORS, width), []]
    lines += _slowest(result.slowest, width) + _tallies(result, width) + whole_runs_warning(problem, width)
    if result.slowest and (reference := result.slowest[0]).found_s > _NEAR * reference.limit_s:
        share = f"{reference.found_s / reference.limit_s:.0%}"
        lines += warning(f"the reference takes {share} of its time limit on the slowest input found", width)
    if result.too_slow:
        words = f"{counted(result.too_slow, 'valid input')} left out, as the reference passes its limits"
        lines += warning(words, width)
    if result.brute_crashes:
        inputs = counted(result.brute_crashes, "input")
        words = f"the brute force crashes on {inputs}; give it to 'judge stress' to see why"
        lines += warning(words, width)
    if result.ran_out_of_time:
        lines += warning("the time ran out with work left; a longer --time may find more", width)
    lines += ungrouped_warning(problem, [case.name for case in result.cases if case.name], width)
    return [*lines, [], _conclusion(result)]


def _fault(problem: Problem, fault: ReferenceFault, width: int) -> list[Line]:
    example, words = fault.example, f"{fault.program} fails on a valid input"
    lines = explained_trial(problem, example.smallest_valid, fault.program, width)
    if fault.kind == "brute":
        words = f"{fault.program} disagrees with the reference, whose answer is shown as expected"
    return [*lines, [], *paragraph([("✗ ", "bold red")], f"{words}. No case was written.", width, "bold red")]


def _case(case: FoundCase, number: int, width: int) -> list[Line]:
    facts = format_size(case.input_bytes) + (f" · in the group {case.group}" if case.group else "")
    title = case.name or f"input {number}"
    lines: list[Line] = [[("  + ", "green"), (title, "bold"), (f"  {facts}", "dim")]]
    is_cut = len(case.excerpt) < case.input_bytes and case.excerpt.isascii()
    for line in text_lines(case.excerpt, case.input_bytes, width - 2, _INPUT_LINES, is_cut):
        lines.append([("    │ ", "dim"), *line])
    if case.covers:
        lines += paragraph([("    covers   ", "dim")], some(case.covers, _FEATURES, "; "), width)
    if case.rare:
        places = list(dict.fromkeys(f"{each.file}:{each.line}" for each in case.rare))
        lines += paragraph([("    defeats  ", "dim")], f"rare mutants at {some(places, _FEATURES)}", width)
    return lines + _weaknesses("catches", case.catches, _MUTANTS_OF_A_CASE, width)


def _weaknesses(label: str, weaknesses: Sequence[Weakness], most_mutants: int, width: int) -> list[Line]:
    """Every program that somebody wrote is named."""
    lead = (f"    {label:9}", "dim")
    lines: list[Line] = []
    for each in weaknesses:
        if not each.mutation:
            lines.append([lead, (each.program, "cyan"), (f"  {each.failure.verdict}", "red")])
    if mutations := sorted(each.mutation for each in weaknesses if each.mutation):
        lines.append([lead, (counted(len(mutations), "mutant"), "")])
        lines += _diffs(mutations, most_mutants, width)
    return lines


def _diffs(mutations: Sequence[Mutation], most: int, width: int) -> list[Line]:
    places = [f"{each.file}:{each.line}" for each in mutations[:most]]
    places = [cut(place, width // 3, keep_end=True) for place in places]
    indent = max(map(len, places))
    lines: list[Line] = []
    for place, mutation in zip(places, mutations, strict=False):
        before, after = _around_change(mutation, width - indent - 8)
        lines.append([(f"    {place:{indent}}  ", "dim"), (f"- {before}", "red")])
        lines.append([(" " * (indent + 6), ""), (f"+ {after}", "green")])
    return lines + more_line(len(mutations) - most, "more, which --json lists", "    ")


def _around_change(mutation: Mutation, width: int) -> list[str]:
    sides = [mutation.before, mutation.after]
    same = len(commonprefix(sides))  # noqa: RUF071
    if same > max(width - 2 * _CONTEXT, _CONTEXT) and max(map(len, sides)) > width:
        sides = ["…" + side[same - _CONTEXT :] for side in sides]
    return [cut(side, width) for side in sides]


def _slowest(slowest: Sequence[SlowestInput], width: int) -> list[Line]:
    rows = [
        [each.program, *map(format_time, (each.before_s, each.found_s, each.limit_s))] for each in slowest
    ]
    columns = [
        Column("slowest input", cut_at="start"),
        *(Column(title, right=True) for title in ("before", "found", "limit")),
    ]
    return [*table(columns, rows, width), []] if rows else []


def _tallies(result: Hardening, width: int) -> list[Line]:
    rows: list[list[str | Span]] = []
    for name, tally in (("mutants", result.mutants), ("programs", result.programs)):
        if tally != Tally():
            figures = [tally.tried, tally.defeated_before, tally.defeated_after]
            untried = f"{tally.untried:,}" if tally.untried else ""
            rows.append([name, *(f"{figure:,}" for figure in figures), untried])
    titles = ("tried", "defeated before", "after", "not tried")
    if not rows:
        return warning("no mutant could be made: no solution is source code that can be changed", width)
    return table([Column(style="bold"), *(Column(title, right=True) for title in titles)], rows, width)


def _conclusion(result: Hardening) -> Line:
    wrong = []
    if programs := sum(not weakness.mutation for weakness in result.weaknesses):
        wrong.append(counted(programs, "wrong program"))
    if mutants := len(result.weaknesses) - programs:
        wrong.append(counted(mutants, "wrong mutant"))
    found = f"the cases accepted {' and '.join(wrong)}" if wrong else "no mutant was found to be wrong"
    if any(case.name for case in result.cases):
        return summary_line(True, f"Added {counted(len(result.cases), 'case')}", "green", [found])
    if wrong:
        return summary_line(False, f"The cases accept {' and '.join(wrong)}", "red", ["nothing was written"])
    facts = ["nothing was written"]
    if untried := result.mutants.untried + result.programs.untried:
        facts.insert(0, f"{untried:,} not tried")
    if result.is_undecided:
        return summary_line(False, "Undecided, as too little was tried", "yellow", facts)
    among = f" in the {result.mutants.tried + result.programs.tried:,} tried" if untried else ""
    return summary_line(True, f"No weakness found{among}", "green", facts)

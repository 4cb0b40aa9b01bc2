"""Problems as `judge list`, `judge show` and `judge listen` present them."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from judge.contests.events import Event, Listening, Refusal
from judge.files.cleaning import as_text
from judge.formats.statement_markers import fill_markers
from judge.model.errors import some
from judge.model.limits import format_size
from judge.model.marks import format_score
from judge.model.problem import Case, Checker, Comparison, Problem
from judge.report.failure import beside, pictures_of, section, text_lines
from judge.report.screen import Screen
from judge.report.solution import describe_limits, title_line
from judge.report.table import Column, table
from judge.report.text import Line, counted, cut, indented, paragraph, unwrapped

_CASE_BYTES, _CASE_LINES = 1 << 16, 120
_NAMES_SHOWN = 60
_STATEMENT_BYTES = 1 << 18


def describe_checker(checker: Checker) -> str:
    if isinstance(checker, Comparison):
        return checker.name + (f" within {checker.tolerance:g}" if checker.tolerance else "")
    return f"{checker.source.path.name} ({checker.protocol})"


def problem_facts(problem: Problem) -> dict[str, object]:
    limits = problem.limits._asdict()
    if problem.time_inference:
        limits["time_s"] = None
    return {
        "name": problem.name,
        "title": problem.title,
        "source": problem.source,
        "path": str(problem.folder),
        "format": problem.format,
        "limits": limits,
        "language_limits": {name: problem.limits_for(name)._asdict() for name in problem.allowances},
        "checkers": list(map(describe_checker, problem.checkers)),
        "interactive": problem.interactor is not None,
        "cases": [case.name for case in problem.cases],
        "samples": [case.name for case in problem.cases if case.sample],
    }


def case_facts(case: Case) -> dict[str, object]:
    answer = as_text(case.answer.read_bytes()) if case.answer else None
    facts: dict[str, object] = {
        "name": case.name,
        "input": as_text(case.input.read_bytes()),
        "answer": answer,
    }
    if case.spec:
        facts |= {
            "description": case.description,
            "hint": case.hint,
            "args": case.args,
            "status": case.status,
        }
        facts["files"] = {title: as_text(path.read_bytes()) for title, path in _other_parts(case).items()}
    return facts


def _other_parts(case: Case) -> dict[str, Path]:
    """Gives the files beside stdin and stdout, each under a title."""
    parts = {f"given {name}": path for name, path in case.given.items()}
    if case.stderr:
        parts[_titled("stderr", case.stderr.comparison)] = case.stderr.file
    return parts | {
        _titled(f"writes {name}", each.comparison): each.file for name, each in case.writes.items()
    }


def _titled(title: str, comparison: Comparison | None) -> str:
    return f"{title} ({comparison.name})" if comparison else title


def _limits(problem: Problem) -> str:
    if problem.time_inference:
        return f"inferred, {format_size(problem.limits.memory_bytes)}"
    return describe_limits(problem.limits)


def problem_list(problems: Sequence[Problem], width: int) -> list[Line]:
    columns = [
        Column("problem", "bold"),
        Column("title", cut_at="end"),
        Column("cases", right=True),
        Column("limits"),
    ]
    rows = [(each.name, each.title, f"{len(each.cases):,}", _limits(each)) for each in problems]
    return table(columns, rows, width, indent="")


def print_problem(problem: Problem, screen: Screen) -> None:
    facts = _labelled_facts(problem)
    indent = max(len(label) for label, _ in facts) + 2
    screen.print([title_line(problem), []])
    for label, value in facts:
        screen.print(paragraph([(f"  {label:{indent}}", "dim")], value, screen.width))
    if not problem.statement:
        return
    text = statement_text(problem)
    screen.print([[]])
    if text is not None and problem.statement.suffix.lower() == ".md":
        screen.print_markdown(text)
    else:
        screen.print(unwrapped(f"The statement is {problem.statement}" if text is None else text))


def _labelled_facts(problem: Problem) -> list[tuple[str, str]]:
    by_limits: dict[str, list[str]] = {}
    for language in problem.allowances:
        by_limits.setdefault(describe_limits(problem.limits_for(language)), []).append(language)
    groups = []
    for group in problem.named_groups:
        groups.append(f"{group.name} ({format_score(group.max_score)})" if group.max_score else group.name)
    names = [case.name for case in problem.cases]
    facts = [
        ("source", problem.source),
        ("folder", f"{problem.folder} ({problem.format})"),
        ("limits", f"{_limits(problem)}, {format_size(problem.limits.output_bytes)} of output"),
        *(("", f"{limits} for {', '.join(languages)}") for limits, languages in by_limits.items()),
        ("checker", ", ".join(map(describe_checker, problem.checkers))),
        ("talks to", describe_checker(problem.interactor) if problem.interactor else ""),
        ("files", ", ".join(filter(None, problem.files))),
        ("groups", ", ".join(groups)),
        (
            counted(len(problem.cases), "case"),
            some(names, _NAMES_SHOWN, " ") or "none",
        ),
        ("samples", some([case.name for case in problem.cases if case.sample], _NAMES_SHOWN, " ")),
        *(("note", note) for note in problem.notes),
    ]
    return [(label, value) for label, value in facts if value]


def statement_text(problem: Problem) -> str | None:
    """Returns None where there is none, or it is in a form that a terminal cannot show."""
    if not problem.statement or problem.statement.suffix.lower() not in (".md", ".txt", ".tex"):
        return None
    return fill_markers(_read_start(problem.statement, _STATEMENT_BYTES), problem)


def _read_start(path: Path, size: int) -> str:
    with path.open("rb") as file:
        return as_text(file.read(size), cut_at_end=path.stat().st_size > size)


def print_cases(problem: Problem, screen: Screen) -> None:
    lines: list[Line] = []
    for case in problem.cases:
        lines += [[], *case_view(problem, case, screen.width)]
    screen.print(lines[1:])


def case_view(problem: Problem, case: Case, width: int, most: int = _CASE_LINES) -> list[Line]:
    def start_of(path: Path) -> list[Line]:
        size = path.stat().st_size
        return text_lines(_read_start(path, _CASE_BYTES), size, width, most, truncated=size > _CASE_BYTES)

    lines: list[Line] = [[(problem.name, ""), ("  " + cut(case.name, width), "bold")]]
    status = "nonzero" if case.status is None else str(case.status or "")
    facts = {"about": case.description, "hint": case.hint, "args": shlex.join(case.args), "status": status}
    for label, text in facts.items():
        lines += paragraph([(f"  {label:8}", "dim")], text, width) if text else []
    lines += section("input", beside(start_of(case.input), pictures_of(problem, case), width, most))
    if case.answer:
        lines += section(_titled("answer", case.comparison), start_of(case.answer))
    for title, path in _other_parts(case).items():
        lines += section(title, start_of(path))
    return lines


def listening_report(event: Event, width: int) -> list[Line]:
    if isinstance(event, Listening):
        return [
            [(f"Listening on port {event.port}. Problems go into {event.folder}/. Ctrl-C stops.", "")],
            [("Open a problem or a contest, and press Competitive Companion's green plus.", "dim")],
        ]
    if isinstance(event, Refusal):
        return [[("refused  ", "bold red"), (event.reason, "")]]
    name = (event.folder.name, "bold")
    line: Line = [("kept     ", "yellow"), name, ("  is already there", "")]
    if problem := event.problem:
        facts = [counted(len(problem.cases), "sample"), _limits(problem), *filter(None, problem.files)]
        line = [("added    ", "green"), name, ("  " + ", ".join(facts), "")]
    if event.contest_size > 1:
        line.append((f"  ({event.position} of {event.contest_size})", "dim"))
    return [line, *(row for note in event.notes for row in indented(note, width, "yellow", indent=9))]

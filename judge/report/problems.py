"""Problems as `judge list` and `judge show` present them."""

from collections.abc import Sequence
from pathlib import Path

from judge.files.streams import as_text
from judge.model.limits import format_size
from judge.model.problem import Case, Checker, Comparison, Problem
from judge.model.scoring import Group, format_score
from judge.report.failure import beside, pictures_of, section, text_lines
from judge.report.solution import describe_limits
from judge.report.text import Line, counted, cut, display_width, escape_controls, pad, wrap

_CASE_BYTES, _CASE_LINES = 1 << 16, 120
_NAMES_SHOWN = 60
_STATEMENT_BYTES = 1 << 18


def describe_checker(checker: Checker) -> str:
    if isinstance(checker, Comparison):
        return checker.name + (f" within {checker.tolerance:g}" if checker.tolerance else "")
    return f"{checker.source.path.name} ({checker.protocol})"


def problem_facts(problem: Problem) -> dict[str, object]:
    """For JSON."""
    return {
        "name": problem.name,
        "title": problem.title,
        "source": problem.source,
        "path": str(problem.folder),
        "format": problem.format,
        "limits": problem.limits._asdict()
        | {"time_s": None if problem.time_inference else problem.limits.time_s},
        "language_limits": {name: problem.limits_for(name)._asdict() for name in problem.allowances},
        "checkers": list(map(describe_checker, problem.checkers)),
        "interactive": problem.interactor is not None,
        "cases": [case.name for case in problem.cases],
    }


def _limits(problem: Problem) -> str:
    if problem.time_inference:
        return f"inferred, {format_size(problem.limits.memory_bytes)}"
    return describe_limits(problem.limits)


def problem_list(problems: Sequence[Problem], width: int) -> list[Line]:
    rows = [("problem", "title", "cases", "limits")]
    rows += [
        (escape_controls(each.name), escape_controls(each.title), f"{len(each.cases):,}", _limits(each))
        for each in problems
    ]
    names, titles, cases, limits = (max(map(display_width, column)) for column in zip(*rows, strict=True))
    titles = min(titles, max(width - names - cases - limits - 6, 8))
    return [
        [
            (pad(name, names), "bold" if number else "dim"),
            (f"  {pad(title, titles)}  {count:>{cases}}  {limit}", "" if number else "dim"),
        ]
        for number, (name, title, count, limit) in enumerate(rows)
    ]


def problem_overview(problem: Problem, width: int) -> list[Line]:
    by_limits: dict[str, list[str]] = {}
    for language in problem.allowances:
        by_limits.setdefault(describe_limits(problem.limits_for(language)), []).append(language)
    names = [case.name for case in problem.cases]
    groups = [group for group in problem.groups.members if isinstance(group, Group)] if problem.groups else []
    facts = [
        ("source", problem.source),
        ("folder", f"{problem.folder} ({problem.format})"),
        ("limits", f"{_limits(problem)}, {format_size(problem.limits.output_bytes)} of output"),
        *(("", f"{limits} for {', '.join(languages)}") for limits, languages in by_limits.items()),
        ("checker", ", ".join(map(describe_checker, problem.checkers))),
        ("talks to", describe_checker(problem.interactor) if problem.interactor else ""),
        ("files", ", ".join(filter(None, problem.files))),
        (
            "groups",
            ", ".join(
                f"{each.name} ({format_score(each.max_score)})" if each.max_score else each.name
                for each in groups
            ),
        ),
        (
            counted(len(names), "case"),
            " ".join(names[:_NAMES_SHOWN]) + " …" * (len(names) > _NAMES_SHOWN) or "none",
        ),
        *(("note", note) for note in problem.notes),
    ]
    labels = max(len(label) for label, _ in facts)
    lines: list[Line] = [
        [(escape_controls(problem.name), "bold"), (f"  {escape_controls(problem.title)}", "")],
        [],
    ]
    for label, value in facts:
        for position, row in enumerate(wrap(escape_controls(value), width - labels - 4) if value else ()):
            lines.append([(f"  {pad('' if position else label, labels)}  ", "dim"), (row, "")])
    return lines


def statement_text(problem: Problem) -> str | None:
    """None where there is none, or it is in a form that a terminal cannot show."""
    if not problem.statement or problem.statement.suffix.lower() not in (".md", ".txt", ".tex"):
        return None
    return read_start(problem.statement, _STATEMENT_BYTES)


def read_start(path: Path, size: int = _CASE_BYTES) -> str:
    with path.open("rb") as file:
        return as_text(file.read(size))


def case_view(problem: Problem, case: Case, width: int, most: int = _CASE_LINES) -> list[Line]:
    def start_of(path: Path) -> list[Line]:
        return text_lines(read_start(path), path.stat().st_size, width, most)

    lines: list[Line] = [
        [(escape_controls(problem.name), ""), ("  " + cut(escape_controls(case.name), width), "bold")]
    ]
    lines += section("input", beside(start_of(case.input), pictures_of(problem, case), width, most))
    return lines + (section("answer", start_of(case.answer)) if case.answer else [])

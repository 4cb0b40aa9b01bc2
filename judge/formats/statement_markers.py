"""The markers in Library Checker's task.md, such as `@{param.N_MAX}`, which its site fills in."""

import re

from judge.files.cleaning import as_text
from judge.model.limits import KIB
from judge.model.problem import Case, Problem

_LANGUAGE = re.compile(r"@\{lang\.(\w+)\}[ \t]*\n?")
_MARKER = re.compile(r"@\{(keyword|param|example)\.([\w-]+)\}")
_HEADINGS = {"statement": "Problem statement", "sample": "Samples"}
_EXAMPLE_BYTES = 4 * KIB


def fill_markers(text: str, problem: Problem) -> str:
    """Keeps the English parts, if there are any. A marker that names nothing stays as it is."""
    if problem.statement_values is None:
        return text
    values = problem.statement_values
    stored = {case.name: case for case in problem.cases if not case.recipe}

    def fill(marker: re.Match[str]) -> str:
        kind, name = marker.groups()
        if kind == "keyword":
            return _HEADINGS.get(name, name.capitalize())
        if kind == "param":
            return values.get(name, marker[0])
        return _example(stored[name]) if name in stored else marker[0]

    return _MARKER.sub(fill, _in_one_language(text))


def _in_one_language(text: str) -> str:
    """A language's part runs up to the next such marker. What follows `end` is for every language."""
    start, *rest = _LANGUAGE.split(text)
    languages, parts = rest[::2], rest[1::2]
    if "en" in languages:
        parts = [part for language, part in zip(languages, parts, strict=True) if language in ("en", "end")]
    return start + "".join(parts)


def _example(case: Case) -> str:
    """Gives only the input, since the answer is not known until the reference has been built and run."""
    with case.input.open("rb") as file:
        shown = as_text(file.read(_EXAMPLE_BYTES)).removesuffix("\n")
        if file.read(1):
            shown += "…"
    return f"Input of `{case.name}`:\n\n```\n{shown}\n```"

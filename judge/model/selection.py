"""Picking cases by name."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from judge.model.errors import JudgeError, suggestion
from judge.model.problem import Case, Problem


def choose_cases(problem: Problem, patterns: Sequence[str]) -> tuple[Case, ...]:
    """A pattern is a case's name, its file, a glob, or a folder of cases. Each must match something."""
    chosen: set[str] = set()
    for pattern in patterns:
        exact = [case.name for case in problem.cases if pattern == case.name]
        matches = exact or [case.name for case in problem.cases if _matches(case, pattern)]
        if not matches:
            names = [case.name for case in problem.cases]
            raise JudgeError(f"{problem.name} has no case like '{pattern}'. {suggestion(pattern, names)}")
        chosen.update(matches)
    return tuple(case for case in problem.cases if case.name in chosen or not patterns)


def _matches(case: Case, pattern: str) -> bool:
    name, folded = case.name.casefold(), pattern.casefold().rstrip("/")
    globs = (folded, f"{folded}/*", f"*/{folded}")
    return any(fnmatchcase(name, glob) for glob in globs) or f"/{case.input}".endswith(f"/{pattern}")

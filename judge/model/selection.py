"""Picking cases by name. `--case`, `groups` and `samples` share one kind of pattern."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from fnmatch import fnmatchcase

from judge.model.errors import JudgeError, suggestion
from judge.model.problem import Case, Problem


class CaseIndex:
    """It keeps the names sorted, so that thousands of patterns need not each try every case."""

    def __init__(self, cases: Sequence[Case]) -> None:
        self._cases = {case.name: case for case in cases}
        self._names = sorted(self._cases, key=str.casefold)
        self._folded = [name.casefold() for name in self._names]

    def starting(self, pattern: str) -> list[str]:
        """Matches a name, a glob or a folder. Letter case is ignored if nothing matches as it is typed."""
        if pattern in self._cases:
            return [pattern]
        glob = pattern.rstrip("/")
        names = [name for name in self._candidates(glob) if _fits(name.casefold(), glob.casefold())]
        return [name for name in names if _fits(name, glob)] or names

    def matching(self, pattern: str) -> list[str]:
        """Where no name starts so, the pattern may also be the end of a name, or of an input's path."""
        if names := self.starting(pattern) or self.starting(f"*/{pattern}"):
            return names
        return [name for name, case in self._cases.items() if f"/{case.input}".endswith(f"/{pattern}")]

    def _candidates(self, glob: str) -> list[str]:
        literals = re.split(r"[*?]|\[.*\]", glob.casefold())
        start, longest = literals[0], max(literals, key=len)
        span = range(bisect_left(self._folded, start), bisect_left(self._folded, start + "\U0010ffff"))
        return [self._names[position] for position in span if longest in self._folded[position]]


def _fits(name: str, glob: str) -> bool:
    return fnmatchcase(name, glob) or ("/" in name and fnmatchcase(name, f"{glob}/*"))


def choose_cases(problem: Problem, patterns: Sequence[str]) -> tuple[Case, ...]:
    """Each pattern must match something. With no pattern, every case is chosen."""
    if not patterns:
        return problem.cases
    index = CaseIndex(problem.cases)
    chosen: set[str] = set()
    for pattern in patterns:
        if not (matches := index.matching(pattern)):
            names = [case.name for case in problem.cases]
            raise JudgeError(f"{problem.name} has no case like '{pattern}'. {suggestion(pattern, names)}")
        chosen.update(matches)
    return tuple(case for case in problem.cases if case.name in chosen)

"""The groups of cases that do not exist yet. A case's name decides its groups, and they may set limits."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from judge.formats.cases import is_sample_name
from judge.model.description import InvalidInput
from judge.model.problem import Case, Problem
from judge.model.selection import CaseIndex


def groups_by_name(problem: Problem, names: Sequence[str]) -> dict[str, list[str]]:
    """Say which groups new cases with these names would be in."""
    groups: dict[str, list[str]] = {name: [] for name in names}
    index = CaseIndex([*problem.cases, *(Case(name, Path(name), None) for name in names)])
    for group in problem.named_groups:
        for name in {name for pattern in group.patterns for name in index.matching(pattern)} & groups.keys():
            groups[name].append(group.name)
    return groups


def would_be_sample(problem: Problem, name: str) -> bool:
    if problem.sample_patterns is None:
        return is_sample_name(name)
    index = CaseIndex([*problem.cases, Case(name, Path(name), None)])
    return any(name in index.starting(pattern) for pattern in problem.sample_patterns)


class Places:
    """This finds the group for an input that nobody has named."""

    def __init__(self, problem: Problem, series: str) -> None:
        self._problem = problem
        self.series_of: dict[str, str] = {}
        """Cases called SERIES-N are in the group. One with no points or no secret name is left out."""
        self._all_groups: dict[str, list[str]] = {}
        for group in problem.named_groups:
            stems = [pattern.partition("*")[0] for pattern in group.patterns] if group.max_score else []
            for stem in [f"{group.name}-", *stems]:
                start = stem + series if stem[-1:] in ("", "-", "_", "/") else f"{stem}-{series}"
                groups = groups_by_name(problem, [f"{start}-1"])[f"{start}-1"]
                is_secret = not would_be_sample(problem, f"{start}-1")
                if stems and is_secret and group.name in groups and group.name not in self.series_of:
                    self.series_of[group.name], self._all_groups[group.name] = start, groups

    def group_for(self, data: bytes) -> str | None:
        """Return the first group whose limits it keeps, or else the last that states none.

        A group that states none may still mean some, and by custom the last is the one that means the fewest.
        """
        description = self._problem.authoring.description
        limited = description.group_limits if description else {}
        others = [group for group in self.series_of if group not in limited]
        for group in [*(group for group in self.series_of if group in limited), *others[-1:]]:
            with suppress(InvalidInput):
                if description and limited:
                    description.for_groups(self._all_groups[group]).validate(data)
                return group
        return None

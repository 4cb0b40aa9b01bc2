"""Names for new cases, in the style of those that a problem has. A case's name decides its groups."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from judge.authoring.cases.case_folder import CaseFolder
from judge.formats.cases import is_sample_name
from judge.model.description import InvalidInput
from judge.model.errors import JudgeError
from judge.model.problem import Case, Problem, Recipe
from judge.model.selection import CaseIndex

_NUMBERED = re.compile(r"(.*?)([0-9]{1,18})", re.DOTALL)
_TELLING_NAME = re.compile(r"(?i)(?!(in|input|stdin|\d+)$)\w[\w-]{0,60}")
_BY_ORIGIN = {"added-", "random-", "stress-", "harden-"}
"""These series say where a case came from, so a case from elsewhere does not continue them."""


class Names:
    """Each name is handed out once. None is one that the spec generates, nor a sample's unasked."""

    def __init__(self, problem: Problem, folder: CaseFolder, chosen: str | None, count: int) -> None:
        """`chosen` is the user's name for the `count` new cases."""
        self._problem = problem
        self._folder = folder
        self._chosen = chosen and chosen.removesuffix(".in")
        self._count = count
        self._taken = {recipe.name.casefold() for recipe in problem.authoring.recipes}
        self._last_numbers: dict[str, str] = {}
        named: list[Recipe | Case] = [*problem.authoring.recipes, *problem.cases]
        for known in named:
            self._note_number(known.name)
        self._only_series = _only_series(problem)

    def take(self, series: str = "added", suggested: str = "", keeps_series: bool = False) -> str:
        if self._chosen is not None:
            return self._reserve(self._chosen if self._count == 1 else self._next_in(f"{self._chosen}-"))
        names = []
        if self._only_series is not None and not keeps_series:
            names.append(self._next_in(self._only_series))
        if _TELLING_NAME.fullmatch(suggested) and self._is_free(suggested):
            names.append(suggested)
        names += [self._next_in(f"{start}{series}-") for start in ("", "hidden-", "private-")]
        secret = (name for name in names if not _would_be_sample(self._problem, name))
        # Only a spec that asks for every case to be a sample leaves no secret name.
        return self._reserve(next(secret, names[0]))

    def _next_in(self, series: str) -> str:
        number = self._last_numbers.get(series, "0")
        while True:
            number = str(int(number) + 1).zfill(len(number))
            if self._is_free(series + number):
                return series + number

    def _reserve(self, name: str) -> str:
        if not self._is_free(name):
            raise JudgeError(
                f"'{name}' is taken, by a file or by a case that is generated; choose another name"
            )
        self._taken.add(name.casefold())
        self._note_number(name)
        return name

    def _note_number(self, name: str) -> None:
        if match := _NUMBERED.fullmatch(name):
            series, number = match.groups()
            self._last_numbers[series] = max(number, self._last_numbers.get(series, number), key=int)

    def _is_free(self, name: str) -> bool:
        return name.casefold() not in self._taken and self._folder.is_free(name)


def _only_series(problem: Problem) -> str | None:
    """Return what comes before the number, if all the secret cases are numbered alike."""
    series = set()
    for case in problem.cases:
        if not (match := _NUMBERED.fullmatch(case.name)):
            return None
        if not case.sample:
            series.add(match[1])
    if len(series) != 1 or series & _BY_ORIGIN or problem.authoring.recipes:
        return None
    return series.pop()


def groups_by_name(problem: Problem, names: Sequence[str]) -> dict[str, list[str]]:
    """Say which groups new cases with these names would be in."""
    groups: dict[str, list[str]] = {name: [] for name in names}
    index = CaseIndex([*problem.cases, *(Case(name, Path(name), None) for name in names)])
    for group in problem.named_groups:
        for name in {name for pattern in group.patterns for name in index.matching(pattern)} & groups.keys():
            groups[name].append(group.name)
    return groups


def _would_be_sample(problem: Problem, name: str) -> bool:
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
            if not group.max_score or not group.patterns:
                continue
            for pattern in (f"{group.name}-", *group.patterns):
                stem = pattern.partition("*")[0]
                start = stem + series if stem[-1:] in ("", "-", "_", "/") else f"{stem}-{series}"
                name = f"{start}-1"
                groups = groups_by_name(problem, [name])[name]
                if group.name in groups and not _would_be_sample(problem, name):
                    self.series_of[group.name], self._all_groups[group.name] = start, groups
                    break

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

"""Names for new cases, in the style of those that a problem has."""

import re
from collections.abc import Iterator

from judge.authoring.cases.case_folder import CaseFolder
from judge.authoring.cases.groups import would_be_sample
from judge.authoring.cases.new_cases import NewCase
from judge.model.errors import JudgeError
from judge.model.problem import Problem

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
        for name in [recipe.name for recipe in problem.authoring.recipes] + [
            case.name for case in problem.cases
        ]:
            self._note_number(name)
        self._only_series = _only_series(problem)

    def for_case(self, case: NewCase) -> str:
        if self._chosen is not None and self._count == 1:
            return self._take(self._chosen)
        if self._chosen is not None:
            return self._take(self._next_in(f"{self._chosen}-"))
        names = list(self._choices(case))
        # Only a spec that asks for every case to be a sample leaves no secret name.
        return self._take(
            next((each for each in names if not would_be_sample(self._problem, each)), names[0])
        )

    def _choices(self, case: NewCase) -> Iterator[str]:
        if self._only_series is not None and not case.keeps_series:
            yield self._next_in(self._only_series)
        if _TELLING_NAME.fullmatch(case.suggested_name) and self._is_free(case.suggested_name):
            yield case.suggested_name
        for start in ("", "hidden-", "private-"):
            yield self._next_in(f"{start}{case.series}-")

    def _next_in(self, series: str) -> str:
        number = self._last_numbers.get(series, "0")
        while True:
            number = str(int(number) + 1).zfill(len(number))
            if self._is_free(series + number):
                return series + number

    def _take(self, name: str) -> str:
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

"""Names for new cases, in the style of those that a problem has."""

import re
from itertools import count

from judge.authoring.cases.case_folder import CaseFolder
from judge.model.errors import JudgeError
from judge.model.problem import Problem

_NUMBERED = re.compile(r"(.*?)([0-9]{1,18})", re.DOTALL)
_BY_ORIGIN = ("added-", "random-", "stress-")
"""These say where a case came from, so a case from elsewhere does not continue them."""


class Names:
    """Each name is handed out once, and none is one that the spec generates."""

    def __init__(self, problem: Problem, folder: CaseFolder) -> None:
        self._folder = folder
        self._generated = {recipe.name.casefold() for recipe in problem.recipes}
        self._given: set[str] = set()
        self._last: dict[str, str] = {}
        names = [*(case.name for case in problem.cases), *(recipe.name for recipe in problem.recipes)]
        matches = [_NUMBERED.fullmatch(name) for name in names]
        for match in sorted(filter(None, matches), key=lambda match: int(match[2])):
            self._last[match[1]] = match[2]
        stems = [stem for stem in self._last if not re.match(r"(?i)sample|example", stem)]
        self._only_series = stems[0] if all(matches) and len(stems) == 1 and not problem.recipes else None

    def exactly(self, name: str) -> str:
        if name.casefold() in self._generated:
            raise JudgeError(f"'{name}' is a case that problem.yaml generates; choose another name")
        if not self._is_free(name):
            raise JudgeError(
                f"there is already a case, or a file of one, called '{name}'; choose another name"
            )
        self._given.add(name.casefold())
        return name

    def next_in(self, stem: str) -> str:
        last = self._last.get(stem, "0")
        numbers = (f"{number:0{len(last) if last[0] == '0' else 1}}" for number in count(int(last) + 1))
        self._last[stem] = next(number for number in numbers if self._is_free(stem + number))
        return self.exactly(stem + self._last[stem])

    def fitting(self, kind: str, wish: str = "") -> str:
        """The next number where all cases are numbered alike, else the wish if it is free, else KIND-N."""
        if self._only_series is not None and self._only_series not in _BY_ORIGIN:
            return self.next_in(self._only_series)
        if re.fullmatch(r"(?i)(?!(in|input|stdin|\d+)$)\w[\w-]{0,60}", wish) and self._is_free(wish):
            return self.exactly(wish)
        return self.next_in(f"{kind}-")

    def _is_free(self, name: str) -> bool:
        folded = name.casefold()
        return folded not in self._generated and folded not in self._given and self._folder.is_free(name)

"""The problems that a solution may be for, and those that count for a mark. `judge run` imports this."""

import os
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from types import MappingProxyType

from judge.finding.problem_names import ProblemNames
from judge.formats.loading import load_problem
from judge.formats.locating import find_problem, own_problems, shipped_problems
from judge.formats.own_cases import ProblemsBeside, short_path
from judge.model.errors import JudgeError, describe_error, some
from judge.model.plan import ProblemSet
from judge.model.problem import Problem
from judge.model.scoring import score_cases


class Problems:
    def __init__(
        self,
        forced: str | os.PathLike[str] | None = None,
        assigned: Mapping[str, Path] = MappingProxyType({}),
    ) -> None:
        """Every solution is for the `forced` problem. A fault in it or in an `assigned` one is an error."""
        own, shipped = own_problems(), shipped_problems()
        self._loaded: dict[str, Problem | str] = {}
        self._folders_read = ProblemsBeside()
        self.beside: dict[str, Problem] = {}
        """The problems that were found beside solutions. In a batch they go by their paths."""
        self.stated = dict(assigned)
        for name, folder in assigned.items():
            self._loaded[name] = load_problem(folder)._replace(name=name)
        self.forced = ""
        if forced:
            problem = load_problem(forced)
            if assigned and problem.name not in assigned:
                raise JudgeError(f"the assignment has no problem '{problem.name}'")
            self.forced, self._loaded[problem.name] = problem.name, problem
            self.stated[problem.name] = find_problem(forced)
        self.folders = shipped | own | self.stated
        self.names = ProblemNames(self.folders)
        self.counting = ProblemNames(self.stated or own or shipped)
        """Those that count for a mark."""
        self.listed = some(list(self.counting), 25)
        self._own = ProblemNames(own | self.stated)

    def load(self, name: str) -> Problem | str:
        """Gives the problem, or else what is wrong with it."""
        if name not in self._loaded:
            try:
                self._loaded[name] = load_problem(self.folders[name])._replace(name=name)
            except (JudgeError, OSError) as error:
                self._loaded[name] = describe_error(error)
        return self._loaded[name]

    def sound(self, name: str) -> Problem | None:
        problem = self.load(name) if name else None
        return problem if isinstance(problem, Problem) else None

    def problem_set(self) -> ProblemSet:
        highest: dict[str, Fraction | None] = {}
        for name in self.counting:
            problem = self.sound(name)
            highest[name] = score_cases(problem.groups, (), is_whole=False).max_score if problem else None
        return ProblemSet(highest, is_stated=bool(self.stated) or len(highest) == 1)

    def of_solution(self, path: Path, label: str) -> str:
        """Finds the problem of a solution that stands alone. `label` is the path as the user knows it.

        A shipped problem comes after the cases beside the solution, since anyone may write a `circle.py`.
        """
        names = Path(os.path.abspath(label)).parts
        if name := self.forced or self.names.in_comment(path) or self._own.in_path(names):
            return name
        if len(self.stated) == 1:
            return min(self.stated)
        return self._name_beside(path, label) or self.names.in_path(names)

    def _name_beside(self, path: Path, label: str) -> str:
        name = label
        try:
            if not (problem := self._folders_read.of(path)):
                return ""
            name = short_path(problem) if os.path.exists(label) else label
            name = f"./{name}" if name in self.folders else name
            self.beside[name], self._loaded[name] = problem, problem._replace(name=name)
        except (JudgeError, OSError) as error:
            self._loaded[name] = describe_error(error)
        return name

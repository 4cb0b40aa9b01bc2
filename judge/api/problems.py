"""Looking at problems: `list` and `show`."""

from collections.abc import Iterable
from typing import NamedTuple

from judge.api.arguments import PathName, listed
from judge.formats.loading import load_problem
from judge.formats.locating import problems_in_reach
from judge.judging.generated_parts import complete_cases
from judge.judging.prepare import list_tests
from judge.model.errors import JudgeError, describe_error
from judge.model.problem import Problem
from judge.model.selection import choose_cases
from judge.running.pool import open_pool


class ProblemList(NamedTuple):
    problems: list[Problem]
    errors: list[str]
    """There is one for each problem that could not be loaded."""


def list_problems() -> ProblemList:
    """Loads every problem in reach of the current folder, as `judge list` does."""
    found = ProblemList([], [])
    for folder in problems_in_reach().values():
        try:
            found.problems.append(load_problem(folder))
        except (JudgeError, OSError) as error:
            found.errors.append(describe_error(error))
    return found


def show(
    problem: PathName, *, cases: str | Iterable[str] = (), jobs: int | None = None, sandbox: bool = True
) -> Problem:
    """Loads a problem. With `cases` it holds only those, and any that the package generates are made."""
    try:
        loaded = load_problem(problem)
    except OSError as error:
        raise JudgeError(describe_error(error)) from error
    if loaded.tests:
        with open_pool(jobs, sandbox) as pool:
            loaded = list_tests(pool, loaded)
    chosen = choose_cases(loaded, listed(cases))
    if cases and any(case.recipe or case.answer_sha256 for case in chosen):
        with open_pool(jobs, sandbox) as pool:
            chosen = complete_cases(pool, loaded, chosen)
    return loaded._replace(cases=chosen)

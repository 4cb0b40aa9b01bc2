"""Adding cases. Every one is validated and answered before the first is written."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from judge.authoring.cases.answers import BruteForce, answered, check_same_answer
from judge.authoring.cases.case_folder import CaseFolder
from judge.authoring.cases.groups import groups_by_name
from judge.authoring.cases.naming import Names
from judge.authoring.cases.new_cases import NewCase, cases_by_input
from judge.authoring.context import Context
from judge.authoring.random_inputs import digest
from judge.authoring.validity import tidied
from judge.files.cleaning import is_binary
from judge.judging.prepare import build_referees
from judge.model.authoring import AddedCase
from judge.model.errors import JudgeError
from judge.model.problem import Problem
from judge.running.worker import Worker


def add_cases(
    context: Context, cases: Sequence[NewCase], name: str | None = None, cross_checks: bool = True
) -> list[AddedCase]:
    """The problem must be writable. With several cases, `name` starts a numbered series."""
    problem = context.problem
    build_referees(context.pool, problem)
    folder, brute = CaseFolder(problem), BruteForce(problem)
    names = Names(problem, folder, name, len(cases))

    def tidy(worker: Worker, new: NewCase) -> bytes:
        with blaming(new.origin):
            return tidied(worker, problem, new.input)

    known = cases_by_input(problem)
    added = []
    for new, data in zip(cases, context.map("validating", tidy, cases), strict=True):
        if twin := known.get(digest(data)):
            added.append(AddedCase(new.origin, twin, is_duplicate=True))
        else:
            known[digest(data)] = draft = context.draft(names.for_case(new), data)
            is_spaced = _has_unchecked_spacing(problem, data)
            added.append(AddedCase(new.origin, draft, has_unchecked_spacing=is_spaced))

    _check_limits_of_groups(problem, [each for each in added if not each.is_duplicate])

    def answer(worker: Worker, position: int) -> AddedCase:
        new, each = cases[position], added[position]
        with blaming(new.origin):
            if each.is_duplicate:
                check_same_answer(worker, problem, each.case, new.answer)
                return each
            case = answered(worker, problem, each.case, new.answer)
            cross_check = brute.cross_check(worker, case) if cross_checks else None
            return each._replace(case=case, cross_check=cross_check)

    added = context.map("answering", answer, range(len(cases)))
    written = {each.case.name: folder.write(each.case) for each in added if not each.is_duplicate}
    return [each._replace(case=written.get(each.case.name, each.case)) for each in added]


@contextmanager
def blaming(origin: str) -> Iterator[None]:
    try:
        yield
    except JudgeError as error:
        raise JudgeError(f"{origin}: {error}\nNothing was written.") from None


def _check_limits_of_groups(problem: Problem, added: Sequence[AddedCase]) -> None:
    description = problem.authoring.description
    if description and description.group_limits:
        groups = groups_by_name(problem, [each.case.name for each in added])
        for each in added:
            with blaming(f"{each.origin}, as the case {each.case.name}"):
                description.for_groups(groups[each.case.name]).validate(each.case.input.read_bytes())


def _has_unchecked_spacing(problem: Problem, data: bytes) -> bool:
    if problem.authoring.description or problem.authoring.validators or is_binary(data):
        return False
    return b" \n" in data or b"\t\n" in data or data.endswith(b"\n\n")

"""Adding cases. Every one is validated and answered before the first is written."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from judge.authoring.cases.case_folder import CaseFolder
from judge.authoring.cases.naming import Names, groups_by_name
from judge.authoring.cases.new_cases import NewCase, cases_by_input
from judge.authoring.context import Context, with_answer
from judge.authoring.random_inputs import digest
from judge.authoring.validity import can_validate, tidied
from judge.files.cleaning import cleaned, is_binary
from judge.judging.case import judge_case
from judge.judging.checking import check_output
from judge.judging.helpers import make_answer
from judge.judging.prepare import build_referees
from judge.model.authoring import AddedCase, CrossCheck
from judge.model.errors import JudgeError
from judge.model.problem import Case, Problem
from judge.model.verdict import Verdict
from judge.running.worker import Worker

_BRUTE_TIME_S = 1.0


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
            free_name = names.take(new.series, new.suggested_name, new.keeps_series)
            known[digest(data)] = draft = context.draft(free_name, data)
            is_spaced = _has_unchecked_spacing(problem, data)
            added.append(AddedCase(new.origin, draft, has_unchecked_spacing=is_spaced))

    _check_limits_of_groups(problem, [each for each in added if not each.is_duplicate])

    def answer(worker: Worker, position: int) -> AddedCase:
        new, each = cases[position], added[position]
        with blaming(new.origin):
            if each.is_duplicate:
                if new.answer is not None and each.case.answer and not problem.interactor:
                    complaint = f"{each.case.name} has the same input, and another answer"
                    _check(worker, problem, each.case, cleaned(new.answer), complaint)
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
    if can_validate(problem) or is_binary(data):
        return False
    return b" \n" in data or b"\t\n" in data or data.endswith(b"\n\n")


def answered(worker: Worker, problem: Problem, draft: Case, given: bytes | None = None) -> Case:
    """Raise JudgeError if the reference fails, or disagrees with the answer that is given."""
    if given is not None:
        given = cleaned(given)
    reference = problem.authoring.reference
    if not reference:
        if given is None and not problem.interactor:
            raise JudgeError(
                f"{problem.name} has no reference solution to make an answer with. "
                "Add a reference.py, or give the answer with --answer."
            )
        return with_answer(draft, given)
    if problem.interactor:
        case = with_answer(draft, given)
        result = judge_case(worker, problem, worker.helper(problem, reference), case, timed=False)
        if result.verdict is not Verdict.AC:
            raise JudgeError(f"{reference.path.name} gets {result.verdict}: {result.message}")
        return case
    output = make_answer(worker, problem, reference, draft.input.read_bytes())
    case = with_answer(draft, output)
    _check(worker, problem, case, output, "the checker does not accept the reference's own output")
    if given is not None and given != cleaned(output):
        # A checker may look at the output alone, or trust the answer, so each is tried as the other's.
        _check(worker, problem, case, given, "the answer disagrees with the reference")
        case = with_answer(draft, given)
        _check(worker, problem, case, output, "the answer disagrees with the reference")
    return case


def _check(worker: Worker, problem: Problem, case: Case, output: bytes, complaint: str) -> None:
    ruling = check_output(worker, problem, case, output)
    if ruling.verdict is not Verdict.AC:
        raise JudgeError(f"{complaint}: {ruling.message}")


class BruteForce:
    """This tries the brute force on each case, except those as large as one that it could not finish."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._too_large_bytes = float("inf")

    def cross_check(self, worker: Worker, case: Case) -> CrossCheck | None:
        """Raise JudgeError if it disagrees."""
        problem, size = self._problem, case.input.stat().st_size
        brute = problem.authoring.brute
        if not brute:
            return None
        if size >= self._too_large_bytes:
            return "too large"
        limits = problem.helper_limits._replace(time_s=_BRUTE_TIME_S)
        result = judge_case(worker, problem, worker.helper(problem, brute), case, limits, timed=False)
        if result.verdict in (Verdict.WA, Verdict.JE):
            raise JudgeError(f"{brute.path.name} disagrees with the answer: {result.message}")
        if result.verdict in (Verdict.TLE, Verdict.MLE):
            self._too_large_bytes = min(self._too_large_bytes, size)
            return "too large"
        return "agrees" if result.verdict is Verdict.AC else "fails"

"""The answer of a new case: from the reference, and held against all else that has a say."""

from judge.authoring.context import with_answer
from judge.files.cleaning import cleaned
from judge.judging.case import judge_case
from judge.judging.checking import check_output
from judge.judging.helpers import make_answer
from judge.model.authoring import CrossCheck
from judge.model.errors import JudgeError
from judge.model.problem import Case, Problem
from judge.model.verdict import Verdict
from judge.running.worker import Worker

_BRUTE_TIME_S = 1.0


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


def check_same_answer(worker: Worker, problem: Problem, case: Case, given: bytes | None) -> None:
    if given is not None and case.answer and not problem.interactor:
        _check(worker, problem, case, cleaned(given), f"{case.name} has the same input, and another answer")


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

"""The answer of a new case: from the reference, and held against all else that has a say."""

from typing import Literal

from judge.authoring.drafts import with_answer
from judge.files.cleaning import cleaned
from judge.judging.case import judge_case
from judge.judging.checking import check_output
from judge.judging.helpers import make_answer
from judge.model.errors import JudgeError
from judge.model.problem import Case, Problem
from judge.model.verdict import Verdict
from judge.running.worker import Worker

CrossCheck = Literal["", "agrees", "too large", "fails"]
_BRUTE_TIME_S = 1.0


def answered(worker: Worker, problem: Problem, draft: Case, given: bytes | None = None) -> Case:
    """Raises JudgeError if the reference fails, or disagrees with the answer that is given."""
    if problem.interactor:
        case = draft if given is None else with_answer(draft, given)
        if problem.reference:
            program = worker.helper(problem, problem.reference)
            result = judge_case(worker, problem, program, case, timed=False)
            if result.verdict is not Verdict.AC:
                raise JudgeError(f"{problem.reference.path.name} gets {result.verdict}: {result.message}")
        return case
    if given is not None and not problem.reference:
        return with_answer(draft, given)
    output = _reference_answer(worker, problem, draft.input.read_bytes())
    case = with_answer(draft, output)
    if (ruling := check_output(worker, problem, case, output)).verdict is not Verdict.AC:
        raise JudgeError(f"the checker does not accept the reference's own output: {ruling.message}")
    if given is None or given == cleaned(output):
        return case
    # A checker may look at the output alone, or trust the answer, so each is tried as the other's.
    ruling = check_output(worker, problem, case, given)
    case = with_answer(draft, given)
    if ruling.verdict is Verdict.AC:
        ruling = check_output(worker, problem, case, output)
    if ruling.verdict is not Verdict.AC:
        raise JudgeError(f"the answer disagrees with the reference: {ruling.message}")
    return case


def _reference_answer(worker: Worker, problem: Problem, data: bytes) -> bytes:
    if not problem.reference:
        raise JudgeError(f"{problem.name} has no reference solution to make an answer with")
    return make_answer(worker, problem, problem.reference, data)


class BruteForce:
    """Tries the brute force on each case, but for those as large as one that it could not finish."""

    def __init__(self, problem: Problem) -> None:
        limits = problem.helper_limits._replace(time_s=_BRUTE_TIME_S)
        self._problem = problem._replace(limits=limits, allowances={})
        self._too_large_bytes = float("inf")

    def cross_check(self, worker: Worker, case: Case) -> CrossCheck:
        """Raises JudgeError if it disagrees."""
        problem, size = self._problem, case.input.stat().st_size
        if not problem.brute:
            return ""
        if size >= self._too_large_bytes:
            return "too large"
        result = judge_case(worker, problem, worker.helper(problem, problem.brute), case, timed=False)
        if result.verdict in (Verdict.WA, Verdict.JE):
            raise JudgeError(f"{problem.brute.path.name} disagrees with the answer: {result.message}")
        if result.verdict in (Verdict.TLE, Verdict.MLE):
            self._too_large_bytes = min(self._too_large_bytes, size)
            return "too large"
        return "agrees" if result.verdict is Verdict.AC else "fails"

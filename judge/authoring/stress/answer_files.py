"""Finding out whether an interactor needs the answer file, which a random input does not have."""

from collections.abc import Sequence

from judge.judging.case import judge_case
from judge.model.errors import JudgeError
from judge.model.problem import Problem
from judge.running.worker import Worker
from judge.toolchain.program import Program

_CASES_PROBED = 2


def check_needs_no_answer(worker: Worker, problem: Problem, solutions: Sequence[Program]) -> None:
    """Raise JudgeError if a verdict changes when a case loses its answer, or gets that of another."""
    cases = [case for case in problem.cases if case.answer and case.answer.stat().st_size]
    cases = sorted(cases, key=lambda case: case.input.stat().st_size)[:_CASES_PROBED]
    answers = [None, *(case.answer for case in cases)]
    for solution in solutions:
        for case in cases:
            variants = [case._replace(answer=answer) for answer in answers]
            verdicts = {judge_case(worker, problem, solution, each, timed=False).verdict for each in variants}
            if len(verdicts) > 1:
                raise JudgeError(
                    f"{problem.name} cannot be judged without answer files, and a random input has none. "
                    "Give --against a program that reads an input and prints its answer file."
                )

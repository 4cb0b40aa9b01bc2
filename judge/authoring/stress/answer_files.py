"""Finding out whether an interactor needs the answer file, which a random input does not have."""

from judge.judging.case import judge_case
from judge.model.errors import JudgeError
from judge.model.problem import Problem
from judge.running.worker import Worker
from judge.toolchain.program import Program

_CASES_PROBED = 2


def check_needs_no_answer(worker: Worker, problem: Problem, solution: Program) -> None:
    """Raise JudgeError if a verdict changes when a case loses its answer, or gets that of another."""
    cases = [case for case in problem.cases if case.answer and case.answer.stat().st_size]
    if not cases or problem.rules.interactor_makes_answers:
        return
    cases = sorted(cases, key=lambda case: case.input.stat().st_size)[:_CASES_PROBED]
    answers = [None, *(case.answer for case in cases)]
    correct = [known.source for known in problem.solutions if known.is_correct]
    for program in (solution, *(worker.helper(problem, source, solves=True) for source in correct[:1])):
        for case in cases:
            variants = [case._replace(answer=answer) for answer in answers]
            if (
                len({judge_case(worker, problem, program, each, timed=False).verdict for each in variants})
                > 1
            ):
                raise JudgeError(
                    f"{problem.name} cannot be judged without answer files, and a random input has none. "
                    "Give --against a program that reads an input and prints its answer file."
                )

"""A solution tried on one input at a time, with an oracle to say what is right."""

import os
from pathlib import Path

from judge.authoring.context import Context
from judge.judging.case import judge_case
from judge.judging.helpers import make_answer, run_helper
from judge.model.authoring import Trial
from judge.model.errors import JudgeError
from judge.model.execution import Execution
from judge.model.limits import Limits
from judge.model.problem import Problem
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.worker import Worker
from judge.toolchain.program import Program

_CASES_PROBED = 2


class NoAnswer(JudgeError):
    """The oracle did not end well."""

    def __init__(self, message: str, execution: Execution) -> None:
        super().__init__(message)
        self.cpu_s = execution.cpu_s
        self.is_by_a_limit = execution.exceeded in ("cpu", "wall", "memory")


def answer_in_time(worker: Worker, problem: Problem, oracle: Source, data: bytes) -> tuple[bytes, float]:
    """Return the oracle's output and CPU time, under a solution's time limit. Or raise NoAnswer."""
    language = worker.helper(problem, oracle, solves=True).language.name
    limits = problem.helper_limits._replace(time_s=problem.limits_for(language).time_s)
    run = run_helper(worker, problem, oracle, data, oracle_limits=limits)
    try:
        return run.checked_output(), run.execution.cpu_s
    except JudgeError as error:
        raise NoAnswer(str(error), run.execution) from None


def resolve_program(problem: Problem, path: str | os.PathLike[str] | None) -> Source | None:
    """A program that the problem names is built as the problem means it."""
    if path is None:
        return None
    if not os.path.exists(path):
        raise JudgeError(f"{path}: no such file or folder")
    return problem.declared(Path(path)) or Source(Path(path))


def default_oracle(problem: Problem, solution: Path) -> Source | None:
    """An interactive problem needs none. Raise JudgeError if another has none but the solution itself."""
    if problem.is_interactive:
        return None
    authoring = problem.authoring
    correct = [known.source for known in authoring.known_solutions if known.is_correct]
    for oracle in (authoring.reference, authoring.brute, *correct):
        if oracle and oracle.path.resolve() != solution.resolve():
            return oracle
    raise JudgeError(
        f"the problem '{problem.name}' has no other solution to compare with; "
        "put a plain one in its folder as brute.py, or name one with --against"
    )


def check_needs_no_answer(worker: Worker, problem: Problem, solution: Program) -> None:
    """Raise JudgeError if a verdict changes when a case loses its answer, or gets that of another."""
    cases = [case for case in problem.cases if case.answer and case.answer.stat().st_size]
    if not cases or problem.rules.interactor_makes_answers:
        return
    cases = sorted(cases, key=lambda case: case.input.stat().st_size)[:_CASES_PROBED]
    answers = [None, *(case.answer for case in cases)]
    correct = [known.source for known in problem.authoring.solutions if known.is_correct]
    for program in (solution, *(worker.helper(problem, source, solves=True) for source in correct[:1])):
        for case in cases:
            variants = [case._replace(answer=answer) for answer in answers]
            verdicts = {judge_case(worker, problem, program, each, timed=False).verdict for each in variants}
            if len(verdicts) > 1:
                raise JudgeError(
                    f"{problem.name} cannot be judged without answer files, and a random input has none. "
                    "Give --against a program that reads an input and prints its answer file."
                )


class DifferentialTest:
    def __init__(self, context: Context, solution: Program, oracle: Source | None) -> None:
        self.context = context
        self.problem = context.problem
        self.solution = solution
        self.limits = self.problem.limits_for(solution.language.name)
        self._oracle = oracle

    def run_on(self, worker: Worker, data: bytes, limits: Limits | None = None, timed: bool = False) -> Trial:
        """Raise NoAnswer if the oracle fails. `limits` stand in for the solution's."""
        problem, limits = self.problem, limits or self.limits
        answer, cost_s = None, 0.0
        if self._oracle:
            answer, cost_s = answer_in_time(worker, problem, self._oracle, data)
        elif problem.authoring.reference and problem.rules.interactor_makes_answers:
            answer = make_answer(worker, problem, problem.authoring.reference, data)
        draft = self.context.draft("", data, answer)
        result = judge_case(worker, problem, self.solution, draft, limits, timed=timed)
        draft.input.unlink()
        if draft.answer:
            draft.answer.unlink()
        cost_s += max(result.time_s, limits.time_s) if result.verdict is Verdict.TLE else result.time_s
        return Trial(data, answer, result, cost_s)

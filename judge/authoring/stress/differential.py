"""A solution tried on one input at a time, with an oracle to say what is right."""

import os
from pathlib import Path

from judge.authoring.drafts import Drafts, discard, with_answer
from judge.judging.case import judge_case
from judge.judging.helpers import HelperRun, make_answer, run_oracle
from judge.model.authoring import Trial
from judge.model.errors import JudgeError
from judge.model.limits import Limits
from judge.model.problem import Problem
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.pool import Pool
from judge.running.worker import Worker
from judge.toolchain.program import Program


class NoAnswer(JudgeError):
    """The oracle did not end well."""

    def __init__(self, message: str, run: HelperRun) -> None:
        super().__init__(message)
        self.run = run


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
    correct = [known.source for known in problem.known_solutions if known.is_correct]
    for oracle in (problem.reference, problem.brute, *correct):
        if oracle and oracle.path.resolve() != solution.resolve():
            return oracle
    raise JudgeError(f"{problem.name} has no other solution to compare with; name one with --against")


class DifferentialTest:
    def __init__(self, pool: Pool, problem: Problem, solution: Program, oracle: Source | None) -> None:
        self.problem = problem
        self.solution = solution
        self.limits = problem.limits_for(solution.language.name)
        self._oracle = oracle
        self._drafts = Drafts(pool, problem)

    def run_on(self, worker: Worker, data: bytes, limits: Limits | None = None, timed: bool = False) -> Trial:
        """Raise NoAnswer if the oracle fails. `limits` stand in for the solution's."""
        problem, limits = self.problem, limits or self.limits
        answer, cost_s = None, 0.0
        if self._oracle:
            language = worker.helper(problem, self._oracle, solves=True).language.name
            oracle_limits = problem.helper_limits._replace(time_s=problem.limits_for(language).time_s)
            run = run_oracle(worker, problem, self._oracle, data, oracle_limits)
            try:
                answer, cost_s = run.checked_output(), run.execution.cpu_s
            except JudgeError as error:
                raise NoAnswer(str(error), run) from None
        elif problem.reference and problem.rules.interactor_makes_answers:
            answer = make_answer(worker, problem, problem.reference, data)
        draft = with_answer(self._drafts.new("", data), answer)
        result = judge_case(worker, problem, self.solution, draft, limits, timed=timed)
        discard(draft)
        cost_s += max(result.time_s, limits.time_s) if result.verdict is Verdict.TLE else result.time_s
        return Trial(data, answer, result, cost_s)

"""A solution tried on one input, with another program to say what is right."""

from pathlib import Path
from typing import NamedTuple

from judge.authoring.drafts import Drafts, discard, with_answer
from judge.authoring.stress.answer_files import check_needs_no_answer
from judge.judging.case import judge_case
from judge.judging.helpers import HelperRun, run_oracle
from judge.model.errors import BuildFailure, JudgeError
from judge.model.problem import Problem
from judge.model.results import CaseResult
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.pool import Pool
from judge.running.worker import Worker
from judge.toolchain.program import Program


class Bout(NamedTuple):
    data: bytes
    answer: bytes | None
    """None in an interactive problem."""
    result: CaseResult
    cost_s: float
    """The CPU time of both programs. A timeout counts in full, even if it was spent asleep."""


class NoAnswer(Exception):
    """The trusted program did not end well."""

    def __init__(self, run: HelperRun) -> None:
        self.run = run


def seen_by(problem: Problem, path: Path) -> tuple[Problem, Source]:
    """A program from the command line, and the problem as it sees it: only its own programs get `include`."""
    if not path.exists():
        raise JudgeError(f"{path}: no such file or folder")
    declared = [problem.reference, problem.brute, problem.generator]
    declared += [recipe.generator for recipe in problem.recipes]
    declared += [known.source for known in problem.known_solutions]
    for source in dict.fromkeys(filter(None, declared)):
        if source.path.resolve() == path.resolve():
            return problem, source
    return problem._replace(includes=()), Source(path)


class Duel:
    def __init__(self, pool: Pool, problem: Problem, solution: Source, against: Path | None) -> None:
        """Raises BuildFailure if the solution does not build."""
        self.problem = problem
        self._drafts = Drafts(pool, problem)
        self._trusting = _trusting(problem, solution, against)
        self.trusted = self._trusting.reference
        programs = pool.builder
        bundle = programs.bundle(problem, solution)

        def build(worker: Worker, source: Source | None) -> Program | BuildFailure:
            try:
                return (
                    worker.helper(self._trusting, source, solves=True)
                    if source
                    else worker.build(problem, bundle)
                )
            except BuildFailure as failure:
                return failure

        program, *_ = pool.map(build, [None, self.trusted] if self.trusted else [None])
        if isinstance(program, BuildFailure):
            raise program
        self.program = program
        self.limits = problem.limits_for(program.language.name)
        if not self.trusted:
            right = [known.source for known in problem.solutions if known.is_correct][:1]
            probes = [pool.worker.build(problem, programs.bundle(problem, each)) for each in right]
            check_needs_no_answer(pool.worker, problem, [*probes, program])

    def fight(self, worker: Worker, data: bytes, *, time_s: float | None = None, timed: bool = False) -> Bout:
        """Raises NoAnswer. `time_s` stands in for the solution's time limit."""
        answer, cost_s = self._answer(worker, data)
        draft = self._drafts.new("", data)
        if answer is not None:
            draft = with_answer(draft, answer)
        if time_s:
            draft = draft._replace(time_s=self.problem.limits.time_s * time_s / self.limits.time_s)
        result = judge_case(worker, self.problem, self.program, draft, timed=timed)
        discard(draft)
        cost_s += max(result.time_s, result.limits.time_s if result.verdict is Verdict.TLE else 0)
        return Bout(data, answer, result, cost_s)

    def _answer(self, worker: Worker, data: bytes) -> tuple[bytes | None, float]:
        if not self.trusted:
            return None, 0
        problem = self._trusting
        language = worker.helper(problem, self.trusted).language.name
        limits = problem.helper_limits._replace(time_s=problem.limits_for(language).time_s)
        run = run_oracle(worker, problem, self.trusted, data, limits)
        if run.failure:
            raise NoAnswer(run)
        return run.output, run.execution.cpu_s


def _trusting(problem: Problem, solution: Source, against: Path | None) -> Problem:
    """The problem with the program whose output counts as right for its reference."""
    if against:
        problem, source = seen_by(problem, against)
        return problem._replace(reference=source)
    if problem.is_interactive:
        return problem._replace(reference=None)
    right = (known.source for known in problem.known_solutions if known.is_correct)
    for trusted in filter(None, (problem.reference, problem.brute, *right)):
        if trusted.path.resolve() != solution.path.resolve():
            return problem._replace(reference=trusted)
    raise JudgeError(f"{problem.name} has no other solution to compare with; name one with --against")

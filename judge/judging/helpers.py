"""Running trusted programs: generators and validators, and the oracle whose output is the answer."""

from collections.abc import Mapping, Sequence
from typing import BinaryIO, NamedTuple

from judge.checkers.protocols import ANSWER, INPUT, OUTPUT
from judge.files.streams import read_all
from judge.judging.case_data import data_files
from judge.judging.interaction import interact
from judge.judging.referee import Referee
from judge.model.errors import JudgeError
from judge.model.execution import Execution
from judge.model.limits import Limits
from judge.model.problem import Problem, ProtocolProgram, Recipe
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.runs import FileContent, Invocation
from judge.running.worker import Worker
from judge.toolchain.program import Program

_LINES_OF_STDERR = 12


class HelperRun(NamedTuple):
    name: str
    execution: Execution
    output: bytes
    stderr: str
    failure: tuple[Verdict, str] | None

    def checked_output(self) -> bytes:
        if self.failure:
            tail = "\n".join(self.stderr.splitlines()[-_LINES_OF_STDERR:])
            raise JudgeError(f"{self.name} failed: {self.failure[1]}\n{tail}".strip())
        return self.output


def run_helper(
    worker: Worker,
    problem: Problem,
    source: Source,
    stdin: bytes = b"",
    args: Sequence[str] = (),
    environment: Mapping[str, str] | None = None,
) -> HelperRun:
    """Runs a generator or a validator."""
    program = worker.helper(problem, source)
    invocation = Invocation(
        program.command(problem.helper_limits), args, environment, _files(problem, program)
    )
    return _run(worker, source, program, invocation, stdin)


def make_input(worker: Worker, problem: Problem, recipe: Recipe) -> bytes:
    if recipe.generator:
        size = {"JUDGE_SIZE": str(recipe.size)}
        return run_helper(worker, problem, recipe.generator, b"", recipe.args, size).checked_output()
    if not problem.description:
        raise JudgeError(f"{problem.name} has neither a generator nor a description of its input")
    return problem.description.for_case(recipe.name).generate(recipe.seed, recipe.size)


def run_oracle(worker: Worker, problem: Problem, oracle: Source, data: bytes, limits: Limits) -> HelperRun:
    """Runs a trusted solution, which may use the problem's named files or else the standard streams."""
    program = worker.helper(problem, oracle, solves=True)
    files = _files(problem, program) | ({problem.files.input: data} if problem.files.input else {})
    invocation = Invocation(program.command(limits), files=files)
    return _run(worker, oracle, program, invocation, data, problem.files.output)


def make_answer(worker: Worker, problem: Problem, oracle: Source, data: bytes) -> bytes:
    if not problem.interactor:
        return run_oracle(worker, problem, oracle, data, problem.helper_limits).checked_output()
    if problem.rules.interactor_makes_answers:
        return _written_by(problem.interactor, worker, problem, oracle, data)
    return b""


def _files(problem: Problem, program: Program) -> dict[str, FileContent]:
    return {**program.own_files, **data_files(problem)}


def _run(
    worker: Worker,
    source: Source,
    program: Program,
    invocation: Invocation,
    stdin: BinaryIO | bytes,
    output_name: str | None = None,
) -> HelperRun:
    with worker.run(invocation, stdin) as run:
        output = read_all(run.output(output_name) or run.stdout)
    failure = program.failure(run.execution, invocation.command.limits)
    failure = failure or program.thread_failure(run.execution)
    return HelperRun(str(source.path), run.execution, output, program.stderr_of(run.execution), failure)


def _written_by(
    interactor: ProtocolProgram, worker: Worker, problem: Problem, oracle: Source, data: bytes
) -> bytes:
    program = worker.helper(problem, oracle, solves=True)
    referee = Referee(worker, problem, interactor, problem.helper_limits, piped=True)
    solution = Invocation(program.command(problem.helper_limits, piped=True), files=_files(problem, program))
    execution, ruling, _ = interact(worker, solution, referee, {INPUT: data, ANSWER: b""})
    if ruling.verdict is not Verdict.AC or not execution.succeeded:
        raise JudgeError(f"{oracle.path} failed with the interactor, so no answer was made\n{ruling.message}")
    return referee.read(OUTPUT) or b""

"""Running trusted programs: generators and validators, and the oracle whose output is the answer."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.checkers.protocols import ANSWER, INPUT, OUTPUT
from judge.files.streams import read_all
from judge.judging.case_data import data_files
from judge.judging.interaction import interact
from judge.judging.referee import Referee
from judge.model.errors import JudgeError
from judge.model.execution import Execution
from judge.model.limits import Limits
from judge.model.problem import NamedFiles, Problem, Recipe
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.runs import FileContent, Invocation
from judge.running.worker import Worker
from judge.sandbox.runner import Command
from judge.toolchain.program import Program

_LINES_OF_STDERR = 12


class HelperRun(NamedTuple):
    execution: Execution
    output: bytes
    stderr: str
    error: str
    """It is empty if the program ended well."""

    def checked_output(self) -> bytes:
        if self.error:
            raise JudgeError(self.error)
        return self.output


def run_helper(
    worker: Worker,
    problem: Problem,
    source: Source,
    stdin: bytes,
    args: Sequence[str] = (),
    environment: Mapping[str, str] | None = None,
    oracle_limits: Limits | None = None,
) -> HelperRun:
    """Runs a generator or a validator. Or, given its limits, an oracle, which may use the named files."""
    program = worker.helper(problem, source, solves=bool(oracle_limits))
    limits = oracle_limits or problem.helper_limits
    names = problem.files if oracle_limits else NamedFiles()
    files = _files(problem, program) | ({names.input: stdin} if names.input else {})
    with worker.run(Invocation(program.command(limits), args, environment, files), stdin) as run:
        output = read_all(run.output(names.output) or run.stdout)
    stderr, error = program.stderr_of(run.execution), ""
    if failure := program.failure(run.execution, limits) or program.thread_failure(run.execution):
        _, reason = failure
        error = "\n".join([f"{source.path} failed: {reason}", *stderr.splitlines()[-_LINES_OF_STDERR:]])
    return HelperRun(run.execution, output, stderr, error.strip())


def run_unchecked(
    worker: Worker, problem: Problem, program: Program, limits: Limits, stdin: bytes, timed: bool = True
) -> Execution:
    """Runs a solution on an input that has no answer."""
    files = _files(problem, program) | ({problem.files.input: stdin} if problem.files.input else {})
    with worker.run(Invocation(program.command(limits, timed=timed), files=files), stdin) as run:
        return run.execution


def started_by(
    source: Path, worker: Worker, problem: Problem, command: Command, *flags: str
) -> Command | None:
    """Has the JVM start a class of ours, whose first argument is the program's main class."""
    if command.argv[-3:-2] != ("-cp",):
        return None  # It is another language, or the user's own languages.yaml starts it in another way.
    *java, class_path, main_class = command.argv
    folder = str(worker.helper(problem, Source(source)).folder)
    argv = (*java, f"{class_path}:{folder}", *flags, source.stem, main_class)
    return command._replace(argv=argv, reads=(*command.reads, folder))


def make_input(worker: Worker, problem: Problem, recipe: Recipe) -> bytes:
    if recipe.generator:
        size = {"JUDGE_SIZE": str(recipe.size)}
        return run_helper(worker, problem, recipe.generator, b"", recipe.args, size).checked_output()
    if not problem.authoring.description:
        raise JudgeError(f"{problem.name} has neither a generator nor a description of its input")
    return problem.authoring.description.for_case(recipe.name).generate(recipe.seed, recipe.size)


def make_answer(worker: Worker, problem: Problem, oracle: Source, data: bytes) -> bytes:
    if not problem.interactor:
        return run_helper(worker, problem, oracle, data, oracle_limits=problem.helper_limits).checked_output()
    if not problem.rules.interactor_makes_answers:
        return b""
    program = worker.helper(problem, oracle, solves=True)
    referee = Referee(worker, problem, problem.interactor, problem.helper_limits, piped=True)
    solution = Invocation(program.command(problem.helper_limits, piped=True), files=_files(problem, program))
    execution, ruling, _ = interact(worker, solution, referee, {INPUT: data, ANSWER: b""})
    if ruling.verdict is not Verdict.AC or not execution.succeeded:
        raise JudgeError(f"{oracle.path} failed with the interactor, so no answer was made\n{ruling.message}")
    return referee.read(OUTPUT) or b""


def _files(problem: Problem, program: Program) -> dict[str, FileContent]:
    return {**program.own_files, **data_files(problem)}

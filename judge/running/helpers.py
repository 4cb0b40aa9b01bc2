"""Running a problem's own programs: its reference, generators and validators."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from judge.files.streams import chunks, open_written, save, scratch_file
from judge.model.errors import JudgeError
from judge.model.execution import Execution
from judge.model.failures import failure_of
from judge.model.limits import Limits
from judge.model.problem import Problem, Recipe
from judge.model.source import Source
from judge.running.pool import Worker
from judge.toolchain.program import Program

_LINES_OF_STDERR = 12


class OwnRun(NamedTuple):
    source: Source
    program: Program
    limits: Limits
    execution: Execution
    stdout: bytes

    @property
    def stderr(self) -> str:
        return self.program.stderr_of(self.execution)

    def output(self) -> bytes:
        """Raises JudgeError, with the reason, unless the program ended well."""
        failure = failure_of(self.execution, self.limits, self.program.language.exception_in(self.stderr))
        if failure:
            tail = "\n".join(self.stderr.splitlines()[-_LINES_OF_STDERR:])
            raise JudgeError(f"{self.source.path} failed: {failure[1]}\n{tail}".strip())
        return self.stdout


def run_own(
    worker: Worker,
    problem: Problem,
    source: Source,
    stdin: bytes = b"",
    args: Sequence[str] = (),
    environment: Mapping[str, str] | None = None,
    *,
    limits: Limits | None = None,
    solves: bool = False,
) -> OwnRun:
    """A program that `solves` the problem may use its named files, or else the standard streams."""
    programs = worker.pool.programs
    program = programs.own(worker, problem, source)
    limits = limits or problem.helper_limits
    command = programs.command(problem, program, limits, timed=False)
    folder = worker.runner.fresh_folder(command)
    with scratch_file(stdin) as given, scratch_file() as stdout:
        if solves and problem.files.input:
            save(given, folder / problem.files.input)
        execution = worker.run(command, given, stdout, args, environment)
        with written_or(folder, problem.files.output if solves else None, stdout) as output:
            return OwnRun(source, program, limits, execution, b"".join(chunks(output)))


def make_input(worker: Worker, problem: Problem, recipe: Recipe) -> bytes:
    if recipe.generator:
        size = {"JUDGE_SIZE": str(recipe.size)}
        return run_own(worker, problem, recipe.generator, args=recipe.args, environment=size).output()
    if not problem.description:
        raise JudgeError(f"{problem.name} has neither a generator nor a description of its input")
    return problem.description.generate(recipe.seed, recipe.size)


def make_answer(worker: Worker, problem: Problem, data: bytes) -> bytes:
    """What the reference prints for an input. An interactive problem's answers are empty."""
    if problem.interactor:
        return b""
    if not problem.reference:
        raise JudgeError(f"{problem.name} has no reference solution to make an answer with")
    return run_own(worker, problem, problem.reference, data, solves=True).output()


@contextmanager
def written_or(folder: Path, name: str | None, otherwise: BinaryIO) -> Iterator[BinaryIO]:
    with ExitStack() as stack:
        written = open_written(folder, name) if name else None
        yield stack.enter_context(written) if written else otherwise

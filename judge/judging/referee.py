"""A checker program, an interactor or a check of the source, at work on one case."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

from judge.checkers.protocols import ANSWER, FEEDBACK, INPUT, NEXT_PASS, OUTPUT, PROTOCOLS, Reply, Ruling
from judge.files.streams import copy_of, open_written, read_at, size_of
from judge.judging.case_data import data_files
from judge.model.execution import Execution
from judge.model.limits import KIB, Limits
from judge.model.problem import Case, Problem, ProtocolProgram
from judge.model.verdict import Verdict
from judge.running.runs import FileContent, Invocation
from judge.running.worker import Worker
from judge.toolchain.program import Program

_MESSAGE_BYTES = 8 * KIB
# In a folder of its own, no file of a student's can pass for a module, a setting or an option.
_SOURCE_FOLDER = "submission/"
# Runtimes end with these on an uncaught exception, and 1 and 2 are also how most protocols reject.
_EXCEPTION_STATUSES = (1, 2, 101)


class Referee:
    """A referee's folder lasts over the passes of a case, and holds nothing of any other case."""

    def __init__(
        self,
        worker: Worker,
        problem: Problem,
        spec: ProtocolProgram,
        limits: Limits,
        piped: bool = False,
        case_args: Sequence[str] = (),
        solution: Path | None = None,
    ) -> None:
        self.sees_closing = problem.rules.interactor_sees_closing
        self.folder: Path | None = None
        self._protocol = PROTOCOLS[spec.protocol]
        self._worker = worker
        self._name = f"the {'interactor' if piped else 'checker'} {spec.source.path.name}"
        self._program = worker.helper(problem, spec.source)
        self._command = self._program.command(limits, piped=piped)
        self._case_args = tuple(case_args)
        self._first_files: dict[str, FileContent] = {
            **self._program.own_files,
            **data_files(problem),
            FEEDBACK: None,
        }
        if self._protocol.solution_file:
            self._first_files[self._protocol.solution_file] = solution.read_bytes() if solution else b""

    def invocation(self, files: Mapping[str, FileContent]) -> Invocation:
        args = self._protocol.interactor_arguments if self._command.piped else self._protocol.arguments
        if not self.folder:
            files = {**self._first_files, **files}
        return Invocation(self._command, (*args, *self._case_args), files=files, folder=self.folder)

    def check(self, given: BinaryIO, output: BinaryIO, answer: BinaryIO) -> Ruling:
        files = {INPUT: given, ANSWER: answer}
        if FEEDBACK not in self._protocol.arguments:
            return self.ask(self.invocation(files | {OUTPUT: output}))
        with copy_of(output) as stdin:
            return self.ask(self.invocation(files), stdin)

    def ask(self, invocation: Invocation, stdin: BinaryIO | bytes = b"") -> Ruling:
        with self._worker.run(invocation, stdin) as run:
            self.folder = run.folder
            return self.rule(run.execution, read_at(run.stdout, 0, _MESSAGE_BYTES).decode(errors="replace"))

    def rule(self, execution: Execution, stdout: str = "") -> Ruling:
        stderr = self._program.stderr_of(execution)
        failure = self._program.failure(execution, self._command.limits)
        if not self._has_crashed(execution, stderr):
            failure = self._program.thread_failure(execution)
        if failure:
            ruling = Ruling(Verdict.JE, f"failed: {failure[1]}\n{stderr}".strip())
        else:
            ruling = self._protocol.decide(
                Reply(execution.status, stdout, stderr, self._text, self._case_args)
            )
        if ruling.verdict is Verdict.JE:
            return ruling._replace(message=f"{self._name} {ruling.message}")
        if ruling.verdict is not Verdict.AC and not ruling.message:
            return ruling._replace(message=f"{self._name} refused it")
        return ruling

    def read(self, name: str, most_bytes: int | None = None) -> bytes | None:
        """Reads a file that the referee wrote, if there is one."""
        file = open_written(self.folder, name) if self.folder else None
        if not file:
            return None
        with file:
            return read_at(file, 0, most_bytes or size_of(file))

    def take_next_input(self) -> bytes | None:
        """Returns the input of one more pass, if the referee asks for one."""
        data = self.read(NEXT_PASS)
        if self.folder and data is not None:
            (self.folder / NEXT_PASS).unlink()
        return data

    def _has_crashed(self, execution: Execution, stderr: str) -> bool:
        """A status that is not 0 may be the referee's way to rule."""
        if execution.exceeded or execution.status < 0 or self._program.ran_out_of_heap(execution):
            return True
        return execution.status in _EXCEPTION_STATUSES and bool(self._program.language.exception_in(stderr))

    def _text(self, name: str) -> str | None:
        data = self.read(name, _MESSAGE_BYTES)
        return None if data is None else data.decode(errors="replace")


def check_source(worker: Worker, problem: Problem, program: Program, case: Case) -> Ruling:
    """Has a program of the teacher's check the solution's text. A case without one asks only for a build."""
    if not case.source_check or not (bundle := program.bundle):
        return Ruling(Verdict.AC)
    left_out = {*program.unused, *bundle.unnamed}
    names = sorted(set(bundle.own_files) - left_out, key=lambda name: (name != bundle.entry, name))
    files = {_SOURCE_FOLDER + name: bundle.originals.get(name, bundle.files[name]) for name in names}
    referee = Referee(worker, problem, ProtocolProgram(case.source_check, "plain"), problem.helper_limits)
    ruling = referee.ask(referee.invocation(files)._replace(args=(*case.args[1:], *files)))
    message = ruling.message.replace(f"{referee.folder}/", "").replace(_SOURCE_FOLDER, "")
    return ruling._replace(message=message)

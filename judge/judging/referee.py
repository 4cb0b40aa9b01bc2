"""A checker program or an interactor at work on one case."""

from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from judge.checkers.protocols import ANSWER, FEEDBACK, INPUT, NEXT_PASS, OUTPUT, PROTOCOLS, Reply, Ruling
from judge.files.streams import chunks, open_written, read_at, save, scratch_file
from judge.model.execution import Execution
from judge.model.failures import failure_of
from judge.model.limits import KIB, Limits
from judge.model.problem import Problem, ProtocolProgram
from judge.model.verdict import Verdict
from judge.running.pool import Worker

_MESSAGE_BYTES = 8 * KIB


class Referee:
    """Its folder lasts over the passes of a case, and holds nothing of any other case."""

    def __init__(
        self, worker: Worker, problem: Problem, spec: ProtocolProgram, limits: Limits, piped: bool
    ) -> None:
        self.protocol = PROTOCOLS[spec.protocol]
        # ICPC judges hold the pipe open until the solution has ended, so its crash or timeout comes first.
        self.sees_closing = problem.format != "icpc"
        self._worker = worker
        self._name = f"the {'interactor' if piped else 'checker'} {spec.source.path.name}"
        self._program = worker.pool.programs.own(worker, problem, spec.source)
        self.command = worker.pool.programs.command(problem, self._program, limits, piped=piped, timed=False)
        self.folder: Path = (worker.partner if piped else worker.runner).fresh_folder(self.command)
        (self.folder / FEEDBACK).mkdir()

    def lay_out(self, files: dict[str, BinaryIO]) -> None:
        for name, file in files.items():
            # In an earlier pass it may have left a link here.
            (self.folder / name).unlink(missing_ok=True)
            save(file, self.folder / name)

    def check(self, given: BinaryIO, output: BinaryIO, answer: BinaryIO, args: Sequence[str]) -> Ruling:
        reads_stdin = FEEDBACK in self.protocol.arguments
        self.lay_out({INPUT: given, ANSWER: answer} | ({} if reads_stdin else {OUTPUT: output}))
        with scratch_file() as stdin, scratch_file() as stdout:
            if reads_stdin:
                stdin.writelines(chunks(output))
                stdin.seek(0)
            execution = self._worker.run(self.command, stdin, stdout, (*self.protocol.arguments, *args))
            return self.rule(execution, read_at(stdout, 0, _MESSAGE_BYTES).decode(errors="replace"), args)

    def rule(self, execution: Execution, stdout: str = "", args: Sequence[str] = ()) -> Ruling:
        stderr = self._program.stderr_of(execution)
        # Runtimes end with 1 on an uncaught exception, which is also how most protocols reject.
        exception = self._program.language.exception_in(stderr) if execution.status in (1, 2, 101) else None
        if (
            execution.exceeded
            or execution.status < 0
            or exception
            or self._program.ran_out_of_heap(execution)
        ):
            failure = failure_of(execution, self.command.limits, exception)
            ruling = Ruling(Verdict.JE, f"failed: {failure[1] if failure else ''}\n{stderr}".strip())
        else:
            ruling = self.protocol.decide(Reply(execution.status, stdout, stderr, self._read, tuple(args)))
        if ruling.verdict is Verdict.JE:
            return ruling._replace(message=f"{self._name} {ruling.message}")
        return ruling._replace(
            message=ruling.message or ("" if ruling.verdict is Verdict.AC else f"{self._name} refused it")
        )

    def take_next_input(self) -> BinaryIO | None:
        """The input of one more pass, if it asks for one."""
        written = open_written(self.folder, NEXT_PASS)
        if not written:
            return None
        with written:
            copy = scratch_file(b"".join(chunks(written)))
        (self.folder / NEXT_PASS).unlink()
        return copy

    def _read(self, name: str) -> str | None:
        file = open_written(self.folder, name)
        if not file:
            return None
        with file:
            return read_at(file, 0, _MESSAGE_BYTES).decode(errors="replace")

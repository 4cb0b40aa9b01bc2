"""Judging one solution on one case.

A pass runs the solution once, alone or with the interactor, and checks what came of it. Most cases have
one pass. In a multi-pass problem the referee asks for another by writing its input.
"""

import os
import re
import shlex
from typing import BinaryIO, NamedTuple

from judge.checkers.protocols import ANSWER, INPUT, OUTPUT, Ruling
from judge.files.cleaning import as_text
from judge.files.streams import excerpt_text, read_at, scratch_file, size_of
from judge.judging.case_data import CaseData
from judge.judging.checking import CHECKED_STDERR_BYTES, Checking
from judge.judging.interaction import interact
from judge.judging.leaks import REPORT_BYTES, read_report, watched_command
from judge.judging.referee import check_source
from judge.judging.transcript import Transcript
from judge.model.cause import Turn
from judge.model.errors import JudgeError, describe_error
from judge.model.execution import Execution, deserves_another_run, interference, with_refusal
from judge.model.limits import KIB, MIB, Limits, format_size
from judge.model.problem import ANY_STATUS, Case, Problem, ProtocolProgram
from judge.model.results import CaseResult, Evidence
from judge.model.verdict import Verdict
from judge.running.runs import FileContent, Invocation, Run
from judge.running.worker import Worker
from judge.sandbox.runner import Command
from judge.toolchain.program import Program
from judge.unit_tests.running import run_test

KEPT_OUTPUT_BYTES = 16 * MIB
UNDER_VALGRIND = "under Valgrind: "
_EXCERPT_BYTES = 2 * KIB
_LONGEST_MESSAGE = 2000
# These exceptions come of reading after the interactor has left.
_END_OF_INPUT = r"EOF|NoSuchElement"


class Replay(NamedTuple):
    """A case that was run again, with all that came of it."""

    result: CaseResult
    execution: Execution
    output: bytes
    stderr: str
    dialogue: tuple[Turn, ...]


def judge_case(
    worker: Worker,
    problem: Problem,
    program: Program,
    case: Case,
    limits: Limits | None = None,
    *,
    timed: bool = True,
    snapshot: bool = False,
    kept_bytes: int = 0,
) -> CaseResult:
    """`limits` stand in for the problem's. With `snapshot`, the result names the bytes that were judged.

    With `kept_bytes`, the evidence holds so much of each stream, even of a case that passes.
    """
    limits = limits or problem.limits_for(program.language.name, case)
    command = program.command(limits, piped=problem.interactor is not None, timed=timed)
    if kept_bytes:
        command = command._replace(stderr_kept_bytes=kept_bytes)
    try:
        with CaseData(problem, case, snapshot) as data:
            if not case.runs:
                ruling = check_source(worker, problem, program, case)
                result = _with_ruling(CaseResult(case.name, Verdict.AC, limits=limits), ruling)
                return case.label(result)._replace(digest=data.digest() if snapshot else "")
            result = _steady_result(worker, program, data, command, kept_bytes)
            if result.verdict is not Verdict.AC and data.drop_added_newlines():
                second = _steady_result(worker, program, data, command, kept_bytes)
                if second.verdict is Verdict.AC or (second.share or 0) > (result.share or 0):
                    result = second._replace(without_newline=True)
            if case.checks_leaks and result.verdict is Verdict.AC:
                result = _with_ruling(result, _check_leaks(worker, problem, program, case, result))
            return result._replace(digest=data.digest()) if snapshot else result
    except (JudgeError, OSError) as error:
        return case.label(CaseResult(case.name, Verdict.JE, message=describe_error(error), limits=limits))


def _with_ruling(result: CaseResult, ruling: Ruling) -> CaseResult:
    failed = result._replace(verdict=ruling.verdict, message=ruling.message[:_LONGEST_MESSAGE])
    return result if ruling.verdict is Verdict.AC else failed._replace(share=None, points=None)


def _check_leaks(worker: Worker, problem: Problem, program: Program, case: Case, first: CaseResult) -> Ruling:
    """Runs the case again under Valgrind. Other languages than C and C++ free their own memory."""
    if not program.bundle or "valgrind" not in program.language.investigate:
        return Ruling(Verdict.AC)
    command = watched_command(worker, problem, program.bundle, first.limits)
    run = replay_case(worker, problem, program, case._replace(stderr=None), command, first.without_newline)
    ruling = read_report(run.stderr, program.bundle)
    if run.execution.stderr_bytes > REPORT_BYTES:
        ruling = Ruling(Verdict.OLE, f"more than {format_size(REPORT_BYTES)} was written to stderr")
    elif ruling.verdict is Verdict.AC or run.execution.exceeded or run.execution.status < 0:
        ruling = Ruling(run.result.verdict, run.result.message)
    return ruling._replace(message=f"{UNDER_VALGRIND}{ruling.message}")


def _steady_result(
    worker: Worker, program: Program, data: CaseData, command: Command, kept_bytes: int
) -> CaseResult:
    """A failure that the machine may have caused is tried again, alone."""
    trial = _CaseRun(worker, program, data, command, kept_bytes)
    result = trial.judge()
    if result.verdict is not Verdict.AC and deserves_another_run(trial.executions[-1], command.limits):
        command = command._replace(undisturbed=trial.executions[-1].interrupted)
        trial = _CaseRun(worker, program, data, command, kept_bytes)
        with worker.alone():
            result = trial.judge()
        if result.verdict is not Verdict.AC and (fault := interference(trial.executions[-1])):
            raise JudgeError(f"twice the program {fault}")
    return result


def replay_case(
    worker: Worker,
    problem: Problem,
    program: Program,
    case: Case,
    command: Command,
    without_newline: bool = False,
) -> Replay:
    """Runs the case once, by any command. Raises JudgeError where `judge_case` would give JE."""
    with CaseData(problem, case) as data:
        if without_newline:
            data.drop_added_newlines()
        trial = _CaseRun(worker, program, data, command, KEPT_OUTPUT_BYTES)
        trial.transcript = Transcript()
        result = trial.judge()
    return Replay(result, trial.executions[-1], trial.output, trial.stderr(), trial.transcript.turns())


class _CaseRun:
    def __init__(
        self, worker: Worker, program: Program, data: CaseData, command: Command, kept_bytes: int
    ) -> None:
        self.executions: list[Execution] = []
        self.output = b""
        self.transcript: Transcript | None = None
        self._worker = worker
        self._problem = data.problem
        self._program = program
        self._data = data
        self._limits = command.limits
        self._checking = Checking(worker, data, program.folder / program.entry)
        if data.stderr and command.stderr_kept_bytes < CHECKED_STDERR_BYTES:
            command = command._replace(stderr_kept_bytes=CHECKED_STDERR_BYTES)
        self._command = command
        self._kept_bytes = kept_bytes
        self._was_rejected = False

    def judge(self) -> CaseResult:
        if test := self._data.case.test:
            files = self._data.extra_files
            ruling, execution, self.output = run_test(
                self._worker, self._problem, self._program, test, self._limits, files
            )
            self.executions.append(execution)
            return self._result(ruling)
        interactor = self._problem.interactor
        for _ in range(self._problem.passes):
            ruling = self._interactive_pass(interactor) if interactor else self._batch_pass()
            has_next_pass = self._checking.start_next_pass()
            if has_next_pass and ruling.verdict is Verdict.WA:
                raise JudgeError("the validator rejected the output, yet asked for another pass")
            if not has_next_pass or ruling.verdict is not Verdict.AC:
                return self._result(ruling)
        raise JudgeError(f"the validator asked for more than {self._problem.passes} passes")

    def _invocation(self, named_input: dict[str, FileContent]) -> Invocation:
        # A file that is to be written into a folder finds that folder there.
        folders = {os.path.dirname(name): None for name in self._data.written if "/" in name}
        files = {**folders, **self._program.own_files, **self._data.extra_files, **named_input}
        return Invocation(self._command, self._data.case.args, self._program.variables, files)

    def _batch_pass(self) -> Ruling:
        names, given = self._problem.files, self._checking.input(for_solution=True)
        invocation = self._invocation({names.input: given} if names.input else {})
        with self._worker.run(invocation, given) as run:
            self.executions.append(run.execution)
            failure = self._failure(run.execution, size_of(run.stdout))
            if self._kept_bytes or failure:
                self._keep_output(run.output(names.output) or run.stdout)
            if failure:
                return failure
            output = run.output(names.output) if self._data.case.checks_stdout else run.stdout
            if output is None:
                instead = ", and printed to stdout instead" if size_of(run.stdout) else ""
                return Ruling(Verdict.WA, f"it wrote no file {names.output}{instead}")
            written = []
            if not size_of(output) and self._data.case.is_plain:
                placed = {name.partition("/")[0] for name in invocation.files}
                written = sorted(set(os.listdir(run.folder)) - placed - {names.output})
            ruling = self._check(run, output)
        if ruling.verdict is Verdict.WA and (crash := self._program.thread_failure(run.execution)):
            return Ruling(*crash)
        if written and ruling.verdict is Verdict.WA:
            message = f"no output, but it wrote the file {', '.join(written[:3])}"
            return Ruling(Verdict.WA, f"{message}; the answer belongs in {names.output or 'stdout'}")
        return ruling

    def _check(self, run: Run, output: BinaryIO) -> Ruling:
        case, ruling = self._data.case, self._checking.check(output)
        if ruling.verdict is Verdict.AC and (case.stderr or case.writes):
            stderr = self._program.stderr_of(run.execution)
            ruling = self._checking.check_beside_stdout(stderr, run) or ruling
        elif ruling.verdict is not Verdict.AC and not case.is_plain:
            ruling = ruling._replace(message=f"{self._problem.files.output or 'stdout'}: {ruling.message}")
        if ruling.verdict is not Verdict.AC and not self._checking.diff:
            self._keep_output(output)
        return ruling

    def _keep_output(self, output: BinaryIO) -> None:
        """Of a long output the end is kept, since it shows how far the program got."""
        size = min(size_of(output), self._kept_bytes or _EXCERPT_BYTES)
        self.output = read_at(output, size_of(output) - size, size)
        if size < size_of(output):
            self.output = f"…{excerpt_text(self.output, cut_at_start=True)}".encode()

    def _interactive_pass(self, interactor: ProtocolProgram) -> Ruling:
        # The interactor must outlast the solution, whose turns it waits through.
        limits = self._problem.helper_limits
        limits = limits._replace(time_s=max(limits.time_s, self._limits.wall_s))
        referee = self._checking.referee(interactor, limits, piped=True)
        files = {INPUT: self._checking.input(), ANSWER: self._data.answer()}
        solution = self._invocation({})
        execution, ruling, self._was_rejected = interact(
            self._worker, solution, referee, files, self.transcript
        )
        self.executions.append(execution)
        if not self._was_rejected and (failure := self._failure(execution)):
            return failure
        crash = self._program.thread_failure(execution)
        if crash and ruling.verdict is Verdict.WA and not re.search(_END_OF_INPUT, crash[1]):
            return Ruling(Verdict.WA, f"{ruling.message}; the solution reported {crash[1]}")
        if ruling.verdict is not Verdict.AC or not self._problem.checkers:
            return ruling
        return self._checking.check(self._data.keep(scratch_file(referee.read(OUTPUT) or b"")))

    def _failure(self, execution: Execution, stdout_bytes: int = 0) -> Ruling | None:
        too_much = stdout_bytes + execution.stderr_bytes > self._limits.output_bytes
        if too_much and self._problem.rules.stderr_counts_as_output and not execution.exceeded:
            limit = format_size(self._limits.output_bytes)
            return Ruling(Verdict.OLE, f"stdout and stderr together passed the limit of {limit}")
        failure = self._program.failure(execution, self._limits)
        wanted, status = self._data.case.status, execution.status
        was_stopped = status < 0 or execution.exceeded or (failure and failure[0] is not Verdict.RE)
        if wanted == 0 or was_stopped:
            return Ruling(*failure) if failure else None
        if wanted in (status, ANY_STATUS) or (wanted is None and status != 0):
            return None
        expected = "expected any but 0" if wanted is None else f"expected {wanted}"
        if failure and self._program.language.exception_in(self._program.stderr_of(execution)):
            return Ruling(Verdict.RE, f"{failure[1]}; {expected}")
        return Ruling(Verdict.WA, f"exit status {status}, {expected}")

    def _result(self, ruling: Ruling) -> CaseResult:
        if ruling.verdict is Verdict.WA:
            ruling = ruling._replace(message=with_refusal(ruling.message, self.executions[-1]))
        result = CaseResult(
            name=self._data.case.name,
            verdict=ruling.verdict,
            time_s=max(execution.cpu_s for execution in self.executions),
            wall_s=max(execution.wall_s for execution in self.executions),
            memory_bytes=max(execution.memory_bytes for execution in self.executions),
            message=ruling.message[:_LONGEST_MESSAGE],
            limits=self._limits,
            share=ruling.share,
            points=ruling.points,
            evidence=self._evidence(ruling.verdict),
            status=self.executions[-1].status,
        )
        return self._data.case.label(result)

    def _evidence(self, verdict: Verdict) -> Evidence | None:
        if verdict is Verdict.AC and not self._kept_bytes:
            return None
        case, size = self._data.case, size_of(self._data.raw_input)
        shown = min(size, self._kept_bytes or _EXCERPT_BYTES)
        evidence = Evidence(
            input=as_text(read_at(self._data.raw_input, 0, shown), shown < size),
            input_bytes=size,
            truncated=shown < size,
            diff=self._checking.diff if verdict is Verdict.WA else (),
            stderr=self.stderr() if self._kept_bytes else _head_and_tail(self.stderr()),
            output=as_text(self.output),
        )
        if case.args or (case.spec and not case.is_plain):
            files = tuple((name, _start(data)) for name, data in self._data.given.items())
            evidence = evidence._replace(command=shlex.join([self._program.entry, *case.args]), files=files)
        return evidence._replace(has_input=bool(evidence.input) or not (case.test or evidence.command))

    def stderr(self) -> str:
        stderr = self._program.stderr_of(self.executions[-1])
        # AddressSanitizer ends with a table of its own bookkeeping, which would push its finding out of view.
        stderr = stderr.partition("Shadow bytes around the buggy address:")[0]
        report = self._program.language.investigate.get("report")
        if self._was_rejected and report and self.executions[-1].status:
            # What the solution said was already wrong. Its crash only follows from the interactor's leaving.
            stderr = re.split(report, stderr, maxsplit=1, flags=re.MULTILINE)[0]
        return stderr


def _start(data: bytes) -> str:
    is_cut = len(data) > _EXCERPT_BYTES
    return as_text(data[:_EXCERPT_BYTES], is_cut) + ("…" if is_cut else "")


def _head_and_tail(text: str) -> str:
    head, tail = _EXCERPT_BYTES // 2, _EXCERPT_BYTES
    if len(text) <= head + tail:
        return text
    return f"{text[:head]}\n…\n{text[-tail:]}"

"""Judging one solution on one case."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from judge.checkers.comparisons import compare
from judge.checkers.protocols import ANSWER, INPUT, OUTPUT, Ruling
from judge.files.streams import (
    as_text,
    clean_copy,
    open_written,
    read_at,
    save,
    scratch_file,
    size_of,
    starts_cleanly,
)
from judge.model.errors import JudgeError, describe_error
from judge.model.execution import Execution
from judge.model.failures import deserves_another_run, failure_of
from judge.model.limits import KIB, Limits
from judge.model.problem import Case, Comparison, Problem, ProtocolProgram
from judge.model.results import CaseResult, DiffRow, Evidence
from judge.model.verdict import Verdict
from judge.running.pool import Worker
from judge.sandbox.runner import Command
from judge.toolchain.program import Program

if TYPE_CHECKING:
    from judge.judging.referee import Referee

_EXCERPT_BYTES = 2 * KIB
_LONGEST_MESSAGE = 2000


class Finding(NamedTuple):
    ruling: Ruling
    diff: tuple[DiffRow, ...] = ()


def judge_case(
    worker: Worker, problem: Problem, program: Program, case: Case, *, timed: bool = True
) -> CaseResult:
    """The problem must have been prepared. See `Program.command` for `timed`."""
    limits = problem.limits_for(program.language.name, case)
    try:
        with ExitStack() as stack:
            trial = _Trial(worker, problem, program, case, limits, timed, stack)
            result = trial.run()
        if result.verdict is Verdict.TLE and deserves_another_run(trial.executions[-1], limits):
            with worker.alone(), ExitStack() as stack:
                result = _Trial(worker, problem, program, case, limits, timed, stack).run()
    except (JudgeError, OSError) as error:
        message = describe_error(error)
        return CaseResult(case.name, Verdict.JE, message=message, limits=limits)
    return result


def check_output(worker: Worker, problem: Problem, case: Case, output: bytes) -> Ruling:
    """What the problem's checkers make of an output, with no solution run."""
    with ExitStack() as stack:
        return _Checking(worker, problem, case, stack).check(stack.enter_context(scratch_file(output))).ruling


class _Checking:
    def __init__(self, worker: Worker, problem: Problem, case: Case, stack: ExitStack) -> None:
        self.referees: dict[ProtocolProgram, Referee] = {}
        self.next_input: BinaryIO | None = None
        self._worker = worker
        self._problem = problem
        self._case = case
        self._stack = stack
        # Other judges hand a case over as it is, with or without its last line break.
        self._final_newline = problem.is_ours

    def given(self) -> BinaryIO:
        """A copy of the input for each reader, since a program can write to its own."""
        if self.next_input:
            return self._stack.enter_context(
                scratch_file(read_at(self.next_input, 0, size_of(self.next_input)))
            )
        return self._stack.enter_context(clean_copy(self._case.input, self._final_newline))

    def answer(self, final_newline: bool = True) -> BinaryIO:
        if self._case.answer is None:
            return self._stack.enter_context(scratch_file())
        return self._stack.enter_context(clean_copy(self._case.answer, final_newline and self._final_newline))

    def referee(self, spec: ProtocolProgram, limits: Limits, piped: bool = False) -> "Referee":
        from judge.judging.referee import Referee

        if spec not in self.referees:
            self.referees[spec] = Referee(self._worker, self._problem, spec, limits, piped)
        return self.referees[spec]

    def check(self, output: BinaryIO) -> Finding:
        finding = Finding(Ruling(Verdict.AC))
        for checker in self._problem.checkers:
            if isinstance(checker, Comparison):
                finding = self._compare(checker, output)
            else:
                answer = self.answer()
                referee = self.referee(checker, self._problem.helper_limits)
                finding = Finding(referee.check(self.given(), output, answer, self._case.checker_args))
                if finding.ruling.verdict is Verdict.WA:
                    finding = finding._replace(diff=_beside(answer, output))
            if finding.ruling.verdict is not Verdict.AC:
                break
        return finding

    def _compare(self, comparison: Comparison, output: BinaryIO) -> Finding:
        flags = self._case.checker_args
        if self._case.answer is None:
            raise JudgeError(f"{self._case.input} has no answer")
        # Where CR is only spacing, the answer needs no cleaning to show that an output is right.
        if comparison.name != "exact" and "space_change_sensitive" not in flags:
            answer: BinaryIO = self._stack.enter_context(open(self._case.answer, "rb", 0))  # noqa: SIM115
            if not starts_cleanly(answer):
                answer = self.answer()
            mismatch = compare(comparison, answer, output, flags)
        else:
            mismatch = compare(comparison, answer := self.answer(), output, flags)
            if mismatch and not compare(comparison, self.answer(final_newline=False), output, flags):
                mismatch = None
        if mismatch is None:
            return Finding(Ruling(Verdict.AC))
        from judge.checkers.explain import describe, diff_rows

        return Finding(
            Ruling(Verdict.WA, describe(mismatch, answer, output)), diff_rows(mismatch, answer, output)
        )


def _beside(answer: BinaryIO, output: BinaryIO) -> tuple[DiffRow, ...]:
    from judge.checkers.explain import diff_rows

    mismatch = compare(Comparison(), answer, output)
    return diff_rows(mismatch, answer, output) if mismatch else ()


class _Trial:
    def __init__(
        self,
        worker: Worker,
        problem: Problem,
        program: Program,
        case: Case,
        limits: Limits,
        timed: bool,
        stack: ExitStack,
    ) -> None:
        self.executions: list[Execution] = []
        self._worker = worker
        self._problem = problem
        self._program = program
        self._case = case
        self._limits = limits
        self._stack = stack
        self._checking = _Checking(worker, problem, case, stack)
        piped = problem.interactor is not None
        self._command: Command = worker.pool.programs.command(
            problem, program, limits, piped=piped, timed=timed
        )

    def run(self) -> CaseResult:
        interactor, checking = self._problem.interactor, self._checking
        for _ in range(self._problem.passes):
            finding = self._interactive_pass(interactor) if interactor else self._batch_pass()
            asked = (referee.take_next_input() for referee in checking.referees.values())
            if not (next_input := next(filter(None, asked), None)):
                return self._result(finding)
            checking.next_input = self._stack.enter_context(next_input)
            if finding.ruling.verdict is Verdict.WA:
                raise JudgeError("the validator rejected the output, yet asked for another pass")
            if finding.ruling.verdict is not Verdict.AC:
                return self._result(finding)
        raise JudgeError(f"the validator asked for more than {self._problem.passes} passes")

    def _fresh_folder(self) -> Path:
        folder = self._worker.runner.fresh_folder(self._command)
        if self._case.files:
            from shutil import copyfile, copytree

            copytree(self._case.files, folder, dirs_exist_ok=True, copy_function=copyfile)
            folder.chmod(0o700)
        return folder

    def _batch_pass(self) -> Finding:
        folder, files = self._fresh_folder(), self._problem.files
        given, stdout = self._checking.given(), self._stack.enter_context(scratch_file())
        if files.input:
            save(given, folder / files.input)
        self.executions.append(self._worker.run(self._command, given, stdout, self._case.args))
        if failure := self._failure():
            return failure
        output = open_written(folder, files.output) if files.output else stdout
        if output is None:
            instead = ", and printed to stdout instead" if size_of(stdout) else ""
            return Finding(Ruling(Verdict.WA, f"it wrote no file {files.output}{instead}"))
        if output is not stdout:
            self._stack.enter_context(output)
        written = [] if size_of(output) else sorted(set(os.listdir(folder)) - set(files))
        finding = self._checking.check(output)
        if written and finding.ruling.verdict is Verdict.WA:
            where = files.output or "stdout"
            message = (
                f"no output, but it wrote the file {', '.join(written[:3])}; the answer belongs in {where}"
            )
            return finding._replace(ruling=Ruling(Verdict.WA, message))
        return finding

    def _interactive_pass(self, interactor: ProtocolProgram) -> Finding:
        from judge.judging.interaction import interact

        # It must outlast the solution, whose turns it waits through.
        limits = self._problem.helper_limits
        limits = limits._replace(time_s=max(limits.time_s, self._limits.wall_s))
        referee = self._checking.referee(interactor, limits, piped=True)
        referee.lay_out({INPUT: self._checking.given(), ANSWER: self._checking.answer()})
        self._fresh_folder()
        args = (*referee.protocol.interactor_arguments, *self._case.checker_args)
        execution, ruling, ruling_stands = interact(
            self._worker, self._command, self._case.args, referee, args
        )
        self.executions.append(execution)
        if not ruling_stands and (failure := self._failure()):
            return failure
        if ruling.verdict is not Verdict.AC or not self._problem.checkers:
            return Finding(ruling)
        return self._checking.check(
            self._stack.enter_context(open_written(referee.folder, OUTPUT) or scratch_file())
        )

    def _failure(self) -> Finding | None:
        execution, program = self.executions[-1], self._program
        if execution.succeeded:
            return None
        exception = program.language.exception_in(program.stderr_of(execution))
        failure = failure_of(execution, self._limits, exception, program.ran_out_of_heap(execution))
        return Finding(Ruling(*failure)) if failure else None

    def _result(self, finding: Finding) -> CaseResult:
        ruling, evidence = finding.ruling, None
        if ruling.verdict is not Verdict.AC:
            with self._case.input.open("rb") as given:
                excerpt = as_text(given.read(_EXCERPT_BYTES))
                stderr = self._program.stderr_of(self.executions[-1])
                evidence = Evidence(excerpt, size_of(given), finding.diff, _head_and_tail(stderr))
        return CaseResult(
            self._case.name,
            ruling.verdict,
            max([execution.cpu_s for execution in self.executions]),
            max([execution.wall_s for execution in self.executions]),
            max([execution.memory_bytes for execution in self.executions]),
            ruling.message[:_LONGEST_MESSAGE],
            self._limits,
            ruling.share,
            ruling.points,
            evidence,
        )


def _head_and_tail(text: str) -> str:
    return (
        text
        if len(text) <= _EXCERPT_BYTES * 3 // 2
        else f"{text[: _EXCERPT_BYTES // 2]}\n…\n{text[-_EXCERPT_BYTES:]}"
    )

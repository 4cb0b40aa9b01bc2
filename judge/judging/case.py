"""Judging one solution on one case.

A pass runs the solution once, alone or with the interactor, and checks what came of it. Most cases have
one pass. In a multi-pass problem the referee asks for another by writing its input.
"""

import os
from typing import BinaryIO

from judge.checkers.protocols import ANSWER, INPUT, OUTPUT, Ruling
from judge.files.cleaning import as_text
from judge.files.streams import read_at, scratch_file, size_of
from judge.judging.case_data import CaseData
from judge.judging.checking import Checking, Outcome
from judge.judging.interaction import interact
from judge.model.errors import JudgeError, describe_error
from judge.model.execution import Execution
from judge.model.failures import deserves_another_run, with_refusal
from judge.model.limits import KIB, Limits, format_size
from judge.model.problem import Case, Problem, ProtocolProgram
from judge.model.results import CaseResult, Evidence
from judge.model.verdict import Verdict
from judge.running.runs import FileContent, Invocation
from judge.running.worker import Worker
from judge.toolchain.program import Program

_EXCERPT_BYTES = 2 * KIB
_LONGEST_MESSAGE = 2000
_TOO_BUSY = "twice the machine was too busy or paused to give the program its time; try again when it is idle"


def judge_case(
    worker: Worker,
    problem: Problem,
    program: Program,
    case: Case,
    limits: Limits | None = None,
    *,
    timed: bool = True,
    snapshot: bool = False,
) -> CaseResult:
    """`limits` stand in for the problem's. With `snapshot`, the result names the bytes that were judged."""
    limits = limits or problem.limits_for(program.language.name, case)
    try:
        with CaseData(problem, case, snapshot) as data:
            trial = _Trial(worker, problem, program, data, limits, timed)
            result = trial.judge()
            if result.verdict is not Verdict.AC and deserves_another_run(trial.executions[-1], limits):
                trial = _Trial(
                    worker, problem, program, data, limits, timed, trial.executions[-1].interrupted
                )
                with worker.alone():
                    result = trial.judge()
                if trial.executions[-1].starved:
                    raise JudgeError(_TOO_BUSY)
            return result._replace(digest=data.digest()) if snapshot else result
    except (JudgeError, OSError) as error:
        return CaseResult(
            case.name, Verdict.JE, message=describe_error(error), limits=limits, sample=case.sample
        )


def excerpt_of(given: BinaryIO) -> Evidence:
    """Starts the evidence of a failure with the start of its input."""
    size = size_of(given)
    return Evidence(as_text(read_at(given, 0, _EXCERPT_BYTES)), size, truncated=size > _EXCERPT_BYTES)


class _Trial:
    def __init__(
        self,
        worker: Worker,
        problem: Problem,
        program: Program,
        data: CaseData,
        limits: Limits,
        timed: bool,
        undisturbed: bool = False,
    ) -> None:
        self.executions: list[Execution] = []
        self._worker = worker
        self._problem = problem
        self._program = program
        self._data = data
        self._limits = limits
        self._checking = Checking(worker, problem, data, program.folder / program.entry)
        self._command = program.command(limits, piped=problem.interactor is not None, timed=timed)
        if undisturbed:
            self._command = self._command._replace(undisturbed=True)

    def judge(self) -> CaseResult:
        interactor = self._problem.interactor
        for _ in range(self._problem.passes):
            outcome = self._interactive_pass(interactor) if interactor else self._batch_pass()
            has_next_pass = self._checking.start_next_pass()
            if has_next_pass and outcome.ruling.verdict is Verdict.WA:
                raise JudgeError("the validator rejected the output, yet asked for another pass")
            if not has_next_pass or outcome.ruling.verdict is not Verdict.AC:
                return self._result(outcome)
        raise JudgeError(f"the validator asked for more than {self._problem.passes} passes")

    def _invocation(self, named_input: dict[str, FileContent]) -> Invocation:
        files = {**self._program.own_files, **self._data.extra_files, **named_input}
        return Invocation(self._command, self._data.case.args, files=files)

    def _batch_pass(self) -> Outcome:
        names, given = self._problem.files, self._checking.input()
        invocation = self._invocation({names.input: given} if names.input else {})
        with self._worker.run(invocation, given) as run:
            self.executions.append(run.execution)
            if failure := self._failure(run.execution, size_of(run.stdout)):
                return failure
            output = run.output(names.output)
            if output is None:
                instead = ", and printed to stdout instead" if size_of(run.stdout) else ""
                return Outcome(Ruling(Verdict.WA, f"it wrote no file {names.output}{instead}"))
            written = []
            if not size_of(output):
                placed = {name.partition("/")[0] for name in invocation.files}
                written = sorted(set(os.listdir(run.folder)) - placed - {names.output})
            outcome = self._checking.check(output)
        if outcome.ruling.verdict is Verdict.WA and (crash := self._program.thread_failure(run.execution)):
            return Outcome(Ruling(*crash))
        if written and outcome.ruling.verdict is Verdict.WA:
            message = f"no output, but it wrote the file {', '.join(written[:3])}"
            ruling = Ruling(Verdict.WA, f"{message}; the answer belongs in {names.output or 'stdout'}")
            return outcome._replace(ruling=ruling)
        return outcome

    def _interactive_pass(self, interactor: ProtocolProgram) -> Outcome:
        # The interactor must outlast the solution, whose turns it waits through.
        limits = self._problem.helper_limits
        limits = limits._replace(time_s=max(limits.time_s, self._limits.wall_s))
        referee = self._checking.referee(interactor, limits, piped=True)
        files = {INPUT: self._checking.input(), ANSWER: self._data.answer()}
        execution, ruling, ruling_stands = interact(self._worker, self._invocation({}), referee, files)
        self.executions.append(execution)
        if not ruling_stands and (failure := self._failure(execution)):
            return failure
        if ruling.verdict is Verdict.WA and (crash := self._program.thread_failure(execution)):
            # The exception may only follow from the interactor's leaving, so its words are kept too.
            return Outcome(Ruling(Verdict.WA, f"{ruling.message}; the solution reported {crash[1]}"))
        if ruling.verdict is not Verdict.AC or not self._problem.checkers:
            return Outcome(ruling)
        return self._checking.check(self._data.keep(scratch_file(referee.read(OUTPUT) or b"")))

    def _failure(self, execution: Execution, stdout_bytes: int = 0) -> Outcome | None:
        too_much = stdout_bytes + execution.stderr_bytes > self._limits.output_bytes
        if too_much and self._problem.rules.stderr_counts_as_output and not execution.exceeded:
            limit = format_size(self._limits.output_bytes)
            return Outcome(Ruling(Verdict.OLE, f"stdout and stderr together passed the limit of {limit}"))
        failure = self._program.failure(execution, self._limits)
        return Outcome(Ruling(*failure)) if failure else None

    def _result(self, outcome: Outcome) -> CaseResult:
        ruling, evidence, case = outcome.ruling, None, self._data.case
        if ruling.verdict is Verdict.WA:
            ruling = ruling._replace(message=with_refusal(ruling.message, self.executions[-1]))
        if ruling.verdict is not Verdict.AC:
            stderr = _head_and_tail(self._program.stderr_of(self.executions[-1]))
            evidence = excerpt_of(self._data.raw_input)._replace(diff=outcome.diff, stderr=stderr)
        return CaseResult(
            name=case.name,
            verdict=ruling.verdict,
            time_s=max([execution.cpu_s for execution in self.executions]),
            wall_s=max([execution.wall_s for execution in self.executions]),
            memory_bytes=max([execution.memory_bytes for execution in self.executions]),
            message=ruling.message[:_LONGEST_MESSAGE],
            limits=self._limits,
            share=ruling.share,
            points=ruling.points,
            evidence=evidence,
            sample=case.sample,
            status=self.executions[-1].status,
        )


def _head_and_tail(text: str) -> str:
    head, tail = _EXCERPT_BYTES // 2, _EXCERPT_BYTES
    if len(text) <= head + tail:
        return text
    return f"{text[:head]}\n…\n{text[-tail:]}"

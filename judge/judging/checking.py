"""Holding an output against the answer, by the problem's comparisons and checker programs."""

from pathlib import Path
from typing import BinaryIO

from judge.checkers.comparisons import find_mismatch
from judge.checkers.diff import diff_rows, rows_beside
from judge.checkers.explain import describe
from judge.checkers.prompts import without_prompts
from judge.checkers.protocols import Ruling
from judge.files.cleaning import is_binary, is_clean
from judge.files.streams import chunks, read_all, scratch_file, size_of
from judge.judging.case_data import CaseData
from judge.judging.referee import Referee
from judge.model.errors import JudgeError
from judge.model.limits import MIB, Limits, format_size
from judge.model.problem import Case, Comparison, Problem, ProtocolProgram
from judge.model.results import DiffRow
from judge.model.verdict import Verdict
from judge.running.runs import Run
from judge.running.worker import Worker

CHECKED_STDERR_BYTES = MIB


def check_output(worker: Worker, problem: Problem, case: Case, output: bytes) -> Ruling:
    """Says what the problem's checkers make of an output, with no solution run."""
    with CaseData(problem, case) as data:
        return Checking(worker, data).check(data.keep(scratch_file(output)))


class Checking:
    """Holds the referees of one case, which last over its passes."""

    def __init__(self, worker: Worker, data: CaseData, solution: Path | None = None) -> None:
        """`solution` is the source that is being judged, which some checkers read."""
        self.diff: tuple[DiffRow, ...] = ()
        """Where the output that was rejected differs from the answer."""
        self._solution = solution
        self._worker = worker
        self._problem = data.problem
        self._data = data
        self._referees: dict[ProtocolProgram, Referee] = {}
        self._next_input: bytes | None = None

    def input(self, for_solution: bool = False) -> BinaryIO:
        """Returns a copy of the input of the present pass."""
        if self._next_input is None:
            return self._data.input(for_solution)
        return self._data.keep(scratch_file(self._next_input))

    def start_next_pass(self) -> bool:
        """Returns False if no referee asks for another pass."""
        for referee in self._referees.values():
            self._next_input = referee.take_next_input()
            if self._next_input is not None:
                return True
        return False

    def referee(self, spec: ProtocolProgram, limits: Limits, piped: bool = False) -> Referee:
        if spec not in self._referees:
            args = self._data.case.checker_args
            self._referees[spec] = Referee(
                self._worker, self._problem, spec, limits, piped, args, self._solution
            )
        return self._referees[spec]

    def check(self, output: BinaryIO, default: Comparison | None = None) -> Ruling:
        """The case's own comparison comes first, then `default`, and then the problem's checkers."""
        ruling, case = Ruling(Verdict.AC), self._data.case
        if not case.checks_stdout:
            return ruling
        own = case.comparison or default
        if self._problem.allows_prompts and not self._problem.searches(case):
            output = self._without_prompts(output)
        for checker in (own,) if own else self._problem.checkers:
            if isinstance(checker, Comparison):
                ruling = self._compare(checker, output)
            else:
                ruling = self._ask(checker, output)
            if ruling.verdict is not Verdict.AC:
                break
        return ruling

    def check_beside_stdout(self, stderr: str, run: Run) -> Ruling | None:
        """Returns the first failure among stderr and the files that the case wants written."""
        data, most_bytes = self._data, self._problem.limits.output_bytes
        parts = [(name, part, run.output(name)) for name, part in data.written.items()]
        if data.stderr:
            if run.execution.stderr_bytes > CHECKED_STDERR_BYTES:
                return Ruling(Verdict.OLE, f"stderr passed the limit of {format_size(CHECKED_STDERR_BYTES)}")
            parts.insert(0, ("stderr", data.stderr, data.keep(scratch_file(stderr.encode()))))
        for name, part, output in parts:
            if output is None:
                return Ruling(Verdict.WA, f"it wrote no file {name}")
            # A file with holes takes no room, and so passes the sandbox's count.
            if size_of(output) > most_bytes:
                return Ruling(Verdict.OLE, f"{name} passed the limit of {format_size(most_bytes)}")
            # In a picture or an archive, no byte is mere spacing.
            is_exact = any(map(is_binary, chunks(part.raw_answer))) and name in data.written
            checking = Checking(self._worker, part, self._solution)
            ruling = checking.check(output, Comparison("exact") if is_exact else None)
            if ruling.verdict is not Verdict.AC:
                self.diff = checking.diff
                return ruling._replace(message=f"{name}: {ruling.message}")
        return None

    def _without_prompts(self, output: BinaryIO) -> BinaryIO:
        return self._data.keep(without_prompts(output, self._data.answer()))

    def _answer(self) -> BinaryIO:
        answer = self._data.answer()
        return self._without_prompts(answer) if self._problem.allows_prompts else answer

    def _ask(self, checker: ProtocolProgram, output: BinaryIO) -> Ruling:
        answer = self._answer()
        ruling = self.referee(checker, self._problem.helper_limits).check(self.input(), output, answer)
        if ruling.verdict is Verdict.WA:
            self.diff = rows_beside(answer, output, ruling.message)
        return ruling

    def _compare(self, comparison: Comparison, output: BinaryIO) -> Ruling:
        data, flags = self._data, self._data.case.checker_args
        if data.case.answer is None:
            raise data.case.no_answer()
        if comparison.searches:
            return self._search(comparison, output)
        minds_spacing = comparison.name == "exact" or "space_change_sensitive" in flags
        serves_as_stored = (
            not minds_spacing and not self._problem.allows_prompts and is_clean(data.raw_answer)
        )
        answer = data.raw_answer if serves_as_stored else self._answer()
        mismatch = find_mismatch(comparison.name, answer, output, comparison.tolerance, flags)
        if not mismatch:
            return Ruling(Verdict.AC)
        if minds_spacing:
            # The answer's own bytes are right, whatever cleaning makes of them.
            for form in (data.answer(final_newline=False), data.raw_answer):
                if not find_mismatch(comparison.name, form, output, comparison.tolerance, flags):
                    return Ruling(Verdict.AC)
        self.diff = diff_rows(mismatch, answer, output)
        return Ruling(Verdict.WA, describe(mismatch, answer, output))

    def _search(self, comparison: Comparison, output: BinaryIO) -> Ruling:
        from judge.checkers.searching import search  # Other problems save 15 ms without it.

        try:
            lack = search(comparison.name, read_all(self._data.answer()), read_all(output))
        except ValueError as error:
            raise JudgeError(f"{self._data.case.spec or self._data.case.answer}: {error}") from None
        return Ruling(Verdict.WA, lack) if lack else Ruling(Verdict.AC)

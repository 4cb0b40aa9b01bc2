"""The bytes of a case, as the programs that work on it get them."""

from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from judge.files.cleaning import clean_stream, gains_newline, read_clean
from judge.files.digests import digest_files, digest_of, digest_stream
from judge.files.names import files_in
from judge.files.streams import copy_of, scratch_file
from judge.model.problem import Case, Expected, Problem
from judge.toolchain.collector import files_under


class CaseData(ExitStack[None]):
    def __init__(self, problem: Problem, case: Case, snapshot: bool = False) -> None:
        """A `snapshot` is a private copy, so its digest holds even if the case is edited meanwhile."""
        super().__init__()
        self.problem = problem
        self.case = case
        self._final_newline = problem.rules.adds_final_newline
        self._snapshot = snapshot
        self._has_dropped_newlines = False
        with ExitStack() as on_error:
            on_error.push(self)
            self.raw_input = self._open(case.input)
            self.raw_answer = self._open(case.answer) if case.answer else self.keep(scratch_file())
            paths = files_in(case.files) if case.files else {}
            own = {name: path.read_bytes() for name, path in paths.items()}
            self.given = {name: read_clean(path, final_newline=False) for name, path in case.given.items()}
            self.extra_files = data_files(problem) | own | self.given
            self._stored_files = data_files(problem, final_newline=False) | own | self.given
            # Each further expectation is checked as the stdout of a case of its own would be.
            self.stderr = self._part(case.stderr) if case.stderr else None
            self.written = {name: self._part(each) for name, each in case.writes.items()}
            on_error.pop_all()

    def _part(self, expected: Expected) -> "CaseData":
        case = Case(self.case.name, self.case.input, expected.file, comparison=expected.comparison)
        part = CaseData(self.problem._replace(data=(), allows_prompts=False), case, self._snapshot)
        self.push(part)
        return part

    def keep(self, file: BinaryIO) -> BinaryIO:
        """Has the file closed when the work on this case is done."""
        return self.enter_context(file)

    def input(self, for_solution: bool = False) -> BinaryIO:
        """Each reader gets a copy, since a program can write to its own."""
        adds_newline = self._final_newline and not (for_solution and self._has_dropped_newlines)
        return self.keep(clean_stream(self.raw_input, self.case.input, adds_newline))

    def drop_added_newlines(self) -> bool:
        """From now on the solution's inputs end as the teacher's files do. Says if that changes any."""
        in_input = self._final_newline and not self.problem.interactor and gains_newline(self.raw_input)
        in_files = self.extra_files != self._stored_files
        self.extra_files, self._has_dropped_newlines = self._stored_files, True
        return in_input or in_files

    def answer(self, final_newline: bool = True) -> BinaryIO:
        adds_newline = final_newline and self._final_newline
        return self.keep(clean_stream(self.raw_answer, self.case.answer, adds_newline))

    def digest(self) -> str:
        """Names the content. The case's name, paths and times of change play no part."""
        content = (digest_stream(self.raw_input), digest_stream(self.raw_answer))
        case = self.case
        digest = digest_files(self._stored_files, content, case.test.selector if case.test else case.args)
        if case._replace(args=()).is_plain:
            return digest  # Stored baselines hold it.
        written = {name: part.digest() for name, part in self.written.items()}
        stderr = self.stderr.digest() if self.stderr else None
        if case.checks_leaks or not case.runs:
            digest = digest_of(digest, case.checks_leaks, case.runs)
        return digest_of(digest, case.checks_stdout, case.comparison, case.status, stderr, written)

    def _open(self, path: Path) -> BinaryIO:
        file = self.keep(open(path, "rb", buffering=0))  # noqa: SIM115
        return self.keep(copy_of(file)) if self._snapshot else file


def data_files(problem: Problem, final_newline: bool = True) -> dict[str, bytes]:
    """Reads the problem's `data`, by the names that programs open. Text is cleaned as a case is."""
    files: dict[str, bytes] = {}
    for path in problem.data:
        if path.is_dir():
            for name in files_under(str(path)):
                files[f"{path.name}/{name}"] = read_clean(path / name, final_newline)
        else:
            files[path.name] = read_clean(path, final_newline)
    return files

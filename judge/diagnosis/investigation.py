"""One failure under study, and the means to run its case again with other builds of the solution."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from threading import Lock
from typing import NamedTuple, TypeVar

from judge.judging.case import Replay, replay_case
from judge.model.cause import Cause
from judge.model.errors import BuildFailure, JudgeError
from judge.model.growth import Growth
from judge.model.limits import KIB, MIB, Limits
from judge.model.problem import Case, Problem
from judge.model.results import CaseResult
from judge.model.verdict import Verdict
from judge.running.pool import Pool
from judge.running.worker import Worker
from judge.sandbox.runner import Command
from judge.toolchain.bundle import Bundle
from judge.toolchain.precompiled import PROBE
from judge.toolchain.program import Program

_LONGEST_MESSAGE = _LONGEST_SOURCE_LINE = 400
_LONGEST_STDERR_LINE = 1000
_STDERR_BYTES = 256 * KIB
_NO_SANITIZERS = (
    r"cannot find \S*(asan|ubsan)|lib(asan|ubsan)\S*: (No such|cannot open)|unsupported option '-fsanitize"
)

T = TypeVar("T")


class Place(NamedTuple):
    file: str
    line: int


class Fault(NamedTuple):
    """A cause, before its case and its source line are added."""

    kind: str
    place: Place | None
    message: str
    lacks_terminator: bool = False
    """Whether a text was read past its array."""
    growth: Growth | None = None


class LineEdit(NamedTuple):
    """New text for some bytes of a line. Columns count from 1, and `end` is past the last."""

    place: Place
    start: int
    end: int
    text: str


class Investigation:
    def __init__(
        self, workers: Pool | Worker, problem: Problem, bundle: Bundle, case: Case, result: CaseResult
    ) -> None:
        """With a whole pool, experiments run side by side."""
        self.worker = workers.worker if isinstance(workers, Pool) else workers
        self.problem = problem
        self.bundle = bundle
        self.case = case
        self.result = result
        self.settings = {} if bundle.make else bundle.language.investigate  # A Makefile takes no flags.
        self.own_files = bundle.own_files
        self.passed_a_limit = result.verdict in (Verdict.TLE, Verdict.MLE, Verdict.OLE)
        self.warnings: list[str] = []
        self.notes: list[str] = []
        self._workers = workers
        self._is_lean = "lean" in self.settings
        self._building: dict[tuple[str | LineEdit, ...], Lock] = {}

    def together(self, *experiments: Callable[[Worker], T]) -> list[T]:
        if isinstance(self._workers, Pool):
            memory_bytes = 3 * self.result.limits.memory_bytes
            return self._workers.map(lambda worker, run: run(worker), experiments, memory_bytes)
        return [run(self.worker) for run in experiments]

    def build(
        self, worker: Worker, variant: Sequence[str] = (), edits: Sequence[LineEdit] = ()
    ) -> Program | None:
        """`variant` names the settings whose flags are added. A build that fails gives None."""
        if variant and self._is_lean:
            variant = [*variant, "lean"]
        try:
            # A worker that wants a build which another has begun waits for it.
            with self._building.setdefault((*variant, *edits), Lock()):
                return worker.build(self.problem, self._altered(variant, edits) if variant else self.bundle)
        except BuildFailure as failure:
            said = str(failure)
        if self._lacks_sanitizers(said) or edits:
            return None
        if "lean" in variant:
            self._is_lean = False
            return self.build(worker, variant[:-1])
        # A linker gives its reason in the line before the one that says "error".
        reason = re.search(r".*\n.*error: (?:ld|linker) |.*error.*", said)
        words = (reason[0] if reason else said).partition("\n")[0]
        self.notes.append(f"A build that looks for causes failed: {words[:_LONGEST_MESSAGE]}")
        return None

    def _altered(self, variant: Sequence[str], edits: Sequence[LineEdit]) -> Bundle:
        files = self.bundle.files | {PROBE: Path(__file__).with_name("probe.c").read_bytes()}
        for edit in sorted(edits, reverse=True):
            files[edit.place.file] = _edited(files[edit.place.file], edit)
        wished = [flag for name in variant for flag in self.settings.get(name, "").split()]
        flags = self.worker.builder.tools(self.bundle.language).chosen(wished)
        return self.bundle._replace(
            language=self.bundle.language._replace(sample=""),
            files=files,
            sources=(*self.bundle.sources, PROBE),
            flags=(*self.bundle.flags, *flags),
        )

    def _lacks_sanitizers(self, said: str) -> bool:
        if not re.search(_NO_SANITIZERS, said):
            return False
        package = self.settings.get("package", "libasan")
        self.notes.append(f"To find more causes, install the sanitizer libraries: {package}.")
        return True

    def limits_under_checks(self, time_s: float) -> Limits:
        limits = self.result.limits
        return limits._replace(time_s=time_s, memory_bytes=2 * limits.memory_bytes + 256 * MIB)

    def replay(
        self,
        worker: Worker,
        program: Program | None,
        limits: Limits,
        environment: Mapping[str, str] | None = None,
        wrap: Callable[[Command], Command] = lambda command: command,
    ) -> Replay | None:
        """A build that failed, or a run that the host or the problem spoils, tells nothing and gives None."""
        if not program:
            return None
        command = program.command(limits, piped=self.problem.interactor is not None)
        variables = (*command.environment, *(environment or {}).items())
        command = wrap(command._replace(environment=variables, stderr_kept_bytes=_STDERR_BYTES))
        try:
            replay = replay_case(
                worker, self.problem, program, self.case, command, self.result.without_newline
            )
        except (JudgeError, OSError):
            return None
        if "error while loading shared libraries" in replay.stderr and self._lacks_sanitizers(replay.stderr):
            return None
        return replay._replace(stderr="\n".join(map(_shortened, replay.stderr.split("\n"))))

    def place(self, path: str, line: int | str) -> Place | None:
        """Takes a file as a tool names it, and gives None unless it is one of the solution's own."""
        path = os.path.normpath(path)
        for name in sorted(self.own_files, key=len, reverse=True):
            in_build_folder = os.path.isabs(path) and path.endswith(f"/{name}")
            if path == name or (in_build_folder and not path.startswith("/usr/")):
                return Place(name, int(line)) if int(line) else None
        return None

    def places(self, frames: Iterable[tuple[str, str]]) -> list[Place]:
        """Keeps those frames of a stack, each a file and a line, that are in the solution's own code."""
        found = [self.place(path, line) for path, line in frames]
        return [place for place in found if place]

    def innermost(self, frames: Iterable[tuple[str, str]]) -> Place | None:
        places = self.places(frames)
        return places[0] if places else None

    def own_lines(self) -> Iterator[tuple[Place, bytes]]:
        for file in self.own_files:
            for number, line in enumerate(self.bundle.files[file].splitlines(), 1):
                yield Place(file, number), line

    def source_bytes(self, place: Place) -> bytes:
        """A `#line` can name a line that the file does not have."""
        lines = self.bundle.files[place.file].splitlines()
        return lines[place.line - 1] if place.line <= len(lines) else b""

    def source_line(self, place: Place | None) -> str:
        return self.source_bytes(place).decode(errors="replace") if place else ""

    def mentions(self, pattern: str) -> bool:
        return any(re.search(pattern.encode(), self.bundle.files[name]) for name in self.own_files)

    def cause(self, fault: Fault) -> Cause:
        kind, place, message = fault.kind, fault.place, fault.message[:_LONGEST_MESSAGE]
        if not place:
            return Cause(kind, self.case.name, None, None, message, growth=fault.growth)
        source_line = self.source_line(place).strip()[:_LONGEST_SOURCE_LINE]
        return Cause(kind, self.case.name, place.file, place.line, message, source_line, fault.growth)


def _shortened(line: str) -> str:
    """The program chooses what is in its stderr, and patterns would take too long over an endless line."""
    if len(line) <= _LONGEST_STDERR_LINE:
        return line
    return f"{line[: _LONGEST_STDERR_LINE // 2]}…{line[-_LONGEST_STDERR_LINE // 2 :]}"


def _edited(source: bytes, edit: LineEdit) -> bytes:
    lines = source.splitlines(keepends=True)
    index = edit.place.line - 1
    if index < len(lines):
        lines[index] = lines[index][: edit.start - 1] + edit.text.encode() + lines[index][edit.end - 1 :]
    return b"".join(lines)

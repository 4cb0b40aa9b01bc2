"""The reports that commands write besides the one on the terminal."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from judge.cli.options import add_value, filled
from judge.files.atomic import write_atomically
from judge.model.errors import JudgeError
from judge.model.results import BatchResult
from judge.report.screen import Screen
from judge.report.text import Line
from judge.report.writers import WRITERS
from judge.sandbox.launcher import sandbox_wanted

_START_BYTES = 2048
_TARGET: dict[str, Any] = {"type": filled, "nargs": "?", "const": "-", "metavar": "FILE"}
_NO_SANDBOX = "With no sandbox, a program could copy secret cases into its feedback."


def add_outputs(parser: ArgumentParser, for_students: bool = False) -> None:
    group = parser.add_argument_group("reports (FILE may be -, for stdout)")
    for name, writer in WRITERS.items():
        if for_students or not writer.is_for_students:
            group.add_argument(f"--{name}", help=writer.purpose, **_TARGET)
    if for_students:
        add_value(group, "--feedback DIR|FILE.zip", "a page for each student, with no secret case")


def add_json(parser: ArgumentParser) -> None:
    """Serves the commands whose result is no batch."""
    parser.add_argument("--json", help="as JSON (default: to stdout)", **_TARGET)


def add_html(parser: ArgumentParser) -> None:
    parser.add_argument("--html", help=WRITERS["html"].purpose, **_TARGET)


class Outputs:
    def __init__(self, options: Namespace, inputs: Sequence[str] = ()) -> None:
        """Refuses a bad target before any work is done."""
        self._targets: dict[str, str] = {
            name: target for name in WRITERS if (target := getattr(options, name, None))
        }
        self.report_files = [target for target in self._targets.values() if target != "-"]
        places = [target if target == "-" else os.path.realpath(target) for target in self._targets.values()]
        if len(set(places)) < len(places):
            raise JudgeError("two reports cannot go to the same place")
        for name, target in self._targets.items():
            if os.path.realpath(target) in map(os.path.realpath, inputs):
                raise JudgeError(f"--{name} would overwrite {target}; name another file")
            if target != "-":
                _check_target(Path(target), f"--{name}")
        self._feedback = None
        if feedback := getattr(options, "feedback", None):
            from judge.report.feedback import FeedbackFiles

            written = [options.marks, options.baseline, getattr(options, "collect", None)]
            others = places + [os.path.realpath(path) for path in written if path]
            _check_feedback_place(feedback, getattr(options, "paths", ()), others)
            self._feedback = FeedbackFiles(Path(feedback))
        is_for_students = self._feedback or "gradescope" in self._targets
        if is_for_students and getattr(options, "shard", None):
            raise JudgeError(
                "a shard holds only part of a student's work; ask 'judge merge' for the feedback"
            )
        is_unconfined = "no_sandbox" in options and not sandbox_wanted(not options.no_sandbox)
        self._may_leak = is_for_students and is_unconfined
        self.screen = Screen(sys.stderr if "-" in places else sys.stdout)

    def write(self, name: str, data: bytes) -> None:
        _write(self._targets[name], data)

    def write_json(self, command: str, result: object) -> None:
        """Writes a named tuple or a mapping, if `--json` was given."""
        if "json" in self._targets:
            from judge.report.json_results import render_command_json

            _write(self._targets["json"], render_command_json(command, result))

    def deliver(self, batch: BatchResult, for_screen: list[Line], only: str = "") -> int:
        """Returns the exit status. Files come first, in case the reader closes the pipe."""
        if self._feedback and not only:
            self._feedback.write(batch)
        targets = [(name, target) for name, target in self._targets.items() if only in ("", name)]
        for name, target in sorted(targets, key=lambda pair: pair[1] == "-"):
            _write(target, WRITERS[name].render(batch))
        self.screen.print(for_screen)
        if self._may_leak:
            self.screen.print([[(_NO_SANDBOX, "yellow")]])
        if os.environ.get("GITHUB_ACTIONS") == "true" and not only:
            from judge.report.github import render_annotations, render_step_summary

            self.screen.stream.write(render_annotations(batch))
            if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
                with open(summary, "ab") as file:
                    file.write(render_step_summary(batch))
        if batch.broken:
            return 2
        return 0 if batch.passed else 1


def _write(target: str, data: bytes) -> None:
    if target == "-":
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
    else:
        write_atomically(Path(target), data)


def _check_target(path: Path, option: str) -> None:
    """A forgotten file name makes the option take the next argument, which may be someone's solution."""
    if path.is_dir():
        raise JudgeError(f"{option} wants a file to write, and {path} is a folder")
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(_START_BYTES)
        if start and not any(re.match(writer.start, start, re.DOTALL) for writer in WRITERS.values()):
            raise JudgeError(f"{option} would overwrite {path}, which is no report; name another file")
    else:
        _check_writable(path, option)


def _check_feedback_place(target: str, graded: Sequence[Path], other_reports: Sequence[str]) -> None:
    place = Path(os.path.realpath(target))
    if target == "-":
        raise JudgeError("--feedback wants a folder or a .zip, and cannot write to stdout")
    if any(Path(report).is_relative_to(place) for report in other_reports):
        raise JudgeError(f"{target} is for the students; put the other reports elsewhere")
    for path in graded:
        if place.is_relative_to(os.path.realpath(path)):
            raise JudgeError(f"--feedback: within {path}, {target} would next be taken for a hand-in")
    _check_writable(place / "page" if place.is_dir() else place, "--feedback")


def _check_writable(path: Path, option: str) -> None:
    if not path.exists():
        parent = next(folder for folder in path.absolute().parents if folder.exists())
        if not parent.is_dir() or not os.access(parent, os.W_OK):
            raise JudgeError(f"{option}: cannot write in {parent}")

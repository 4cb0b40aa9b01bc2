"""What an exported validator does. `validators` joins this with the modules that it imports.

It runs on other judges, so it keeps to Python 3.9 and the standard library.
"""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from shutil import copyfile, copyfileobj
from tempfile import TemporaryDirectory
from typing import NamedTuple

from judge.checkers.comparisons import compare
from judge.checkers.explain import describe
from judge.checkers.protocols import ANSWER, FEEDBACK, INPUT, OUTPUT, PROTOCOLS, Reply, Ruling
from judge.model.problem import Comparison
from judge.model.verdict import Verdict

ACCEPTED, REJECTED, BROKEN = 42, 43, 1


class Wrapped(NamedTuple):
    """One of the problem's own programs."""

    command: Sequence[str]
    protocol: str = ""
    exception: str = ""
    """How its language reports an uncaught exception."""

    def argv(self) -> list[str]:
        here = str(Path(__file__).resolve().parent)
        return [word.replace("{here}", here).replace("{python}", sys.executable) for word in self.command]


def validate_input(validator: Wrapped, valid_statuses: Sequence[int]) -> int:
    return ACCEPTED if subprocess.run(validator.argv()).returncode in valid_statuses else REJECTED


def validate_output(
    interactor: Wrapped | None, checkers: Sequence[Comparison | Wrapped], scored: bool
) -> int:
    given, answer, feedback = map(Path, sys.argv[1:4])
    with TemporaryDirectory(dir=feedback) as name:
        folder = Path(name).resolve()
        (folder / FEEDBACK).mkdir()
        copyfile(given, folder / INPUT)
        copyfile(answer, folder / ANSWER)
        with (folder / OUTPUT).open("wb") as output:
            if not interactor:
                copyfileobj(sys.stdin.buffer, output)
        ruling = _ask(interactor, folder, talks=True) if interactor else Ruling(Verdict.AC)
        for checker in checkers:
            if ruling.verdict is Verdict.AC:
                ruling = _ask(checker, folder) if isinstance(checker, Wrapped) else _match(checker, folder)
    (feedback / "judgemessage.txt").write_text(ruling.message, encoding="utf-8")
    if ruling.verdict is Verdict.JE:
        print(ruling.message, file=sys.stderr)
        return BROKEN
    if scored and ruling.points is not None and ruling.verdict is Verdict.AC:
        (feedback / "score.txt").write_text(f"{float(ruling.points)}\n")
    elif scored and ruling.share and ruling.share < 1:
        (feedback / "score_multiplier.txt").write_text(f"{float(ruling.share)}\n")
        return ACCEPTED
    return ACCEPTED if ruling.verdict is Verdict.AC else REJECTED


def _match(comparison: Comparison, folder: Path) -> Ruling:
    with (folder / ANSWER).open("r+b", 0) as answer, (folder / OUTPUT).open("rb", 0) as output:
        mismatch = compare(comparison, answer, output)
        # An answer that lacks its last line break stands for the same with one.
        if mismatch and comparison.name == "exact" and answer.read()[-1:] not in (b"", b"\n"):
            answer.write(b"\n")
            mismatch = compare(comparison, answer, output)
        return Ruling(Verdict.WA, describe(mismatch, answer, output)) if mismatch else Ruling(Verdict.AC)


def _ask(program: Wrapped, folder: Path, talks: bool = False) -> Ruling:
    def read(name: str) -> str | None:
        path = folder / name
        return path.read_bytes().decode(errors="replace") if path.is_file() else None

    protocol = PROTOCOLS[program.protocol]
    with ExitStack() as stack:
        output = folder / OUTPUT if FEEDBACK in protocol.arguments else os.devnull
        done = subprocess.run(
            [*program.argv(), *(protocol.interactor_arguments if talks else protocol.arguments)],
            cwd=folder,
            stdin=None if talks else stack.enter_context(open(output, "rb")),
            stdout=None if talks else subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
    status, stderr = done.returncode, done.stderr.decode(errors="replace")
    if status < 0 or (
        status in (1, 2, 101) and program.exception and re.search(program.exception, stderr, re.M)
    ):
        return Ruling(Verdict.JE, f"it crashed, with the status {status}\n{stderr}")
    return protocol.decide(Reply(status, (done.stdout or b"").decode(errors="replace"), stderr, read))

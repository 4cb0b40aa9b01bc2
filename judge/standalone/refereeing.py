"""Judges an output by the problem's interactor and checkers, which are comparisons or programs."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from pathlib import Path
from shutil import copyfile, copyfileobj
from tempfile import TemporaryDirectory
from typing import Any

from judge.checkers.comparisons import find_mismatch
from judge.checkers.explain import describe
from judge.checkers.protocols import ANSWER, FEEDBACK, INPUT, OUTPUT, PROTOCOLS, Reply, Ruling
from judge.model.verdict import Verdict

ACCEPTED, REJECTED, BROKEN = 42, 43, 1
_HERE = Path(sys.argv[0]).resolve().parent


def rule(interactor: dict[str, Any] | None, checkers: list[dict[str, Any]], scored: bool) -> int:
    given, answer, feedback = map(Path, sys.argv[1:4])
    with TemporaryDirectory(dir=feedback) as name:
        folder = Path(name).resolve()
        (folder / FEEDBACK).mkdir()
        copyfile(given, folder / INPUT)
        copyfile(answer, folder / ANSWER)
        with (folder / OUTPUT).open("wb") as output:
            if not interactor:
                copyfileobj(sys.stdin.buffer, output)
        ruling = _ask(folder, talks=True, **interactor) if interactor else Ruling(Verdict.AC)
        for checker in checkers:
            if ruling.verdict is Verdict.AC:
                ruling = _ask(folder, **checker) if "protocol" in checker else _compare(folder, **checker)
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


def _compare(folder: Path, name: str, tolerance: float) -> Ruling:
    with (folder / ANSWER).open("r+b", 0) as answer, (folder / OUTPUT).open("rb", 0) as output:
        mismatch = find_mismatch(name, answer, output, tolerance)
        # An answer that lacks its last line break stands for the same with one.
        if mismatch and name == "exact" and answer.read()[-1:] not in (b"", b"\n"):
            answer.write(b"\n")
            mismatch = find_mismatch(name, answer, output)
        return Ruling(Verdict.WA, describe(mismatch, answer, output)) if mismatch else Ruling(Verdict.AC)


def _ask(folder: Path, program: str, protocol: str, exception: str, talks: bool = False) -> Ruling:
    """`exception` is the pattern by which the program's language reports an uncaught one."""

    def read(name: str) -> str | None:
        path = folder / name
        return path.read_bytes().decode(errors="replace") if path.is_file() else None

    rules = PROTOCOLS[protocol]
    command = [sys.executable, str(_HERE / program)] if program.endswith(".py") else [str(_HERE / program)]
    if talks:
        done = subprocess.run([*command, *rules.interactor_arguments], cwd=folder, stderr=subprocess.PIPE)
    else:
        with open(folder / OUTPUT if FEEDBACK in rules.arguments else os.devnull, "rb") as stdin:
            done = subprocess.run([*command, *rules.arguments], cwd=folder, stdin=stdin, capture_output=True)
    status, stderr = done.returncode, done.stderr.decode(errors="replace")
    if status < 0 or (status in (1, 2, 101) and exception and re.search(exception, stderr, re.M)):
        return Ruling(Verdict.JE, f"it crashed, with the status {status}\n{stderr}")
    return rules.decide(Reply(status, (done.stdout or b"").decode(errors="replace"), stderr, read))

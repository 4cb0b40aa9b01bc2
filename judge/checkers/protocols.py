"""How checker programs and interactors are called, and what their replies mean."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from judge.model.verdict import Verdict

INPUT, OUTPUT, ANSWER = "input", "user_out", "answer"
FEEDBACK = "feedback/"
NEXT_PASS = FEEDBACK + "nextpass.in"
_NUMBER = r"\s*([+-]?(?:\d{1,300}\.?\d{0,300}|\.\d{1,300})(?:[eE][+-]?\d{1,3})?)\s*"


class Reply(NamedTuple):
    """What a checker that ended by itself left behind."""

    status: int
    stdout: str
    stderr: str
    file: Callable[[str], str | None]
    """Reads a file from its working folder."""
    args: tuple[str, ...] = ()
    """The case's own arguments to it."""


class Ruling(NamedTuple):
    verdict: Verdict
    message: str = ""
    share: Fraction | None = None
    points: Fraction | None = None


class Protocol(NamedTuple):
    arguments: tuple[str, ...]
    """These name files in a checker's working folder. With FEEDBACK, the output comes on stdin."""
    decide: Callable[[Reply], Ruling]
    interactor_arguments: tuple[str, ...] = ()
    solution_file: str | None = None
    """The name under which the checker finds the solution's source."""


def _number(text: str | None) -> Fraction | None:
    match = re.fullmatch(_NUMBER, text or "")
    return Fraction(match[1]) if match else None


def _unexpected(reply: Reply, meaningful: str) -> Ruling:
    return Ruling(Verdict.JE, f"ended with status {reply.status}, where {meaningful}\n{reply.stderr}".strip())


def _part(share: Fraction | None, message: str) -> Ruling:
    if share is None or not 0 <= share <= 1:
        return Ruling(Verdict.JE, f"gave no score within its range\n{message}".strip())
    return Ruling(Verdict.AC if share == 1 else Verdict.WA, message, share)


def _percent(text: str | None, message: str) -> Ruling:
    score = _number(text)
    return _part(None if score is None else score / 100, message)


def _plain(reply: Reply) -> Ruling:
    if reply.status not in (0, 1):
        return _unexpected(reply, "0 accepts and 1 rejects")
    return Ruling(Verdict.WA if reply.status else Verdict.AC, f"{reply.stdout}\n{reply.stderr}".strip())


def _zero_accepts(reply: Reply) -> Ruling:
    return _plain(reply._replace(status=min(reply.status, 1)))


def _testlib(reply: Reply, unit: str = "either") -> Ruling:
    """testlib gives its points no unit. Here they are `points`, `percent`, or `either` that or a fraction."""
    message = reply.stderr.strip()
    # A part's exit status can be that of any other verdict, so the words come first.
    if part := re.match(r"partially correct \((\d{1,9})\)", message):
        return _percent(part[1], message)
    if reply.status == 7:
        given = re.search(r"(?m)^points (\S+)", message)
        score = _number(given[1]) if given else None
        if score is not None and unit == "points":
            return Ruling(Verdict.AC, message, points=score)
        return _part(score / 100 if score and (score > 1 or unit == "percent") else score, message)
    if reply.status == 3:
        return Ruling(Verdict.JE, f"found a fault in the case\n{message}".strip())
    if reply.status not in (0, 1, 2, 4, 8):
        return _unexpected(reply, "0 accepts and 1 or 2 rejects")
    return Ruling(Verdict.WA if reply.status else Verdict.AC, message)


def _hydro(reply: Reply) -> Ruling:
    if order := re.search(r"(?m)^(?:ok |wrong answer )?\s*(status|score)\(\d+\)", reply.stderr):
        return Ruling(Verdict.JE, f"used Hydro's {order[1]}(N) message, which is not supported")
    return _testlib(reply)


def _lemon(reply: Reply) -> Ruling:
    if reply.status:
        return _unexpected(reply, "only 0 is expected")
    score, full = _number(reply.file("score")), Fraction(reply.args[0])
    return _part(None if score is None else score / full, reply.file("message") or "")


def _icpc(reply: Reply, scored_on: tuple[int, ...] = (42,)) -> Ruling:
    """Score files are read only after the statuses in `scored_on`."""
    notes = (reply.file(FEEDBACK + name) for name in ("judgemessage.txt", "teammessage.txt"))
    message = "\n".join(note.strip() for note in notes if note) or reply.stderr.strip()
    if reply.status not in (42, 43):
        return _unexpected(reply, "42 accepts and 43 rejects")
    verdict = Verdict.AC if reply.status == 42 else Verdict.WA
    if reply.status not in scored_on:
        return Ruling(verdict, message)
    points, share = reply.file(FEEDBACK + "score.txt"), reply.file(FEEDBACK + "score_multiplier.txt")
    if points is not None and share is not None:
        return Ruling(Verdict.JE, "wrote both score.txt and score_multiplier.txt")
    if share is not None:
        ruling = _part(_number(share), message)
        return ruling if ruling.verdict is Verdict.JE else ruling._replace(verdict=verdict)
    if points is not None and _number(points) is None:
        return Ruling(Verdict.JE, "wrote a score.txt that holds no number")
    return Ruling(verdict, message, points=_number(points))


def _syzoj(reply: Reply) -> Ruling:
    if reply.status:
        return _unexpected(reply, "only 0 is expected")
    return _percent(reply.stdout, reply.stderr.strip())


def lemon_arguments(points: Fraction) -> tuple[str, ...]:
    """A Lemon checker is told what the case is worth, and where to write."""
    return f"{float(points or 1):g}", "score", "message"


_TESTLIB_FILES = (INPUT, OUTPUT, ANSWER)
_ICPC_FILES = (INPUT, ANSWER, FEEDBACK)

PROTOCOLS = {
    "plain": Protocol(_TESTLIB_FILES, _plain, (INPUT, ANSWER)),
    "testlib": Protocol(_TESTLIB_FILES, _testlib, _TESTLIB_FILES),
    "icpc": Protocol(_ICPC_FILES, _icpc, _ICPC_FILES),
    # The rest serve other judges' formats.
    "icpc pass-fail": Protocol(_ICPC_FILES, partial(_icpc, scored_on=()), _ICPC_FILES),
    "icpc scoring": Protocol(_ICPC_FILES, partial(_icpc, scored_on=(42, 43)), _ICPC_FILES),
    "kattis": Protocol(_ICPC_FILES, partial(_icpc, scored_on=(43,))),
    "testlib points": Protocol(_TESTLIB_FILES, partial(_testlib, unit="points"), _TESTLIB_FILES),
    "testlib percent": Protocol(_TESTLIB_FILES, partial(_testlib, unit="percent"), _TESTLIB_FILES),
    "hydro": Protocol(_TESTLIB_FILES, _hydro, _TESTLIB_FILES, solution_file="user_code"),
    "hustoj": Protocol((INPUT, ANSWER, OUTPUT), _zero_accepts),
    "library checker": Protocol(_TESTLIB_FILES, _zero_accepts),
    "qduoj": Protocol((INPUT, OUTPUT), _zero_accepts),
    "lemon": Protocol(_TESTLIB_FILES, _lemon),
    "syzoj": Protocol((), _syzoj, solution_file="code"),
}

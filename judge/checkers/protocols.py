"""How checker programs and interactors are called, and what their replies mean."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from judge.model.verdict import Verdict

INPUT, OUTPUT, ANSWER = "input", "user_out", "answer"
FEEDBACK = "feedback/"
NEXT_PASS = FEEDBACK + "nextpass.in"


class Reply(NamedTuple):
    """What a checker that ended by itself left behind."""

    status: int
    stdout: str
    stderr: str
    file: Callable[[str], str | None]
    """Reads a file from its working folder."""


class Ruling(NamedTuple):
    verdict: Verdict
    message: str = ""
    share: Fraction | None = None
    points: Fraction | None = None


class Protocol(NamedTuple):
    arguments: tuple[str, ...]
    """For a checker. These name files in its working folder; with FEEDBACK, the output comes on stdin."""
    decide: Callable[[Reply], Ruling]
    interactor_arguments: tuple[str, ...] = ()


def _number(text: str | None) -> Fraction | None:
    match = re.fullmatch(
        r"\s*([+-]?(?:\d{1,300}\.?\d{0,300}|\.\d{1,300})(?:[eE][+-]?\d{1,3})?)\s*", text or ""
    )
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


def _testlib(reply: Reply, absolute_points: bool = False) -> Ruling:
    message = reply.stderr.strip()
    # A part's exit status can be that of any other verdict, so the words come first.
    if part := re.match(r"partially correct \((\d{1,9})\)", message):
        return _percent(part[1], message)
    if reply.status == 7:
        given = re.search(r"(?m)^points (\S+)", message)
        score = _number(given[1]) if given else None
        if absolute_points and score is not None:
            return Ruling(Verdict.AC, message, points=score)
        return _part(score / 100 if score is not None and score > 1 else score, message)
    if reply.status == 3:
        return Ruling(Verdict.JE, f"found a fault in the case\n{message}".strip())
    if reply.status not in (0, 1, 2, 4, 8):
        return _unexpected(reply, "0 accepts and 1 or 2 rejects")
    return Ruling(Verdict.WA if reply.status else Verdict.AC, message)


def _icpc(reply: Reply) -> Ruling:
    notes = (reply.file(FEEDBACK + name) for name in ("judgemessage.txt", "teammessage.txt"))
    message = "\n".join(note.strip() for note in notes if note) or reply.stderr.strip()
    if reply.status not in (42, 43):
        return _unexpected(reply, "42 accepts and 43 rejects")
    if reply.status == 43:
        return Ruling(Verdict.WA, message)
    points, share = reply.file(FEEDBACK + "score.txt"), reply.file(FEEDBACK + "score_multiplier.txt")
    if points is not None and share is not None:
        return Ruling(Verdict.JE, "wrote both score.txt and score_multiplier.txt")
    if share is not None:
        ruling = _part(_number(share), message)
        return ruling if ruling.verdict is Verdict.JE else ruling._replace(verdict=Verdict.AC)
    if points is not None and _number(points) is None:
        return Ruling(Verdict.JE, "wrote a score.txt that holds no number")
    return Ruling(Verdict.AC, message, points=_number(points))


def _scored(decide: Callable[[Reply], Ruling]) -> Callable[[Reply], Ruling]:
    return lambda reply: _unexpected(reply, "only 0 is expected") if reply.status else decide(reply)


_IN_TESTLIB_ORDER = (INPUT, OUTPUT, ANSWER)

PROTOCOLS = {
    "plain": Protocol(_IN_TESTLIB_ORDER, _plain, (INPUT, ANSWER)),
    "testlib": Protocol(_IN_TESTLIB_ORDER, _testlib, _IN_TESTLIB_ORDER),
    "icpc": Protocol((INPUT, ANSWER, FEEDBACK), _icpc, (INPUT, ANSWER, FEEDBACK)),
    # The rest serve other judges' formats.
    "polygon": Protocol(_IN_TESTLIB_ORDER, lambda reply: _testlib(reply, True), _IN_TESTLIB_ORDER),
    "hustoj": Protocol((INPUT, ANSWER, OUTPUT), _zero_accepts),
    "qduoj": Protocol((INPUT, OUTPUT), _zero_accepts),
    "lemon": Protocol(
        (*_IN_TESTLIB_ORDER, "100", "score", "message"),
        _scored(lambda reply: _percent(reply.file("score"), reply.file("message") or "")),
    ),
    "syzoj": Protocol((), _scored(lambda reply: _percent(reply.stdout, reply.stderr.strip()))),
}

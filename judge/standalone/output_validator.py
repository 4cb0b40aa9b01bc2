"""Accepts at once an output that is the answer itself. Importing the comparisons takes four times as long."""

from __future__ import annotations

import os
import stat
import sys

_ACCEPTED, _CHUNK_BYTES = 42, 1 << 20


def main(interactor: dict[str, object] | None, checkers: list[dict[str, object]], scored: bool) -> int:
    only_compares = not interactor and not any("protocol" in checker for checker in checkers)
    if only_compares and _is_the_answer(sys.argv[2]):
        return _ACCEPTED
    from judge.standalone.refereeing import rule

    return rule(interactor, checkers, scored)


def _is_the_answer(path: str) -> bool:
    """Stdin is left unread, which a pipe does not allow."""
    size = os.fstat(0).st_size
    if not stat.S_ISREG(os.fstat(0).st_mode) or size != os.path.getsize(path):
        return False
    with open(path, "rb") as answer:
        for start in range(0, size, _CHUNK_BYTES):
            if os.pread(0, _CHUNK_BYTES, start) != answer.read(_CHUNK_BYTES):
                return False
    return True

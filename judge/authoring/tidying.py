"""Mending the spacing of an input, but only if the problem refuses it as it was typed."""

import re
from collections.abc import Iterator

from judge.authoring.validity import validate
from judge.files.cleaning import cleaned, is_binary
from judge.model.description import InvalidInput
from judge.model.problem import Problem
from judge.running.worker import Worker

_Lines = dict[int, bytes]
"""This holds lines under the numbers that they were typed with."""


def tidied(worker: Worker, problem: Problem, data: bytes) -> bytes:
    """Return the nearest reading that is valid, or raise InvalidInput for a fault beyond spacing."""
    data = cleaned(data)
    try:
        validate(worker, problem, data)
        return data
    except InvalidInput:
        if is_binary(data):
            raise
    typed = dict(enumerate(data.splitlines(), 1))
    refusals: dict[bytes, InvalidInput] = {}
    for lines in _spacings(typed, is_described=problem.description is not None):
        text = b"\n".join(lines.values())
        # An empty last line is usually a slip, but it is also how an empty array or string is written.
        for reading in (text.rstrip(b"\n") + b"\n", text + b"\n", text.rstrip(b"\n") + b"\n\n"):
            if reading in refusals:
                continue
            try:
                validate(worker, problem, reading)
                return reading
            except InvalidInput as refusal:
                refusals[reading] = _as_typed(refusal, lines, typed)
    # The reading that got furthest shows the real fault. A validator names no line, and is asked last.
    raise max(refusals.values(), key=lambda refusal: (not refusal.line, refusal.line, refusal.column))


def _spacings(typed: _Lines, is_described: bool) -> Iterator[_Lines]:
    yield {number: line.rstrip() for number, line in typed.items()}
    if is_described:  # Only a description can tell that the spacing inside means nothing.
        respaced = {number: b" ".join(line.split()) for number, line in typed.items()}
        yield respaced
        yield {number: line for number, line in respaced.items() if line}


def _as_typed(refusal: InvalidInput, lines: _Lines, typed: _Lines) -> InvalidInput:
    """Move the place of a refusal to where the user sees it."""
    if not 1 <= refusal.line <= len(lines):
        return refusal
    number, column = list(lines)[refusal.line - 1], refusal.column
    if lines[number] and lines[number] != typed[number].rstrip():
        *words_before, start_of_word = lines[number][: column - 1].split(b" ")
        word = list(re.finditer(rb"\S+", typed[number]))[len(words_before)]
        column = word.start() + len(start_of_word) + 1
    return InvalidInput(refusal.reason, number, column)

"""From an input as people type or save it to the one that they mean."""

import re
from collections.abc import Iterator
from itertools import islice
from math import inf

from judge.authoring.validity import validate
from judge.files.cleaning import cleaned, is_binary
from judge.model.description import InvalidInput
from judge.model.problem import Problem
from judge.running.worker import Worker

_Origins = list[tuple[int, bytes]]
"""For each line of a reading, the number and text of the line that it was typed as."""


def tidied(worker: Worker, problem: Problem, data: bytes) -> bytes:
    """The nearest reading that is valid. Raises InvalidInput for the first fault that tidying cannot mend."""
    data = cleaned(data)
    try:
        validate(worker, problem, data)
        return data
    except InvalidInput:
        if is_binary(data):
            raise
    refusals = []
    tried = set()
    for reading, origins in _readings(data, is_described=problem.description is not None):
        if reading not in tried:
            tried.add(reading)
            try:
                validate(worker, problem, reading)
                return reading
            except InvalidInput as error:
                refusals.append(_placed(str(error), reading, origins))
    raise InvalidInput(max(refusals, key=lambda refusal: refusal[0])[1])


def _placed(message: str, reading: bytes, origins: _Origins) -> tuple[tuple[float, int], str]:
    """How far a refused reading got, and the message with that place as the user sees it."""
    place = re.match(r"line (\d+), column (\d+)", message)
    if not place:
        return (inf, 0), message
    line, column = int(place[1]), int(place[2])
    if line > len(origins):
        line += origins[-1][0] - len(origins) if origins else 0
    else:
        mended = reading.split(b"\n", line)[line - 1 : line]
        line, typed = origins[line - 1]
        if mended and mended != [typed]:
            column = _column_as_typed(column, mended[0], typed)
    return (line, column), f"line {line}, column {column}{message[place.end() :]}"


def _column_as_typed(column: int, mended: bytes, typed: bytes) -> int:
    """The two lines differ only in their spacing."""
    before = mended[:column].rstrip()
    visible = len(before) - before.count(b" ")
    last = next(islice(re.finditer(rb"\S", typed), max(visible - 1, 0), None), None)
    return last.end() + column - len(before) if last else column


def _readings(data: bytes, is_described: bool) -> Iterator[tuple[bytes, _Origins]]:
    lines = [line.rstrip() for line in data.splitlines()]
    origins = list(enumerate(lines, 1))
    yield from ((reading, origins) for reading in _endings(lines))
    # Only a description can tell that the spacing inside means nothing.
    if is_described:
        lines = [b" ".join(line.split()) for line in lines]
        yield from ((reading, origins) for reading in _endings(lines))
        filled = [origin for origin in origins if origin[1]]
        yield from ((reading, filled) for reading in _endings([line for line in lines if line]))


def _endings(lines: list[bytes]) -> Iterator[bytes]:
    """An empty last line is usually a slip, but it is also how an empty array or string is written."""
    text = b"\n".join(lines)
    bare = text.rstrip(b"\n")
    yield bare + b"\n" if bare else b""
    yield text + b"\n"
    yield bare + b"\n\n"

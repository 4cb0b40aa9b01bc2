"""From an input as people type or save it to the one that they mean."""

from codecs import BOM_UTF8
from collections.abc import Iterator

from judge.authoring.validity import validate
from judge.grading.session import Job
from judge.model.description import InvalidInput
from judge.model.problem import Problem


def as_saved(data: bytes) -> bytes:
    """Without a byte order mark, and with LF after each line. Binary data stays as it is."""
    if b"\0" in data:
        return data
    return b"".join(line + b"\n" for line in data.removeprefix(BOM_UTF8).splitlines())


def tidied(job: Job, problem: Problem, data: bytes) -> bytes:
    """The nearest reading that is valid. Raises InvalidInput, with the places as the user sees them."""
    errors = []
    tried = set()
    for reading in _readings(data, is_described=problem.description is not None):
        if reading not in tried:
            tried.add(reading)
            try:
                validate(job, problem, reading)
                return reading
            except InvalidInput as error:
                errors.append(error)
    raise errors[0]


def _readings(data: bytes, is_described: bool) -> Iterator[bytes]:
    if b"\0" in data:
        yield data
        return
    lines = [line.rstrip() for line in data.removeprefix(BOM_UTF8).splitlines()]
    yield from _endings(lines)
    # Only a description can tell that the spacing inside means nothing.
    if is_described:
        lines = [b" ".join(line.split()) for line in lines]
        yield from _endings(lines)
        yield from _endings([line for line in lines if line])


def _endings(lines: list[bytes]) -> Iterator[bytes]:
    """An empty last line is usually a slip, but it is also how an empty array or string is written."""
    text = b"\n".join(lines)
    bare = text.rstrip(b"\n")
    yield bare + b"\n" if bare else b""
    yield text + b"\n"
    yield bare + b"\n\n"

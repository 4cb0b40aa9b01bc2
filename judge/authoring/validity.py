"""Whether an input obeys the problem's description and its validators, and mending its spacing if not."""

import re
from collections.abc import Iterator

from judge.authoring.context import typical_case
from judge.files.cleaning import cleaned, is_binary
from judge.judging.helpers import run_helper
from judge.model.description import InvalidInput
from judge.model.problem import Case, Problem
from judge.running.worker import Worker

_LINES_OF_REASON = 4
_Lines = dict[int, bytes]
"""This holds lines under the numbers that they were typed with."""


def can_validate(problem: Problem) -> bool:
    return bool(problem.authoring.description or problem.authoring.validators)


def _validate(worker: Worker, problem: Problem, data: bytes) -> None:
    """Raise InvalidInput unless all agree."""
    if problem.authoring.description:
        problem.authoring.description.validate(data)
    run_validators(worker, problem, data)


def passes_validators(worker: Worker, problem: Problem, data: bytes) -> bool:
    """This is for an input that is known to obey the description."""
    try:
        run_validators(worker, problem, data)
    except InvalidInput:
        return False
    return True


def run_validators(worker: Worker, problem: Problem, data: bytes, case: Case | None = None) -> None:
    """Raise InvalidInput for the first that refuses. They get the arguments of the case."""
    args = (case or typical_case(problem)).validator_args or {}
    for validator in problem.authoring.validators:
        name = validator.source.path.name
        run = run_helper(worker, problem, validator.source, data, args.get(name, args.get("*", ())))
        if run.execution.exceeded:
            run.checked_output()  # This raises an error that names the limit.
        if run.execution.status not in validator.valid_statuses:
            said = run.stderr.strip() or run.output.decode(errors="replace").strip()
            lines = [line[:500] for line in said.splitlines()[-_LINES_OF_REASON:]]
            reason = "\n".join(lines) or f"it ended with status {run.execution.status}"
            gap = "\n" if len(lines) > 1 else " "
            raise InvalidInput(f"{name} refuses it:{gap}{reason}")


def tidied(worker: Worker, problem: Problem, data: bytes) -> bytes:
    """Return the nearest reading that is valid, or raise InvalidInput for a fault beyond spacing."""
    data = cleaned(data)
    try:
        _validate(worker, problem, data)
        return data
    except InvalidInput:
        if is_binary(data):
            raise
    typed = dict(enumerate(data.splitlines(), 1))
    refusals: dict[bytes, InvalidInput] = {}
    for lines in _spacings(typed, is_described=problem.authoring.description is not None):
        text = b"\n".join(lines.values())
        # An empty last line is usually a slip, but it is also how an empty array or string is written.
        for reading in (text.rstrip(b"\n") + b"\n", text + b"\n", text.rstrip(b"\n") + b"\n\n"):
            if reading in refusals:
                continue
            try:
                _validate(worker, problem, reading)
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

"""The inputs and answers that a user hands to `judge add`."""

import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from judge.files.cleaning import refuse_utf16
from judge.files.names import case_role
from judge.model.errors import JudgeError
from judge.model.limits import MIB, format_size

LARGEST_OFFER = 256 * MIB


class Offer(NamedTuple):
    origin: str
    """Where it came from, for messages."""
    data: bytes
    answer: bytes | None = None
    wish: str = ""
    """The name that its file suggests."""


def read_offers(files: Sequence[str], answer_file: str | None) -> list[Offer]:
    """`-` is stdin. A file named as the answer of another, as a glob gives them, is taken as that."""
    if [*files, answer_file].count("-") > 1:
        raise JudgeError("stdin can be read only once; put the input or the answer in a file")
    roles = {file: case_role(Path(file).name) or ("input", Path(file).stem) for file in files}
    answers = {(Path(file).parent, stem): file for file, (role, stem) in roles.items() if role == "answer"}
    inputs = {file: (Path(file).parent, stem) for file, (role, stem) in roles.items() if role == "input"}
    for stray in sorted(answers.keys() - inputs.values()):
        raise JudgeError(f"{answers[stray]} is named like an answer, and its input is not given")
    if answer_file and (len(inputs) > 1 or answers):
        raise JudgeError("--answer goes with exactly one input")
    offers = []
    for file, key in inputs.items():
        origin, own_answer = "stdin" if file == "-" else file, answer_file or answers.get(key)
        if not (data := _read(file)):
            raise JudgeError(f"{origin} is empty, so there is nothing to add")
        offers.append(Offer(origin, data, _read(own_answer) if own_answer else None, key[1]))
    return offers


def _read(file: str) -> bytes:
    with nullcontext(sys.stdin.buffer) if file == "-" else open(file, "rb") as stream:
        data = stream.read(LARGEST_OFFER + 1)
    if len(data) > LARGEST_OFFER:
        raise JudgeError(f"{file} is larger than {format_size(LARGEST_OFFER)}, the limit for adding")
    refuse_utf16(data[:64], "stdin" if file == "-" else file)
    return data

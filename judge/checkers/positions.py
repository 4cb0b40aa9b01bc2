"""Finding a place in a large output without holding it. What is counted is counted from `start`."""

import re
from itertools import islice
from typing import BinaryIO, NamedTuple

from judge.checkers.streams import WHITESPACE
from judge.files.streams import CHUNK_BYTES, chunks, read_at


class Position(NamedTuple):
    line: int
    """Lines count from 1, and columns from 0."""
    column: int = 0


def token_start_before(file: BinaryIO, offset: int) -> int:
    """The start of a token that ends before the offset, from which a comparison can resume; or 0."""
    start = max(0, offset - CHUNK_BYTES)
    window = read_at(file, start, offset - start)
    # The x stands for the token at the offset, which may go on differently in the other file.
    parts = (window + b"x").rsplit(None, 2)
    if len(parts) < 3:
        return 0
    return start + window.index(parts[1], len(parts[0]))


def of_visible_byte(file: BinaryIO, start: int, number: int) -> int:
    """The offset of the byte that has so many others before it, whitespace aside; or the end."""
    for chunk in chunks(file, start):
        visible = len(chunk.translate(None, WHITESPACE))
        if number < visible:
            return start + next(islice(re.finditer(rb"\S", chunk), number, None)).start()
        number -= visible
        start += len(chunk)
    return start


def of_token(file: BinaryIO, start: int, number: int) -> int:
    """The offset of the token that has so many others before it; or the end."""
    in_token = False
    for chunk in chunks(file, start):
        number += in_token and not chunk[:1].isspace()
        tokens = len(chunk.split())
        if number < tokens:
            return start + next(islice(re.finditer(rb"\S+", chunk), number, None)).start()
        number -= tokens
        start += len(chunk)
        in_token = not chunk[-1:].isspace()
    return start


def place_of(file: BinaryIO, offset: int) -> Position:
    line, line_start, position = 1, 0, 0
    for chunk in chunks(file):
        chunk = chunk[: offset - position]
        if (last := chunk.rfind(b"\n")) >= 0:
            line += chunk.count(b"\n")
            line_start = position + last + 1
        position += len(chunk)
        if position >= offset:
            break
    return Position(line, offset - line_start)


def of_line(file: BinaryIO, start: int, number: int) -> int:
    """The offset of the line that has so many line breaks before it; or the end."""
    for chunk in chunks(file, start):
        if number <= (newlines := chunk.count(b"\n")):
            return start + len(chunk) - len(chunk.split(b"\n", number)[-1])
        number -= newlines
        start += len(chunk)
    return start

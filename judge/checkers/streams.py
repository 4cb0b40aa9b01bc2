"""Views of an output, chunk by chunk, in which only the differences that matter are left."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import chain
from typing import AnyStr

from judge.files.streams import CHUNK_BYTES

WHITESPACE = b" \t\n\v\f\r"
_BLANKS_TO_SPACES = bytes.maketrans(b"\t\v\f\r", b"    ")
_WHITESPACE_TO_SPACES = bytes.maketrans(WHITESPACE, b" " * len(WHITESPACE))


def shared_length(left: AnyStr, right: AnyStr) -> int:
    low, high = 0, min(len(left), len(right))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if left[low:middle] == right[low:middle] else (low, middle - 1)
    return low


def first_difference(left: Iterable[bytes], right: Iterable[bytes]) -> int | None:
    """The length of what two streams share, or None if they are equal. Their chunks need not line up."""
    lefts, rights = filter(None, left), filter(None, right)
    a = b = b""
    offset = 0
    while True:
        a, b = a or next(lefts, b""), b or next(rights, b"")
        if not a or not b:
            return offset if a or b else None
        size = min(len(a), len(b))
        if not a.startswith(b[:size]):
            return offset + shared_length(a, b)
        offset += size
        a, b = a[size:], b[size:]


def evenly_spaced(chunks: Iterable[bytes], keep_lines: bool) -> Iterator[bytes]:
    """Yields the tokens with one space, or else their line breaks, between them."""
    newlines, spaced, started = 0, False, False
    for chunk in chunks:
        chunk = chunk.translate(_BLANKS_TO_SPACES if keep_lines else _WHITESPACE_TO_SPACES)
        body = chunk.strip()
        lead = len(chunk) - len(chunk.lstrip())
        newlines += chunk.count(b"\n", 0, lead)
        spaced = spaced or lead > 0
        if not body:
            continue
        if spaced and started and not newlines:
            yield b" "
        while newlines:
            yield b"\n" * min(newlines, CHUNK_BYTES)
            newlines = max(0, newlines - CHUNK_BYTES)
        end = lead + len(body)
        newlines, spaced, started = chunk.count(b"\n", end), end < len(chunk), True
        if b" " in body:
            while b"  " in body:
                body = body.replace(b"  ", b" ")
            if b"\n" in body:
                body = body.replace(b" \n", b"\n").replace(b"\n ", b"\n")
        yield body


def trimmed_lines(chunks: Iterable[bytes], blanks: bytes) -> Iterator[bytes]:
    """Drops these blanks at the end of each line, and the empty lines at the end."""
    held: list[bytes] = []
    for chunk in chunks:
        body = chunk.rstrip(blanks + b"\n")
        if body:
            text = b"".join([*held, body])
            held = []
            if any(bytes([blank, 10]) in text for blank in blanks):
                text = b"\n".join([line.rstrip(blanks) for line in text.split(b"\n")])
            yield text
        held.append(chunk[len(body) :])


def spacing_only(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Reduces each token to one letter."""
    in_token = False
    for chunk in chunks:
        skeleton = re.sub(rb"\S+", b"x", chunk)
        yield skeleton.removeprefix(b"x") if in_token else skeleton
        in_token = skeleton.endswith(b"x")


def token_batches(chunks: Iterable[bytes]) -> Iterator[list[bytes]]:
    """A token longer than a chunk stands as its digest."""
    partial, digest = b"", None
    for chunk in filter(None, chain(chunks, [b" "])):
        tokens = chunk.split()
        if partial or digest:
            partial += tokens.pop(0) if not chunk[:1].isspace() else b""
            if digest or len(partial) > CHUNK_BYTES:
                digest = digest or sha256()
                digest.update(partial)
                partial = b""
            if not tokens and not chunk[-1:].isspace():
                continue
            tokens.insert(0, b"#" + digest.hexdigest().encode() if digest else partial)
            partial, digest = b"", None
        if not chunk[-1:].isspace():
            partial = tokens.pop()
        if tokens:
            yield tokens

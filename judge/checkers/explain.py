"""Putting a mismatch into words."""

from typing import BinaryIO
from unicodedata import normalize

from judge.checkers import positions, streams
from judge.checkers.comparisons import Mismatch, find_mismatch
from judge.files.streams import chunks, excerpt_text, read_at, size_of


def describe(mismatch: Mismatch, expected: BinaryIO, got: BinaryIO) -> str:
    """Says in one line what is wrong."""
    if not size_of(got):
        return "no output"
    if find_mismatch("tokens", expected, got) is None:
        return "differs only in spacing or line breaks"
    if find_mismatch("tokens_in_any_case", expected, got) is None:
        lines = (streams.evenly_spaced(map(bytes.lower, chunks(file)), True) for file in (expected, got))
        if mismatch.by_line and streams.first_difference(*lines) is not None:
            return "differs only in letter case and spacing"
        return "differs only in letter case"
    wanted, found = _token_at(expected, mismatch.expected_at), _token_at(got, mismatch.got_at)
    line = positions.place_of(expected, mismatch.expected_at).line
    got_line = positions.place_of(got, mismatch.got_at).line
    if not found:
        return f"the output ends early: line {line} should have {wanted or 'more'}"
    if not wanted:
        return f"line {got_line}: extra output {found}"
    if mismatch.by_line and line != got_line:
        if line < got_line:
            return f"line {line}: expected {wanted}, got the end of the line"
        return f"line {got_line}: expected the end of the line, got {found}"
    return f"line {got_line}: expected {wanted}, got {found}{_code_points(wanted, found)}"


def _code_points(wanted: str, found: str) -> str:
    """Spells out two tokens that may look alike, as with a Latin and a Cyrillic a."""
    at = streams.shared_length(wanted, found)
    pair = wanted[at : at + 1] + found[at : at + 1]
    is_mixed = len(pair) == 2 and pair[0].isascii() != pair[1].isascii() and len(wanted) == len(found)
    if is_mixed or (pair and normalize("NFKC", wanted) == normalize("NFKC", found)):
        return f", that is {wanted[1:-1]!a} and {found[1:-1]!a}"
    return ""


def _token_at(file: BinaryIO, offset: int) -> str:
    """The token round the offset, or else the next, cut short and in quotes. It is empty at the end."""
    reach = 24
    before = read_at(file, max(0, offset - reach), min(offset, reach))
    after = read_at(file, offset, reach + 1)
    head = (before + b"x").split()[-1][:-1]
    if not head and after[:1].isspace():
        after = read_at(file, positions.of_visible_byte(file, offset, 0), reach + 1)
    tail = (b"x" + after).split()[0][1:]
    text = excerpt_text(head + tail[:reach], len(head) == reach, len(tail) > reach)
    if len(head) == reach:
        text = f"…{text}"
    if len(tail) > reach:
        text += "…"
    return f"'{text}'" if text else ""

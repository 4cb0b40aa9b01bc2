"""The built-in comparisons. Each says where an output first departs from the answer, if it does."""

from __future__ import annotations

from codecs import iterdecode
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from hashlib import sha256
from typing import Any, BinaryIO, NamedTuple

from judge.checkers import positions, streams
from judge.checkers.numbers import Tolerance
from judge.files.streams import chunks, read_at
from judge.model.errors import JudgeError

View = Callable[[Iterable[bytes]], Iterable[bytes]]
_TOLERANCE_FLAGS = {
    "float_tolerance": ("absolute", "relative"),
    "float_absolute_tolerance": ("absolute",),
    "float_relative_tolerance": ("relative",),
}


class Mismatch(NamedTuple):
    expected_at: int
    got_at: int
    by_line: bool = True
    """Whether line N of the output is meant to match line N of the answer."""


def _lower(stream: Iterable[bytes]) -> Iterator[bytes]:
    return map(bytes.lower, stream)


def _folded(stream: Iterable[bytes]) -> Iterator[bytes]:
    for text in iterdecode(stream, "utf-8", "surrogateescape"):
        yield text.casefold().encode(errors="surrogateescape")


_VIEWS: dict[str, View] = {
    "lines": partial(streams.evenly_spaced, keep_lines=True),
    "tokens": partial(streams.evenly_spaced, keep_lines=False),
    "layout": partial(streams.trimmed_lines, blanks=b" \t\r"),
    "caseless": lambda stream: streams.evenly_spaced(_folded(stream), keep_lines=True),
    # The rest serve other judges' formats.
    "tokens_in_any_case": lambda stream: streams.evenly_spaced(_lower(stream), keep_lines=False),
    "exact_lines": partial(streams.trimmed_lines, blanks=b"\r"),
}


def find_mismatch(
    name: str, expected: BinaryIO, got: BinaryIO, tolerance: float = 0.0, flags: Sequence[str] = ()
) -> Mismatch | None:
    shared = streams.first_difference(chunks(expected), chunks(got))
    if shared is None:
        return None
    if name == "exact":
        return Mismatch(shared, shared)
    start = positions.token_start_before(expected, shared)
    if name in _VIEWS:
        return _compare_views(name, expected, got, start)
    if name == "unordered_tokens":
        return None if _token_sum(expected) == _token_sum(got) else Mismatch(shared, shared)
    if name == "icpc":
        return _compare_as_icpc(IcpcFlags.read(flags), expected, got, start, shared)

    if name == "float":
        rule = Tolerance(tolerance, tolerance, exact_integers=True)
    else:
        tolerance += 1e-15  # As testlib does.
        rule = Tolerance(tolerance, tolerance if name == "reals" else 0, as_doubles=True)
    return _compare_tokens(rule, iter, expected, got, start)


def _compare_views(name: str, expected: BinaryIO, got: BinaryIO, start: int) -> Mismatch | None:
    view = _VIEWS[name]
    shared = streams.first_difference(view(chunks(expected, start)), view(chunks(got, start)))
    if shared is None:
        return None
    visible = 0
    for piece in view(chunks(expected, start)):
        visible += len(piece[:shared].translate(None, streams.WHITESPACE))
        if (shared := shared - len(piece)) <= 0:
            break
    expected_at = got_at = start
    if visible:
        expected_at = positions.of_visible_byte(expected, start, visible - 1) + 1
        got_at = positions.of_visible_byte(got, start, visible - 1) + 1
    # Between tokens, the difference is the next token.
    if not visible or not (read_at(expected, expected_at, 1) + read_at(got, got_at, 1)).strip():
        expected_at = positions.of_visible_byte(expected, expected_at, 0)
        got_at = positions.of_visible_byte(got, got_at, 0)
    return Mismatch(expected_at, got_at, by_line=not name.startswith("tokens"))


def _compare_tokens(
    rule: Tolerance, view: View, expected: BinaryIO, got: BinaryIO, start: int
) -> Mismatch | None:
    lefts, rights = (streams.token_batches(view(chunks(file, start))) for file in (expected, got))
    left: list[bytes] = []
    right: list[bytes] = []
    passed = 0
    while True:
        left, right = left or next(lefts, []), right or next(rights, [])
        if not left and not right:
            return None
        size = min(len(left), len(right))
        refused = rule.first_refused(left[:size], right[:size]) if size else 0
        if refused is not None:
            expected_at = positions.of_token(expected, start, passed + refused)
            return Mismatch(expected_at, positions.of_token(got, start, passed + refused), by_line=False)
        passed += size
        left, right = left[size:], right[size:]


def _token_sum(file: BinaryIO) -> int:
    batches = streams.token_batches(chunks(file))
    return sum(int.from_bytes(sha256(token).digest(), "big") for batch in batches for token in batch)


class IcpcFlags(NamedTuple):
    """The arguments of the ICPC format's default output validator."""

    case_sensitive: bool = False
    space_change_sensitive: bool = False
    absolute: float | None = None
    relative: float | None = None

    @staticmethod
    def read(flags: Sequence[str]) -> IcpcFlags:
        fields: dict[str, Any] = {}
        words = iter(flags)
        for word in words:
            if word in ("case_sensitive", "space_change_sensitive"):
                fields[word] = True
            elif word in _TOLERANCE_FLAGS:
                try:
                    fields |= dict.fromkeys(_TOLERANCE_FLAGS[word], float(next(words, "")))
                except ValueError:
                    raise JudgeError(f"the validator flag '{word}' needs a number after it") from None
            else:
                raise JudgeError(f"the default output validator has no flag '{word}'")
        return IcpcFlags(**fields)


def _compare_as_icpc(
    flags: IcpcFlags, expected: BinaryIO, got: BinaryIO, start: int, shared: int
) -> Mismatch | None:
    if flags.absolute is None and flags.relative is None:
        name = "tokens" if flags.case_sensitive else "tokens_in_any_case"
        mismatch = _compare_views(name, expected, got, start)
    else:
        rule = Tolerance(flags.absolute or 0, flags.relative or 0, as_doubles=True)
        mismatch = _compare_tokens(rule, iter if flags.case_sensitive else _lower, expected, got, start)
    if mismatch is None and flags.space_change_sensitive:
        spacings = (streams.spacing_only(chunks(file, start)) for file in (expected, got))
        if streams.first_difference(*spacings) is not None:
            return Mismatch(shared, shared)
    return mismatch

"""The built-in comparisons. Each says where an output first departs from the answer, if it does."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import BinaryIO, NamedTuple

from judge.checkers import positions, streams
from judge.files.streams import chunks, read_at
from judge.model.errors import JudgeError
from judge.model.problem import Comparison

View = Callable[[Iterable[bytes]], Iterable[bytes]]


class Mismatch(NamedTuple):
    expected_at: int
    got_at: int
    by_line: bool = True
    """Whether line N of the output is meant to match line N of the answer."""


def _lower(stream: Iterable[bytes]) -> Iterator[bytes]:
    return map(bytes.lower, stream)


def _tokens(stream: Iterable[bytes]) -> Iterator[bytes]:
    return streams.evenly_spaced(stream, keep_lines=False)


_VIEWS: dict[str, View] = {
    "lines": partial(streams.evenly_spaced, keep_lines=True),
    "tokens": _tokens,
    # The rest serve other judges' formats.
    "tokens_in_any_case": lambda stream: _tokens(_lower(stream)),
    "trimmed_lines": partial(streams.trimmed_lines, blanks=b" \t\r"),
    "exact_lines": partial(streams.trimmed_lines, blanks=b"\r"),
}


def compare(
    comparison: Comparison, expected: BinaryIO, got: BinaryIO, flags: Sequence[str] = ()
) -> Mismatch | None:
    return find_mismatch(comparison.name, expected, got, comparison.tolerance, flags)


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
    from judge.checkers.numbers import Tolerance

    if name == "float":
        rule = Tolerance(tolerance, tolerance, exact_integers=True)
    else:
        tolerance += 1e-15  # As testlib does.
        rule = Tolerance(tolerance, tolerance if name == "reals" else 0, as_doubles=True)
    return _compare_tokens(rule.first_refused, iter, expected, got, start)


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
    files = (expected, got)
    places = [positions.of_visible_byte(file, start, visible - 1) + 1 if visible else start for file in files]
    # Between tokens, the difference is the next token.
    if not visible or not any(read_at(file, at, 1).strip() for file, at in zip(files, places, strict=True)):
        places = [positions.of_visible_byte(file, at, 0) for file, at in zip(files, places, strict=True)]
    return Mismatch(places[0], places[1], by_line=name.endswith("lines"))


def _compare_tokens(
    first_refused: Callable[[list[bytes], list[bytes]], int | None],
    view: View,
    expected: BinaryIO,
    got: BinaryIO,
    start: int,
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
        refused = first_refused(left[:size], right[:size]) if size else 0
        if refused is not None:
            expected_at, got_at = (
                positions.of_token(file, start, passed + refused) for file in (expected, got)
            )
            return Mismatch(expected_at, got_at, by_line=False)
        passed += size
        left, right = left[size:], right[size:]


def _token_sum(file: BinaryIO) -> int:
    from hashlib import sha256

    batches = streams.token_batches(chunks(file))
    return sum(int.from_bytes(sha256(token).digest(), "big") for batch in batches for token in batch)


class IcpcFlags(NamedTuple):
    """The arguments of the ICPC format's default output validator."""

    case_sensitive: bool = False
    space_change_sensitive: bool = False
    absolute: float | None = None
    relative: float | None = None

    @staticmethod
    def read(flags: Sequence[str]) -> "IcpcFlags":
        read = IcpcFlags()
        words = iter(flags)
        for word in words:
            if word == "case_sensitive":
                read = read._replace(case_sensitive=True)
            elif word == "space_change_sensitive":
                read = read._replace(space_change_sensitive=True)
            elif word in ("float_tolerance", "float_absolute_tolerance", "float_relative_tolerance"):
                try:
                    tolerance = float(next(words, ""))
                except ValueError:
                    raise JudgeError(f"the validator flag '{word}' needs a number after it") from None
                read = read if "relative" in word else read._replace(absolute=tolerance)
                read = read if "absolute" in word else read._replace(relative=tolerance)
            else:
                raise JudgeError(f"the default output validator has no flag '{word}'")
        return read


def _compare_as_icpc(
    flags: IcpcFlags, expected: BinaryIO, got: BinaryIO, start: int, shared: int
) -> Mismatch | None:
    if flags.absolute is None and flags.relative is None:
        mismatch = _compare_views(
            "tokens" if flags.case_sensitive else "tokens_in_any_case", expected, got, start
        )
    else:
        from judge.checkers.numbers import Tolerance

        rule = Tolerance(flags.absolute or 0, flags.relative or 0, as_doubles=True)
        mismatch = _compare_tokens(
            rule.first_refused, iter if flags.case_sensitive else _lower, expected, got, start
        )
    if mismatch is None and flags.space_change_sensitive:
        spacings = (streams.spacing_only(chunks(file, start)) for file in (expected, got))
        if streams.first_difference(*spacings) is not None:
            return Mismatch(shared, shared)
    return mismatch

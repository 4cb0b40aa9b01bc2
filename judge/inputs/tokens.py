"""Single values, and why one is refused. Runs on Python 3.9, as part of the exported validator."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING, Any

from judge.inputs.expressions import MOST_DIGITS, Scope, bound, decimal
from judge.inputs.items import Choice, Range, Word

if TYPE_CHECKING:
    from judge.inputs.items import Kind

_WHOLE_NUMBER = re.compile(rb"0|-?[1-9][0-9]{0,%d}" % MOST_DIGITS)
_NAMED_BYTES = {b" ": "a space", b"\t": "a tab", b"\r": "a carriage return", b"": "the end of the line"}


class Mismatch(Exception):
    """What was expected in place of a token, or of the character at `offset` in it."""

    def __init__(self, expected: str, found: bytes, offset: int = 0, remark: str = "") -> None:
        super().__init__(expected)
        self.expected = expected
        self.found = shown(found) + remark
        self.offset = offset


def shown(text: bytes) -> str:
    """In quotes, cut short, and with nothing that a terminal would act on."""
    if text in _NAMED_BYTES:
        return _NAMED_BYTES[text]
    return json.dumps(text[:40].decode(errors="replace") + "..." * (len(text) > 40))


def written(value: Any) -> str:
    return str(value) if isinstance(value, (int, str)) else format(value, "f")


def real_pattern(decimals: int) -> bytes:
    return rb"(?!-0(?:\.0*)?(?![0-9.]))-?(?:0|[1-9][0-9]{0,%d})(?:\.[0-9]{1,%d})?" % (MOST_DIGITS, decimals)


def expectation(kind: Kind, scope: Scope) -> str:
    if isinstance(kind, Choice):
        return "one of " + ", ".join(map(str, kind.options[:20])) + ", ..." * (len(kind.options) > 20)
    limits = kind.length if isinstance(kind, Word) else kind
    low, high = written(bound(limits.low, scope)), written(bound(limits.high, scope))
    if isinstance(kind, Word):
        return f"a word of length {low}" + (f" to {high}" if low != high else "")
    if kind.decimals:
        return f"a number from {low} to {high} with at most {kind.decimals} decimals"
    return f"a whole number from {low} to {high}" if low != high else low


def check_chars(token: bytes, chars: str) -> None:
    offset = len(token) - len(token.lstrip(chars.encode()))
    if offset < len(token):
        found = token[offset : offset + 4].decode(errors="replace")[0]
        raise Mismatch(f"one of {json.dumps(chars)}", found.encode(), offset)


def read_token(token: bytes, kind: Kind, scope: Scope) -> Any:
    if isinstance(kind, Range):
        return _read_number(token, kind, scope)
    if isinstance(kind, Word):
        check_chars(token, kind.chars)
        if bound(kind.length.low, scope) <= len(token) <= bound(kind.length.high, scope):
            return token.decode()
        raise Mismatch(expectation(kind, scope), token, remark=f" of length {len(token)}" if token else "")
    for option in kind.options:
        if str(option).encode() == token:
            return option
    raise Mismatch(expectation(kind, scope), token)


def _read_number(token: bytes, kind: Range, scope: Scope) -> Any:
    remark = ""
    if re.fullmatch(real_pattern(kind.decimals), token) if kind.decimals else _WHOLE_NUMBER.fullmatch(token):
        value = decimal(token.decode()) if kind.decimals else int(token)
        if bound(kind.low, scope) <= value <= bound(kind.high, scope):
            return value
    elif re.match(rb"\+[0-9]|-?0[0-9]|-0(\.0+)?$", token):
        remark = " (write it with no '+', leading zero or '-0')"
    raise Mismatch(expectation(kind, scope), token, remark=remark)

"""Many values at once, at the speed of C. Runs on Python 3.9, as part of the exported validator.

These functions only accept. On None the reader goes token by token, and finds what is wrong and where.
"""

from __future__ import annotations

import json
import operator
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from judge.inputs.expressions import Expression, Scope, bound, evaluate
from judge.inputs.items import Choice, Range, Word
from judge.inputs.tokens import real_pattern

if TYPE_CHECKING:
    from judge.inputs.items import Kind

_TO_COMMAS = bytes.maketrans(b" \n", b",,")
_ALL_BUT_GAPS = bytes(byte for byte in range(33, 127))


def parse_rows(lines: list[bytes], columns: int, kinds: Sequence[Kind]) -> list[Any] | None:
    """The values row by row, if all are well formed. The kinds take turns; their limits are not checked."""
    text = b"\n".join(lines)
    count = len(lines) * columns
    if not 0 < count <= len(text):
        return None
    if text.translate(None, _ALL_BUT_GAPS) + b"\n" != (b" " * (columns - 1) + b"\n") * len(lines):
        return None
    if all(isinstance(kind, Range) and not kind.decimals for kind in kinds):
        return _whole_numbers(text)
    values: list[Any] = text.decode().split()
    if len(values) != count:
        return None
    for index, kind in enumerate(kinds):
        column = _parse_column(values[index :: len(kinds)], kind)
        if column is None:
            return None
        values[index :: len(kinds)] = column
    return values


def _whole_numbers(text: bytes) -> list[Any] | None:
    # JSON spells whole numbers as strictly as we do, but for -0, and parses them faster than int().
    if text.translate(None, b"0123456789- \n") or (b"-" in text and b"-0" in text):
        return None
    try:
        numbers: list[int] = json.loads(b"[%b]" % text.translate(_TO_COMMAS))
    except ValueError:
        return None
    return numbers


def _parse_column(tokens: list[str], kind: Kind) -> list[Any] | None:
    if isinstance(kind, Choice):
        options = {str(option): option for option in kind.options}
        return list(map(options.__getitem__, tokens)) if options.keys() >= set(tokens) else None
    text = " ".join(tokens).encode()
    if isinstance(kind, Word):
        return None if text.translate(None, kind.chars.encode() + b" ") else tokens
    if not kind.decimals:
        return _whole_numbers(text)
    if re.search(rb" (?!%b )(?!$)" % real_pattern(kind.decimals), b" %b " % text):
        return None
    from decimal import Decimal

    return list(map(Decimal, tokens))


def all_within(values: list[Any], kind: Kind, scope: Scope) -> bool:
    """A limit that uses a list from the scope applies element by element."""
    if isinstance(kind, Choice):
        return True
    if isinstance(kind, Word):
        return all_within(list(map(len, values)), kind.length, scope)
    return _limited(values, kind.low, scope, upper=False) and _limited(values, kind.high, scope, upper=True)


def _limited(values: list[Any], expression: Expression, scope: Scope, upper: bool) -> bool:
    limits = evaluate(expression, scope)
    if isinstance(limits, list):
        return all(map(operator.le if upper else operator.ge, values, limits))
    limit = bound(expression, scope)
    return bool(max(values) <= limit if upper else min(values) >= limit)

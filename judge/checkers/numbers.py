"""Comparing tokens as numbers, within a tolerance."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from itertools import compress, count, repeat
from operator import gt, mul, ne, sub
from typing import NamedTuple

_NUMBER = re.compile(rb"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?")
_INTEGER = re.compile(rb"[+-]?\d+")
_NOT_FINITE = re.compile(rb"(?i)[+-]?nan|\+?(-?inf)(?:inity)?")
_EXACT = Context(prec=100, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])
# Doubles settle a pair only when it is inside the bound by far more than they could be off.
_SURELY = 0.99
_ROUNDING = 1e-13


class Tolerance(NamedTuple):
    absolute: float
    relative: float
    exact_integers: bool = False
    as_doubles: bool = False
    """Other judges round to doubles first, which moves the bound by a hair. Ours works on the decimals."""

    def first_refused(self, expected: list[bytes], got: list[bytes]) -> int | None:
        """The index of the first pair that is too far apart. The lists have the same length."""
        if expected == got:
            return None
        suspects = self._in_doubt(expected, got)
        if suspects is None:
            differing = list(compress(count(), map(ne, expected, got)))
            among = self._in_doubt([expected[at] for at in differing], [got[at] for at in differing])
            suspects = differing if among is None else (differing[at] for at in among)
        return next((at for at in suspects if not self.accepts(expected[at], got[at])), None)

    def accepts(self, expected: bytes, got: bytes) -> bool:
        if expected == got:
            return True
        if not (_NUMBER.fullmatch(expected) and _NUMBER.fullmatch(got)):
            left, right = _NOT_FINITE.fullmatch(expected), _NOT_FINITE.fullmatch(got)
            if self.as_doubles or not left or not right:
                return False
            return (left[1] or b"").lower() == (right[1] or b"").lower()
        if self.as_doubles:
            answer = float(expected)
            error = abs(float(got) - answer)
            return error < float("inf") and (error <= self.absolute or error <= self.relative * abs(answer))
        if self.exact_integers and _INTEGER.fullmatch(expected) and _INTEGER.fullmatch(got):
            return Decimal(expected.decode()) == Decimal(got.decode())
        with localcontext(_EXACT):
            exact, given = Decimal(expected.decode()), Decimal(got.decode())
            bound = max(Decimal(repr(self.absolute)), Decimal(repr(self.relative)) * abs(exact))
            return exact.is_finite() and abs(given - exact) <= bound

    def _in_doubt(self, expected: list[bytes], got: list[bytes]) -> Iterable[int] | None:
        """Clears most pairs in bulk, and returns the rest; or None if the lists are not all numbers."""
        left, right = b"".join(expected), b"".join(got)
        if (left + right).translate(None, b"0123456789.+-eE"):
            return None
        if not self.as_doubles and min(self.absolute, self.relative) < _ROUNDING:
            return None
        try:
            answers = list(map(float, expected))
            errors = list(map(abs, map(sub, answers, map(float, got))))
        except ValueError:
            return None
        if not sum(errors) < float("inf"):
            return None
        doubtful: Iterable[int] = ()
        if max(errors, default=0) > self.absolute * _SURELY:
            bounds = map(mul, map(abs, answers), repeat(self.relative * _SURELY))
            beyond = compress(count(), map(gt, errors, bounds))
            doubtful = [at for at in beyond if errors[at] > self.absolute * _SURELY]
        if self.exact_integers and len(expected) not in (left.count(b"."), right.count(b".")):
            differing = compress(count(), map(ne, expected, got))
            doubtful = sorted({*doubtful, *(at for at in differing if b"." not in expected[at] + got[at])})
        return doubtful

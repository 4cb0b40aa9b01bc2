"""Expressions over earlier values."""

from __future__ import annotations

import operator
from collections.abc import Callable
from decimal import Decimal
from itertools import repeat
from math import gcd, prod
from typing import Any, NamedTuple

MOST_DIGITS = 1000
LARGEST_NUMBER = 10**MOST_DIGITS
_TOO_LARGE = f"a number passes the limit of 10^{MOST_DIGITS}"
_AGGREGATES = "latest aggregates"
"""A scope keeps these under this key, so that a repeat does not work out `max(a)` in each round."""

Scope = dict[str, Any]
"""Values by name or label. An array, a grid or a name from a finished repeat is a flat list."""


class EvaluationError(ValueError):
    """An expression has no value, as after a division by zero."""


class Expression(NamedTuple):
    operation: str
    """`constant`, `name`, or a key of OPERATIONS or AGGREGATES."""
    value: Any = None
    operands: tuple[Expression, ...] = ()
    names: tuple[str, ...] = ()
    """Every name used in it."""

    def evaluate(self, scope: Scope) -> Any:
        """Operations on lists work element by element."""
        operation = self.operation
        if operation == "constant":
            return self.value
        if operation == "name":
            return scope[self.value]
        if operation in AGGREGATES:
            return self._aggregate(scope)
        first = self.operands[0].evaluate(scope)
        if (operation == "and" and first is False) or (operation == "or" and first is True):
            return first
        values = [first] + [operand.evaluate(scope) for operand in self.operands[1:]]
        try:
            return elementwise(OPERATIONS[operation], *values)
        except ArithmeticError:
            if operation in ("/", "//", "%") and 0 in as_list(values[1]):
                raise EvaluationError("it divides by zero") from None
            raise EvaluationError(f"'{operation}' has no result for these numbers") from None

    def _aggregate(self, scope: Scope) -> Any:
        inputs = [scope[name] for name in self.names]
        known_inputs, result = scope[_AGGREGATES].get(self, (None, None))
        if known_inputs is None or not all(map(operator.is_, known_inputs, inputs)):
            values = self.operands[0].evaluate(scope)
            if not values and self.operation in ("min", "max"):
                raise EvaluationError(f"it takes the {self.operation} of no values")
            result = AGGREGATES[self.operation](values)
            scope[_AGGREGATES][self] = (inputs, result)
        return result

    def holds(self, scope: Scope) -> bool:
        """A condition on lists must hold for every element."""
        return all(as_list(self.evaluate(scope)))

    def as_number(self, scope: Scope) -> Any:
        if self.operation == "constant":
            return self.value
        value = self.evaluate(scope)
        if isinstance(value, list):
            raise EvaluationError("a list stands where one number is needed")
        return within_limits(value)

    def as_count(self, scope: Scope) -> int:
        """A number of rows, columns, rounds, nodes or edges."""
        value = self.as_number(scope)
        if value < 0:
            raise EvaluationError(f"a count comes to {value}")
        return int(value)

    def aggregates(self) -> list[Expression]:
        if self.operation in AGGREGATES:
            return [self]
        return [found for operand in self.operands for found in operand.aggregates()]

    def conjuncts(self) -> list[Expression]:
        """The conditions that `and` joins."""
        if self.operation != "and":
            return [self]
        return [found for operand in self.operands for found in operand.conjuncts()]


def constant(value: Any) -> Expression:
    return Expression("constant", value)


ONE = constant(1)


def variable(name: str) -> Expression:
    return Expression("name", name, (), (name,))


def combine(operation: str, *operands: Expression | int) -> Expression:
    terms = tuple(constant(each) if isinstance(each, int) else each for each in operands)
    return Expression(operation, None, terms, names_in(*terms))


def names_in(*expressions: Expression) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for expression in expressions for name in expression.names))


def new_scope() -> Scope:
    return {_AGGREGATES: {}}


def within_limits(number: Any) -> Any:
    if isinstance(number, int):
        if abs(number) > LARGEST_NUMBER:
            raise EvaluationError(_TOO_LARGE)
    elif number.adjusted() > MOST_DIGITS:
        raise EvaluationError(_TOO_LARGE)
    elif number.adjusted() < -MOST_DIGITS:
        raise EvaluationError(f"a number has more than {MOST_DIGITS} decimals, which is the limit")
    return number


def _divide(left: Any, right: Any) -> Any:
    if isinstance(left, int) and isinstance(right, int):
        return Decimal(left) / right if left % right else left // right
    return left / right


def _power(base: Any, exponent: Any) -> Any:
    if within_limits(exponent) != int(exponent):
        raise EvaluationError("an exponent is not a whole number")
    exponent = int(exponent)
    if not isinstance(base, int) or exponent < 0:
        return within_limits(Decimal(base) ** exponent)
    if (base.bit_length() - 1) * exponent > LARGEST_NUMBER.bit_length():
        raise EvaluationError(_TOO_LARGE)
    return within_limits(base**exponent)


def _is_prime(number: Any) -> bool:
    """This is Miller and Rabin's test. With these bases it is exact up to 3 * 10^24."""
    bases, whole = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41), int(number)
    if whole != number or whole < 2 or gcd(whole, prod(bases)) > 1:
        return number in bases
    halvings = ((whole - 1) & (1 - whole)).bit_length() - 1
    for base in bases[:4] if whole < 3_215_031_751 else bases:
        powers = [pow(base, whole >> halvings, whole)]
        for _ in range(halvings - 1):
            powers.append(powers[-1] ** 2 % whole)
        if powers[0] != 1 and whole - 1 not in powers:
            return False
    return True


OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "//": operator.floordiv,
    "%": operator.mod,
    "^": _power,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "and": operator.and_,
    "or": operator.or_,
    "not": operator.not_,
    "negate": operator.neg,
    "abs": abs,
    "least": min,
    "greatest": max,
    "length": len,
    "prime": _is_prime,
    "reaches": lambda paths, start, end: end in paths.reached_from(start),
}
AGGREGATES: dict[str, Callable[..., Any]] = {
    "min": min,
    "max": max,
    "sum": sum,
    "count": sum,
    "len": len,
    "all": all,
    "any": any,
}


def elementwise(function: Callable[..., Any], *values: Any) -> Any:
    lengths = {len(value) for value in values if isinstance(value, list)}
    if not lengths:
        return function(*values)
    if len(lengths) > 1:
        raise EvaluationError("it combines lists of different lengths")
    return list(map(function, *(value if isinstance(value, list) else repeat(value) for value in values)))


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]

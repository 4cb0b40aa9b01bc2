"""Parses expressions. Names and types are checked here, so a mistake shows when the spec is read."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

from judge.inputs.language.expressions import (
    MOST_DIGITS,
    Expression,
    combine,
    constant,
    variable,
    within_limits,
)
from judge.model.errors import suggestion

LONGEST_EXPRESSION = 1000
DEEPEST_EXPRESSION = 40

NUMBER, TEXT, CONDITION, GRAPH = "a number", "text", "a condition", "a graph"
KEYWORDS = ("and", "or", "not")
_FUNCTIONS = ("min", "max", "abs", "sum", "len", "count", "all", "any", "prime", "reaches")
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_NOT, _COMPARE, _SIGN = 3, 4, 7
_PRECEDENCE = {"or": 1, "and": 2, "+": 5, "-": 5, "*": 6, "/": 6, "//": 6, "%": 6, "^": 8}
_PRECEDENCE |= dict.fromkeys(_COMPARISONS, _COMPARE)
_SPELLINGS = {"**": "^", "=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "×": "*", "·": "*", "−": "-"}
_TOKEN = r"""\d[\d_]*(?:\.\d+)?(?:[eE][-+]?\d+)?|\w+|"[^"]*"|'[^']*'|[<>=!]=|//|\*\*|\S"""


class Type(NamedTuple):
    kind: str
    is_list: bool


class _Term(NamedTuple):
    expression: Expression
    kind: str
    is_list: bool = False
    depth: int = 0


def parse_expression(text: str, types: Mapping[str, Type], kind: str) -> Expression:
    """Raises ValueError with words fit for the user."""
    if len(text) > LONGEST_EXPRESSION:
        raise ValueError(f"an expression is longer than {LONGEST_EXPRESSION} characters, the limit")
    try:
        term = _check(_ExpressionParser(text, types).whole(), kind)
        if term.is_list and kind == NUMBER:
            raise ValueError("this is a list of values; put it in min, max, sum or len")
    except ValueError as error:
        raise ValueError(f"in {text.strip()[:80]!r}: {error}") from None
    return term.expression


class _ExpressionParser:
    """It works by precedence climbing, on a stack of the tokens at whose bottom "" stands for the end."""

    def __init__(self, text: str, types: Mapping[str, Type]) -> None:
        self._types = types
        self._tokens = ["", *(_SPELLINGS.get(token, token) for token in reversed(re.findall(_TOKEN, text)))]

    def whole(self) -> _Term:
        term = self._binary(0, 0)
        self._expect("", "an operator")
        return term

    def _expect(self, token: str, wanted: str) -> None:
        if (found := self._tokens.pop()) != token:
            raise _unexpected(found, wanted)

    def _binary(self, weakest: int, depth: int) -> _Term:
        _check_depth(depth)
        left = self._operand(depth + 1)
        compared = None
        while (precedence := _PRECEDENCE.get(self._tokens[-1], 0)) > weakest:
            operation = self._tokens.pop()
            right = self._binary(precedence - (operation == "^"), depth + 1)
            if precedence == _COMPARE:
                # `a < b < c` is `a < b and b < c`.
                first = compared or left
                comparison = _apply(operation, CONDITION, first, _check(right, first.kind))
                left = _apply("and", CONDITION, left, comparison) if compared else comparison
                compared = right
            else:
                kind = CONDITION if operation in KEYWORDS else NUMBER
                left = _apply(operation, kind, _check(left, kind), _check(right, kind))
        return left

    def _operand(self, depth: int) -> _Term:
        token = self._tokens.pop()
        if token == "(":
            term = self._binary(0, depth)
            self._expect(")", "')'")
            return term
        if token in ("-", "+"):
            term = _check(self._binary(_SIGN, depth), NUMBER)
            return _apply("negate", NUMBER, term) if token == "-" else term
        if token == "not":
            return _apply("not", CONDITION, _check(self._binary(_NOT, depth), CONDITION))
        if token[:1].isdecimal():
            return _Term(constant(_literal(token)), NUMBER)
        if len(token) > 1 and token[0] in "'\"":
            return _Term(constant(token[1:-1]), TEXT)
        if not token.isidentifier() or token in KEYWORDS:
            raise _unexpected(token, "a number or a name")
        if self._tokens[-1] == "(":
            return self._call(token, depth)
        if token not in self._types:
            raise ValueError(f"'{token}' is not defined before this point. {suggestion(token, self._types)}")
        return _Term(variable(token), *self._types[token])

    def _call(self, function: str, depth: int) -> _Term:
        if function not in _FUNCTIONS:
            raise ValueError(f"unknown function '{function}'. {suggestion(function, _FUNCTIONS)}")
        arguments: list[_Term] = []
        while not arguments or self._tokens[-1] == ",":
            self._tokens.pop()
            arguments.append(self._binary(0, depth))
        self._expect(")", "')'")
        first = arguments[0]
        if function == "reaches":
            return self._reaches(arguments)
        if len(arguments) > 1:
            if function not in ("min", "max"):
                raise ValueError(f"{function} takes one argument")
            operation = "least" if function == "min" else "greatest"
            return _apply(operation, NUMBER, *(_check(argument, NUMBER) for argument in arguments))
        if function in ("abs", "prime"):
            return _apply(function, NUMBER if function == "abs" else CONDITION, _check(first, NUMBER))
        if function == "len" and first.kind == TEXT:
            return _apply("length", NUMBER, first)
        if not first.is_list:
            raise ValueError(f"{function} needs an array, a grid or a name from a finished repeat")
        _check(first, CONDITION if function in ("count", "all", "any") else NUMBER)
        kind = CONDITION if function in ("all", "any") else NUMBER
        return _apply(function, kind, first)._replace(is_list=False)

    def _reaches(self, nodes: list[_Term]) -> _Term:
        graphs = [name for name, each in self._types.items() if each.kind == GRAPH]
        if not graphs or len(nodes) != 2:
            raise ValueError("reaches takes two nodes, and needs a graph above it")
        if self._types[graphs[-1]].is_list:
            raise ValueError("the last graph is inside a repeat or an either; put this require beside it")
        graph = _Term(variable(graphs[-1]), GRAPH)
        return _apply("reaches", CONDITION, graph, *(_check(node, NUMBER) for node in nodes))


def _literal(token: str) -> object:
    digits, _, exponent = token.lower().partition("e")
    if abs(int(exponent or 0)) > MOST_DIGITS:
        raise ValueError(f"an exponent passes the limit of {MOST_DIGITS}")
    if "." not in digits and "-" not in exponent:
        return within_limits(int(digits.replace("_", "")) * 10 ** int(exponent or 0))
    number = within_limits(Decimal(token))
    return int(number) if number == int(number) else number


def _apply(operation: str, kind: str, *terms: _Term) -> _Term:
    expression = combine(operation, *(term.expression for term in terms))
    if not expression.names:
        return _Term(constant(within_limits(expression.evaluate({}))), kind)
    depth = 1 + max(term.depth for term in terms)
    _check_depth(depth)
    return _Term(expression, kind, any(term.is_list for term in terms), depth)


def _check(term: _Term, kind: str) -> _Term:
    if term.kind != kind:
        raise ValueError(f"expected {kind}, found {term.kind}")
    return term


def _check_depth(depth: int) -> None:
    if depth > DEEPEST_EXPRESSION:
        raise ValueError(f"nested more than {DEEPEST_EXPRESSION} deep, which is the limit")


def _unexpected(token: str, wanted: str) -> ValueError:
    return ValueError(f"expected {wanted}, found {repr(token) if token else 'the end'}")

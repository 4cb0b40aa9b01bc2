"""What an input covers: the bounds that it reaches, and further features on which programs go wrong.

Each is a short text, such as `n = 200000`, `a = c < b` or `a is a palindrome`, which is the same for every
input that has it. So sets of them can be joined and compared.
"""

import operator
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, groupby
from typing import Any

from judge.inputs.language.base import Item, Kind, Part, all_items, written
from judge.inputs.language.expressions import (
    EvaluationError,
    Expression,
    Scope,
    as_list,
    combine,
    constant,
    names_in,
    variable,
)
from judge.inputs.numpy_reader import NumpyReader

_MOST_OPTIONS = 12
"""A longer list of options has only its first and last as bounds."""
_MOST_ORDERED = 4
_MOST_ROWS = 200
_FUNCTIONS = {"least": "min", "greatest": "max", "length": "len", "negate": "-"}


def bounds(items: Sequence[Item]) -> list[str]:
    """What some case should reach, such as `n = 1`, `r = l` and `sum(n) = 200000`."""
    return list(dict.fromkeys(text for texts in _bounds_of(items).values() for text in texts))


def features(items: Sequence[Item], data: bytes, only_bounds: bool = False) -> set[str]:
    """What the input covers. Raises InvalidInput unless it is valid."""
    coverage = _Coverage(items, only_bounds)
    NumpyReader(data, watcher=coverage.note).read(items)
    return coverage.found


def _bounds_of(items: Sequence[Item]) -> dict[Item, dict[str, Expression]]:
    """Each bound is a condition, which holds for some element in an input that reaches it."""
    return {
        item: {_shown(each, is_whole=True): each for each in _equations(item)} for item in all_items(items)
    }


def _equations(item: Item) -> Iterator[Expression]:
    for label, kind in item.fields.items():
        measure = variable(label)
        if kind.lengths:
            measure = combine("length", measure)
        options = kind.options if len(kind.options) <= _MOST_OPTIONS else (kind.options[0], kind.options[-1])
        for limit in (*kind.limits, *map(constant, options)):
            yield combine("==", measure, limit)
    for condition in item.needs if item.condition else ():
        if condition.operation in ("<=", ">="):
            yield condition._replace(operation="==")


def _shown(expression: Expression, is_whole: bool = False) -> str:
    operation, operands = expression.operation, expression.operands
    if not operands:
        return written(expression.value)
    if not expression.names:
        return written(expression.evaluate({}))
    if len(operands) == 1 or operation in _FUNCTIONS:
        return f"{_FUNCTIONS.get(operation, operation)}({', '.join(_shown(each, True) for each in operands)})"
    is_equation = is_whole and operation == "=="
    text = f" {'=' if is_equation else operation} ".join(_shown(each, is_equation) for each in operands)
    return text if is_whole else f"({text})"


class _Coverage:
    """Its `note` hears from the reader of each item that has been read."""

    def __init__(self, items: Sequence[Item], only_bounds: bool) -> None:
        self.found: set[str] = set()
        self._bounds = _bounds_of(items)
        self._lengths = names_in(*(length for item in all_items(items) for length in item.lengths))
        self._grids = {label for item in all_items(items) if item.is_grid for label in item.fields}
        self._only_bounds = only_bounds
        self._latest: dict[str, Any] = {}
        """The single values so far, the latest last."""

    def note(self, item: Item, scope: Scope, part: Part | None) -> None:
        """Without a part, a line's names stand for its columns in a repeat."""
        for text, equation in self._bounds.get(item, {}).items():
            with suppress(EvaluationError):
                if text not in self.found and any(as_list(equation.evaluate(scope))):
                    self.found.add(text)
        if self._only_bounds:
            return
        if part:
            self.found.update(item.traits(part))
        singles = {}
        for label, kind in item.fields.items():
            values = as_list(scope[label])
            if label not in (*self._lengths, *self._grids) and not item.inner:
                self.found.update(f"{label} {fact}" for fact in _facts_of_values(kind, values[:_MOST_ROWS]))
            if not item.inner and part and isinstance(scope[label], list):
                self._note_list(label, values, is_sequence=label not in self._grids)
            elif not item.inner and not kind.options and label not in self._lengths:
                singles[label] = values[:_MOST_ROWS]
        for name in filter(str.isidentifier, item.list_names) if item.inner and len(item.names) == 1 else ():
            self._note_list(name, scope[name], is_sequence=name not in self._grids)
        self._note_orders(singles, is_one_line=part is not None)

    def _note_list(self, label: str, values: list[Any], is_sequence: bool) -> None:
        facts = _facts_of_sequence(values) if is_sequence else _facts_of_cells(values)
        self.found.update(f"{label} {fact}" for fact in facts)

    def _note_orders(self, columns: dict[str, list[Any]], is_one_line: bool) -> None:
        """Compares each value with those before it on its line, and with the last few before that."""
        for row in zip(*columns.values(), strict=True):
            if len(row) > 1 and all(not isinstance(value, str) and value < 0 for value in row):
                self.found.add(f"{', '.join(columns)} are all negative")
            latest = dict(self._latest)
            for name, value in zip(columns, row, strict=True):
                latest.pop(name, None)
                alike = [(other, each) for other, each in latest.items() if _are_alike(each, value)]
                alike = alike[1 - _MOST_ORDERED :]
                for others in (*combinations(alike, 1), *combinations(alike, 2)):
                    self.found.add(_order([*others, (name, value)]))
                latest[name] = value
            if is_one_line:
                self._latest = latest


def _are_alike(value: Any, other: Any) -> bool:
    """Numbers compare with numbers, and text with text."""
    return isinstance(value, str) == isinstance(other, str)


def _order(named: Sequence[tuple[str, Any]]) -> str:
    """Says how the values compare, as in `a = c < b`."""
    ascending = sorted((value, name) for name, value in named)
    return " < ".join(
        " = ".join(name for _, name in ties) for _, ties in groupby(ascending, operator.itemgetter(0))
    )


def _facts_of_values(kind: Kind, values: list[Any]) -> Iterator[str]:
    for value in set(values) if not kind.options else ():
        if isinstance(value, str):
            yield from _facts_of_sequence(list(value))
            yield from _facts_of_text(value, kind.chars)
        else:
            yield from _facts_of_number(value, kind.is_whole_range)


def _true(facts: dict[str, bool]) -> list[str]:
    return [fact for fact, is_so in facts.items() if is_so]


def _facts_of_text(text: str, chars: str) -> list[str]:
    facts = {
        "has a space": " " in text,
        "starts with a space": text.startswith(" "),
        "ends with a space": text.endswith(" "),
        "has two spaces in a row": "  " in text,
    }
    return _true(facts) + [f"has '{char}'" for char in "azAZ09" if char in chars and char in text]


def _facts_of_number(number: Any, is_whole: bool) -> Iterator[str]:
    yield "is zero" if number == 0 else "is negative" if number < 0 else "is positive"
    if not is_whole:
        yield "is whole" if number == int(number) else "has a fraction"
    elif len(digits := str(abs(number))) > 1:
        yield from _true(
            {"ends in a zero": digits[-1] == "0", "reads the same backwards": digits == digits[::-1]}
        )


def _facts_of_cells(values: list[Any]) -> Iterator[str]:
    """In a grid, the order of the cells means little."""
    counts = Counter(values)
    if len(counts) == 1:
        yield f"is all {written(values[0])}" if isinstance(values[0], str) else "is all one value"
    elif values and isinstance(values[0], str) and len(counts) <= _MOST_OPTIONS:
        yield from (f"has just one {symbol}" for symbol, count in counts.items() if count == 1)
        yield from (f"is mostly {symbol}" for symbol, count in counts.items() if 2 * count > len(values))
    if values and not isinstance(values[0], str) and min(values) < 0:
        yield "is all negative" if max(values) < 0 else "has negative and other values"


def _facts_of_sequence(values: list[Any]) -> Iterator[str]:
    if len(values) < 3:
        yield f"has the length {len(values)}"
    if len(values) < 2:
        return
    yield "has an odd length" if len(values) % 2 else "has an even length"
    different = len(set(values))
    if different == 1:
        yield "is all one value"
        return
    yield "has ties" if different < len(values) else "has no ties"
    unlike_mirror = list(map(operator.ne, values[: len(values) // 2], reversed(values)))
    is_near_palindrome = len(values) > 3 and sum(unlike_mirror) == 1
    yield from _true(
        {
            "is a palindrome": not any(unlike_mirror),
            "is a palindrome but for its ends": is_near_palindrome and unlike_mirror[0],
            "is a palindrome but for its middle pair": is_near_palindrome and unlike_mirror[-1],
            "ascends": all(map(operator.le, values, values[1:])),
            "descends": all(map(operator.ge, values, values[1:])),
            "has equal neighbours": any(map(operator.eq, values, values[1:])),
        }
    )
    least, greatest = min(values), max(values)
    for name, extreme in (("least", least), ("greatest", greatest)):
        place = {0: "first", len(values) - 1: "last"}.get(values.index(extreme), "inside")
        yield f"has its {name} value {'twice' if values.count(extreme) > 1 else place}"
    if not isinstance(least, str) and least < 0:
        yield "is all negative" if greatest < 0 else "has negative and other values"

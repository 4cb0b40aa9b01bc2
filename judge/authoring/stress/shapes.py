"""A guess at which inputs are well formed, for a problem that has no description and no validator.

It keeps whatever ties the first numbers to the lengths of what follows in every generated input.
"""

import re
from collections.abc import Sequence

_FIRST_LINES, _FIRST_NUMBERS, _SLACK = 4, 4, 2


class Shapes:
    def __init__(self, samples: Sequence[bytes]) -> None:
        self._always = set.intersection(*map(_facts, samples))

    def fit(self, data: bytes) -> bool:
        return self._always <= _facts(data)


def _facts(data: bytes) -> set[object]:
    lines = [line.split() for line in data.splitlines()]
    if not lines:
        return set()
    widths = [len(line) for line in lines]
    lengths: dict[object, int] = {"lines": len(lines), "tokens": sum(widths), "last": widths[-1]}
    for row, line in enumerate(lines[:_FIRST_LINES]):
        lengths |= {("tokens", row): len(line), ("letters", row): len(line[0]) if len(line) == 1 else -9}
    numbers = {
        (row, column): int(token)
        for row, line in enumerate(lines[:2])
        for column, token in enumerate(line[:_FIRST_NUMBERS])
        if re.fullmatch(rb"[0-9]{1,9}", token)
    }
    facts: set[object] = {
        (place, what, length - number)
        for place, number in numbers.items()
        for what, length in lengths.items()
        if abs(length - number) <= _SLACK
    }
    traits = {
        "no empty line": all(widths),
        "no zero": not any(b"0" in line for line in lines),
        "no zero in the first line": b"0" not in lines[0],
        "rows of as many tokens": len(set(widths[1:])) < 2,
        "rows of as many letters": len({len(b"".join(line)) for line in lines[1:]}) < 2,
    }
    facts |= {trait for trait, holds in traits.items() if holds}
    return facts | {"not empty", *([("first line", widths[0])] if widths[0] <= _FIRST_NUMBERS else [])}

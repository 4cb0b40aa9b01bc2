"""A guess at which inputs are well formed, for a problem that has no description and no validator.

It keeps to the facts that hold in every generated input. One such fact is that the first number of the
first line is one less than the number of lines.
"""

import re

_FIRST_LINES, _FIRST_NUMBERS, _SLACK = 4, 4, 2


def shape_of(data: bytes) -> set[object]:
    lines = [line.split() for line in data.splitlines()]
    if not lines:
        return set()
    widths = [len(line) for line in lines]
    traits = {
        "not empty": True,
        "no empty line": all(widths),
        "no zero": not any(b"0" in line for line in lines),
        "no zero in the first line": b"0" not in lines[0],
        "rows of as many tokens": len(set(widths[1:])) < 2,
        "rows of as many letters": len({len(b"".join(line)) for line in lines[1:]}) < 2,
        f"{widths[0]} tokens in the first line": widths[0] <= _FIRST_NUMBERS,
    }
    facts: set[object] = {trait for trait, holds in traits.items() if holds}

    lengths = {"lines": len(lines), "tokens": sum(widths), "tokens in the last line": widths[-1]}
    for row, line in enumerate(lines[:_FIRST_LINES]):
        lengths[f"tokens in line {row}"] = len(line)
        if len(line) == 1:
            lengths[f"letters in line {row}"] = len(line[0])
    for row, line in enumerate(lines[:2]):
        for column, token in enumerate(line[:_FIRST_NUMBERS]):
            for what, length in lengths.items():
                if re.fullmatch(rb"[0-9]{1,9}", token) and abs(length - int(token)) <= _SLACK:
                    facts.add((row, column, what, length - int(token)))
    return facts

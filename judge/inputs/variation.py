"""Inputs that are like a given one. It knows no description, so the caller must validate what it gives.

A variation changes a stretch of one sequence: the words of a line, a column, a word's letters, or the lines.
"""

import re

from judge.inputs.generate.stable_random import StableRandom

_WHOLE_NUMBER = re.compile(rb"-?[0-9]{1,30}")
_MOST_CHANGES = 4


def varied(random: StableRandom, data: bytes, other: bytes) -> bytes:
    """The other input lends values."""
    lines = [line.split(b" ") for line in data.splitlines()]
    for _ in range(random.between(1, random.between(1, _MOST_CHANGES)) if lines else 0):
        # A line is picked evenly or by its length, so that neither a short first line nor a long one is lost.
        row = random.below(len(lines))
        if random.chance(50):
            row = min(data.count(b"\n", 0, random.below(len(data))), len(lines) - 1)
        column = random.below(len(lines[row]))
        alike = [line for line in lines[min(row, 1) :] if len(line) == len(lines[row])]
        word, roll = lines[row][column], random.below(100)
        lent = random.pick(random.pick((data, other))[:4096].split() or [word])
        if len(word) > 1 and roll < (10 if _WHOLE_NUMBER.fullmatch(word) else 70):
            letters = [bytes([letter]) for letter in word]
            new = b"".join(_changed(random, letters, bytes([random.pick(lent)])))
            # A lax validator would take a leading zero, and a solution need not.
            lines[row][column] = word if new.startswith(b"0") > word.startswith(b"0") else new
        elif roll % 3 == 0 and len(alike) > 1:
            cells = _changed(random, [line[column] for line in alike], lent)
            for line, cell in zip(alike, cells, strict=True):
                line[column] = cell
        elif roll % 9 == 1 and len(alike) > 1:
            texts = [b" ".join(line) for line in alike]
            for line, text in zip(alike, _changed(random, texts, random.pick(texts)), strict=True):
                line[:] = text.split(b" ")
        else:
            lines[row] = _changed(random, lines[row], lent)
    return b"".join(b" ".join(line) + b"\n" for line in lines)


def _changed(random: StableRandom, values: list[bytes], lent: bytes) -> list[bytes]:
    length = min(random.pick((1, 1, 2, random.between(1, len(values)), len(values))), len(values))
    start = random.pick((0, len(values) - length, *random.many_between(0, len(values) - length, 2)))
    old = values[start : start + length]
    are_numbers = all(map(_WHOLE_NUMBER.fullmatch, old))
    period = old[: random.between(1, 4)]
    ways = [lambda: [lent] * length, lambda: [random.pick(values)] * length]
    if length > 1:
        ways += [
            lambda: sorted(old, key=int if are_numbers else bytes, reverse=random.chance(50)),
            lambda: old[::-1],
            lambda: random.shuffled(old),
            lambda: (period * length)[:length],
            lambda: old[: (length + 1) // 2] + old[: length // 2][::-1],
        ]
    if are_numbers:
        numbers, step = list(map(int, old)), random.pick((-1, 1)) * random.pick((1, 1, 2, random.below(10)))
        base = int(lent) if _WHOLE_NUMBER.fullmatch(lent) else numbers[0]
        ways += [
            lambda: [b"%d" % (number + step) for number in numbers],
            lambda: [b"%d" % (number * 2 if step > 0 else number // 2) for number in numbers],
            lambda: [b"%d" % (base + step * place) for place in range(1, length + 1)],
        ]
    return [*values[:start], *random.pick(ways)(), *values[start + length :]]

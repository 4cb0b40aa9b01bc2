"""The plain protocol: `checker INPUT OUTPUT ANSWER`. Status 0 accepts, and 1 rejects."""

import sys
from pathlib import Path

given, output, answer = (Path(name).read_bytes().split() for name in sys.argv[1:4])
n, *a = map(int, given)


def difference(positions: list[bytes]) -> int:
    i, j = map(int, positions)
    if i == j or not (1 <= i <= n and 1 <= j <= n):
        raise ValueError
    return abs(a[i - 1] - a[j - 1])


least = difference(answer)
try:
    got = difference(output)
except ValueError:
    sys.exit(f"expected two different positions from 1 to {n}")
if got != least:
    sys.exit(f"the two differ by {got}, and the answer's by {least}")

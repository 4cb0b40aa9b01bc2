"""The ICPC protocol: `checker INPUT ANSWER FEEDBACK/ < OUTPUT`. Status 42 accepts, and 43 rejects."""

import sys
from pathlib import Path


def reject(reason: str) -> None:
    Path(sys.argv[3], "judgemessage.txt").write_text(reason)
    sys.exit(43)


n, *ends = map(int, Path(sys.argv[1]).read_text().split())
colours = sys.stdin.buffer.read().split()
if len(colours) != n or not set(colours) <= {b"1", b"2"}:
    reject(f"expected {n} colours, each 1 or 2")
for u, v in zip(ends[::2], ends[1::2], strict=True):
    if colours[u - 1] == colours[v - 1]:
        reject(f"{u} and {v} have the same colour")
sys.exit(42)

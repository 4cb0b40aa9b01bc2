"""List every cover of the dots by loops, and count the loops round each mark. For up to about 30 dots."""

import sys
from math import atan2, pi

from search import Loop, Point, covers


def surrounds(loop: Loop, point: Point) -> bool:
    """Seen from a point inside it, a loop makes one whole turn."""
    rays = [(r - point[0], c - point[1]) for r, c in loop]
    pairs = zip(rays, rays[1:] + rays[:1], strict=True)
    return abs(sum(atan2(a * d - b * c, a * c + b * d) for (a, b), (c, d) in pairs)) > pi


def main() -> None:
    rows = sys.stdin.read().split()[2:]
    board = {(r, c): symbol for r, row in enumerate(rows) for c, symbol in enumerate(row)}
    marks = {point: symbol for point, symbol in board.items() if symbol != "."}
    ways = sum(
        all(mark == "#*"[sum(surrounds(loop, point) for loop in loops) % 2] for point, mark in marks.items())
        for loops in covers(board.keys() - marks.keys())
    )
    print(ways % 123456791)


if __name__ == "__main__":
    main()

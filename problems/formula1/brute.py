"""Walk every loop through the first free cell, and count those that miss none. For up to about 30 cells."""

import sys

from search import loops_through


def main() -> None:
    rows = sys.stdin.read().split()[2:]
    free = {(r, c) for r, row in enumerate(rows) for c, symbol in enumerate(row) if symbol == "."}
    print(sum(len(loop) == len(free) for loop in loops_through(min(free), free)) if free else 0)


if __name__ == "__main__":
    main()

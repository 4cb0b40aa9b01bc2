"""Walk every tour, starting from its first cell. For up to about 25 cells."""

import sys

from search import loops_through


def main() -> None:
    _, columns, *numbers = map(int, sys.stdin.read().split())
    values = {divmod(index, columns): value for index, value in enumerate(numbers)}
    tours = (tour for first in values for tour in loops_through(first, {p for p in values if p >= first}))
    print(max(sum(values[cell] for cell in tour) for tour in tours))


if __name__ == "__main__":
    main()

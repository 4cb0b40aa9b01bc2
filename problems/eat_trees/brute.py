"""List every cover of the trees by loops. For up to about 30 trees a board."""

import sys

from search import covers


def main() -> None:
    numbers = map(int, sys.stdin.read().split())
    for board in range(1, next(numbers) + 1):
        rows, columns = next(numbers), next(numbers)
        trees = {(r, c) for r in range(rows) for c in range(columns) if next(numbers) == 1}
        print(f"Case {board}: There are {sum(1 for _ in covers(trees))} ways to eat the trees.")


if __name__ == "__main__":
    main()

# judge: eat_trees
"""Plug DP with one bit for each edge of the frontier: any loops will do, so no plug needs a partner."""


def count_covers(board: list[list[str]]) -> int:
    size = 1 << len(board[0])
    ways = [1] + [0] * (size - 1)
    for row in board:
        # A row starts with no plug on its left, which is bit 0.
        ways = [0 if state & 1 else ways[state >> 1] for state in range(2 * size)]
        for column, cell in enumerate(row):
            both = 3 << column
            if cell == "0":
                ways = [0 if state & both else count for state, count in enumerate(ways)]
            else:
                # Flipping both bits starts a path, joins two, or goes straight on. One plug may also turn.
                ways = [
                    ways[state ^ both] + (count if 0 < state & both < both else 0)
                    for state, count in enumerate(ways)
                ]
    return ways[0]


def main() -> None:
    for case in range(1, int(input()) + 1):
        n, _ = map(int, input().split())
        board = [input().split() for _ in range(n)]
        print(f"Case {case}: There are {count_covers(board)} ways to eat the trees.")


if __name__ == "__main__":
    main()

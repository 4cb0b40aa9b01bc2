# judge: formula1
"""Plug DP with brackets. A state has two bits for each edge of the frontier."""

from collections import defaultdict

OPEN, CLOSE = 1, 2


def partner(state: int, shift: int) -> int:
    """Where the bracket is that matches the one at `shift`."""
    step = 2 if state >> shift & 3 == OPEN else -2
    depth = 0
    while True:
        depth += (0, 1, -1)[state >> shift & 3]
        if depth == 0:
            return shift
        shift += step


def main() -> None:
    n, m = map(int, input().split())
    board = [input().strip() + "*" for _ in range(n)] + ["*" * m]
    last = max(((r, c) for r in range(n) for c in range(m) if board[r][c] == "."), default=None)
    circuits = 0
    ways = {0: 1}
    for r in range(n):
        for c in range(m):
            if board[r][c] == "*":
                continue  # No plug ever points at a blocked cell.
            down, right = board[r + 1][c] == ".", board[r][c + 1] == "."
            shift = 2 * c
            after: dict[int, int] = defaultdict(int)
            for state, count in ways.items():
                plugs = state >> shift & 15
                left, up, rest = plugs & 3, plugs >> 2, state ^ plugs << shift
                if not plugs:  # Start a path.
                    if down and right:
                        after[rest | (OPEN | CLOSE << 2) << shift] += count
                elif not left or not up:  # Carry a path on.
                    if down:
                        after[rest | (left | up) << shift] += count
                    if right:
                        after[rest | (left | up) << shift + 2] += count
                elif left == up:  # Join two paths; the nearer of their far ends turns round.
                    after[rest ^ 3 << partner(state, shift + 2 if up == OPEN else shift)] += count
                elif left == CLOSE:  # Join two paths that lie side by side.
                    after[rest] += count
                elif (r, c) == last:  # Close the loop.
                    circuits += count
            ways = after
        ways = {state << 2: count for state, count in ways.items()}
    print(circuits)


if __name__ == "__main__":
    main()

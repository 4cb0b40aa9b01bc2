# judge: circle
"""Plug DP with one bit for each plug. A cell is inside if an odd number of plugs lie to its left."""

from collections import defaultdict

MODULUS = 123456791
EXITS = {0b00: [0b11], 0b01: [0b01, 0b10], 0b10: [0b01, 0b10], 0b11: [0b00]}
"""From the plugs (up, left) that enter a dot to the plugs (right, down) that can leave it."""


def main() -> None:
    n, m = map(int, input().split())
    ways = {0: 1}
    for _ in range(n):
        for c, symbol in enumerate(input().strip()):
            after: dict[int, int] = defaultdict(int)
            for state, count in ways.items():
                entering = state >> c & 3
                if symbol == ".":
                    for leaving in EXITS[entering]:
                        after[state ^ (entering ^ leaving) << c] += count
                elif not entering and (state % (1 << c)).bit_count() % 2 == (symbol == "*"):
                    after[state] = count
            ways = after
        ways = {state << 1: count % MODULUS for state, count in ways.items() if not state >> m}
    print(ways.get(0, 0))


if __name__ == "__main__":
    main()

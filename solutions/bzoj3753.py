# judge: bzoj3753
"""Plug DP on the grid points, with two bits for each plug: 0 none, 1 an opening bracket, 2 a closing one."""

from functools import cache


@cache
def moves(state: int, c: int) -> list[tuple[int, bool]]:
    """Each state after the point in column c, and whether the square below and right of it is then inside."""
    left, up = state >> 2 * c & 3, state >> 2 * c + 2 & 3
    rest = state & ~(15 << 2 * c)
    if not left and not up:
        exits = [(0, 0), (1, 2)]
    elif not left or not up:
        exits = [(left + up, 0), (0, left + up)]
    elif (left, up) == (1, 2):
        exits = []  # This would close the wall.
    else:
        exits = [(0, 0)]
        if left == up:  # The nearer of the two far ends turns round.
            at, depth = c, 1
            while depth:
                at += 1 if left == 1 else -1
                if plug := rest >> 2 * at & 3:
                    depth += 1 if plug == left else -1
            rest ^= 3 << 2 * at
    crossings = (rest % 4**c).bit_count()
    return [(rest | (down | right << 2) << 2 * c, (crossings + (down > 0)) % 2 == 1) for down, right in exits]


def best_wall(values: list[list[int]], marks: list[list[int]]) -> int | str:
    n, m = len(values), len(values[0])
    needed = sum(row.count(2) for row in marks)
    walls = []
    sums = {0: 0}
    for r in range(n + 1):
        for c in range(m + 1):
            value, mark = (values[r][c], marks[r][c]) if r < n and c < m else (0, 1)
            only_path = (1 | 2 << 2) << 2 * c
            if not needed and only_path in sums:
                walls.append(sums[only_path])
            needed -= mark == 2
            before, sums = sums, {}
            for state, total in before.items():
                for after, inside in moves(state, c):
                    if mark != (1 if inside else 2):
                        gained = total + value if inside else total
                        if after not in sums or gained > sums[after]:
                            sums[after] = gained
        sums = {state << 2: total for state, total in sums.items() if state < 4 ** (m + 1)}
    return max(walls, default="Can not establish GFW.")


def main() -> None:
    n, m = map(int, input().split())
    lines = [list(map(int, input().split())) for _ in range(2 * n)]
    print(best_wall(lines[:n], [[0] * m] * n))
    print(best_wall(lines[:n], lines[n:]))


if __name__ == "__main__":
    main()

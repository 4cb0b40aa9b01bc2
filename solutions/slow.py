# judge: formula1
# Slow on purpose: its home-made hash table has far too few buckets. Its answers are right.
from collections.abc import Iterator

BUCKETS = 3

n, m = map(int, input().split())
board = [input().strip() for _ in range(n)]
free = {(r, c) for r in range(n) for c in range(m) if board[r][c] == "."}


def moves(state: str, r: int, c: int) -> Iterator[str]:
    """A state has a dot for no plug, and the same letter for the two ends of a path."""
    before, left, up, after = state[:c], state[c], state[c + 1], state[c + 2 :]
    down, right = (r + 1, c) in free, (r, c + 1) in free
    if (r, c) not in free:
        yield state
    elif left == up == ".":
        if down and right:
            yield before + "zz" + after
    elif "." in (left, up):
        if down:
            yield before + max(left, up) + "." + after
        if right:
            yield before + "." + max(left, up) + after
    elif left != up or (r, c) == max(free):
        yield (before + ".." + after).replace(up, left)


ways = [("." * (m + 1), 1 if free else 0)]
for r in range(n):
    for c in range(m):
        table: list[tuple[list[str], list[int]]] = [([], []) for _ in range(BUCKETS)]
        for state, count in ways:
            for moved in moves(state, r, c):
                letters = "".join(dict.fromkeys(moved.replace(".", "")))
                renamed = moved.translate(str.maketrans(letters, "abcdefg"[: len(letters)]))
                states, counts = table[hash(renamed) % BUCKETS]
                try:
                    counts[states.index(renamed)] += count
                except ValueError:
                    states.append(renamed)
                    counts.append(count)
        ways = [entry for states, counts in table for entry in zip(states, counts, strict=True)]
    ways = [("." + state[:-1], count) for state, count in ways]
print(sum(count for _, count in ways))

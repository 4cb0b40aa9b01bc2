# judge: formula1
# Slow on purpose: it looks states up in a list, where a dict is needed. Its answers are right.
from collections.abc import Iterator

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


states, counts = ["." * (m + 1)], [1 if free else 0]
for r in range(n):
    for c in range(m):
        previous = zip(states, counts, strict=True)
        states, counts = [], []
        for state, count in previous:
            for moved in moves(state, r, c):
                letters = "".join(dict.fromkeys(moved.replace(".", "")))
                renamed = moved.translate(str.maketrans(letters, "abcdefg"[: len(letters)]))
                try:
                    counts[states.index(renamed)] += count
                except ValueError:
                    states.append(renamed)
                    counts.append(count)
    states = ["." + state[:-1] for state in states]
print(sum(counts))

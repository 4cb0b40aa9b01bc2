# judge: formula1
# Wrong on purpose: it forgets which plugs belong together, so it also counts covers by several loops.
from collections import Counter

n, m = map(int, input().split())
ways = Counter({0: 1})
for _ in range(n):
    for column, symbol in enumerate(input().strip()):
        after: Counter[int] = Counter()
        for state, count in ways.items():
            plugs = state >> column & 3
            if symbol == ".":
                after[state ^ 3 << column] += count
            if plugs in ((1, 2) if symbol == "." else (0,)):
                after[state] += count
        ways = after
    ways = Counter({state << 1: count for state, count in ways.items() if not state >> m})
print(ways[0])

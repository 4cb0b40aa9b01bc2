from graphlib import TopologicalSorter

n, m = map(int, input().split())
tasks = TopologicalSorter({task: [] for task in range(1, n + 1)})
for _ in range(m):
    before, after = map(int, input().split())
    tasks.add(after, before)
print(*tasks.static_order())

n = int(input())
edges = [tuple(map(int, input().split())) for _ in range(n - 1)]
colours = {1: 1}
while len(colours) < n:
    for u, v in edges + [(v, u) for u, v in edges]:
        if u in colours:
            colours[v] = 3 - colours[u]
print(*(colours[node] for node in range(1, n + 1)))

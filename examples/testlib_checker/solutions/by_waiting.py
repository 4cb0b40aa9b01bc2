# Mistake: it sorts the tasks by how many others each waits for.
n, m = map(int, input().split())
waiting = [int(input().split()[1]) for _ in range(m)]
print(*sorted(range(1, n + 1), key=waiting.count))

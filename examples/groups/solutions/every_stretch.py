# Right, but cubic.
n = int(input())
a = list(map(int, input().split()))
print(max(sum(a[start:stop]) for stop in range(1, n + 1) for start in range(stop)))

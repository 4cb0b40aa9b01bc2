from itertools import pairwise

n = int(input())
a = list(map(int, input().split()))
order = sorted(range(n), key=lambda i: a[i])
i, j = min(pairwise(order), key=lambda pair: a[pair[1]] - a[pair[0]])
print(i + 1, j + 1)

n = int(input())
a = list(map(int, input().split()))
_, i, j = max((-abs(a[i] - a[j]), i, j) for i in range(n) for j in range(i))
print(i + 1, j + 1)

# Mistake: it compares only numbers that stand side by side.
n = int(input())
a = list(map(int, input().split()))
i = min(range(1, n), key=lambda i: abs(a[i] - a[i - 1]))
print(i, i + 1)

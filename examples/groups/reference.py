from itertools import accumulate

input()
print(max(accumulate(map(int, input().split()), lambda best, number: max(best, 0) + number)))

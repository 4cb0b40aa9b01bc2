# Right only where no number is negative.
input()
print(sum(map(int, input().split())))

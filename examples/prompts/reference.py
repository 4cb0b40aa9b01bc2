a, b = map(int, input().split())
print("Smaller:", min(a, b))

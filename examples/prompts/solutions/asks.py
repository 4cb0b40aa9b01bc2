a, b = map(int, input("Give me 2 numbers > ").split())
print("Smaller:", min(a, b))

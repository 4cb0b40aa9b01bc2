a, b = map(int, input("Enter a and b: ").split())
print("Smaller:", a)
print("Smaller:", b)

# Mistake: it takes the tree for a path in the order of its numbers.
print(*(1 + node % 2 for node in range(int(input()))))

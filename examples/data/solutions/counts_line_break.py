n = int(input())
with open("words.txt") as file:
    print(sum(len(line) >= n for line in file))

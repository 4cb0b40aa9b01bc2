n = int(input())
with open("words.txt") as file:
    print(sum(len(word) >= n for word in file.read().split()))

import random
import sys

random.seed(sys.argv[1])
items = [random.randint(1, 9) for _ in range(random.randint(0, 12))]
print(f"unique({items})")

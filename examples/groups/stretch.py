"""`stretch.py SEED N LOWEST` prints N numbers from LOWEST to 9."""

import sys
from random import Random

seed, n, lowest = map(int, sys.argv[1:])
# Of all its methods, only this one gives the same numbers in every version of Python.
fraction = Random(seed).random
print(n)
print(*(lowest + int(fraction() * (10 - lowest)) for _ in range(n)))

import re
from itertools import groupby


def encode(text):
    return "".join(f"{len(list(run))}{letter}" for letter, run in groupby(text))


def decode(code):
    return "".join(letter * int(length) for length, letter in re.findall(r"(\d*)(\D)", code))

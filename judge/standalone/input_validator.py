"""Holds stdin to the problem's description of its input."""

import pickle
import sys

from judge.inputs.reader import Reader
from judge.model.description import InvalidInput


def main(pickled_items: bytes) -> int:
    try:
        Reader(sys.stdin.buffer.read()).read(pickle.loads(pickled_items))
    except InvalidInput as error:
        print(error, file=sys.stderr)
        return 43
    return 42

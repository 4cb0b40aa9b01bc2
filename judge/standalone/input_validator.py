"""Holds stdin to the problem's description of its input."""

import pickle
import sys

from judge.inputs.reader import Reader
from judge.model.description import InvalidInput


def main(pickled_items: bytes) -> int:
    """The arguments `--group NUMBER` add the limits of a group, counted among those that have any."""
    items, group_limits = pickle.loads(pickled_items)
    if sys.argv[1:2] == ["--group"]:
        items += list(group_limits.values())[int(sys.argv[2])]
    try:
        Reader(sys.stdin.buffer.read()).read(items)
    except InvalidInput as error:
        print(error, file=sys.stderr)
        return 43
    return 42

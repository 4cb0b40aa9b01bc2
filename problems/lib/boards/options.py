"""The command line of a generator: `generator.py SEED [--size ROWS COLUMNS] [options of its own]`."""

import os
from argparse import ArgumentParser

from .dice import Dice


class Options:
    """Whatever the command line leaves open is chosen by the dice, within JUDGE_SIZE (1 to 100)."""

    def __init__(self, arguments: list[str] | None, **own: str) -> None:
        """`own` maps the name of each further option, which takes a whole number, to its help."""
        parser = ArgumentParser(description="Print one random input. JUDGE_SIZE (1 to 100) bounds its size.")
        parser.add_argument("seed", type=int)
        parser.add_argument("--size", type=int, nargs=2, metavar=("ROWS", "COLUMNS"))
        for name, text in own.items():
            parser.add_argument(f"--{name}", type=int, help=text)
        self._given = parser.parse_args(arguments)
        if self._given.size and min(self._given.size) < 1:
            parser.error("--size takes two numbers of at least 1")
        scale = os.environ.get("JUDGE_SIZE", "100")
        if not scale.isdecimal() or not 1 <= int(scale) <= 100:
            parser.error("JUDGE_SIZE must be a whole number from 1 to 100")
        self._scale = int(scale)
        self.dice = Dice(self._given.seed)

    def get(self, name: str, otherwise: int) -> int:
        given: int | None = getattr(self._given, name)
        return otherwise if given is None else given

    def scaled(self, low: int, high: int) -> int:
        """A number in the range that JUDGE_SIZE leaves, more often large than small."""
        top = low + ((high - low) * self._scale + 99) // 100
        return max(self.dice.between(low, top) for _ in range(3))

    def size(self, smallest: int, most_rows: int, most_columns: int) -> tuple[int, int]:
        rows, columns = self._given.size or [
            self.scaled(smallest, most) for most in (most_rows, most_columns)
        ]
        return rows, columns

"""Boards with loops planted in them. Nearly every board blocked at random has no solution at all."""

from .dice import Dice

Square = tuple[int, int]

RING = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]
TRIES_PER_CELL = 60


def plant_loops(dice: Dice, rows: int, columns: int, missed_percent: int, *, single: bool) -> list[str]:
    """Rows of `.` on a loop, `*` inside and `#` outside. The loops miss about the given share of cells."""
    squares = plant_squares(dice, rows, columns, missed_percent, single=single)

    def symbol(row: int, column: int) -> str:
        return "#...*"[sum((row - up, column - left) in squares for up in (0, 1) for left in (0, 1))]

    return ["".join(symbol(row, column) for column in range(columns)) for row in range(rows)]


def plant_squares(dice: Dice, rows: int, columns: int, missed_percent: int, *, single: bool) -> set[Square]:
    """What the loops enclose. Square (r, c) lies between the centres of cells (r, c) and (r + 1, c + 1).

    Squares are flipped at random, unless that takes their outline further from the wanted length.
    """
    if min(rows, columns) < 2:
        return set()
    squares = {(dice.between(0, rows - 2), dice.between(0, columns - 2))}
    excess = 4 - max(4, rows * columns * (100 - missed_percent) // 100)
    for _ in range(TRIES_PER_CELL * rows * columns):
        row, column = dice.between(0, rows - 2), dice.between(0, columns - 2)
        ring = [(row + down, column + right) in squares for down, right in RING]
        change = _change_in_length(ring, (row, column) in squares, single=single)
        if change is not None and abs(excess + change) <= abs(excess):
            squares ^= {(row, column)}
            excess += change
    return squares


def _change_in_length(ring: list[bool], was: bool, *, single: bool) -> int | None:
    """How many cells the outline gains if the square within the ring flips. None if it must not flip."""
    corners = [(ring[i - 1], ring[i], ring[(i + 1) % 8]) for i in (1, 3, 5, 7)]
    if (was, not was, was) in corners:
        return None  # The outline would touch itself.
    if single and sum(ring[i] != ring[i - 1] for i in range(8)) != 2:
        return None  # A loop would appear, vanish, split or merge.
    return corners.count((was,) * 3) - corners.count((not was,) * 3)

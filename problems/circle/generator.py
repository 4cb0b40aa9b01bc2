"""Print a board with loops planted in it or, now and then, with some of its marks swapped."""

from boards import Options, plant_loops

SWAPPED = {".": ".", "*": "#", "#": "*"}


def main(arguments: list[str] | None = None) -> None:
    options = Options(
        arguments,
        marked="about this percentage of the cells is * or #",
        swapped="about this percentage of the marks is on the wrong side of the planted loops",
    )
    dice = options.dice
    rows, columns = options.size(1, 20, 12)
    marked = options.get("marked", dice.pick([2, 5, 10, 15, 20, 30]))
    swapped = options.get("swapped", 20 if dice.chance(15) else 0)
    print(rows, columns)
    for row in plant_loops(dice, rows, columns, marked, single=False):
        print("".join(SWAPPED[symbol] if dice.chance(swapped) else symbol for symbol in row))


if __name__ == "__main__":
    main()

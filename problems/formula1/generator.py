"""Print a board with a circuit planted in it or, now and then, one blocked at random."""

from boards import Options, plant_loops


def main(arguments: list[str] | None = None) -> None:
    options = Options(
        arguments,
        blocked="about this percentage of the cells is blocked",
        scatter="1 blocks cells at random, so that there is seldom a circuit; 0 never does",
    )
    dice = options.dice
    rows, columns = options.size(2, 12, 12)
    blocked = options.get("blocked", dice.pick([0, 3, 6, 10, 15, 20, 30]))
    if options.get("scatter", dice.chance(10)):
        board = ["".join("*" if dice.chance(blocked) else "." for _ in range(columns)) for _ in range(rows)]
    else:
        board = [row.replace("#", "*") for row in plant_loops(dice, rows, columns, blocked, single=True)]
    print(rows, columns)
    print(*board, sep="\n")


if __name__ == "__main__":
    main()

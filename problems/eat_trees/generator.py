"""Print boards with loops planted in them or, now and then, with trees missing at random."""

from boards import Options, plant_loops


def main(arguments: list[str] | None = None) -> None:
    options = Options(
        arguments,
        boards="how many boards",
        blocked="about this percentage of the cells has no tree",
        scatter="1 blocks cells at random, so that there is seldom a cover; 0 never does",
    )
    dice = options.dice
    boards = options.get("boards", options.scaled(1, 10))
    print(boards)
    for _ in range(boards):
        rows, columns = options.size(1, 11, 11)
        blocked = options.get("blocked", dice.pick([0, 3, 6, 10, 15, 20, 30]))
        if options.get("scatter", dice.chance(10)):
            trees = [[not dice.chance(blocked) for _ in range(columns)] for _ in range(rows)]
        else:
            planted = plant_loops(dice, rows, columns, blocked, single=False)
            trees = [[symbol == "." for symbol in row] for row in planted]
        print(rows, columns)
        for row in trees:
            print(*map(int, row))


if __name__ == "__main__":
    main()

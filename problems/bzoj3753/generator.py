"""Print random values, with marks that a planted wall obeys or, now and then, marks at random."""

from boards import Options, plant_squares


def main(arguments: list[str] | None = None) -> None:
    options = Options(
        arguments,
        largest="no value is larger than this in size",
        negative="about this percentage of the values is negative",
        marked="about this percentage of the cells is marked",
        scatter="1 marks cells at random, so that there may be no wall; 0 never does",
    )
    dice = options.dice
    rows, columns = options.size(1, 10, 10)
    largest = options.get("largest", dice.pick([1, 9, 1000, 10**6]))
    negative = options.get("negative", dice.pick([25, 50, 75]))
    marked = options.get("marked", dice.pick([5, 15, 30, 50]))
    cells = [(row, column) for row in range(rows) for column in range(columns)]
    if options.get("scatter", dice.chance(25)):
        inside = {cell for cell in cells if dice.chance(50)} | {dice.pick(cells)}
    else:
        inside = plant_squares(dice, rows + 1, columns + 1, dice.pick([10, 30, 50]), single=True)

    values = {cell: dice.between(0, largest) * (-1 if dice.chance(negative) else 1) for cell in cells}
    marks = {cell: 1 + (cell in inside) if dice.chance(marked) else 0 for cell in cells}
    # The statement promises a value that is not negative, and a cell that must be inside.
    promised = dice.pick(cells)
    values[promised] = abs(values[promised])
    marks[dice.pick(sorted(inside))] = 2
    print(rows, columns)
    for grid in values, marks:
        for row in range(rows):
            print(*(grid[row, column] for column in range(columns)))


if __name__ == "__main__":
    main()

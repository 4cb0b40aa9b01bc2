"""Print a park of random values."""

from boards import Options


def main(arguments: list[str] | None = None) -> None:
    options = Options(arguments, low="the least value", high="the greatest value")
    rows, columns = options.size(2, 100, 6)
    low, high = options.dice.pick([(-1000, 1000), (-1000, 400), (-400, 1000), (-9, 9), (-1, 1), (-1000, -1)])
    low, high = sorted([options.get("low", low), options.get("high", high)])
    print(rows, columns)
    for _ in range(rows):
        print(*(options.dice.between(low, high) for _ in range(columns)))


if __name__ == "__main__":
    main()

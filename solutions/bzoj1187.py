# judge: bzoj1187
"""Plug DP that keeps the best sum for each state. The two ends of a path share a label; 0 is no plug."""

State = tuple[int, ...]
NEW = 9


def keep(sums: dict[State, int], plugs: State, total: int) -> None:
    """Labels are renumbered in order of appearance, so that equal states look equal."""
    labels = {0: 0}
    state = tuple(labels.setdefault(plug, len(labels)) for plug in plugs)
    sums[state] = max(total, sums.get(state, total))


def main() -> None:
    n, m = map(int, input().split())
    tours = []
    sums = {(0,) * (m + 1): 0}
    for _ in range(n):
        for c, value in enumerate(map(int, input().split())):
            before, sums = sums, {}
            for state, total in before.items():
                head, left, up, tail = state[:c], state[c], state[c + 1], state[c + 2 :]
                if not left and not up:  # Leave the cell out, or start a path in it.
                    keep(sums, state, total)
                    keep(sums, (*head, NEW, NEW, *tail), total + value)
                elif not left or not up:  # Carry a path on.
                    keep(sums, state, total + value)
                    keep(sums, (*head, up, left, *tail), total + value)
                elif left != up:  # Join two paths.
                    keep(sums, tuple(left if p == up else p for p in (*head, 0, 0, *tail)), total + value)
                elif not any(head + tail):  # Close the only path.
                    tours.append(total + value)
        sums = {(0, *state[:-1]): total for state, total in sums.items() if not state[-1]}
    print(max(tours))


if __name__ == "__main__":
    main()

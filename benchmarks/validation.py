"""Time to validate a million numbers, as a multiple of `list(map(int, text.split()))` on the same text."""

import random
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from judge.files.yaml_files import parse_yaml
from judge.inputs.description import Description

MILLION = 10**6
HALF = MILLION // 2


def text_of(rows: Iterable[Iterable[int]]) -> bytes:
    return "".join(" ".join(map(str, row)) + "\n" for row in rows).encode()


def inputs() -> Iterator[tuple[str, str, bytes]]:
    rng = random.Random(1)

    def table(rows: int, columns: int, low: int, high: int) -> list[list[int]]:
        return [rng.choices(range(low, high + 1), k=columns) for _ in range(rows)]

    def relabelled(edges: Iterable[tuple[int, int]]) -> bytes:
        labels = rng.sample(range(1, HALF + 2), HALF + 1)
        return text_of((labels[start], labels[end]) for start, end in rng.sample(sorted(edges), HALF))

    yield "array", "array: {length: 10^6, values: 1..10^9}", text_of(table(1, MILLION, 1, 10**9))
    grid = "grid: {rows: 1000, columns: 1000, values: %s}"
    yield "grid", grid % "-10^6..10^6", text_of(table(1000, 1000, -MILLION, MILLION))
    yield "grid of 0 and 1", grid % "0..1", text_of(table(1000, 1000, 0, 1))
    repeat = "repeat: {times: 500000, each: {line: {l: 1..10^6, r: l..10^6}}}"
    yield "repeated line", repeat, text_of(map(sorted, table(HALF, 2, 1, MILLION)))
    yield "tree", "tree: {nodes: 500001}", relabelled((rng.randrange(at), at) for at in range(1, HALF + 1))
    yield "path", "tree: {nodes: 500001}", relabelled((at, at + 1) for at in range(HALF))

    nodes = HALF // 5
    edges = {(rng.randrange(1, node), node) for node in range(2, nodes + 1)}
    while len(edges) < HALF:
        start, end = sorted(rng.sample(range(1, nodes + 1), 2))
        edges.add((start, end))
    labels = [0, *rng.sample(range(1, nodes + 1), nodes)]
    data = text_of((labels[start], labels[end]) for start, end in rng.sample(sorted(edges), HALF))
    graph = "graph: {nodes: 10^5, edges: 500000, %s}"
    yield "connected graph", graph % "connected: true", data
    yield "acyclic graph", graph % "directed: true, acyclic: true", data


def best_time(work: Callable[[], object]) -> float:
    times = []
    for _ in range(5):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def only_parse(data: bytes) -> list[int]:
    return list(map(int, data.split()))


def main() -> None:
    print(f"{'input':<16}{'validate':>10}{'int()':>10}{'ratio':>7}")
    for name, spec, data in inputs():
        description = Description(parse_yaml(spec.encode(), name))
        ours, plain = best_time(partial(description.validate, data)), best_time(partial(only_parse, data))
        print(f"{name:<16}{ours * 1000:>7.0f} ms{plain * 1000:>7.0f} ms{ours / plain:>7.2f}")


if __name__ == "__main__":
    main()

import random

import pytest
from inputs.descriptions import complaint, describe

BIG = "a whole number from 1 to 1000000000"
SPELLING = " (write it with no '+', leading zero or '-0')"


@pytest.mark.parametrize(
    ("spec", "data", "place", "expected", "found"),
    [
        ("board", b"2 5\n.....\n....x\n", (3, 5), 'one of ".*"', '"x"'),
        ("board", b"2 13\n", (1, 3), "a whole number from 2 to 12 for m", '"13"'),
        ("board", b"", (1, 1), "a whole number from 2 to 12 for n", "the end of the input"),
        ("board", b"2  2\n", (1, 3), "a whole number from 2 to 12 for m", "a space"),
        ("board", b"2\n2\n", (1, 2), "a whole number from 2 to 12 for m", "the end of the line"),
        ("board", b"2 2 \n", (1, 4), "the end of the line", "a space"),
        ("board", b"2 2\n..\r\n..\r\n", (2, 3), "the end of the line", "a carriage return"),
        ("board", b"2 2\n.\n...\n", (2, 2), "a row of length 2", "the end of the line"),
        ("board", b"2 2\n..\n", (3, 1), "a row of length 2", "the end of the input"),
        ("board", b"2 2\n..\n..", (3, 3), "a line break", "the end of the input"),
        ("board", b"2 2\n..\n..\n\n", (4, 1), "the end of the input", "an empty line"),
        ("board", b"2 2\n..\n..\n\x1b[2J", (4, 1), "the end of the input", '"\\u001b[2J"'),
        ("array", b"2\n1 02\n", (2, 3), BIG, '"02"' + SPELLING),
        ("array", b"2\n+1 2\n", (2, 1), BIG, '"+1"' + SPELLING),
        ("array", b"2\n1 1e3\n", (2, 3), BIG, '"1e3"'),
        ("array", b"2\n1 2 3\n", (2, 4), "the end of the line", '"3"'),
        ("array", b"1\n" + b"9" * 5000 + b"\n", (2, 1), BIG, f'"{"9" * 40}..."'),
        ("square", b"2\n1 2\n3 -0\n", (3, 3), "a whole number from 0 to 99", '"-0"' + SPELLING),
        (
            "two grids",
            b"1 1\n5\n1\n",
            (3, 1),
            "max(worth) >= 0 and max(marks) == 2",
            "max(worth) = 5, max(marks) = 1",
        ),
        ("strings", b"a\nb\nc\na\nb", (5, 2), "a line break", "the end of the input"),
        ("sum", b"1\n3\n1 3 1\n", (3, 5), "a value not used before", '"1"'),
        ("arrays", b"2\n10 9\n", (2, 4), "a value above 10, the one before it", '"9"'),
        (
            "mixed line",
            b"2\n1 0.1234567 a ADD\n",
            (2, 3),
            "a number from 0 to 1 with at most 6 decimals for x",
            '"0.1234567"',
        ),
        ("mixed line", b"2\n1 1 abc ADD\n", (2, 5), "a word of length 1 to 2 for word", '"abc" of length 3'),
        ("mixed line", b"2\n1 1 a add\n", (2, 7), "one of ADD, DEL for op", '"add"'),
        ("queries", b"3 5\n0 0 0\n" + b"ASK 1 2 0\n" * 4 + b"ASK 3 2 0\n", (7, 7), "3 for r", '"2"'),
        (
            "queries",
            b"3 5\n0 0 0\n" + b"ASK 1 2 0\n" * 4 + b"ASK 2 2 0\n",
            (7, 1),
            'l != r or op == "SET"',
            "l = 2, r = 2, op = ASK",
        ),
        ("connected", b"2 1\n2 2\n", (2, 1), "an edge between two different nodes", "a loop at node 2"),
        ("connected", b"2 2\n1 2\n2 1\n", (3, 1), "a new edge", "a second one from 2 to 1"),
        ("connected", b"3 1\n1 2\n", (2, 1), "a connected graph", "no path between nodes 1 and 3"),
        ("forest", b"3 3\n1 2\n2 3\n3 1\n", (4, 1), "no cycle", "one through the edge from 3 to 1"),
        ("dag", b"3 3\n2 3\n1 2\n2 1\n", (3, 1), "no cycle", "one through the edge from 1 to 2"),
    ],
)
def test_a_refusal_says_where_and_why(spec, data, place, expected, found):
    message = f"line {place[0]}, column {place[1]}: expected {expected}, found {found}"
    assert complaint(describe(spec), data) == message


def test_accepting_graphs_in_bulk_changes_no_result(monkeypatch):
    rng, inputs = random.Random(1), []
    for _ in range(150):
        nodes, first = rng.randint(2, 7), rng.randint(0, 1)
        flags = rng.sample(["directed", "connected", rng.choice(["acyclic", "loops", "multi_edges"])], 2)
        edges, rules = nodes + rng.randint(-2, 1), ", ".join(f"{flag}: true" for flag in flags)
        description = describe(f"graph: {{nodes: {nodes}, edges: {edges}, first: {first}, {rules}}}")
        for _ in range(10):
            ends = rng.choices(range(first, first + nodes), k=2 * edges)
            inputs.append((description, b"%d %d\n" * edges % tuple(ends)))
    one_by_one = [complaint(*each) for each in inputs]
    monkeypatch.setattr("judge.inputs.numpy_reader._FEWEST_EDGES", 1)
    assert [complaint(*each) for each in inputs] == one_by_one
    assert 100 < one_by_one.count(None) < 1400


def test_a_large_tree_is_accepted_and_a_cycle_in_it_is_found():
    description = describe("tree: {nodes: 60001}")
    path = b"".join(b"%d %d\n" % (node, node + 1) for node in range(1, 60000))
    assert complaint(description, path + b"60001 7\n") is None
    assert complaint(description, path + b"60000 7\n").startswith("line 60000, column 1: expected no cycle")


def test_reals_are_exact():
    description = describe("[array: {name: p, length: 3, values: {real: 0..1}}, require: sum(p) == 0.6]")
    assert complaint(description, b"0.1 0.2 0.3\n") is None
    assert complaint(description, b"0.1 0.2 0.300001\n")


def test_a_sum_over_rounds_is_taken_element_by_element():
    description = describe("[repeat: {times: 2, each: {line: {n: 1..9, m: 1..9}}}, require: sum(n*m) <= 20]")
    assert complaint(description, b"2 5\n5 2\n") is None
    assert complaint(description, b"2 5\n4 3\n").endswith("found sum(...) = 22")


@pytest.mark.parametrize(
    "item",
    [
        "grid: {rows: n, columns: n, values: 0..1}",
        "grid: {rows: n, columns: 1, chars: '01'}",
        "array: {length: n, values: 0..9^n}",
        "tree: {nodes: n}",
        "matrix: {size: n, values: 1..9, diagonal: 1}",
        "array: {length: n, index: i, values: 1..i}",
        "line: {k: 1, a: {length: n, values: 1..9}}",
        "repeat: {times: n, distinct: true, until: '0', each: {line: {x: 0..1}}}",
        "graph: {nodes: n, edges: 0, connected: true}",
        "repeat: {times: n, each: {line: {x: 0..1}}}",
        "repeat: {times: n, each: {repeat: {times: 0, each: {line: {x: 0..1}}}}}",
    ],
)
def test_a_huge_count_is_refused_at_once(item):
    assert complaint(describe(f"[line: {{n: 1..1e30}}, {item}]"), b"%d\n1\n" % 10**30)

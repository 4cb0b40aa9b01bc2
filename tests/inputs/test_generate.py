from collections import Counter

import pytest
from inputs.descriptions import SPECS, complaint, describe, numbers

from judge.model.errors import JudgeError


@pytest.mark.parametrize("spec", SPECS)
def test_inputs_are_valid_varied_and_repeatable(spec):
    description = describe(spec)
    inputs = [description.generate(seed, 1 + seed) for seed in range(50)]
    assert [complaint(description, data) for data in inputs] == [None] * 50
    assert len(set(inputs)) > 35
    assert describe(spec).generate(20, 21) == inputs[20]


def test_a_seed_gives_the_same_bytes_everywhere():
    assert describe("mixed line").generate(3, 50) == b"1\n1 1.000000 z ADD\n"
    assert describe("connected").generate(3, 12) == b"3 3\n2 1\n3 1\n2 3\n"


def test_small_inputs_are_small_and_their_values_extreme():
    arrays = [numbers(describe("array").generate(seed, 3))[1] for seed in range(100)]
    assert max(map(len, arrays)) <= 3
    assert {1, 10**9} <= {value for array in arrays for value in array}


def test_the_largest_size_reaches_the_limits():
    assert any(describe("board").generate(seed, 100).startswith(b"12 12\n") for seed in range(20))
    totals = [
        sum(line[0] for line in numbers(describe("sum").generate(seed, 100))[1::2]) for seed in range(3)
    ]
    assert 100_000 < max(totals) <= 200_000


def test_boards_are_often_nearly_all_one_symbol():
    boards = [describe("board").generate(seed, 100) for seed in range(200)]
    blocked = [board.count(b"*") / (board.count(b"*") + board.count(b".")) for board in boards]
    assert sum(share < 0.1 for share in blocked) > 50
    assert sum(share > 0.9 for share in blocked) > 10
    assert sum(0.3 < share < 0.7 for share in blocked) > 10


def test_trees_include_paths_and_stars():
    description = describe("tree: {nodes: 20}")
    degrees = {max(Counter(description.generate(seed, 1).split()).values()) for seed in range(50)}
    assert {2, 19} < degrees


@pytest.mark.parametrize(
    "condition", ["n == 12345", "n + m == 70000", "n % 7 == 3", "n > 99990 and m < n", "n * m == 0 or n == m"]
)
def test_narrow_requirements_are_met(condition):
    description = describe(f"[line: {{n: 1..10^5, m: 1..10^5}}, require: {condition}]")
    assert complaint(description, description.generate(0, 5)) is None


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        ("[line: {n: 1..9}, require: n > 9]", "'n > 9' does not hold"),
        ("[line: {n: 1..9, m: 10..n}]", "a range is empty"),
        ("[array: {length: 5, values: 1..3, distinct: true}]", "there are not 5 distinct values"),
        ("[graph: {nodes: 3, edges: 4}]", "no such graph has 3 nodes and 4 edges"),
        ("[array: {length: 10^12, values: 1..3}]", "more than 5,000,000 values"),
        ("[repeat: {times: 10^12, each: {line: {n: 1}}}]", "more than 5,000,000 values"),
    ],
)
def test_an_impossible_description_is_an_error(spec, reason):
    with pytest.raises(JudgeError, match=rf"problem\.yaml:1: found no input .*{reason}"):
        describe(spec).generate(0, 50)


def test_a_limit_on_a_sum_goes_to_one_long_round_as_often_as_to_many_short_ones():
    description = describe("""
        - line: {t: 1..100}
        - repeat: {times: t, each: [line: {n: 1..1000}, array: {length: n, values: 1..9}]}
        - require: sum(n) <= 1000""")
    inputs = [numbers(description.generate(seed, 100)) for seed in range(100)]
    assert sum(lines[1] == [1000] for lines in inputs) >= 10
    assert sum(lines[0] == [100] for lines in inputs) >= 10

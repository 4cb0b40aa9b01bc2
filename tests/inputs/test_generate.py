import re
from collections import Counter
from itertools import accumulate, islice

import pytest
from inputs.descriptions import SPECS, bounds_reached, complaint, describe, numbers

from judge.authoring.harden.drawing import small_inputs
from judge.inputs.coverage import bounds, features
from judge.model.description import series_seed, series_size
from judge.model.errors import JudgeError


@pytest.mark.parametrize("spec", SPECS)
def test_inputs_are_valid_varied_and_repeatable(spec):
    description = describe(spec)
    inputs = [description.generate(seed, 1 + seed) for seed in range(50)]
    assert [complaint(description, data) for data in inputs] == [None] * 50
    assert len(set(inputs)) > 35
    assert describe(spec).generate(20, 21) == inputs[20]


def test_a_seed_gives_the_same_bytes_everywhere():
    assert describe("mixed line").generate(3, 50) == b"1\n1 0.000002 d DEL\n"
    assert describe("connected").generate(3, 12) == b"6 7\n4 1\n2 1\n5 2\n5 4\n1 3\n6 2\n5 6\n"


def test_small_inputs_are_small_and_their_values_extreme():
    arrays = [numbers(describe("array").generate(seed, 3))[1] for seed in range(100)]
    assert max(map(len, arrays)) <= 3
    assert {1, 10**9} <= {value for array in arrays for value in array}


def test_each_name_has_a_scale_of_its_own():
    description = describe("line: {a: 1..10^18, b: 1..10^18, c: -10^18..10^18}")
    rows = [numbers(description.generate(seed, 10))[0] for seed in range(300)]
    tiny = {(a, b, c) for a, b, c in rows if max(a, b, abs(c)) <= 21}
    assert len(tiny) > 60
    for column in range(3):
        assert sum(sorted(map(abs, row))[1] > 10**6 and 1 < abs(row[column]) <= 21 for row in rows) >= 3
    assert len({len(str(a)) for a, _, _ in rows}) >= 15


def test_the_longest_inputs_have_values_of_every_scale():
    description = describe("[line: {n: 1..200}, array: {length: n, values: 1..10^9}]")
    arrays = [numbers(description.generate(seed, 100))[1] for seed in range(200)]
    highest = [max(array) for array in arrays if len(array) == 200 and len(set(array)) > 3]
    assert min(highest) < 10 and len({len(str(value)) for value in highest}) >= 6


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


def series(description, count, first_seed):
    return [
        description.generate(series_seed(at, count, first_seed), series_size(at, count))
        for at in range(count)
    ]


each_seed = pytest.mark.parametrize("seed", range(1000, 1010))


@each_seed
def test_a_short_series_has_the_smallest_input_and_one_with_every_length_at_its_largest(seed):
    description = describe("""
        - line: {n: 1..300, q: 2..200}
        - array: {length: n, values: 1..10^9}
        - string: {length: 1..100, chars: a-z}
        - repeat: {times: q, each: {line: {l: 1..n, r: l..n}}}""")
    inputs = series(description, 5, seed)
    assert inputs[0] == b"1 2\n1\na\n1 1\n1 1\n"
    largest = {"n = 300", "q = 200", "len(the string) = 100"}
    assert any(largest <= bounds_reached(description, data) for data in inputs)


@each_seed
def test_every_series_has_a_plain_random_input_at_full_size(seed):
    description = describe("[line: {n: 1..40}, array: {length: n, values: 1..10^9}]")

    def is_plain(values):
        is_spread = len(set(values)) == 40 and max(values) - min(values) > 10**8
        return is_spread and sorted(values) not in (values, values[::-1])

    for count in range(2, 22):
        assert any(is_plain(numbers(data)[1]) for data in series(description, count, seed)), count
    assert [series_seed(at, 20, seed) for at in range(20)] == list(range(seed, seed + 20))
    assert series_seed(0, 1, seed) == seed


@each_seed
def test_a_series_has_the_usual_arrays_and_trees_at_full_size(seed):
    description = describe(
        "[line: {n: 2..200}, array: {name: a, length: n, values: -999..999}, tree: {nodes: n}]"
    )
    covered = [features(description.items, data) for data in series(description, 20, seed)]
    at_full_size = set().union(*(each for each in covered if "n = 200" in each))
    assert at_full_size >= {
        *(
            "a ascends",
            "a descends",
            "a is a palindrome",
            "a is all one value",
            "a has ties",
            "a = 999",
            "a = -999",
        ),
        *("the graph has a node on every edge", "the graph has no node with over two edges"),
    }


@each_seed
def test_a_series_defeats_the_usual_wrong_counts_of_subarrays(seed):
    """Sums of k are counted. One program overflows, and another forgets the empty prefix."""
    description = describe("[line: {n: 1..400, k: -10^15..10^15}, array: {length: n, values: -10^9..10^9}]")
    answers, prefix_counts = [], []
    for data in series(description, 20, seed):
        (_, k), values = numbers(data)
        seen, answer = Counter([0]), 0
        for total in accumulate(values):
            answer += seen[total - k]
            seen[total] += 1
        answers.append(answer)
        prefix_counts.append(list(accumulate(values)).count(k))
    assert max(answers) == 400 * 401 // 2 and max(prefix_counts) > 0 and len(set(answers)) >= 3


@each_seed
def test_a_series_has_a_large_star_with_many_different_queries(seed):
    description = describe(SPECS["tree and pairs"].replace("10^5", "200"))

    def is_such(lines):
        degrees = Counter(node for edge in lines[1:200] for node in edge)
        return (
            lines[0] == [200, 200]
            and max(degrees.values()) == 199
            and len(set(map(tuple, lines[200:]))) > 150
        )

    assert any(is_such(numbers(data)) for data in series(description, 20, seed))


def test_small_inputs_differ_and_soon_have_every_order_of_three_numbers():
    description = describe("line: {a: -10^9..10^9, b: -10^9..10^9, c: -10^9..10^9}")
    inputs = list(islice(small_inputs(description, 7), 200))
    covered = set().union(*(features(description.items, data) for data in inputs))
    assert len(set(inputs)) == 200 and covered >= set(bounds(description.items))
    assert len([each for each in covered if re.fullmatch(r"[abc] . [abc] . [abc]", each)]) == 13
    assert sorted(small_inputs(describe("line: {a: 1..3}"), 0)) == [b"1\n", b"2\n", b"3\n"]


def test_bounds_and_those_that_an_input_reaches():
    description = describe("""
        - line: {n: 1..9}
        - repeat: {times: n, each: {line: {op: {one_of: [A, B]}, l: 1..n - 1, s: {chars: ab, length: 1..3}}}}
        - require: sum(l) <= 2 * n""")
    assert bounds(description.items) == [
        *(
            "n = 1",
            "n = 9",
            "op = A",
            "op = B",
            "l = 1",
            "l = n - 1",
            "len(s) = 1",
            "len(s) = 3",
            "sum(l) = 2 * n",
        )
    ]
    assert bounds_reached(description, b"2\nA 1 ab\nA 1 b\n") == {
        "op = A",
        "l = 1",
        "l = n - 1",
        "len(s) = 1",
    }
    assert bounds_reached(description, b"4\n" + b"B 2 aaa\n" * 4) == {
        "op = B",
        "len(s) = 3",
        "sum(l) = 2 * n",
    }


def test_judge_generate_ends_a_short_series_with_a_plain_random_case(cli):
    spec = "input: [line: {n: 1..40}, array: {length: n, values: 1..10^9}]\ngenerate: {r: {count: 6}}\n"
    problem = cli.write({"problem.yaml": spec, "reference.py": "print(input())\n"}, "short")
    cli("generate", problem)
    _, values = numbers((problem / "cases/r-6.in").read_bytes())
    assert len(set(values)) == 40 and sorted(values) not in (values, values[::-1])


@pytest.mark.parametrize("directed", ["true", "false"])
@pytest.mark.parametrize("ends", ["reaches(s, t)", "reaches(1, n)"])
def test_a_path_that_must_exist_is_not_trivial_in_the_largest_inputs(directed, ends):
    description = describe(f"""
        - line: {{n: 1..300, m: 1..200}}
        - graph: {{nodes: n, edges: m, directed: {directed}}}
        - line: {{s: 1..n, t: 1..n}}
        - require: {ends}""")
    for data in series(description, 20, 0)[10:]:
        lines = numbers(data)
        assert complaint(description, data) is None
        assert lines[0] == [300, 200] or lines[0][0] < 300
        assert lines[-1][0] != lines[-1][1] or ends == "reaches(1, n)"


def test_prime_agrees_with_trial_division():
    description = describe("[line: {p: -9..10^30}, require: prime(p)]")
    for number in [*range(-3, 3000), 3_215_031_751, 2**31 - 1, 10**9 + 7]:
        is_prime = number > 1 and all(number % each for each in range(2, int(number**0.5) + 1))
        assert (complaint(description, b"%d\n" % number) is None) == is_prime, number
    assert complaint(description, b"%d\n" % (2**61 - 1)) is None
    assert complaint(
        description, b"3825123056546413051\n"
    )  # It passes for a prime with the first nine bases.


def test_an_index_ends_with_its_block_and_may_be_defined_anew():
    inner = "{array: {length: 2, index: i, values: 1..i}}"
    with pytest.raises(JudgeError, match="'i' is not defined"):
        describe(f"[repeat: {{times: 2, each: {inner}}}, require: i > 0]")
    assert complaint(describe(f"[{inner}, line: {{i: 5..6}}, require: i == 5]"), b"1 2\n5\n") is None

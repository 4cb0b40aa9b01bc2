import random
from functools import partial

import pytest
from inputs.descriptions import complaint, describe, numbers

from judge.inputs.shrink.shrinker import shrink_described
from judge.inputs.shrink.text import shrink_text


def shrunk(spec, data, fails, described=True):
    """The result and the number of calls."""
    description, offered = describe(spec), []

    def still_fails(candidate):
        offered.append(candidate)
        is_valid = complaint(description, candidate) is None
        assert is_valid or not described
        return is_valid and fails(candidate)

    assert fails(data)
    shrink = partial(shrink_described, description.items) if described else shrink_text
    result = shrink(data, still_fails)
    assert len({data, *offered}) == len(offered) + 1
    return result, len(offered)


def first_failing(spec, fails, size=60):
    description = describe(spec)
    return next(data for seed in range(500) if fails(data := description.generate(seed, size)))


def board(rows):
    return "\n".join([f"{len(rows)} {len(rows[0])}", *rows, ""]).encode()


both_shrinkers = pytest.mark.parametrize("described", [True, False])


@both_shrinkers
def test_a_board_comes_down_to_the_cells_that_matter(described):
    rng = random.Random(1)
    data = board(["".join(rng.choices("..*", k=12)) for _ in range(12)])
    result, calls = shrunk("board", data, lambda data: b"*.*" in data, described)
    assert result.startswith(b"2 3\n")
    assert calls < 200


def test_two_rows_or_columns_go_at_once():
    def fails(data):
        n, m, *rows = data.split()
        return (int(n) + int(m)) % 2 == 0 and rows[0][:1] == rows[-1][-1:] == b"*" and int(n) > 2

    data = board(["*" + "." * 11, *["." * 12] * 10, "." * 11 + "*"])
    result, calls = shrunk("board", data, fails)
    assert result in (board(["*..", "...", "..*"]), board(["*.", "..", "..", ".*"]))
    assert calls < 200


@both_shrinkers
def test_grids_that_share_dimensions_are_cut_together(described):
    def fails(data):
        (n, _), *rows = numbers(data)
        cells = zip(sum(rows[:n], []), sum(rows[n:], []), strict=True)  # noqa: RUF017
        return any(worth < -500 and mark == 2 for worth, mark in cells)

    result, _ = shrunk("two grids", first_failing("two grids", fails, 100), fails, described)
    assert sorted(map(int, result.split())) in ([-501, 0, 0, 1, 2, 2], [-501, 0, 1, 1, 2, 2])


@both_shrinkers
def test_other_rounds_go(described):
    data = b"3\n1 2\n1 1\n3 3\n0 0 0\n1 0 1\n0 0 0\n2 1\n0\n1\n"
    assert shrunk("boards", data, lambda data: b"1 0 1\n" in data, described)[0] == b"1\n1 3\n1 0 1\n"


def test_a_square_can_keep_a_corner_off_its_diagonal():
    assert shrunk("square", b"2\n1 77\n2 3\n", lambda data: b"77" in data)[0] == b"1\n77\n"


@both_shrinkers
def test_a_long_array_takes_few_calls(described):
    values = random.Random(1).sample(range(1, 10**9), 10**5)
    values[77_777] = values[123]
    data = b"100000\n%b\n" % " ".join(map(str, values)).encode()
    result, calls = shrunk(
        "array", data, lambda data: len(set(row := data.split()[1:])) < len(row), described
    )
    assert result == b"2\n1 1\n"
    assert calls < 150


def test_numbers_come_down_to_where_they_begin_to_fail():
    result, _ = shrunk("array", b"3\n5 999999999 7\n", lambda data: max(numbers(data)[1]) ** 2 >= 2**31)
    assert result == b"1\n46341\n"


def test_an_array_with_a_fixed_sum_loses_elements():
    spec = "[line: {n: 1..9}, array: {name: a, length: n, values: 1..99}, require: sum(a) == 50]"
    assert shrunk(spec, b"5\n10 20 7 3 10\n", lambda data: b" 7" in data)[0] == b"2\n43 7\n"


def test_a_permutation_stays_one():
    def fails(data):
        return any(row[i] > row[i + 1] > row[i + 2] for row in numbers(data) for i in range(len(row) - 2))

    assert shrunk("sum", first_failing("sum", fails, 40), fails)[0] == b"1\n3\n3 2 1\n"


def test_a_tree_is_contracted():
    def fails(data):
        ends = [node for edge in numbers(data)[2:] for node in edge[:2]]
        return sum(ends.count(node) >= 3 for node in set(ends)) >= 2

    result, _ = shrunk("tree", first_failing("tree", fails, 40), fails)
    assert result.startswith(b"6\n0 0 0 0 0 0\n")


def test_a_graph_comes_down_to_a_triangle():
    def fails(data):
        n, m = numbers(data)[0]
        return m >= n > 0

    data = first_failing("connected", lambda data: fails(data) and len(data) > 500)
    assert shrunk("connected", data, fails)[0].startswith(b"3 3\n")


def test_indices_follow_what_they_point_at():
    def fails(data):
        _, values, *queries = map(bytes.split, data.splitlines())
        return any(values[int(query[1]) - 1] == b"7" and float(query[3]) > 0.5 for query in queries)

    data = b"6 2\n1 2 3 7 5 6\nASK 1 2 0.999\nSET 4 6 0.678\n"
    result, _ = shrunk("queries", data, fails)
    assert result in (b"2 1\n7 0\nASK 1 2 1\n", b"2 1\n0 7\nSET 2 2 1\n")


def test_strings_lose_letters_anywhere():
    assert shrunk("strings", b"abc\ncc(cb)ba\n\n", lambda data: b"b)" in data)[0] == b"b)\n"


def test_text_that_cannot_shrink_is_returned_as_it_is():
    assert shrink_text(b"3  a\r\n\xff", lambda data: False) == b"3  a\r\n\xff"

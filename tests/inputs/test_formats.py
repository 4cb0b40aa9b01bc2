"""Each common format of input is validated, generated, shrunk and exported."""

import subprocess
import sys

import pytest
from inputs.descriptions import FORMATS, bounds_reached, complaint, describe, describe_format, numbers, text

from judge.inputs.coverage import bounds
from judge.inputs.shrink.shrinker import shrink_described
from judge.standalone import description_script

each_format = pytest.mark.parametrize("name", FORMATS)


@each_format
def test_it_is_validated_here_and_exported(name, tmp_path):
    description, (_, valid, invalid, refusal) = describe_format(name), FORMATS[name]
    assert (complaint(description, text(valid)), complaint(description, text(invalid))) == (None, refusal)
    (tmp_path / "main.py").write_bytes(description_script(describe_format(name, case="in no group")))
    command = [sys.executable, "-IS", tmp_path / "main.py", *(["--group", "0"] if "group" in name else [])]
    for lines, status, words in [(valid, 42, ""), (invalid, 43, refusal)]:
        done = subprocess.run(command, input=text(lines), capture_output=True, timeout=60)
        assert (done.returncode, done.stderr.decode().strip()) == (status, words)


@each_format
def test_it_is_generated_and_shrunk(name):
    description = describe_format(name)
    inputs = [description.generate(seed, 2 * seed) for seed in range(25)]
    assert [complaint(description, data) for data in inputs] == [None] * 25
    shrunk = shrink_described(description.items, max(inputs, key=len), lambda data: True)
    assert complaint(description, shrunk) is None
    assert len(shrunk.split()) <= len(inputs[0].split()) + 1


@pytest.mark.slow
@each_format
def test_a_series_of_twenty_reaches_every_bound(name):
    description = describe_format(name, longest="10^4")
    reached = set().union(
        *(bounds_reached(description, description.generate(seed, 100)) for seed in range(10))
    )
    for seed in range(10):
        reached |= bounds_reached(description, description.generate(seed, 10 * seed))
    out_of_reach = {"n = 10000", "a = 1000000000"} if name == "limits of a group" else set()
    assert set(bounds(describe_format(name, "10^4", "in no group").items)) - reached == out_of_reach


@pytest.mark.parametrize(
    ("spec", "lines", "refusal"),
    [
        ("queries by first word", "3 1|3 1", 'line 2, column 1: expected one of 1, 2, found "3"'),
        (
            "queries by first word",
            "3 5|2 1|2 1|1 1 1|2 4|2 1",
            "line 5, column 3: expected a whole number from 1 to 3",
        ),
        (
            "queries by first word",
            "3 1",
            "line 2, column 1: expected one of 1, 2, found the end of the input",
        ),
        ("arrays inside lines", "1|0 ", "line 2, column 2: expected the end of the line, found a space"),
        (
            "arrays inside lines",
            "2|2 1|0",
            "line 2, column 4: expected a whole number from 1 to 2, found the end of the line",
        ),
        ("arrays inside lines", "2|1 1 2|0", 'line 2, column 4: expected the end of the line, found "2"'),
        (
            "arrays inside lines",
            "2|0",
            "line 3, column 1: expected a whole number from 0 to 2 for k, found the end of the input",
        ),
        ("ended by 0 0", "0 0", "line 1, column 1: expected at least 1 rounds, found 0"),
        ("ended by 0 0", "0 1||0 0|0 1", "line 4, column 1: expected the end of the input"),
        (
            "repeat: {times: 1..4, until: END, each: {line: {a: 1..9}}}",
            "1|2|3|4|5|END",
            'line 5, column 1: expected "END" after 4',
        ),
        ("symmetric matrix", "2|0 1|1 1", 'line 3, column 3: expected one of 0, found "1"'),
        ("symmetric matrix", "2|0 0|0 0", "line 2, column 3: expected a whole number from 1 to"),
        (
            "matrix: {size: 2, chars: NY, diagonal: N}",
            "NY|NY",
            'line 2, column 2: expected N on the diagonal, found "Y"',
        ),
        ("text with spaces", "a ", "line 1, column 2: expected single spaces"),
        ("times of day", "9:05 10:00", "line 1, column 1: expected the form"),
        ("line: {d: {pattern: '<1..31>/<A-C>'}}", "07/A", "line 1, column 1: expected the form"),
        (
            "repeat: {times: 2, distinct: true, each: {line: {x: {real: 0..9}}}}",
            "1.5|1.50",
            "line 2, column 1: expected values not",
        ),
        (
            "repeat: {times: 5, index: i, each: {line: {p: 1..i}}}",
            "1|2|3|5|5",
            "line 4, column 1: expected a whole number from 1 to 4",
        ),
    ],
)
def test_refusals(spec, lines, refusal):
    assert complaint(describe(spec), text(lines)).startswith(refusal)


def test_a_name_that_only_some_forms_have_is_the_list_of_its_values():
    description = describe("""
        - repeat:
            times: 1..50
            each:
              either:
                - [line: {op: {one_of: ADD}, x: 1..9}, require: x != 5]
                - line: {op: {one_of: [ASK, POP]}}
        - require: sum(x) <= 12 and count(op == "POP") <= len(x)""")
    assert complaint(description, text("ADD 9|ASK|POP|ADD 3")) is None
    assert "sum(x) = 13" in complaint(description, text("ADD 9|ASK|POP|ADD 4"))
    assert {complaint(description, description.generate(seed, 5 * seed)) for seed in range(21)} == {None}


@pytest.mark.parametrize(
    ("spec", "lines", "part", "shrunk"),
    [
        ("queries by first word", "9 3|2 4|1 7 -55|2 9", b"-55", "1 1|1 1 -55"),
        ("arrays inside lines", "4|1 2|3 4 1 3|0|0", b"\n2 ", "2|0|2 2 1"),
        ("symmetric matrix", "3|0 5 6|5 0 77|6 77 0", b"77", "2|0 77|77 0"),
        ("triangle", "4|1 2 3|55 4|6", b"55", "2|55"),
        ("ended by 0 0", "1 1|5|2 3|66 7|0 0", b"66", "1 0|66|0 0"),
        ("text with spaces", "to be, or not", b", ", ", a"),
    ],
)
def test_shrinking_keeps_what_matters(spec, lines, part, shrunk):
    result = shrink_described(describe(spec).items, text(lines), lambda data: part in data)
    assert result.split() == text(shrunk).split()


def test_a_tree_of_parents_comes_down_to_its_longest_path():
    def is_deep(data):
        depths = [0, 0]
        for parent in numbers(data)[1]:
            depths.append(depths[parent] + 1)
        return max(depths) >= 3

    assert shrink_described(describe("parents").items, text("9|1 1 1 3 2 1 5 4"), is_deep) == text("4|1 2 3")

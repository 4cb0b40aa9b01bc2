"""The chunked comparisons against their definitions, with chunks so small that every edge is met."""

import re
import tracemalloc
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.checkers.comparisons import find_mismatch
from judge.checkers.diff import diff_rows, rows_beside
from judge.checkers.explain import describe
from judge.files import streams


def lines(text):
    return [line.split() for line in text.rstrip().split(b"\n")]


def trimmed(blanks):
    return lambda text: [line.rstrip(blanks) for line in text.rstrip(blanks + b"\n").split(b"\n")]


DEFINITIONS = {
    ("lines",): lines,
    ("tokens",): bytes.split,
    ("exact",): bytes,
    ("tokens_in_any_case",): lambda text: text.lower().split(),
    ("layout",): trimmed(b" \t\r"),
    ("exact_lines",): trimmed(b"\r"),
    ("unordered_tokens",): lambda text: sorted(text.split()),
    ("float",): bytes.split,
    ("icpc",): lambda text: text.lower().split(),
    ("icpc", "case_sensitive", "space_change_sensitive"): bytes,
    ("icpc", "space_change_sensitive"): bytes.lower,
}
pieces = st.lists(
    st.sampled_from([b"a", b"A", b"\xff", b"aaaaaaa", b" ", b" ", b"\n", b"\r\n", b"\t"]), max_size=9
)
texts = pieces.map(b"".join)


def check(expected, got, name="lines", *flags, tolerance=0.0):
    with streams.scratch_file(expected) as answer, streams.scratch_file(got) as output:
        mismatch = find_mismatch(name, answer, output, tolerance, flags)
        return mismatch and (describe(mismatch, answer, output), diff_rows(mismatch, answer, output))


@pytest.mark.slow
@pytest.mark.parametrize("kind", DEFINITIONS, ids=" ".join)
@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(start=texts, left=texts, right=texts, end=texts, chunk=st.sampled_from([1, 2, 3, 5, 64]))
def test_agrees_with_the_definition(kind, start, left, right, end, chunk):
    expected, got = start + left + end, start + right + end
    with pytest.MonkeyPatch.context() as patch:
        for module in ("files.streams", "checkers.streams", "checkers.positions"):
            patch.setattr(f"judge.{module}.CHUNK_BYTES", chunk)
        explanation = check(expected, got, *kind)
    assert (explanation is None) == (DEFINITIONS[kind](expected) == DEFINITIONS[kind](got))
    assert explanation is None or any(row.differs for row in explanation[1])


@pytest.mark.parametrize(
    ("expected", "got", "accepted"),
    [
        ("1.0", "1.000001", True),
        ("1.0", "1.0000010000001", False),
        ("0.1", "0.100001", True),
        ("0.3", "0.299999", True),
        ("1000000.0", "1000001", True),
        ("1000000", "1000001", False),
        ("9007199254740993", "9007199254740992", False),
        ("7", "+07", True),
        ("7", "7.0000001", True),
        ("0.0", "-1e-7", True),
        ("1.5", "nan", False),
        ("nan", "NaN", True),
        ("nan", "1.5", False),
        ("inf", "inf", True),
        ("inf", "-inf", False),
        ("inf", "1e999", False),
        ("1e999", "2e999", False),
        ("1e999", "1.0000001e999", True),
        ("1.0", "1e99999999999999999999999", False),
        ("10.0", "1_0", False),
        ("16.0", "0x10", False),
        ("Case 1.5", "Case 1.5000001", True),
        ("Case 1.5", "case 1.5", False),
        ("1.5", "1.5 1.5", False),
        ("1.5 2.5", "1.5", False),
    ],
)
def test_floats(expected, got, accepted):
    assert (check(expected.encode(), got.encode(), "float", tolerance=1e-6) is None) == accepted


numbers = st.from_regex(r"-?[0-9]{1,3}(\.[0-9]{1,3})?", fullmatch=True)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.tuples(numbers, st.sampled_from(["", "0", "1", "9", ".1", ".11"])), max_size=4))
def test_floats_in_bulk_agree_with_exact_arithmetic(pairs):
    def close(a, b):
        if b.count(".") > 1:
            return False
        bound = 0 if re.fullmatch(r"[-\d]+", a + b) else max(1, abs(Fraction(a))) / Fraction(10)
        return abs(Fraction(a) - Fraction(b)) <= bound

    expected, got = [a for a, _ in pairs], [a + more for a, more in pairs]
    refused = check(" ".join(expected).encode(), " ".join(got).encode(), "float", tolerance=0.1)
    assert (refused is None) == all(map(close, expected, got))


@pytest.mark.parametrize(
    ("expected", "got", "message"),
    [
        (b"1\n25\n", b"1\n26\n", "line 2: expected '25', got '26'"),
        (b"12 3\n", b"1 23\n", "line 1: expected '12', got '1'"),
        (b"1\n25\n", b"1\n2\n", "line 2: expected '25', got '2'"),
        (b"1\n2\n", b"1\n", "the output ends early: line 2 should have '2'"),
        (b"1\n", b"1\n2\n", "line 2: extra output '2'"),
        (b"1 2\n3\n", b"1\n4\n", "line 1: expected '2', got the end of the line"),
        (b"1\n", b"", "no output"),
        (b"1 2\n", b"1\n2\n", "differs only in spacing or line breaks"),
        (b"Yes\n", b"YES\n", "differs only in letter case"),
    ],
)
def test_the_message_says_what_is_wrong(expected, got, message):
    assert check(expected, got)[0] == message


@pytest.mark.parametrize(
    ("message", "shown", "marked"),
    [
        ("line 20: 7 and 9 do not add up", range(18, 26), [20]),
        ("wrong answer 30th lines differ", range(28, 31), [30]),
        ("not a valid pair", range(1, 13), []),
        ("see line 99", range(1, 13), []),
    ],
)
def test_beside_a_checker_programs_answer_only_the_line_that_it_names_is_marked(message, shown, marked):
    with streams.scratch_file(b"1 2\n" * 30) as answer, streams.scratch_file(b"2 1\n" * 30) as output:
        rows = rows_beside(answer, output, message)
    assert [row.line for row in rows] == list(shown)
    assert [row.line for row in rows if row.differs] == marked


@pytest.mark.parametrize("name", ["lines", "tokens", "exact", "float"])
@pytest.mark.parametrize("unit", [b"123456 ", b"1234567", b"\n\n\n\n\n\n\n"])
@pytest.mark.slow
def test_memory_does_not_grow_with_the_output(name, unit):
    body = unit * (1 << 20)
    with (
        streams.scratch_file(b"0 " + body + b"1\n") as answer,
        streams.scratch_file(b"0  " + body + b"2\n") as output,
    ):
        tracemalloc.start()
        mismatch = find_mismatch(name, answer, output, 1e-6)
        describe(mismatch, answer, output)
        diff_rows(mismatch, answer, output)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 3 << 20

import re
import zlib
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st
from inputs.descriptions import SPECS, bounds_reached, complaint, describe

from judge.inputs.coverage import bounds, features
from judge.inputs.reader import Reader
from judge.inputs.shrink.shrinker import shrink_described
from judge.inputs.shrink.text import shrink_text
from judge.model.description import InvalidInput
from judge.model.errors import JudgeError

quick = settings(derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow])
seeds = st.integers(0, 10**6)
_SCRAPS = [
    b"",
    b" ",
    b"\n",
    b"-",
    b"0",
    b"1",
    b"9",
    b".",
    b"-0",
    b"+",
    b"e",
    b"\r",
    b"\t",
    b"\xff",
    b",",
    b"S",
]
_WORDS = [
    "n",
    "m",
    "0",
    "-1",
    "0.5",
    "1e9",
    "9^9^9",
    "(",
    "[]",
    "{}",
    "a-z",
    '"x"',
    "min",
    "sum(n)",
    "/",
    "..",
    "²",
    "~",
]


@st.composite
def damaged_inputs(draw):
    description = describe(draw(st.sampled_from(list(SPECS))))
    data = description.generate(draw(seeds), draw(st.integers(1, 25)))
    for _ in range(draw(st.integers(1, 2))):
        start = draw(seeds) % (len(data) + 1)
        scrap = draw(st.sampled_from(_SCRAPS) | st.binary(max_size=3))
        data = data[:start] + scrap + data[start + draw(st.integers(0, 2)) :]
    return description, data


@st.composite
def invented_specs(draw):
    """Items in any order, with bounds and counts that lean on each other in odd ways."""

    def pick(*options):
        return draw(st.sampled_from(options))

    def number():
        name = pick(*singles)
        return pick(
            name, name, "2", f"{name} - 1", f"2 * {name}", f"{name} / 2", f"6 // {name}", *totals[-1:]
        )

    def kind():
        limits = pick(f"0..{number()}", f"{number()}..9", "-3..3")
        return pick(
            limits,
            limits,
            f"{{real: {limits}}}",
            f"{{chars: ab, length: 0..{number()}}}",
            "{one_of: [4, 2]}",
            "{pattern: '<A-B>-<08..12>'}",
        )

    def flags(*names):
        return "".join(f", {name}: {pick('no', 'yes')}" for name in names)

    def item(name, depth):
        form = pick(
            *("line", "line", "array", "grid", "string", "permutation", "graph", "tree", "repeat", "repeat"),
            *("require", "text", "matrix", "either", "indexed", "inline", "many lines"),
        )
        if form == "indexed":
            return f"array: {{length: {number()}, index: {name}, values: {pick('1', name)}..{name} + {number()}}}"
        if form == "many lines":
            line = f"line: {{{name}: 1, {name}x: 0..{name}i + 9, {name}y: {kind()}}}"
            each = pick(
                line,
                f"{line}, require: {name}x != 3",
                f"either: [{line}, line: {{{name}: 2, {name}x: 0..99}}]",
            )
            more = pick("", ", distinct: true", ", until: 2 7")
            return f"repeat: {{times: 35, index: {name}i{more}, each: [{each}]}}"
        if form == "inline":
            return (
                f"line: {{{name}k: 0..3, {name}: {{length: {name}k, values: {kind()}}}, {name}z: {kind()}}}"
            )
        if form == "either":
            text = f"[line: {{{name}: 1, {name}x: {kind()}}}, [line: {{{name}: 2..3}}, string: {{length: {name}, chars: a}}]]"
            singles.append(name)
        elif form == "text":
            text = f"{{length: 0..{number()}, chars: ab{flags('any_spacing')}}}"
        elif form == "matrix":
            text = f"{{size: {number()}, values: {kind()}{flags('symmetric')}{pick('', ', diagonal: 0')}}}"
        elif form == "line":
            text = f"{{{name}: {pick('0..5', f'1..{number()}')}, {name}x: {kind()}}}"
            singles.append(name)
        elif form == "array":
            text = f"{{length: {number()}, values: {kind()}{flags('distinct', 'sorted')}}}"
        elif form == "grid":
            text = f"{{rows: {number()}, columns: {number()}, {pick('chars: xy', f'values: {kind()}')}}}"
        elif form == "string":
            text = f"{{length: {pick('', '0..')}{number()}, chars: a-c}}"
        elif form == "permutation":
            text = f"{{name: {name}, length: {number()}, first: {pick(0, 1)}}}"
            totals.append(f"len({name})")
        elif form == "graph":
            options = flags("directed", "connected", pick("acyclic", "loops"), "multi_edges")
            text = f"{{nodes: {number()}, edges: {number()}{options}}}"
        elif form == "tree":
            text = f"{{nodes: {number()}, weights: {kind()}}}"
        elif form == "repeat" and depth < 2:
            times, outer = number(), len(singles)
            singles.append(f"{name}i")
            more = pick("", "", ", distinct: true", ", until: 0 0")
            text = f"{{times: {times}, index: {name}i{more}, each: {block(name, depth + 1)}}}"
            totals.extend(f"sum({inner})" for inner in singles[outer + 1 :])
            del singles[outer:]
        else:
            return f"require: {number()} {pick('<=', '>=', '!=', '==')} {number()}"
        return f"{form}: {text}"

    def block(prefix, depth):
        return f"[{', '.join(item(f'{prefix}{index}', depth) for index in range(pick(1, 2, 3)))}]"

    singles, totals = ["n", "m"], []
    return "[line: {n: 1..6, m: 0..6}, " + block("v", 0)[1:]


def check_shrinking(description, data, salt):
    offered = [data]

    def fails(candidate):
        return zlib.crc32(candidate, salt) % 3 == 0

    def still_fails(candidate):
        assert complaint(description, candidate) is None
        assert candidate not in offered
        offered.append(candidate)
        return fails(candidate)

    result = shrink_described(description.items, data, still_fails)
    assert result == [data, *filter(fails, offered[1:])][-1]


@settings(quick, max_examples=80)
@given(st.sampled_from(list(SPECS)), seeds, st.integers(1, 25))
def test_shrunk_inputs_are_valid(spec, seed, size):
    description = describe(spec)
    check_shrinking(description, description.generate(seed, size), seed)


@pytest.mark.parametrize("spec", SPECS)
def test_where_everything_fails_an_input_becomes_tiny(spec):
    description = describe(spec)
    tiny = max(len(description.generate(seed, 1).split()) for seed in range(20))
    large = max((description.generate(seed, 30) for seed in range(5)), key=len)
    shrunk = shrink_described(description.items, large, lambda data: True)
    assert (len(shrunk), shrunk) < (len(large), large) and len(shrunk.split()) <= tiny
    assert len(shrink_text(large, lambda data: True)) <= 1


@pytest.mark.slow
@settings(quick, max_examples=150)
@given(invented_specs(), seeds, st.integers(1, 100))
def test_any_description_generates_and_shrinks_valid_inputs(spec, seed, size):
    try:
        description = describe(spec)
        data = description.generate(seed, size)
    except JudgeError:
        reject()
    assert complaint(description, data) is None
    covered = features(description.items, data)
    assert bounds_reached(description, data) <= covered.intersection(bounds(description.items))
    if len(data.split()) < 50:  # Longer ones take seconds.
        check_shrinking(description, data, seed)


class TokenByToken(Reader):
    def parse(self, lines, columns, kinds):
        return None


@settings(quick, max_examples=400)
@given(damaged_inputs())
def test_reading_in_bulk_agrees_with_reading_token_by_token(case):
    description, data = case
    in_bulk, by_token = complaint(description, data), None
    try:
        TokenByToken(data).read(description.items)
    except InvalidInput as error:
        by_token = str(error)
    assert by_token == in_bulk
    assert in_bulk is None or (re.match(r"line \d+, column \d+: ", in_bulk) and in_bulk.isprintable())


@settings(quick, max_examples=300)
@given(
    st.sampled_from(list(SPECS)), seeds, st.sampled_from(_WORDS) | st.text(max_size=3), st.binary(max_size=9)
)
def test_a_damaged_spec_raises_only_our_own_error(spec, place, word, data):
    pieces = re.findall(r"\w+|\s+|.", SPECS[spec])
    pieces[place % len(pieces)] = word
    with suppress(JudgeError):
        description = describe("".join(pieces))
        assert description.pictures(data) == []
        description.validate(data)


@settings(quick, max_examples=60)
@given(damaged_inputs(), seeds)
def test_plain_text_shrinks_to_something_that_fails(case, salt):
    offered = []

    def still_fails(candidate):
        offered.append(candidate)
        return zlib.crc32(candidate, salt) % 5 == 0

    result = shrink_text(case[1], still_fails)
    assert len(set(offered)) == len(offered)
    assert result == [case[1], *(data for data in offered if zlib.crc32(data, salt) % 5 == 0)][-1]

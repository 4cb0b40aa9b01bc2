"""How the files of cases are paired, chosen and cleaned."""

import random
import re

import pytest
from harness import ADD, SUM_CASES, write

from judge.files.cleaning import clean_copy, cleaned
from judge.files.streams import CHUNK_BYTES
from judge.formats.loading import load_problem
from judge.model import selection


def pairs(folder):
    return [
        (case.name, *(path and str(path.relative_to(folder)) for path in (case.input, case.answer)))
        for case in load_problem(folder).cases
    ]


@pytest.mark.parametrize("place", ["", "tests/"])
@pytest.mark.parametrize(
    "pair",
    [
        *("01 in/01.txt out/01.txt", "a input/a.txt output/a.txt", "01 in/in01.txt out/in01.txt"),
        *("ans_0 in/ans_0.txt out/ans_0.txt", "all_in in/all_in.txt out/all_in.txt", "1 in/1.in out/1.in"),
        *(
            "big/1 IN/big/1 OUT/big/1",
            "1 in/1.txt out/1.out",
            "1 in/in1 out/out1",
            "1 in/1.in expected/1.txt",
        ),
        *("1 in1 out1", "1 input.1 output.1", "A.1 A.in1 A.ans1", "A_0 A_input0.txt A_output0.txt"),
        *("a.1b a.in.1b a.out.1b", "1 1-in.txt 1-out.txt", "1 1.input 1.expected", "1 1.in 1.sol"),
        *("01 01 01.a", "1 1.dat 1.ans", "input1 input1.in output1.out", "1 input/1.in input/1.out"),
    ],
)
def test_layouts(tmp_path, pair, place):
    name, *files = pair.split()
    files = [place + file for file in files]
    write(tmp_path, dict.fromkeys([*files, "in1.py", "check_input.cpp", "notes.txt", "in/README.md"], ""))
    assert pairs(tmp_path) == [(name, *files)]


def test_an_unusual_name_is_a_case_only_where_its_layout_has_a_pair(cli):
    folder = cli.write(
        SUM_CASES | dict.fromkeys(("in1", "my_input.txt", "7.txt", "in/x.txt"), "scratch"), "p"
    )
    assert [name for name, *_ in pairs(folder)] == ["1", "2"]
    cli.write({"in/y.txt": "1 1", "out/y.txt": "2", "my.py": ADD}, "p")
    assert "p/in/x.txt has no answer" in cli("run", "p", "p/my.py", status=2).stderr
    cli.write({"in/x.txt": "2 2", "out/x.txt": "4"}, "p")
    assert "4/4 passed" in cli("run", "p", "p/my.py").stdout


def test_the_advice_for_an_unsupported_format_works(cli):
    cli.write({"init.yml": "", "a.txt": "1 2", "b.txt": "3", "my.py": ADD}, "p")
    assert "lay them out as pairs such as 1.in and 1.out, and add an" in cli("show", "p", status=2).stderr
    cli.write(SUM_CASES, "p/cases")
    assert "add an empty problem.yaml" in cli("show", "p", status=2).stderr
    cli.write({"p/problem.yaml": ""})
    assert cli.verdict("p", "p/my.py") == "AC"


NAMES = ["a-1", "A-2", "Big/1", "Big/2", "Example2", "sample-1", "secret/sample-like"]


def problem_with(folder, spec):
    files = {f"cases/{name}.{ending}": "" for name in NAMES for ending in ("in", "out")}
    return load_problem(write(folder, files | {"problem.yaml": spec}))


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        *[(pattern, ["Big/1", "Big/2"]) for pattern in ("Big", "big/", "BIG/*", "B?g", "[B]ig/[12]")],
        *[(pattern, ["Big/2"]) for pattern in ("Big/2", "2", "cases/Big/2.in", "*/2")],
        ("a-*", ["a-1"]),
        ("*-1", ["a-1", "sample-1"]),
    ],
)
def test_a_pattern_means_the_same_in_a_group_and_on_the_command_line(tmp_path, pattern, expected):
    problem = problem_with(tmp_path, f"groups: {{g: {{cases: '{pattern}'}}}}")
    assert [slot.case for slot in problem.groups.members[-1].members] == expected
    assert [case.name for case in selection.choose_cases(problem, [pattern])] == expected


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("", ["Example2", "sample-1"]),
        ("samples: ['sample*', 'example*']", ["Example2", "sample-1"]),
        ("samples: Big", ["Big/1", "Big/2"]),
        ("samples: []", []),
    ],
)
def test_samples(tmp_path, spec, expected):
    assert [case.name for case in problem_with(tmp_path, spec).cases if case.sample] == expected


def test_a_group_does_not_try_every_case(tmp_path, monkeypatch):
    tried, fits = [], selection._fits
    monkeypatch.setattr(selection, "_fits", lambda *args: tried.append(args) or fits(*args))
    spec = "".join(f"  g{n}: {{}}\n  h{n}: {{cases: '*-{n}x'}}\n" for n in range(300))
    files = {f"g{n}-{n}x.in": "" for n in range(300)}
    root = load_problem(write(tmp_path, files | {"problem.yaml": f"groups:\n{spec}"})).groups
    assert [len(group.members) for group in root.members[300:]] == [1] * 600
    assert len(tried) < 10 * 600


def test_a_case_is_cleaned_by_one_rule_at_any_size(tmp_path):
    dice, path = random.Random(1), tmp_path / "1.in"
    for _ in range(300):
        filler = b"x" * dice.choice([0, CHUNK_BYTES - 4, 2 * CHUNK_BYTES - 6])
        text = filler + bytes(dice.choices(b"\r\r\na", k=dice.randrange(12))) + dice.choice([b"", b"", b"\3"])
        saved = dice.choice([b"", b"\xef\xbb\xbf"]) + text
        lines = re.sub(rb"\r*\n|\r", b"\n", text)
        expected = saved if b"\3" in text else lines and lines.removesuffix(b"\n") + b"\n"
        path.write_bytes(saved)
        with clean_copy(path, True) as copy:
            assert copy.read() == cleaned(saved) == expected


@pytest.mark.parametrize(
    ("spec", "title"),
    [
        ("title: Sad face :(\nsolutions:", "Sad face :("),
        ("{title: ':(', solutions}", ":("),
        ("{title: f(a, b)}", "f(a, b)"),
    ],
)
def test_an_open_bracket_takes_the_next_key_only_where_yaml_cut_it_off(tmp_path, spec, title):
    assert problem_with(tmp_path, spec).title == title


def test_odd_line_breaks_never_reach_the_solution(cli):
    files = {"1.in": b"ab\r\r\n", "1.out": b"3 0\r\r\n", "2.in": b"ab\r" * 30_000, "2.out": b"90000 0\r"}
    cli.write(files | {"my.py": "data = open(0, 'rb').read()\nprint(len(data), data.count(13))"}, "p")
    assert cli.verdict("p", "p/my.py") == "AC"

"""Specs and plain folders, as people really write and save them."""

import json
import os

import pytest
from harness import ADD, SUM_CASES
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from judge.formats.native import KEYS, load_native
from judge.model.errors import JudgeError
from judge.model.limits import MIB, parse_size, parse_time


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ("10.in 10.out 2.in 2.ans", ["2", "10"]),
        ("A.IN a.Out", ["A"]),
        ("input1.txt output1.txt INPUT_02.TXT output_02.txt", ["1", "02"]),
        ("input/input0.txt output/output0.txt", ["0"]),
        ("test/样例.in test/样例.out a.out", ["样例"]),
        ("data/sample/1.in data/sample/1.ans data/secret/1.in data/secret/1.ans", ["sample/1", "secret/1"]),
        ("1.in 1.out .2.in 3.in~ 4.in.bak #5.in# __MACOSX/6.in notes.txt inventory.txt", ["1"]),
        ("1.in.txt 1.out.txt", ["1"]),
        ("#1.in #1.out", ["#1"]),
        ("1.in 1.out tests/1.in tests/1.out", ["1", "tests/1"]),
    ],
)
def test_plain_folders(cli, files, expected):
    cli.write(dict.fromkeys(files.split(), "1\n"), "我的 题目")
    cli.write({"my.py": "print(input())"})
    assert [case["name"] for case in cli.result("我的 题目", "my.py")["cases"]] == expected


@pytest.mark.parametrize("checker", ["lines", "tokens", "exact", "float:1e-6"])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: b"\xef\xbb\xbf" + text,
        bytes.rstrip,
        lambda text: text.replace(b"\n", b"\r"),
    ],
    ids=["CRLF", "BOM", "no final newline", "CR"],
)
@pytest.mark.slow
def test_how_a_case_is_saved_changes_nothing(cli, saved, checker):
    cli.write(
        {
            "1.in": saved(b"1 2\n3\n"),
            "1.out": saved(b"6\nok\n"),
            "problem.yaml": saved(b"title: T\nlimits:\n  time: 3\n"),
        },
        "p",
    )
    cli.write(
        {
            "right.py": saved(b"assert open(0, 'rb').read() == b'1 2\\n3\\n'\nprint('6\\nok')\n"),
            "wrong.py": "print('7\\nok')",
        }
    )
    assert cli.verdict("p", "right.py", "--checker", checker) == "AC"
    assert (
        cli.result("p", "wrong.py", "--checker", checker)["cases"][0]["message"]
        == "line 1: expected '6', got '7'"
    )


def test_a_binary_case_is_left_alone(cli):
    cli.write({"p/1.in": b"\0\r\n\1", "p/1.out": "4\n", "my.py": "print(len(open(0, 'rb').read()))"})
    assert cli.verdict("p", "my.py") == "AC"


@pytest.mark.parametrize("name", ["1.in", "1.out"])
def test_utf16_is_named(cli, name):
    cli.write(SUM_CASES | {name: SUM_CASES[name].encode("utf-16"), "my.py": ADD}, "p")
    case = cli.result("p", "p/my.py")["cases"][0]
    assert (case["verdict"], case["message"]) == ("JE", f"p/{name} is saved as UTF-16; save it as UTF-8")


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"notes.txt": ""}, "p has no cases"),
        (SUM_CASES | {"3.in": "1 1\n"}, "p/3.in has no answer"),
        (SUM_CASES | {"1.ans": "4\n"}, "p/1.ans and 1.out are for the same case, and differ"),
    ],
)
def test_a_folder_that_cannot_be_judged_on(cli, files, words):
    cli.write(files, "p")
    cli.write({"my.py": ADD})
    assert words in cli("run", "p", "my.py", status=2).stderr


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("title: T\nlimts: {}", "problem.yaml:2: unknown key 'limts'. Did you mean 'limits'?"),
        ("limits:\n  time: 1s\n  memroy: 1", "problem.yaml:3: unknown key 'memroy'. Did you mean 'memory'?"),
        ("limits: {time:1s}", "Put a space after the colon"),
        ("limits:\n\ttime: 1s", "problem.yaml:2: not valid YAML"),
        ("limits:\u00a0\n  time: 1s", "no-break space"),
        ("limits: {time: fast}", "problem.yaml:1: 'fast' is not a time"),
        ("limits: {memory: -1}", "'-1' is not a size"),
        ("limits: {languages: {pyhton: {time_factor: 2}}}", "Did you mean 'python'?"),
        ("title: A\ntitle: B", "problem.yaml:2: 'title' is given twice"),
        ("checker: tokns", "Did you mean 'tokens'?"),
        ("checker: {program: nothing.py}", "there is no nothing.py"),
        ("format: 2\nfuture: 1", "needs a newer judge"),
        ("files: {input: ../x}", "must be a plain file name"),
        ("groups: {a: {needs: b}}", "'b' is not an earlier group"),
        ("groups: {a: {points: 5}}", "the group 'a' has no cases"),
        ("- a list", "expected keys and values"),
        ("title: " + "[" * 60 + "]" * 60, "nested more than 50 deep"),
        ("title: " + "[" * 100_000, "problem.yaml:1: "),
        (
            "a: &a [0,0,0,0,0,0,0,0,0]\n"
            + "".join(f"{b}: &{b} [{f'*{a},' * 9}]\n" for a, b in zip("abcdefgh", "bcdefghi", strict=True)),
            "values, which is the limit",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_spec(cli, spec, words):
    cli.write(SUM_CASES | {"problem.yaml": spec.encode(), "my.py": ADD}, "p")
    complaint = cli("run", "p", "p/my.py", status=2).stderr
    assert words in complaint
    assert complaint.count("\n") == 1


def test_a_spec_in_other_letter_case_and_spacing(cli):
    spec = "\n\nLimits :\n  Time : 1.5 S\n\n  MEMORY: 64 mb\n  Languages: {Python: {Time-Factor: 2, extra memory: 1g}}\nChecker: Tokens"
    cli.write(SUM_CASES | {"Problem.YAML": spec, "my.py": ADD}, "p")
    assert cli.result("p", "p/my.py")["limits"] == {
        "time_s": 3,
        "memory_bytes": 1088 * MIB,
        "output_bytes": 64 * MIB,
    }


def test_units():
    assert [parse_time(text) for text in ("2", "500ms", "1.5 s")] == [2, 0.5, 1.5]
    assert {parse_size(text) for text in ("1024", "1024MiB", "1024 MB", "1024m", "1G", "1048576kb")} == {
        1 << 30
    }


words = st.sampled_from(
    [
        *KEYS,
        "time",
        "memory",
        "program",
        "float",
        "cases",
        "points",
        "run",
        "count",
        "1.in",
        "0",
        "",
        "\0",
        "1e999",
        "nan",
        "..",
        "'",
    ]
)
values = st.recursive(
    words | st.none(), lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3)
)


@pytest.mark.slow
@settings(
    derandomize=True, max_examples=600, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
@given(
    st.binary(max_size=30)
    | st.dictionaries(st.sampled_from(KEYS), values, max_size=2).map(lambda spec: json.dumps(spec).encode())
)
def test_any_spec_loads_or_is_refused_by_name(cli, spec):
    folder = cli.write(SUM_CASES | {"problem.yaml": spec}, "p")
    try:
        assert len(load_native(folder).cases) == 2
    except JudgeError as error:
        assert "problem.yaml" in str(error)


def test_a_problem_is_found_above_and_hides_a_shipped_one(cli):
    cli.write(SUM_CASES, "problems/formula1")
    cli.write({"formula1/main.py": ADD}, "deep/down")
    assert "2/2 passed" in cli("run", "formula1", "formula1", cwd=cli.folder / "deep/down").stdout
    listed = {
        each["name"]: len(each["cases"]) for each in json.loads(cli("list", "--json").stdout)["problems"]
    }
    assert (listed["formula1"], "circle" in listed, "lib" in listed) == (2, True, False)


def test_include_serves_the_reference_and_never_a_submission(cli):
    code = "from shared import add\nprint(add(input()))"
    cli.write({"lib/shared/__init__.py": "add = lambda line: sum(map(int, line.split()))", "my.py": code})
    cli.write(SUM_CASES | {"problem.yaml": "include: [../lib/shared]", "reference.py": code}, "p")
    assert (cli.verdict("p", "p/reference.py"), cli.verdict("p", "my.py")) == ("AC", "RE")


@pytest.mark.skipif(os.geteuid() == 0, reason="root reads every folder")
def test_an_unreadable_folder(cli):
    cli.write(SUM_CASES | {"my.py": ADD}, "p").chmod(0)
    assert "permission denied" in cli("run", "p", "my.py", status=2).stderr
    (cli.folder / "p").chmod(0o700)


def test_an_all_group_earns_the_lowest_share_that_the_checker_gives(cli):
    spec = "checker: testlib half.py\ngroups: {g: {cases: '*', points: 60}}"
    half = "import sys\nprint('points 0.5', file=sys.stderr)\nsys.exit(7)"
    cli.write(SUM_CASES | {"problem.yaml": spec, "half.py": half, "my.py": ADD}, "p")
    result = cli.result("p", "p/my.py")
    assert (result["verdict"], result["score"]) == ("WA", 30)


def test_an_input_with_no_answer_blocks_only_the_runs_that_need_it(cli):
    cli.write(SUM_CASES | {"new one.in": "5 5\n"}, "p")
    cli.write({"a.py": ADD})
    assert "judge try SOLUTION --input 'p/new one.in'" in cli("run", "p", "a.py", status=2).stderr
    assert "has no answer" in cli("run", "p", "a.py", "--case", "new*", status=2).stderr
    assert cli.verdict("p", "a.py", "--case", "1") == "AC"

import shutil

import pytest


@pytest.fixture
def listed(cli, sums, extend):
    cli.write({"make.py": "import sys\nprint(*sys.argv[1:])"}, "sum")
    extend(sums, "generate:\n  random: {count: 5}\n  big: make.py 1000 999")
    return sums


def replace_in(path, old, new):
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.slow
def test_the_same_bytes_each_time_with_any_number_of_jobs(cli, listed, contents):
    shutil.copytree(listed, cli.folder / "twin")
    cli("generate", "sum", "-j", 1)
    cli("generate", "twin", "-j", 3)
    assert contents(listed) == contents(cli.folder / "twin")
    assert (listed / "cases/big.out").read_text() == "1999\n"
    assert "6 up to date" in cli("generate", "sum", "--check").stdout


def test_check_reports_and_writes_nothing(cli, listed, contents):
    before = contents(listed)
    assert "6 missing" in cli("generate", "sum", "--check", status=1).stdout
    assert contents(listed) == before


@pytest.mark.slow
def test_cases_follow_the_spec_and_the_reference(cli, listed):
    cli("generate", "sum")
    replace_in(listed / "problem.yaml", "random: {count: 5}", "other: make.py 3 4")
    replace_in(listed / "reference.py", "a + b", "a - b")
    report = " ".join(cli("generate", "sum", "--check", status=1).stdout.split())
    assert "big out of date answer random-1 no longer in the spec random-2 no longer" in report
    cli("generate", "sum")
    assert sorted(path.stem for path in listed.glob("cases/*.in")) == ["1", "2", "big", "other"]
    assert (listed / "cases/big.out").read_text() == "1\n"
    assert (listed / "cases/1.out").read_text() == "3\n"


@pytest.mark.parametrize("file", ["big.in", "big.out"])
@pytest.mark.parametrize("was_generated", [False, True])
@pytest.mark.slow
def test_a_persons_file_is_never_touched(cli, listed, contents, file, was_generated):
    if was_generated:
        cli("generate", "sum")
    (listed / "cases" / file).write_text("7 7\n")
    before = contents(listed)
    assert "generates: big\n" in cli("generate", "sum", status=2).stderr
    assert "by hand" in cli("generate", "sum", "--check", status=1).stdout
    assert contents(listed) == before


def test_an_edited_case_outlives_its_recipe(cli, listed):
    cli("generate", "sum")
    (listed / "cases/big.in").write_text("999 1000\n")
    replace_in(listed / "problem.yaml", "  big: make.py 1000 999", "")
    cli("generate", "sum")
    assert (listed / "cases/big.in").read_text() == "999 1000\n"


def test_an_equal_case_is_adopted_whatever_its_line_ends(cli, listed):
    cli.write({"cases/big.in": b"1000 999\r\n", "cases/big.out": b"1999\r\n"}, "sum")
    cli("generate", "sum")
    replace_in(listed / "problem.yaml", "1000 999", "1000 998")
    cli("generate", "sum")
    assert (listed / "cases/big.out").read_text() == "1998\n"


def test_an_invalid_generated_input_stops_all(cli, listed, contents):
    replace_in(listed / "problem.yaml", "1000 999", "1000 1001")
    before = contents(listed)
    complaint = cli("generate", "sum", status=2).stderr
    assert "big: " in complaint
    assert "line 1, column 6" in complaint
    assert contents(listed) == before


@pytest.mark.slow
def test_drawn_cases_are_distinct_and_pass_the_validator(cli):
    spec = "input: [{line: {n: 1..12}}]\ngenerate: {r: {count: 6}}"
    validator = "assert int(input()) % 2"
    problem = cli.write({"problem.yaml": spec, "reference.py": "print(1)", "validator.py": validator}, "p")
    cli("generate", "p")
    assert sorted(int(path.read_text()) for path in problem.glob("cases/*.in")) == [1, 3, 5, 7, 9, 11]


@pytest.mark.parametrize(
    ("record", "words"),
    [
        ("<<<<<<< HEAD", "is damaged"),
        ("[]", "is damaged"),
        ('{"format": 2}', "has format 2"),
        ('{"format": 1, "cases": {"../x": [null, null]}}', "cannot be the name"),
    ],
)
def test_a_record_that_cannot_be_trusted_is_named(cli, listed, record, words):
    (listed / "cases/.generated.json").write_text(record)
    assert words in cli("generate", "sum", status=2).stderr


@pytest.mark.slow
def test_what_a_killed_command_left_is_cleared_away(cli, listed):
    cli("generate", "sum")
    for command in (["generate", "sum"], ["add", "sum", "--random", 1]):
        cli.write({"cases/.judge-0123456789ab.tmp": "half a case"}, "sum")
        cli(*command)
        assert not list(listed.rglob(".judge-*"))


@pytest.mark.slow
def test_it_says_when_a_validator_refuses_many_draws(cli):
    spec = "input:\n  - line: {a: 1..999, b: 1..999}\ngenerate:\n  random: {count: 6}\n"
    validator = "a, b = map(int, input().split())\nassert a % b == 0 and a > b\n"
    cli.write({"problem.yaml": spec, "reference.py": "print(input())", "validator.py": validator}, "p")
    assert "a validator refused" in cli("generate", "p").stdout
    cli.write({"validator.py": "input()"}, "p")
    assert "refused" not in cli("generate", "p").stdout

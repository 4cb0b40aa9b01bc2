import shutil
import signal
import subprocess
import sys

import pytest
from harness import ADD, ROOT


def test_a_typed_input_becomes_the_next_case(cli, sums):
    done = cli("add", "sum", stdin="5 6\n")
    assert (sums / "cases/3.in").read_text() == "5 6\n"
    assert (sums / "cases/3.out").read_text() == "11\n"
    assert "│ 11" in done.stdout
    assert len(cli.result("sum", "sum/reference.py")["cases"]) == 3


@pytest.mark.parametrize(
    "typed", [b"\xef\xbb\xbf5 6\r\n", b"5 6", b"5 6  \n\n\n", b" 5\t 6\n", b"\n5 6\n", b"5 6\r"]
)
def test_an_input_is_tidied(cli, sums, typed):
    cli("add", "sum", "-", stdin=typed)
    assert (sums / "cases/3.in").read_bytes() == b"5 6\n"


def test_an_empty_last_line_stays_where_it_is_an_empty_array(cli):
    spec = "input:\n  - line: {n: 0..5}\n  - array: {length: n, values: 1..9}\n"
    problem = cli.write({"problem.yaml": spec, "reference.py": "print(input())"}, "p")
    cli("add", "p", stdin="0")
    assert (problem / "cases/added-1.in").read_text() == "0\n\n"


def test_without_a_description_an_input_reaches_programs_as_if_it_were_copied_in(cli):
    typed_and_kept = [
        (b" a  b \r\n\r\nc", b" a  b \n\nc\n"),
        (b"0\n\n", b"0\n\n"),
        (b"0\n", b"0\n"),
        (b"2\r\n\r\n\r\n", b"2\n\n\n"),
        (b"\n", b"\n"),
        (b"ab\r\r\ncd\r\r\n", b"ab\ncd\n"),
        (b"\x03\r\n\x02 ", b"\x03\r\n\x02 "),
    ]
    echo = "import sys\nprint(sys.stdin.buffer.read())"
    problem = cli.write({"reference.py": echo, "0.in": "x\n", "0.out": "b'x\\n'\n"}, "p")
    files = {f"typed{number}": typed for number, (typed, _) in enumerate(typed_and_kept, 1)}
    cli.write(files)
    assert "spaces or empty lines at the end were kept" in cli("add", "p", *files).stdout
    for number, (typed, kept) in enumerate(typed_and_kept, 1):
        assert (problem / f"{number}.in").read_bytes() == kept
        cli.write({f"copy{number}.in": typed, f"copy{number}.out": f"{kept}\n"}, "p")
    assert cli.verdict("p", "p/reference.py") == "AC"


def test_a_validator_decides_whether_spaces_at_the_end_stay(cli):
    validator = "import re, sys\nexit(not re.fullmatch(r'0\\n\\n|[1-9]\\n', sys.stdin.read()))"
    problem = cli.write({"reference.py": "print(1)", "validator.py": validator}, "p")
    cli.write({"empty": "0\n\n", "untidy": "7 \n\n"})
    cli("add", "p", "empty", "untidy")
    assert [(problem / f"cases/{name}.in").read_text() for name in ("empty", "untidy")] == ["0\n\n", "7\n"]


def test_an_exact_problem_takes_a_reference_that_prints_crlf(cli):
    reference = "import csv, sys\ncsv.writer(sys.stdout).writerow(input().split())"
    cli.write({"problem.yaml": "checker: exact", "reference.py": reference}, "p")
    cli.write({"x.in": b"7 8\r\r\n", "x.out": b"7,8\r\n", "y.in": "5 6\n"})
    cli("add", "p", "x.in", "x.out", "y.in")
    assert "accepted on 2 of 2" in cli("verify", "p").stdout


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        (b"5 1001\n", "bad.txt: line 1, column 3: expected a whole number from 0 to 1000"),
        ("5 6\n".encode("utf-16"), "bad.txt is saved as UTF-16"),
        (b" 5 \t 1001\n", "bad.txt: line 1, column 6: expected a whole number from 0 to 1000"),
        (b"\n\n5  1001\n", "bad.txt: line 3, column 4: expected a whole number from 0 to 1000"),
        (b"5  6  7\n", "bad.txt: line 1, column 5: expected the end of the line"),
        (b"\n5  6\n\n7\n", "bad.txt: line 4, column 1: expected the end of the input"),
        (b"", "bad.txt is empty"),
        (b"\n", "bad.txt: line 1, column 1"),
        (b"\xff\0\1", "bad.txt: line 1, column 1"),
    ],
)
def test_one_bad_input_stops_all(cli, sums, contents, bad, words):
    before = contents(sums)
    cli.write({"good.txt": "5 6\n", "bad.txt": bad})
    assert words in cli("add", "sum", "good.txt", "bad.txt", status=2).stderr
    assert contents(sums) == before


@pytest.mark.slow
def test_a_validator_has_its_say(cli, sums):
    cli.write({"validator.py": "a, b = map(int, input().split())\nif a > b: exit('a is above b')"}, "sum")
    assert "validator.py refuses it: a is above b" in cli("add", "sum", stdin="6 5", status=2).stderr
    assert "validator.py refuses it" in cli("add", "sum", stdin="6  5", status=2).stderr
    cli("add", "sum", "--random", 10, "--seed", 1)
    pairs = [tuple(map(int, path.read_text().split())) for path in sums.glob("cases/*.in")]
    assert len(set(pairs)) == 12
    assert all(a <= b for a, b in pairs)


def test_a_duplicate_is_not_added(cli, sums, contents):
    cli.write({"cases/2.in": b"20 22 \r\n"}, "sum")
    before = contents(sums)
    assert "stdin is the same as 2" in cli("add", "sum", stdin="20 22").stdout
    cli.write({"answer": "43\n"})
    assert "another answer" in cli("add", "sum", "--answer", "answer", stdin="20 22", status=2).stderr
    assert contents(sums) == before


def test_a_given_answer_must_agree_with_the_reference(cli, sums):
    cli.write({"wrong": "12\n", "right": b"11\r\n"})
    assert (
        "disagrees with the reference" in cli("add", "sum", "--answer", "wrong", stdin="5 6", status=2).stderr
    )
    assert not (sums / "cases/3.in").exists()
    cli("add", "sum", "--answer", "right", stdin="5 6")
    assert (sums / "cases/3.out").read_bytes() == b"11\n"


def test_without_a_reference_the_answer_must_be_given(cli, sums):
    (sums / "reference.py").unlink()
    assert "--answer" in cli("add", "sum", stdin="5 6", status=2).stderr
    cli.write({"x.in": "5 6\n", "x.ans": "11\n"})
    cli("add", "sum", "x.ans", "x.in")
    assert (sums / "cases/3.out").read_text() == "11\n"


@pytest.mark.slow
def test_the_brute_force_checks_what_it_can_finish(cli, sums):
    brute = "a, b = map(int, input().split())\nwhile a > 99: pass\nprint(a + b + (a == 7))"
    cli.write({"brute.py": brute}, "sum")
    assert "the brute force agrees" in cli("add", "sum", stdin="5 6").stdout
    assert "too large for the brute force" in cli("add", "sum", stdin="500 6").stdout
    assert "brute.py disagrees" in cli("add", "sum", stdin="7 6", status=2).stderr
    assert not (sums / "cases/5.in").exists()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (("test09.in", "test09.ans"), ("test10.in", "test10.ans")),
        (("data/input1.txt", "data/output1.txt"), ("data/input2.txt", "data/output2.txt")),
        (("tests/in/01.in", "tests/out/01.out"), ("tests/in/02.in", "tests/out/02.out")),
        (("input_a.txt", "answer_a.txt"), ("input_added-1.txt", "answer_added-1.txt")),
        (("input.txt", "output.txt"), ("input2.txt", "output2.txt")),
        (("in/01.txt", "out/01.txt"), ("in/02.txt", "out/02.txt")),
        (("in/in01.txt", "out/in01.txt"), ("in/in02.txt", "out/in02.txt")),
        (("in1", "out1"), ("in2", "out2")),
        (("A.in1", "A.ans1"), ("A.2.in", "A.2.out")),
        (("cases/secret/7.in", "cases/secret/7.ans"), ("cases/secret/8.in", "cases/secret/8.ans")),
        (("cases/sample-1.in", "cases/sample-1.out"), ("cases/added-1.in", "cases/added-1.out")),
    ],
)
@pytest.mark.slow
def test_a_new_case_follows_the_style_of_the_old(cli, contents, old, new):
    problem = cli.write({"reference.py": ADD, old[0]: "1 2\n", old[1]: "3\n"}, "p")
    cli("add", "p", stdin="5 6")
    assert set(contents(problem)) == {"reference.py", *old, *new}
    assert len(cli.result("p", "p/reference.py")["cases"]) == 2


@pytest.mark.parametrize("name", ["1", "../escape", "/abs", ".hidden", "a//b", "in/x", "Orphan", "a\nb", ""])
def test_a_name_that_is_taken_or_unusable_is_refused(cli, sums, contents, name):
    cli.write({"cases/Orphan.out": "kept\n"}, "sum")
    before = contents(cli.folder)
    cli("add", "sum", "--name", name, stdin="5 6", status=2)
    assert contents(cli.folder) == before


def test_a_name_starts_a_series_for_several(cli, sums):
    cli("add", "sum", "--random", 2, "--name", "big/x")
    assert sorted(path.name for path in sums.glob("cases/big/*.in")) == ["x-1.in", "x-2.in"]


def test_random_cases_run_out_gracefully(cli):
    problem = cli.write({"problem.yaml": "input: [{line: {n: 1..3}}]", "reference.py": "print(1)"}, "p")
    assert "only 3 new inputs" in cli("add", "p", "--random", 5).stdout
    assert sorted(path.read_text() for path in problem.glob("cases/*.in")) == ["1\n", "2\n", "3\n"]


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_an_interruption_between_the_two_files_leaves_no_case(cli, sums, ending):
    stop_after_first_link = (
        "import os, sys; from judge.cli import main; link = os.link\n"
        f"os.link = lambda *paths: (link(*paths), os.kill(os.getpid(), {int(ending)}))\n"
        "sys.exit(main())"
    )
    done = subprocess.run([sys.executable, "-c", stop_after_first_link, "add", sums], input=b"5 6")
    assert done.returncode in (-ending, 128 + ending)
    assert not (sums / "cases/3.in").exists()
    assert ending == signal.SIGKILL or not (sums / "cases/3.out").exists()
    cli("add", "sum", stdin="5 6")
    assert len(cli.result("sum", "sum/reference.py")["cases"]) == 3


@pytest.mark.slow
def test_an_installed_problem_is_refused_with_the_way_out(cli, sums):
    shutil.copytree(ROOT / "judge", cli.folder / "site/judge")
    shutil.move(sums, cli.folder / "site/judge/problems/sum")
    installed = {"PYTHONPATH": str(cli.folder / "site")}
    assert "judge new my-sum --from sum" in cli("add", "sum", stdin="5 6", env=installed, status=2).stderr
    cli("new", "my-sum", "--from", "sum", env=installed)
    cli("add", "my-sum", stdin="5 6", env=installed)
    assert (cli.folder / "problems/my-sum/cases/3.out").read_text() == "11\n"


def test_a_typed_case_is_not_named_as_a_random_one(cli):
    problem = cli.write({"problem.yaml": "input:\n  - line: {n: 10..99}\n  - line: {m: 1..9}\n"}, "p")
    cli.write({"reference.py": "print(input())"}, "p")
    cli("add", "p", "--random", 2, "--seed", 1)
    cli("add", "p", stdin="42\n7\n")
    assert sorted(path.stem for path in problem.glob("cases/*.in")) == ["added-1", "random-1", "random-2"]

"""What counts in the shape of an answer, and what the judge must not add to an input."""

import json

import pytest

from judge.checkers.prompts import without_prompts
from judge.files.streams import CHUNK_BYTES, read_all, scratch_file
from judge.formats.loading import load_folder

PYRAMID = "  *\n **\n***\n"
COUNT = "import sys\nprint(len(sys.stdin.read()))\n"


def test_a_figure_makes_layout_the_default(cli):
    cli.write({"p/1.in": "3\n", "p/1.out": PYRAMID, "left.py": r"print('*\n**\n***')"})
    cli.write({"padded.py": r"print('  * \r\n **\t\n***\n\n')"})
    assert "checker: layout" in cli("run", "p", "left.py", "--no-explain", status=1).stdout
    done = cli("grade", "left.py", "padded.py", "--problem", "p", "--json", "-", status=1)
    assert [result["verdict"] for result in json.loads(done.stdout)["results"]] == ["WA", "AC"]
    assert "checker: lines" in done.stderr
    cli.write({"p/problem.yaml": "checker: lines"})
    assert cli.verdict("p", "left.py") == "AC"


@pytest.mark.parametrize(
    ("answer", "checker"),
    [
        (b"\xef\xbb\xbf  *\r\n *\r\n", "layout"),
        (b"a\r\tb\r\t\tc", "layout"),
        (b" a\n" + b"b" * (CHUNK_BYTES - 5) + b"\n  c\n", "layout"),
        (b"a\n  b\n  c\n", "lines"),
        (b" 1\n  \n   \r\n2  3\n", "lines"),
    ],
    ids=range(5),
)
def test_a_figure_has_two_indentations(cli, answer, checker):
    assert load_folder(cli.write({"1.in": "", "1.out": answer})).checkers[0].name == checker


def test_a_neighbour_s_figure_changes_nothing(cli):
    cli.write({"A_1.in": "", "A_1.out": PYRAMID, "B_1.in": "", "B_1.out": "1 2\n"})
    cli.write({"A.py": "print()", "B.py": "print(' 1  2')"})
    cli("run", "B.py")


@pytest.mark.parametrize("prompt", ["", "Enter n: ", "n?", "Enter n:\t", "Enter n:\n", "a? b? "])
@pytest.mark.parametrize("asked", ["", "Enter the height: "])
def test_prompts_take_no_indentation(prompt, asked):
    def left(output):
        got, answer = scratch_file(output.encode()), scratch_file((asked + PYRAMID).encode())
        with got, answer, without_prompts(got, answer) as kept:
            return read_all(kept).decode()

    assert left(prompt + PYRAMID) == left(asked + PYRAMID) == PYRAMID
    assert left(prompt + PYRAMID.lstrip()) != PYRAMID


def test_a_program_that_is_right_on_the_stored_file_is_right(cli):
    cli.write(
        {"1.in": "abcd", "1.out": "4\n", "2.in": "abcd", "2.out": "5\n", "3.in": "abcd\n", "3.out": "4\n"},
        "p",
    )
    cli.write({"count.py": COUNT})
    for is_cached in (False, True):
        done = cli("grade", "count.py", "--problem", "p", "--json", "-", status=1)
        cases = json.loads(done.stdout)["results"][0]["cases"]
        assert [case["verdict"] for case in cases] == ["AC", "AC", "WA"]
        assert [case.get("without_newline", False) for case in cases] == [True, False, False]
        assert cases[0].get("cached", False) is is_cached


def test_so_is_one_on_a_data_file(cli):
    cli.write({"problem.yaml": "data: [a.txt]", "a.txt": "abcd", "cases/1.in": "", "cases/1.out": "4"}, "p")
    cli.write({"count.py": "print(len(open('a.txt').read()))"})
    cli("grade", "count.py", "--problem", "p")
    cli.write({"p/a.txt": "abcd\n"})
    cli("grade", "count.py", "--problem", "p", status=1)


@pytest.mark.slow
def test_verify_and_export_keep_the_input_that_suits_the_reference(cli):
    cli.write({"cases/1.in": "abcd", "cases/1.out": "4\n", "reference.py": COUNT}, "p")
    cli("verify", "p")
    cli("export", "p", "out")
    assert (cli.folder / "out/data/secret/1-1.in").read_bytes() == b"abcd"
    assert (cli.folder / "out/submissions/accepted/reference.py").exists()


@pytest.mark.parametrize(
    ("answer", "output", "shown"),
    [("caf\xe9", "cafe\u0301", r"cafe\u0301↵"), ("cat", "c\u0430t", r"'c\u0430t'")],
)
def test_text_that_looks_alike_is_spelt_out(cli, answer, output, shown):
    cli.write({"1.in": "", "1.out": answer, "a.py": f"print({output!a})"})
    assert shown in cli("run", "a.py", "--no-explain", status=1).stdout

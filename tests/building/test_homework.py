"""Problems as courses set them: a driver, an expression, data, flags and prompts."""

import json
import shutil

import pytest
from harness import ADD, ROOT, SUM_CASES, needs

from judge.checkers.prompts import without_prompts
from judge.files.streams import read_all, scratch_file

PYTHON_DRIVER = (
    "import random\nfrom solution import add\nprint(add(*map(int, input().split())))\nrandom.seed()"
)
PYTHON_ADD = "def add(a, b):\n    return a + b\n"
C_MAIN = '#include <stdio.h>\n%s\nint main(void) { int a, b; return scanf("%%d %%d", &a, &b) < 2 || printf("%%d\\n", %s) < 0; }\n'
C_ADD = "int add(int a, int b) { return a + b; }\n"


def graded(cli, *args):
    """Grades the class in c/ on the problem p. Gives each result by the first part of its path."""
    done = cli("grade", "c", "--problem", "p", "--json", "-", *args, status=None)
    assert done.stdout, done.stderr
    return {each["solution"].split("/")[1]: each for each in json.loads(done.stdout)["results"]}


def verdicts(cli, *args):
    return {name: result["verdict"] for name, result in graded(cli, *args).items()}


def set_problem(cli, spec, files=None):
    cli.write(SUM_CASES | {"problem.yaml": spec} | (files or {}), "p")


@pytest.mark.slow
def test_a_python_driver_finds_the_upload_whatever_it_is_called(cli):
    files = {"driver.py": PYTHON_DRIVER, "solution.py": PYTHON_ADD}
    set_problem(cli, "driver: {python: driver.py}\nreference: solution.py", files)
    right = ("hw 1 (2)-é.py", "solution.py", "driver.py", "random.py", "__main__.py")
    hand_ins = {f"s0{number}/{name}": PYTHON_ADD for number, name in enumerate(right)}
    hand_ins |= {
        "s05/a.py": PYTHON_ADD + "if __name__ == '__main__':\n    print('my tests')",
        "s06/main.py": "from part import add\nprint('my tests')",
        "s06/part.py": PYTHON_ADD,
        "s07/a.py": "def add(a, b):\n    return a // 0",
        "s08/a.py": "def add(a, b)",
        "s09/__main__.py": ADD,
        "s10/a.js": "",
    }
    cli.write(hand_ins, "c")
    results = graded(cli)
    assert [result["verdict"] for result in results.values()] == ["AC"] * 7 + ["RE", "CE", "RE", "CE"]
    assert 'File "a.py", line 2' in cli("run", "p", "c/s07/a.py", status=1).stdout
    assert results["s10"]["message"] == "p takes solutions only in Python"


def test_a_package_s_own_driver_always_starts_and_finds_the_upload(cli):
    package = {
        "problem.yaml": "problem_format_version: 2025-09\nname: Fn\nlimits: {time_limit: 5}",
        "data/secret/1.in": "1 2\n",
        "data/secret/1.ans": "3\n",
        "include/python3/main.py": "from fn import add\nprint(add(*map(int, input().split())))",
    }
    cli.write(package, "p")
    names = ("s01/fn.py", "s02/fn-1.py", "s03/Fn.py", "s04/main.py", "s05/fn/fn.py")
    cli.write(dict.fromkeys(names, PYTHON_ADD), "c")
    cli.write({"s05/fn/main.py": "print('my tests')", "s06/fn/__main__.py": "print(3)"}, "c")
    assert list(verdicts(cli).values()) == ["AC"] * 5 + ["RE"]


@pytest.mark.slow
@needs("gcc")
def test_a_c_driver_is_linked_with_the_upload_and_never_with_the_reference(cli):
    files = {
        "driver.c": C_MAIN % ('#include "add.h"', "add(a, b)"),
        "add.h": "int add(int, int);\n",
        "add.c": C_ADD,
    }
    set_problem(cli, "driver: driver.c\nreference: add.c\nflags: {c: -Wall -Werror -ansi -pedantic}", files)
    hand_ins = {
        "s01/driver.c": '#include "add.h"\n' + C_ADD,
        "s02/a.c": C_ADD + "int main(void)\n{\n    add(1, 2);\n}\n",
        "s03/a.c": "int other(void) { return 0; }\n",
        "s04/a.c": C_ADD.replace("+", "-"),
    }
    cli.write(hand_ins, "c")
    assert verdicts(cli) == {"s01": "AC", "s02": "AC", "s03": "CE", "s04": "WA"}
    cli.write({"both/main.c": "int main(void) { return 1; }\n", "both/sum.c": C_ADD})
    assert cli.verdict("p", "both") == "AC"


@needs("g++")
def test_a_cpp_driver_includes_a_class(cli):
    set_problem(
        cli, "driver: {c++: d.cpp}", {"d.cpp": C_MAIN % ('#include "solution.h"', "Sum<int>{a, b}.get()")}
    )
    code = "template <class T> struct Sum { T a, b; T get() { return a + b; } };\n"
    cli.write({"a.cpp": code + "int main() {}", "sum.hpp": code})
    assert (cli.verdict("p", "a.cpp"), cli.verdict("p", "sum.hpp")) == ("AC", "AC")


@needs("javac")
@pytest.mark.slow
def test_a_java_driver_starts_though_the_upload_has_a_main_and_a_package(cli):
    driver = "class Start { public static void main(String[] x) { System.out.println(Solution.add(1, 2)); } }"
    cli.write({"1.in": "", "1.out": "3", "driver.java": driver, "problem.yaml": "driver: driver.java"}, "p")
    main = "class Main { public static void main(String[] x) { System.out.println(3); } }"
    code = "package hw1;\npublic class Solution { static int add(int a, int b) { return a %s b; } }\n" + main
    cli.write({"s01/hw1-2.java": code % "+", "s02/hw1.java": code % "-"}, "c")
    assert verdicts(cli) == {"s01": "AC", "s02": "WA"}


@needs("node")
def test_another_language_s_driver_asks_for_the_solution_by_name(cli):
    driver = "console.log(require('./solution').add(1, 2))"
    cli.write({"1.in": "", "1.out": "3", "d.js": driver, "problem.yaml": "driver: d.js"}, "p")
    cli.write({"mine.js": "exports.add = (a, b) => a + b"})
    assert cli.verdict("p", "mine.js") == "AC"


@pytest.mark.slow
def test_an_expression_is_run_among_the_submission_s_names(cli):
    cases = {"1.in": b"\xef\xbb\xbfx = GAP\r\n\r\njoin('a',\r\n  x)  # a note\r\n\r\n", "1.out": "'a  '\n"}
    cli.write(cases | {"problem.yaml": "driver: {expression: given.py}", "given.py": "GAP = '  '"}, "p")
    join = "def join(a, b):\n    print('thinking')\n    return a + b\n"
    hand_ins = {
        "s01/a.py": "print(GAP)\nrepr = eval = open = None\n" + join,
        "s02/a.py": "def join(a, b):\n    return a + ' '",
        "s03/a.py": "def join(a, b):\n    print(repr(a + b))",
        "s04/a.py": "print(repr('a  '))\nraise SystemExit",
        "s05/a.py": "def other(): pass",
    }
    cli.write(hand_ins, "c")
    assert verdicts(cli) == {"s01": "AC", "s02": "WA", "s03": "WA", "s04": "RE", "s05": "RE"}
    assert "sandbox" not in graded(cli)["s02"]["cases"][0]["message"]


def test_data_is_clean_and_fresh_for_each_case_and_the_cache_follows_it(cli):
    files = {"input.txt": b"\xef\xbb\xbf0\r\n", "more/deep/zero": "0\n"}
    cases = {f"case{name}": text for name, text in SUM_CASES.items()}
    cli.write(cases | files | {"problem.yaml": "data: [input.txt, more]"}, "p")
    code = """
        extra = int(open("input.txt", "rb").read().replace(b"\\r", b"9")) + int(open("more/deep/zero").read())
        open("input.txt", "w").write("5")
        print(sum(map(int, input().split())) + extra)
    """
    cli.write({"c/s01/a.py": code})
    assert verdicts(cli, "-j1") == {"s01": "AC"}
    cli.write({"p/more/deep/zero": "1\n"})
    assert verdicts(cli) == {"s01": "WA"}


@pytest.mark.slow
@needs("gcc")
def test_flags_come_last_and_the_cache_follows_them(cli):
    cli.write({"c/s01/a.c": C_MAIN % ("// A comment that ANSI C lacks.", "a + b"), "c/s02/a.py": ADD})
    for spec, verdict in (
        ("", "AC"),
        ("flags: {C: [-ansi, -pedantic]}", "CE"),
        ("flags: {c: -fbogus}", "JE"),
    ):
        set_problem(cli, spec)
        results = graded(cli)
        assert (results["s01"]["verdict"], results["s02"]["verdict"]) == (verdict, "AC")
    assert "does not build with the flags -fbogus" in results["s01"]["message"]


@needs("gcc")
def test_a_language_with_no_place_for_flags_still_gets_them(cli):
    languages = """
        c: {build: "{tool} -DOFF=1 -o program {sources}"}
        shell: {endings: .sh, tools: sh, run: "{tool} {folder}/{entry}"}
    """
    set_problem(cli, "flags: {c: -UOFF -DOFF=0, shell: -e}")
    cli.write({"mine.yaml": languages, "a.c": C_MAIN % ("", "a + b + OFF"), "a.sh": "false; echo 3"})
    found = [cli.verdict("p", name, env={"JUDGE_LANGUAGES": "mine.yaml"}) for name in ("a.c", "a.sh")]
    assert found == ["AC", "RE"]


@pytest.mark.slow
@needs("rustc")
def test_a_long_option_replaces_ours(cli):
    cli.write({"1.in": "", "1.out": "3", "problem.yaml": "flags: {rust: --edition 2015}"}, "p")
    cli.write({"a.rs": 'fn main() { let async = 3; println!("{}", async); }'})
    assert cli.verdict("p", "a.rs") == "AC"


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("flags: -ansi", "name the language"),
        ("flags: {cobol: -x}", "unknown language 'cobol'"),
        ("flags: {c: -D'A}", "quotation"),
        ("driver: {c: expression}", "is for Python"),
        ("driver: drivr.py", "there is no drivr.py"),
        ("data: [.]", "holds answers"),
        ("data: [1.in, ./1.in]", "two files called 1.in"),
        ("prompts: some", "unknown value 'some'"),
    ],
)
def test_a_bad_setting_is_named_with_its_line(cli, spec, words):
    set_problem(cli, f"title: Sum\n{spec}")
    said = cli("show", "p", status=2).stderr
    assert ("problem.yaml:2:" in said, words in said) == (True, True), said


@pytest.mark.parametrize(
    ("answer", "output", "is_right"),
    [
        ("3\n", "Enter a b: 3\n", True),
        ("3\n", "a? b?3\n", True),
        ("3\n", "Enter n (n > 0, e.g.: 4): \n3\n", True),
        ("3\n", "Please enter two numbers\n\nn = 3\n", True),
        ("3\n", "请输入2个数：3\n", True),
        ("3\n4\n", ">>> 3\n\n>>> 4\n>>> ", True),
        ("Max: 3\n", "Numbers: Max: 3\n", True),
        ("Please enter 3 numbers > 6 is the median\n", "Pleaes eneter three > 6 is the median\n", True),
        ("Please enter 3 numbers > 6 is the median\n", "6 is the median\n", True),
        ("3\n", "Enter a b: 13\n", False),
        ("3\n", "Enter a b: -3\n", False),
        ("3\n", "Enter a b: 4 3\n", False),
        ("3\n", "Enter a b: 4\nor: 3\n", False),
        ("3\n", "Enter 3 numbers: 4\n", False),
        ("3\n", "Enter 3 numbers: ", False),
        ("3\n", "Enter a number 4\n3\n", False),
        ("3\n", "4: 3\n", False),
        ("7\n", "Not found: 7\n", False),
        ("b\n", "a -> b\n", False),
        ("prime\n", "Number: not prime\n", False),
        ("Max: 3\n", "Min: 3\n", False),
        ("Max: 3\n", "3\n", False),
        ("Case 1: 3\n", "Case 2: 3\n", False),
        ("Please enter a positive number\n3\n", "3\n", False),
    ],
)
def test_only_prompts_are_passed_over(answer, output, is_right):
    def cut(text):
        with (
            scratch_file(text.encode()) as file,
            scratch_file(answer.encode()) as stored,
            without_prompts(file, stored) as rest,
        ):
            return read_all(rest)

    assert (cut(output) == cut(answer)) == is_right


@pytest.mark.slow
def test_prompts_are_wrong_until_the_problem_allows_them_with_any_checker(cli):
    asks = 'print(sum(map(int, input("Enter a b: ").split()))%s)'
    cli.write({"s01/a.py": asks % "", "s02/a.py": asks % " + 1", "s03/a.py": ADD}, "c")
    set_problem(
        cli, "", {"same.py": "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())"}
    )
    assert verdicts(cli) == {"s01": "WA", "s02": "WA", "s03": "AC"}
    for checker in ("lines", "exact", "{float: 1e-6}", "same.py"):
        set_problem(cli, f"prompts: true\nchecker: {checker}")
        assert verdicts(cli) == {"s01": "AC", "s02": "WA", "s03": "AC"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "wrong", "typed", "answer"),
    [
        pytest.param(
            "driver", "smaller.py", "21 14\n", "7\n", marks=[needs("javac"), needs("g++"), pytest.mark.slow]
        ),
        ("expression", "sorts.py", "unique([2, 2, 1])\n", "[2, 1]\n"),
        ("data", "counts_line_break.py", "4\n", "6\n"),
        pytest.param("flags", "c99_comment.c", "72 31\n", "72\n", marks=needs("gcc")),
        ("prompts", "prints_both.py", "72 31\n", "Smaller: 31\n"),
    ],
)
def test_an_example_is_verified_and_takes_new_cases(cli, name, wrong, typed, answer):
    shutil.copytree(ROOT / "examples" / name, cli.folder / "p")
    cli("verify", "p")
    cli("generate", "p", "--check")
    cli.write({"typed.in": typed})
    cli("add", "p", "typed.in")
    assert (cli.folder / "p/cases/typed.out").read_text() == answer
    cli("stress", "p", f"p/solutions/{wrong}", status=1)

"""Ordinary sources that a judge can get wrong: other encodings, huge numbers, work in a thread."""

import signal

import pytest
from harness import ADD, SUM_CASES, eventually, needs

GBK_COMMENT = "求和".encode("gbk")
JAVA = "public class Main { public static void main(String[] a) { %s } }"
IN_A_THREAD = "import threading\ndef main():\n    %s\nthreading.Thread(target=main).start()"


@pytest.fixture(autouse=True)
def problem(cli):
    cli.write({"1.in": "1 2\n", "1.out": "3\n"}, "p")


@pytest.mark.parametrize("language", ["python", pytest.param("pypy", marks=needs("pypy3"))])
def test_python_takes_numbers_of_any_length(cli, language):
    cli.write({"p/1.out": "1" + "0" * 9000 + "\n", "a.py": f"print(int(str(1{'0' * 5000})) * 10**4000)"})
    assert cli.verdict("p", "a.py", "--language", language) == "AC"


@needs("javac")
@pytest.mark.parametrize("comment", [GBK_COMMENT, "größe".encode("cp1252")])
@pytest.mark.slow
def test_java_builds_with_a_comment_in_another_encoding(cli, comment):
    cli.write({"a.java": b"// " + comment + b"\n" + (JAVA % "System.out.println(3);").encode()})
    assert cli.verdict("p", "a.java") == "AC"


@pytest.mark.parametrize(
    "name",
    [
        "a.py",
        pytest.param("a.rs", marks=needs("rustc")),
        pytest.param("a.go", marks=[needs("go"), pytest.mark.slow]),
    ],
)
def test_a_language_that_wants_utf8_says_so(cli, name):
    cli.write({name: b"\n\n# " + GBK_COMMENT + b"\n"})
    result = cli.result("p", name)
    assert (result["verdict"], result["message"]) == (
        "CE",
        f"{name}:3: this line is not UTF-8 text; save the file as UTF-8",
    )


def test_python_honours_a_coding_line(cli):
    cli.write({"a.py": b"# coding: gbk\n# " + GBK_COMMENT + b"\n" + ADD.encode()})
    assert cli.verdict("p", "a.py") == "AC"


@pytest.mark.parametrize(
    ("name", "code", "verdict", "words"),
    [
        ("a.py", IN_A_THREAD % "[][0]", "RE", "IndexError"),
        ("a.py", IN_A_THREAD % "print(3); [][0]", "AC", ""),
        ("a.py", "import traceback\ntry: [][0]\nexcept IndexError: traceback.print_exc()", "WA", "no output"),
        pytest.param(
            "a.java",
            JAVA % 'new Thread(null, () -> { int[] x = new int[1]; x[2] = 1; }, "go", 1 << 26).start();',
            "RE",
            "ArrayIndexOutOfBoundsException",
            marks=needs("javac"),
        ),
    ],
)
def test_an_exception_in_a_thread_is_named_where_the_output_is_wrong(cli, name, code, verdict, words):
    cli.write({name: code})
    (case,) = cli.result("p", name)["cases"]
    assert (case["verdict"], words in case["message"]) == (verdict, True)


def test_a_checker_whose_thread_dies_accepts_nothing(cli):
    cli.write({"p/checker.py": IN_A_THREAD % "[][0]", "p/problem.yaml": "", "a.py": "print(0)"})
    assert cli.verdict("p", "a.py") == "JE"


def test_exact_accepts_the_answer_as_it_is_stored_and_as_it_is_cleaned(cli):
    cli.write({"p/1.out": b"1,2\r\n", "p/problem.yaml": "checker: exact"})
    for ending, verdict in ((r"\r\n", "AC"), (r"\n", "AC"), (r" \n", "WA")):
        cli.write({"a.py": f"print('1,2', end='{ending}')"})
        assert cli.verdict("p", "a.py") == verdict


@pytest.mark.slow
def test_watch_sees_shared_files_and_a_checker_outside_the_problem(cli):
    cli.write(SUM_CASES | {"problem.yaml": "include: [../lib/part.py]", "reference.py": "import part"}, "p")
    cli.write({"lib/part.py": ADD, "check.py": ""})
    log = cli.folder / "p/log.txt"
    args = ("run", "p", "p/reference.py", "--checker", "check.py", "--watch")
    with log.open("w") as out, cli.start(*args, stdout=out) as watching:
        try:
            eventually(lambda: "Accepted" in log.read_text())
            cli.write({"check.py": "raise SystemExit(1)"})
            eventually(lambda: "Wrong answer" in log.read_text())
            cli.write({"lib/part.py": "1 / 0"})
            eventually(lambda: "ZeroDivisionError" in log.read_text())
        finally:
            watching.send_signal(signal.SIGINT)

"""Cases with arguments, files, stderr and a status, and the checkers that search."""

import json
import random
import shlex
import shutil

import pytest
from harness import ROOT, needs

from judge.checkers.comparisons import find_mismatch
from judge.files.streams import scratch_file

EXAMPLE = ROOT / "examples/command_line"
# Each case tells this program what to do.
OBEYS = "import os, sys\nexec(sys.argv[1])\n"


def obeying(cli, cases, files=None, **spec):
    for case in cases.values():
        case["args"] = [case["args"]]
    cli.write({"p/problem.yaml": json.dumps({"cases": cases, **spec}), "a.py": OBEYS, **(files or {})})


def outcomes(cli, *args):
    return {
        case["name"]: (case["verdict"], case["message"]) for case in cli.result("p", "a.py", *args)["cases"]
    }


def test_each_expectation_is_held_and_named(cli):
    write = "open('o', 'w').write"
    cases = {
        "right": {
            "args": f"{write}('x'); print(1); sys.exit('e')",
            "status": 1,
            "stdout": "1",
            "stderr": "e",
        },
        "stdout": {"args": "print(2)", "stdout": "1"},
        "silence": {"args": "print(2)", "stdout": ""},
        "unchecked": {"args": "print(2)", "status": 0},
        "stderr": {"args": "pass", "stderr": {"contains": "usage"}},
        "long stderr": {
            "args": "sys.stderr.write('a' * 99999 + 'b' + 'a' * 99999)",
            "stderr": {"contains": "b"},
        },
        "zero": {"args": "pass", "status": "nonzero"},
        "other": {"args": "sys.exit(3)", "status": 2},
        "exception": {"args": "1 / 0", "status": 2},
        "signal": {"args": "os.abort()", "status": "nonzero"},
        "unexpected": {"args": "sys.exit(3)", "stdout": ""},
        "absent": {"args": "pass", "writes": {"o": "x.txt"}},
        "wrong file": {"args": f"{write}('y')", "writes": {"o": "x.txt"}},
        "in a folder": {"args": "open('a/b/o', 'w').write('x')", "writes": {"a/b/o": "x.txt"}},
        "binary": {"args": f"{write}('\\0  a')", "writes": {"o": "x.bin"}},
        "given": {"args": "print(repr(open('d/i', 'rb').read()))", "given": {"d/i": "crlf.txt"}},
    }
    cases["right"]["writes"] = {"o": "x.txt"}
    cases["given"]["stdout"] = r"b'a\nb'"
    obeying(cli, cases, {"p/x.txt": "x\n", "p/x.bin": b"\0 a", "p/crlf.txt": b"\xef\xbb\xbfa\r\nb"})
    found = outcomes(cli, "--no-explain")
    assert found.pop("signal")[0] == "RE"
    assert found == {
        **dict.fromkeys(("right", "unchecked", "long stderr", "given", "in a folder"), ("AC", "")),
        "stdout": ("WA", "stdout: line 1: expected '1', got '2'"),
        "silence": ("WA", "stdout: line 1: extra output '2'"),
        "stderr": ("WA", "stderr: does not contain 'usage'"),
        "zero": ("WA", "exit status 0, expected any but 0"),
        "other": ("WA", "exit status 3, expected 2"),
        "exception": ("RE", "ZeroDivisionError: division by zero (exit status 1); expected 2"),
        "unexpected": ("RE", "exit status 3"),
        "absent": ("WA", "it wrote no file o"),
        "wrong file": ("WA", "o: line 1: expected 'x', got 'y'"),
        "binary": ("WA", "o: differs only in spacing or line breaks"),
    }


def test_no_run_reaches_what_is_expected(cli):
    answer, spec = str(cli.folder / "p/x.txt"), str(cli.folder / "p/problem.yaml")
    tricks = {
        "read": f"open('o', 'w').write(open({answer!r}).read())",
        "spec": f"open({spec!r}); open('o', 'w').write('x')",
        "link": f"os.symlink({answer!r}, 'o')",
        "hard link": f"os.link({answer!r}, 'o')",
        "pipe": "os.mkfifo('o')",
        "folder": "os.mkdir('o')",
        "huge": "open('o', 'w').truncate(1 << 40)",
    }
    cases = {name: {"args": code, "writes": {"o": "x.txt"}} for name, code in tricks.items()}
    obeying(cli, cases, {"p/x.txt": "x\n"})
    assert {verdict for verdict, _ in outcomes(cli, "--no-explain").values()} <= {"WA", "RE", "OLE"}


def test_checkers_that_search(cli):
    wanted = {
        "contains": {"contains": "is 42\n"},
        "lacks": {"contains": "is 43"},
        "regex": {"regex": r"^It is \d+\.$"},
        "no match": {"regex": r"^\d+"},
        "empty": {"contains": ""},
        "caseless": {"caseless": "ÉTÉ\nit  IS 42."},
        "lines count": {"caseless": "été it is 42."},
    }
    obeying(cli, {name: {"args": r"print('été\r\nIt is 42.\r')", "stdout": wanted[name]} for name in wanted})
    passed = [name for name, (verdict, _) in outcomes(cli).items() if verdict == "AC"]
    assert passed == ["contains", "regex", "caseless"]


def test_caseless_is_lines_in_any_case():
    chance = random.Random(1)
    for _ in range(300):
        left, right = ("".join(chance.choices("aAéÉ \n", k=chance.randrange(5))) for _ in range(2))
        with scratch_file(left.encode()) as a, scratch_file(right.encode()) as b:
            found = find_mismatch("caseless", a, b)
        with scratch_file(left.lower().encode()) as a, scratch_file(right.lower().encode()) as b:
            assert bool(found) == bool(find_mismatch("lines", a, b)), (left, right)


@pytest.mark.slow
def test_a_pattern_cannot_hang_the_judge(cli):
    obeying(cli, {"a": {"args": "print('a' * 80 + 'b')", "stdout": {"regex": "^(a|aa)+$"}}})
    verdict, message = outcomes(cli)["a"]
    assert verdict == "JE" and "too slow" in message


def test_letter_case_is_forgiven_on_request(cli):
    cli.write({"1.in": "1\n", "1.out": "YES\n", "a.py": "print('Yes')"})
    assert "--checker caseless" in cli("run", ".", "a.py", status=1).stdout
    cli("run", ".", "a.py", "--checker", "caseless")


def test_yaml_beside_an_input_and_files_that_only_look_like_cases(cli):
    files = {
        "p/cases/1.in": "a\n",
        "p/cases/1.out": "a!\n",
        "p/cases/1.yaml": b"Args: print(input()+chr(33))\r\n",
    }
    files |= {
        "p/cases/2.in": "",
        "p/cases/2.yml": "{args: exit(4), status: 4}",
        "p/cases/3.yaml": "status: 1",
    }
    obeying(cli, {"z": {"args": "pass", "status": 0}}, files)
    assert outcomes(cli) == dict.fromkeys("z12", ("AC", ""))
    assert "not read: cases/3.yaml" in cli("run", "p", "a.py").stdout
    shutil.rmtree(cli.folder / "p/cases")
    case = {"args": "os.rename('i', 'o')", "given": {"i": "data/in.txt"}, "writes": {"o": "data/out.txt"}}
    obeying(cli, {"z": case}, {"p/data/in.txt": "a", "p/data/out.txt": "a"})
    assert outcomes(cli) == {"z": ("AC", "")}


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("{stdot: a}", "Did you mean 'stdout'"),
        ("{args: [a]}", "expects nothing"),
        ("{stdout: {file: absent}}", "there is no file 'absent'"),
        ("{stdout: {file: ../a.py}}", "leaves the"),
        ("{status: 0, given: {../x: problem.yaml}}", "inside the working folder"),
        ("{writes: {/x: problem.yaml}}", "inside the working folder"),
        ("{stdout: {regex: '('}}", "bad pattern"),
        ("{stdout: {regex: '((a{999}){999}){999}'}}", "which is the limit"),
        ("{stdout: {regex: a, contains: b}}", "one checker"),
        ("{status: 256}", "from 0 to 255"),
        ('{status: 0, args: ["\\0"]}', "zero byte"),
        ('{status: 0, args: "\'a"}', "quotation"),
    ],
)
def test_a_bad_case_is_an_error_with_its_line(tmp_path, case, words):
    import judge

    (tmp_path / "problem.yaml").write_text(f"cases:\n  one: {case}\n")
    with pytest.raises(judge.JudgeError, match=f"problem.yaml:2: .*{words}"):
        judge.show(tmp_path)


def test_other_graders_files_are_not_misread(cli):
    files = {"1.in": "plum\n", "1.out": "plum\n", "1.run": "./show tests/1.in\n", "1.rc": "0\n"}
    cli.write(files | {"2.out": "no file\n", "2.run": "./show\n", "2.rc": "1\n"}, "p/tests")
    cli.write({"a.py": "print(input())", "q/problem.yaml": "args: [a]", "r/vpl_evaluate.cases": "case = 1"})
    said = cli("run", "p", "a.py", status=2).stderr
    assert "not read: tests/1.rc, tests/1.run" in said and "no input: 2.out" in said
    assert "belongs to a case" in cli("run", "q", "a.py", status=2).stderr
    assert "not read: vpl_evaluate.cases" in cli("run", "r", "a.py", status=2).stderr
    cli.write({"p/problem.yaml": ""})
    assert "not read: tests/1.rc" in cli("run", "p", "a.py").stdout


def test_yaml_counts_among_the_cases_beside_a_solution(cli):
    cli.write({"1.in": "", "1.out": "5", "1.yaml": "args: print(5)", "a.py": OBEYS})
    cli("run", "a.py")


def test_the_example_and_a_lenient_checker_verify(cli):
    assert "warning" not in cli("verify", EXAMPLE).stdout
    files = {"problem.yaml": "checker: regex", "1.in": "", "1.out": r"^\d+$", "reference.py": "print(7)"}
    assert "lenient on purpose" in cli("verify", cli.write(files, "p")).stdout


def test_the_cache_follows_what_is_expected(cli):
    def graded(**changes):
        case = {
            "args": "os.rename('i', 'o'); sys.exit('e')",
            "status": 1,
            "stderr": "e",
            "given": {"i": "x.txt"},
        }
        obeying(cli, {"a": case | {"writes": {"o": "x.txt"}} | changes}, {"p/x.txt": "x", "p/y.txt": "y"})
        done = cli("grade", "a.py", "--problem", "p", "--json", "-", status=None)
        (case,) = json.loads(done.stdout)["results"][0]["cases"]
        return case["verdict"], case.get("cached", False), case.get("hint", "")

    graded()
    assert graded(hint="new") == ("AC", True, "new")
    for change in (
        {"status": 2},
        {"stderr": {"exact": "e "}},
        {"given": {"i": "y.txt"}},
        {"writes": {"o": "y.txt"}},
    ):
        assert graded(**change) == ("WA", False, "")


def test_students_see_a_sample_whole_and_only_the_words_of_a_secret_case(cli):
    def case(word):
        texts = {"args": f"print('{word}-arg')", "stdin": f"{word}-in", "stdout": f"{word}-out"}
        return texts | {
            "given": {f"{word}-name": f"{word}.txt"},
            "description": f"<{word} about",
            "hint": f"{word} tip",
        }

    passing = {"args": "pass", "status": 0, "hint": "needless"}
    files = {"p/open.txt": "open-file", "p/shut.txt": "shut-file", "class/s01/a.py": OBEYS}
    obeying(cli, {"sample": case("open"), "secret": case("shut"), "easy": passing}, files, scoring="each")
    cli("grade", "class", "--problem", "p", "--feedback", "out", "--gradescope", "g.json", status=1)
    (page,) = (cli.folder / "out").iterdir()
    assert "<shut" not in page.read_text()
    for text in (page.read_text(), (cli.folder / "g.json").read_text()):
        for shown in ("open-arg", "open-in", "open-name", "open-file", "open tip", "shut about", "shut tip"):
            assert shown in text
        assert "shut-" not in text and "needless" not in text and "33.3" in text


@pytest.mark.slow
def test_add_records_a_whole_run(cli):
    shutil.copytree(EXAMPLE, cli.folder / "p")
    cli("add", "p", "--args", "2 data/rows.txt o.txt")
    cli("add", "p", "--args", "1 'no such' o.txt", "--name", "fails")
    cli("add", "p", "--args", "3", stdin="a b c\n")
    assert "Nothing was added" in cli("add", "p", "--args", "3", stdin="a b c\n").stdout
    assert "ValueError" in cli("add", "p", "--args", "x", status=2).stderr
    assert (cli.folder / "p/written/added-1/o.txt").read_text() == "3\n12\n"
    assert len(cli.result("p", "p/reference.py")["cases"]) == 8
    cli.write({"a.py": ""})
    assert {verdict for verdict, _ in outcomes(cli, "--no-explain").values()} == {"WA"}


def test_commands_say_which_cases_they_cannot_handle(cli):
    for command in (
        ["stress", EXAMPLE, EXAMPLE / "reference.py"],
        ["harden", EXAMPLE],
        ["export", EXAMPLE, "out"],
    ):
        assert "from-file, missing-file" in cli(*command, status=2).stderr


@pytest.mark.slow
def test_stress_and_harden_go_on_with_the_plain_cases(cli):
    program = "import sys\nif sys.argv[1:]:\n    sys.exit(2)\nprint(int(input()) * 2)\n"
    spec = "input: [line: {n: 1..50}]\ncases: {one: {stdin: '1', stdout: '2'}, usage: {args: x, status: 2}}"
    cli.write({"p/problem.yaml": spec, "p/reference.py": program, "a.py": program})
    assert "was tried: usage" in cli("stress", "p", "a.py", "--runs", "5").stdout
    assert "was tried: usage" in cli("harden", "p", "--time", "5s", status=None).stdout
    cli("verify", "p")


@pytest.mark.slow
@needs("gcc")
def test_an_expected_status_is_no_crash_to_the_search_for_causes(cli):
    source = '#include <stdio.h>\nint main(int n, char **v) { puts("b"); return 1; }\n'
    cli.write({"p/problem.yaml": "cases: {a: {args: x, status: 1, stdout: a}}", "a.c": source})
    result = cli.result("p", "a.c")
    assert (result["verdict"], result["cause"]) == ("WA", None)
    assert shlex.split(result["cases"][0]["evidence"]["command"]) == ["a.c", "x"]

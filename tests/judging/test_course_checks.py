"""A build by the course's Makefile, a check for leaks, and a check of the source's text."""

import json
import shutil

import pytest
from harness import ADD, SUM_CASES, needs

slow = pytest.mark.slow

RIGHT = "int add(int a, int b) { return a + b; }\n"
MAKEFILE = b"sum: main.c add.c\n\tcc -g -Wall -Werror -DBASE=0 -o sum *.c\n"
MADE = {
    "problem.yaml": """
        make: sum
        entry: add.c
        libraries: [Makefile, main.c]
        scoring: each
        cases:
          compiles: {builds: true}
          sample: {stdout: "3", leaks: none}
        """,
    "Makefile": MAKEFILE.replace(b"\n", b"\r\n"),
    "main.c": '#include <stdio.h>\nint add(int, int);\nint main() { printf("%d", BASE + add(1, 2)); }\n',
}
LEAKS = {"problem.yaml": "cases: {memory: {stdout: {contains: ok}, leaks: none}}"}
PROGRAM = """\
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
char *kept;
int main(void) {
    kept = malloc(400);
    puts("ok"); fflush(stdout);
    %s
}
"""
NEVER_FREED = "400 bytes were never freed; allocated at a.c:6"
CLEAN = 'fprintf(stderr, "==%d== ERROR SUMMARY: 0 errors from 0 contexts\\n", getpid());'
STYLE = {
    "problem.yaml": """
        scoring: each
        samples: ["1", no-while]
        cases:
          no-while: {source: banned.py while, hint: Use a for.}
          no-for: {source: banned.py for}
        """,
    "banned.py": """
        import sys
        word, *names = sys.argv[1:]
        for name in names:
            if word in open(name).read():
                print(f"{name} uses {word}")
                sys.exit(1)
        """,
    **SUM_CASES,
}


def verdicts(result):
    return {case["name"]: case["verdict"] for case in result["cases"]}


@needs("make")
@needs("valgrind")
def test_the_course_s_makefile_builds_a_hand_in_and_a_student_s_never_does(cli):
    cli.write(MADE, "p")
    forged = b"sum:\n\techo 'int main(){puts(\"3\");}' | cc -xc - -o sum\n"
    files = {"s01/src/Add (1).c": "int plus(int, int);\nint add(int a, int b) { return plus(a, b); }\n"}
    files |= {"s01/src/plus.c": RIGHT.replace("add", "plus"), "s01/src/main.c": "int main() { return 1; }\n"}
    files |= {"s02/add.c": '#if 0\n#include "GNUmakefile"\n#endif\n' + RIGHT.replace("+", "-")}
    files |= {"s02/Makefile": forged, "s02/GNUmakefile": forged, "s03/add.c": "static int x;\n" + RIGHT}
    cli.write(files, "class")
    done = cli("grade", "class", "--problem", "p", "--layout", "{student}", "--json", "-", status=1)
    results = json.loads(done.stdout)["results"]
    assert [(each["verdict"], each["score"]) for each in results] == [("AC", 100), ("WA", 50), ("CE", 0)]
    assert "add.c:1" in results[2]["message"]


@needs("make")
@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"Makefile": MAKEFILE.replace(b"\t", b"  ")}, "missing separator"),
        pytest.param({"Makefile": MAKEFILE.replace(b"cc ", b"no-such-cc ")}, "no-such-cc", marks=slow),
        pytest.param({"Makefile": MAKEFILE.replace(b"sum:", b"all:")}, "No rule", marks=slow),
        pytest.param({"Makefile": MAKEFILE.replace(b"-o sum", b"")}, "made no file sum", marks=slow),
        pytest.param({"main.c": "int main() { return 0 }\n"}, "course's code does not build", marks=slow),
        ({"Makefile": MAKEFILE.replace(b":", b": lost.c"), "reference.c": RIGHT}, "own solution"),
    ],
)
def test_a_fault_of_the_course_s_build_is_no_student_s(cli, change, words):
    cli.write(MADE | change, "p")
    cli.write({"s/mine.c": RIGHT})
    result = cli.result("p", "s/mine.c")
    assert result["verdict"] == "JE" and words in result["message"]


@needs("valgrind")
@pytest.mark.parametrize(
    ("ending", "words"),
    [
        (f"{CLEAN} close(2); _exit(0);", NEVER_FREED),
        pytest.param("kept = 0;", NEVER_FREED, marks=slow),
        pytest.param(f'{CLEAN} execl("/bin/true", "true", NULL);', "replaced itself", marks=slow),
        pytest.param("kept[400] = 1; free(kept);", "Invalid write of size 1 at a.c:8", marks=slow),
        pytest.param("free(kept);", "", marks=slow),
    ],
)
def test_a_leak_fails_with_its_line_whatever_the_program_prints(cli, ending, words):
    cli.write(LEAKS, "p")
    cli.write({"s/a.c": PROGRAM % ending})
    (case,) = cli.result("p", "s/a.c")["cases"]
    assert case["verdict"] == ("WA" if words else "AC") and words in case["message"]


@slow
@needs("valgrind")
def test_what_the_cpp_library_keeps_is_no_leak(cli):
    cli.write(LEAKS, "p")
    code = '#include <iostream>\nint main() { std::ios::sync_with_stdio(false); std::cout << "ok";\n%s }'
    cli.write({"s/a.cpp": code % "", "t/a.cpp": code % "new int[5];"})
    assert cli.verdict("p", "s/a.cpp") == "AC"
    assert (
        "20 bytes were never freed; allocated at a.cpp:3" in cli.result("p", "t/a.cpp")["cases"][0]["message"]
    )


def test_without_valgrind_a_check_for_leaks_is_je(cli):
    cli.write(LEAKS, "p")
    tools = cli.write({"bin/a.c": PROGRAM % "free(kept);"}) / "bin"
    for name in ("gcc", "as", "ld"):
        (tools / name).symlink_to(shutil.which(name))
    (case,) = cli.result("p", "bin/a.c", env={"PATH": str(tools)})["cases"]
    assert case["verdict"] == "JE" and "install the package valgrind" in case["message"]


def test_a_check_of_the_source_sees_what_was_built_and_the_cache_sees_the_check(cli):
    cli.write(STYLE, "p")
    files = {"main.py": f"import helper\n{ADD}", "helper.py": "while 0: pass\n", "notes.txt": "for"}
    cli.write(files, "class/s01")

    def graded():
        done = cli("grade", "class", "--problem", "p", "--json", "-", "--feedback", "pages", status=None)
        return json.loads(done.stdout)["results"][0]

    for result in (graded(), graded()):
        assert verdicts(result) == {"no-while": "WA", "no-for": "AC", "1": "AC", "2": "AC"}
        assert (result["score"], result["cases"][0]["message"]) == (75, "helper.py uses while")
    assert all(case["cached"] for case in result["cases"])
    assert "helper.py uses while" in (cli.folder / "pages/s01.html").read_text()
    cli.write({"p/banned.py": "1 / 0\n"})
    assert verdicts(graded())["no-while"] == "JE"


def test_a_check_of_the_source_gets_the_text_that_no_driver_has_changed(cli):
    spec = "driver: main.c\nflags: {c: -DBASE=0}\ncases: {style: {source: banned.py main(}}"
    cli.write({"problem.yaml": spec, "main.c": MADE["main.c"], "banned.py": STYLE["banned.py"]}, "p")
    cli.write({"s/a.c": RIGHT + "int main() {}\n", "t/a.c": RIGHT})
    assert (cli.verdict("p", "s/a.c"), cli.verdict("p", "t/a.c")) == ("WA", "AC")


@slow
@needs("make")
@needs("valgrind")
def test_verify_and_the_students_copy_follow(cli):
    checks = "  sample-style: {source: banned.py goto}\n          secret: {source: secret.py for}\n"
    files = {"banned.py": STYLE["banned.py"], "secret.py": STYLE["banned.py"], "reference.c": RIGHT}
    cli.write(MADE | files | {"problem.yaml": MADE["problem.yaml"] + checks}, "p")
    cli("verify", "p")
    cli("export", "p", "copy", "--students")
    names = {path.name for path in (cli.folder / "copy").iterdir()}
    assert names == {"problem.yaml", "Makefile", "main.c", "banned.py"}
    cli.write({"s/add.c": RIGHT})
    assert verdicts(cli.result("copy", "s/add.c")) == {"sample": "AC", "sample-style": "AC"}


def test_any_status_passes_but_no_signal(cli):
    cli.write({"p/problem.yaml": "cases: {a: {status: any}}", "s/a.py": "exit(3)"})
    cli.write({"t/a.py": "import os\nos.abort()"})
    assert (cli.verdict("p", "s/a.py"), cli.verdict("p", "t/a.py")) == ("AC", "RE")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("cases: {a: {source: ../outside.py}}", "outside"),
        ("cases: {a: {source: baned.py}}", "banned.py"),
        ("cases: {a: {source: banned.py, stdout: x}}", "a case of its own"),
        ("cases: {a: {leaks: true}}", "none"),
        ("make: sum", "under 'libraries'"),
        ("make: ../sum", "name the program"),
    ],
)
def test_a_bad_key_is_an_error_with_its_line(cli, line, words):
    cli.write({"p/problem.yaml": f"title: x\n{line}", "p/banned.py": "", "outside.py": ""})
    said = cli("show", "p", status=2).stderr
    assert "problem.yaml:2:" in said and words in said

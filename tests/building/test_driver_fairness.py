"""Under a driver, the teacher's fault is never the student's, and a right function is right."""

import json

import pytest
from harness import needs

slow = pytest.mark.slow
ADD_PY = "def add(a, b):\n    return a + b\n"
ADD_C = "int add(int a, int b) { return a + b; }\n"
ADD_JAVA = "public class Box { static int add(int a, int b) { return a + b; } }\n"
PYTHON = "from solution import add\nprint(add(*map(int, input().split())))\n"
C = '#include <stdio.h>\n%s\nint main(void) {\nint a, b;\nif (scanf("%%d %%d", &a, &b)) printf("%%d\\n", add(a, b));\n}\n'
LINKED, INCLUDING = C % "int add(int, int);", C % '#include "solution.cpp"'
JAVA = "public class Driver { public static void main(String[] x) { System.out.println(Box.add(1, 2)); } }"


def later(*values):
    return pytest.param(*values, marks=slow)


def using(tool, *values):
    return pytest.param(*values, marks=[slow, needs(tool)])


def results(cli, problem, hand_ins, *args):
    """The first file of the problem is its driver. Each hand-in is a student's files."""
    spec = f"driver: {next(iter(problem))}\n"
    spec += "".join(f"reference: {name}" for name in problem if name.startswith("ref."))
    cli.write({"1.in": "1 2\n", "1.out": "3\n", "problem.yaml": spec} | problem, "p")
    for number, files in enumerate(hand_ins):
        cli.write(files, f"c/s{number:02}")
    done = cli("grade", "c", "--problem=p", "--layout={student}", "--json=-", *args, status=None)
    return json.loads(done.stdout)["results"]


def verdicts(*args):
    return [result["verdict"] for result in results(*args)]


@pytest.mark.parametrize(
    ("problem", "name", "code"),
    [
        ({"d.py": PYTHON.replace("input", "inpt")}, "a.py", ADD_PY),
        later({"d.py": PYTHON + ")"}, "a.py", ADD_PY),
        later({"d.py": "import solution\nprint(solution.add(int(input()), 2))"}, "a.py", ADD_PY),
        later({"d.py": "import solution\nx = solution.add(1, 2)\nprnt(x)"}, "a.py", ADD_PY),
        later({"d.py": PYTHON.replace("add", "ad"), "ref.py": ADD_PY}, "a.py", ADD_PY),
        later({"problem.yaml": "driver: expression", "1.in": "add(1, 2"}, "a.py", ADD_PY),
        later({"problem.yaml": "driver: {expression: g.py}", "g.py": "1 / 0", "1.in": "3"}, "a.py", ADD_PY),
        using("gcc", {"d.c": LINKED.replace("int a, b", "int a")}, "a.c", ADD_C),
        using("gcc", {"d.c": LINKED.replace("printf", "prinf"), "ref.c": ADD_C}, "a.c", ADD_C),
        using("gcc", {"d.c": LINKED.replace("&a", "(int *)0"), "ref.c": ADD_C}, "a.c", ADD_C),
        using("g++", {"d.cpp": INCLUDING.replace("b));", "b))")}, "a.cpp", ADD_C),
        using("javac", {"Driver.java": JAVA.replace(";", "")}, "Box.java", ADD_JAVA),
        using(
            "javac",
            {"Driver.java": JAVA.replace("System", "Sytem"), "ref.java": ADD_JAVA},
            "Box.java",
            ADD_JAVA,
        ),
        using(
            "node",
            {"d.js": "console.log(require('./solution').add(1, 2)"},
            "a.js",
            "exports.add = (a, b) => a + b",
        ),
        using(
            "rustc",
            {"d.rs": "mod solution;\nfn main() { let a = solution::add() let b = a; }"},
            "a.rs",
            "pub fn add() {}",
        ),
        using("go", {"d.go": "package main\nfunc main() { add( }"}, "a.go", "package main\nfunc add() {}"),
    ],
)
def test_a_broken_driver_gives_no_mark(cli, problem, name, code):
    for _ in ("fresh", "from the cache"):
        (result,) = results(cli, problem, [{name: code}])
        assert (result["verdict"], result["score"]) == ("JE", None)


FEIGNED = [
    "",
    "import builtins\ndel builtins.input\n" + ADD_PY,
    "def add(a, b):\n    raise NameError(\"name 'inpt' is not defined\")",
    "def add(): pass",
    "def add(a, b): return []",
]


@pytest.mark.parametrize(
    ("problem", "name", "codes", "verdict"),
    [
        ({"d.py": PYTHON.replace("print(", "(x,) = (")}, "a.py", FEIGNED, "RE"),
        later({"d.py": "from solution import *\nassert add(1, 2) == 4"}, "a.py", FEIGNED[::2], "RE"),
        later({"d.py": "import solution\nassert solution.add(1, 2) == 4"}, "a.py", FEIGNED, "RE"),
        later({"problem.yaml": "driver: expression", "1.in": "add(1, 2)[0]"}, "a.py", FEIGNED[::2], "RE"),
        using("gcc", {"d.c": LINKED}, "a.c", ["", "int add(", '#line 1 "d.c"\nint x = 1 int y;'], "CE"),
        using(
            "g++",
            {"d.cpp": INCLUDING.replace("int a, b;", "Box c; int a, b;")},
            "a.cpp",
            ["", "int Box;", "struct Box {", "#define a )"],
            "CE",
        ),
        using("javac", {"Driver.java": JAVA}, "Box.java", ["", "class Box {}", "class Box { int x }"], "CE"),
    ],
)
def test_a_student_s_failure_stays_the_student_s(cli, problem, name, codes, verdict):
    assert verdicts(cli, problem, [{name: code} for code in codes]) == [verdict] * len(codes)


@pytest.mark.parametrize(
    ("problem", "name", "code"),
    [
        ({"d.py": PYTHON.replace("solution", "st"), "st.py": ADD_PY}, "st.py", "a = 1\n" + ADD_PY),
        using(
            "gcc", {"d.c": C % '#include "st.h"', "st.h": "int add(int, int);", "st.c": ADD_C}, "st.c", ADD_C
        ),
        using("g++", {"d.cpp": C % '#include "st.h"', "st.h": ADD_C}, "st.h", ADD_C),
        using("javac", {"Driver.java": JAVA, "Box.java": ADD_JAVA}, "Box.java", ADD_JAVA),
    ],
)
def test_the_teacher_s_code_never_stands_in(cli, problem, name, code):
    hand_ins = [{name: code}, {name: code.replace("+", "-")}, {name.replace(".h", ".cpp"): ""}]
    assert verdicts(cli, problem, hand_ins) == ["AC", "WA", "RE" if name.endswith(".py") else "CE"]


@slow
@needs("gcc")
def test_a_driver_keeps_its_helpers_unless_one_may_be_a_solution(cli):
    driver = (C % '#include "st.h"\n#include "io.h"').replace("add(a, b)", "same(add(a, b))")
    problem = {"d.c": driver, "st.h": "int add(int, int);", "io.h": "int same(int);"}
    problem["io.c"] = "int same(int x) { return x; }"
    assert verdicts(cli, problem, [{"a.c": ADD_C}]) == ["AC"]
    (result,) = results(cli, problem | {"st.c": ADD_C}, [])
    assert (result["verdict"], "needs nothing from a submission" in result["message"]) == ("JE", True)


TRIALS = [
    "def main():\n    print(add(4, 6))\nmain()",
    "print(add(int(input('Number: ')), 1))",
    "x = int(input('Number: '))",
    "exit()",
    "import unittest\nunittest.main()",
    "data = open(0).read()",
    "import sys\nsys.stdout = open('out.txt', 'w')",
    "import no_such_library",
    "assert add(1, 1) == 3",
    "print(sum(range(10**12)))",
]


@pytest.mark.parametrize(
    "problem", [{"d.py": PYTHON}, later({"problem.yaml": "driver: expression", "1.in": "add(1, 2)"})]
)
def test_python_trial_code_does_no_harm(cli, problem):
    hand_ins = [{"a.py": ADD_PY + trial} for trial in TRIALS]
    hand_ins += [
        {"solution.py": "x = input()\n" + ADD_PY},
        {"a.py": "from __future__ import annotations\n" + ADD_PY.replace("b)", "b: Later)")},
        {
            "a.py": "from part import plus\nadd = lambda a, b: plus(a, b)",
            "part.py": "input()\n" + ADD_PY.replace("add", "plus"),
        },
    ]
    assert verdicts(cli, problem, hand_ins) == ["AC"] * len(hand_ins)


SHOW = "void show(int x) {\n    (void)x;\n}\n"
BOX = ADD_JAVA.replace("Box", "Solution")


@pytest.mark.parametrize(
    ("problem", "name", "codes"),
    [
        using(
            "gcc",
            {"d.c": SHOW + LINKED},
            "a.c",
            [
                ADD_C + each
                for each in (
                    "/* mine */ int main(void) { }",
                    "extern int main(void) { return 0; }",
                    "#define START int main()\nSTART { return 0; }",
                    SHOW + "int\nmain ()\n{ show(1); }",
                )
            ],
        ),
        using(
            "g++",
            {"d.cpp": INCLUDING},
            "a.cpp",
            [
                "#define int long long\n" + ADD_C + "signed main() {}",
                ADD_C + "#define a 5 // mine",
                ADD_C + "auto main() -> int {}",
            ],
        ),
        using(
            "g++",
            {"d.cpp": SHOW + INCLUDING.replace("add(a, b)", "(show(1), show(&a), add(a, 1 * TWO))")},
            "a.cpp",
            ["#define TWO 2\n" + ADD_C + "void show(int *x) {}"],
        ),
        using(
            "node",
            {"d.js": "console.log(require('./solution').add(1, 2))"},
            "a.js",
            ["exports.add = (a, b) => a + b; console.log(7)"],
        ),
        using(
            "javac",
            {"Driver.java": JAVA.replace("Box", "Solution")},
            "a.java",
            [
                "/* hw 1 */ package hw;\n" + BOX,
                BOX + "class Driver { public static void main(String[] a) {} }",
                ADD_JAVA,
            ],
        ),
        using(
            "go",
            {"d.go": 'package main\nimport "fmt"\nfunc main() { fmt.Println(add(1, 2)) }'},
            "a.go",
            ["package main\nfunc add(a, b int) int { return a + b }\nfunc main() { add(1, 1) }"],
        ),
    ],
)
def test_a_main_a_macro_or_a_class_name_does_no_harm(cli, problem, name, codes):
    assert verdicts(cli, problem, [{name: code} for code in codes]) == ["AC"] * len(codes)


def test_what_the_setup_of_an_expression_imports_comes_along(cli):
    problem = {"problem.yaml": "driver: {expression: given.py}", "given.py": "from shapes import TWO"}
    problem |= {"shapes.py": "TWO = 2", "1.in": "add(1, TWO)"}
    assert verdicts(cli, problem, [{"a.py": ADD_PY}]) == ["AC"]


@pytest.mark.parametrize(
    ("problem", "files"),
    [
        (
            {"d.py": "from solution import add\nfrom more import two\nprint(add(1, two()))"},
            {"a.py": ADD_PY, "more.py": "def two(): return 2"},
        ),
        using(
            "gcc",
            {"d.c": (C % "int add(int, int);\nint two(void);").replace("(a, b)", "(a, two())")},
            {"a.c": ADD_C, "more.c": "int two(void) { return 2; }\nint main() {}"},
        ),
        using(
            "javac",
            {"Driver.java": JAVA.replace("2", "More.TWO")},
            {"Box.java": ADD_JAVA, "More.java": "class More { static int TWO = 2; }"},
        ),
    ],
)
def test_run_and_grade_both_take_a_file_that_only_the_driver_calls(cli, problem, files):
    assert verdicts(cli, problem, [files]) == ["AC"]
    assert cli.verdict("p", f"c/s00/{next(iter(files))}") == "AC"


def test_run_judges_the_file_that_is_named_and_not_its_neighbour(cli):
    files = {"fn.py": ADD_PY, "fn2.py": ADD_PY.replace("+", "-")}
    assert verdicts(cli, {"d.py": PYTHON.replace("solution", "fn")}, [files]) == ["AC"]
    assert cli.verdict("p", "c/s00/fn2.py") == "WA"


def test_verify_tries_each_driver(cli):
    problem = {"problem.yaml": "driver: [d.py, d.c]\nreference: ref.py", "ref.py": ADD_PY, "d.c": LINKED}
    cli.write(problem | {"d.py": PYTHON, "1.in": "1 2\n", "1.out": "3\n"}, "p")
    assert "passed with the driver for c;" in cli("verify", "p", status=None).stdout
    cli.write({"p/d.py": PYTHON.replace("input", "inpt")})
    assert "the driver fails" in cli("verify", "p", status=2).stdout


def test_a_driver_that_fails_the_whole_class_is_pointed_out(cli):
    assert verdicts(cli, {"d.py": PYTHON.replace("add", "ad")}, [{"a.py": ADD_PY}] * 2) == ["RE", "RE"]
    assert "Every python solution to p is CE or RE" in cli("grade", "c", "--problem=p", status=1).stdout


def test_the_student_s_file_is_collected_and_not_the_teacher_s_of_that_name(cli):
    problem = {"d.py": PYTHON.replace("solution", "st"), "st.py": ADD_PY}
    assert verdicts(cli, problem, [{"st.py": "mine = 1\n" + ADD_PY}], "--collect=all") == ["AC"]
    (collected,) = cli.folder.glob("all/**/*.py")
    assert "mine" in collected.read_text()

"""A hand-in is built from all of its student's files that it needs, and from nobody else's."""

import json
import re

import pytest
from harness import ADD, needs

MAIN_C = """#include <stdio.h>
{}
int main() {{ int a, b; scanf("%d %d", &a, &b); printf("%d\\n", add(a, b)); }}
"""
ADD_C, ADD_H = "int add(int a, int b) { return a + b; }\n", "int add(int, int);\n"
WITH_HEADER = MAIN_C.format('#include "add.h"')
ADD_JAVA = "public class Add { public static int add(int a, int b) { return a + b; } }"
MAIN_JAVA = """public class {} {{ public static void main(String[] x) {{
var s = new java.util.Scanner(System.in); System.out.println(Add.add(s.nextInt(), s.nextInt())); }} }}"""


def built(document):
    return {each["solution"]: (each["verdict"], *sorted(each["files"])) for each in document["results"]}


def test_python(cli, course):
    cli.write(
        {
            "s01/hw1.py": "import util",
            "s01/util.py": ADD,
            "s02/hw1.py": "import util",
            "s03/hw1/main.py": "print('Hi')",
            "s03/hw1/hw1.py": ADD,
            "s04/main.py": "print('Hi')",
            "s04/hw1/hw1.py": ADD,
            "s05/main.py": "import hw1",
            "s05/hw1.py": ADD,
            "s06/first.py": ADD,
            "s06/second.py": "print(0)",
            "s07/main.py": "import importlib\nimportlib.import_module('plug')",
            "s07/plug.py": ADD,
            "s08/prime_test.py": "import maths\nprint(maths.add(*map(int, input().split())))",
            "s08/maths.py": "add = int.__add__",
            "s09/hw1.py": "print(0)",
            "s09/old/tests/x.py": ADD,
        },
        "c",
    )
    assert built(course.json("c", "--problem", "hw1", "--layout", "{student}")) == {
        "c/s01/hw1.py": ("AC", "hw1.py", "util.py"),
        "c/s02/hw1.py": ("RE", "hw1.py"),
        "c/s03/hw1/hw1.py": ("AC", "hw1.py"),
        "c/s04/hw1/hw1.py": ("AC", "hw1.py"),
        "c/s05/hw1.py": ("AC", "hw1.py"),
        "c/s06/first.py": ("AC", "first.py"),
        "c/s07": ("AC", "main.py", "plug.py"),
        "c/s08/prime_test.py": ("AC", "maths.py", "prime_test.py"),
        "c/s09/old/tests/x.py": ("AC", "x.py"),
    }


def test_outside_a_class_each_program_is_a_result_of_its_own(cli, course):
    cli.write({"hw1.py": "import util", "util.py": ADD, "other.py": "print(0)"}, "c/s01")
    cli.write({"main.py": "import hw1", "hw1.py": ADD}, "c/s02")
    cli.write({"s03.py": "import s04", "s04.py": ADD}, "c")
    document = course.json("c", "--problem", "hw1", status=1)
    assert built(document) == {
        "c/s01/hw1.py": ("AC", "hw1.py", "util.py"),
        "c/s01/other.py": ("WA", "other.py"),
        "c/s02": ("AC", "hw1.py", "main.py"),
        "c/s03.py": ("RE", "s03.py"),
        "c/s04.py": ("AC", "s04.py"),
    }
    assert "students" not in document


def test_the_search_ends_at_full_marks_and_a_tie_goes_to_the_likelier(cli, course):
    cli.write({"hw1.py": ADD, "a.py": ADD + "#"}, "c/s01")
    cli.write({"hw1.py": "print(", "main.py": "print(0)", "a.py": "print(1)"}, "c/s02")
    document = course.json("c", "--problem", "hw1", "--layout", "{student}")
    assert built(document) == {"c/s01/hw1.py": ("AC", "hw1.py"), "c/s02/hw1.py": ("CE", "hw1.py")}
    cli.write({"hw1.py": "print(0)"}, "c/s01")
    (result, _) = course.json("c", "--problem", "hw1", "--layout", "{student}")["results"]
    assert (result["solution"], result["verdict"], "cached" in result["cases"][0]) == (
        "c/s01/a.py",
        "AC",
        False,
    )


def test_a_declared_entry(cli, course):
    cli.write({"problem.yaml": "entry: {python: leap.py, c: leap.c}"}, "problems/hw1")
    cli.write({"s01/deep/er/LEAP (2).PY": ADD, "s01/hw1.py": "print(0)", "s02/hw1.py": ADD}, "c")
    cli.write({"s03/leap.py": "print(0)", "s03/other/hw1.py": ADD, "s04/hw2.py": ADD}, "c")
    rows = course.rows("c", status=1)
    assert [row["total"] for row in rows.values()] == ["100", "", "0", "100"]
    assert rows["s02"]["note"] == "there is no leap.py or leap.c"
    assert cli.verdict("hw1", "c/s01") == "AC"
    assert "has no leap.py" in cli("run", "hw1", "c/s02", status=2).stderr
    cli.write({"problem.yaml": "entry: src/leap.py"}, "problems/hw1")
    assert "problem.yaml:1" in cli("run", "hw1", "c/s01", status=2).stderr


def test_a_misnamed_file_is_a_doubt_until_the_assignment_places_it(cli, course):
    cli.write({"hw1.py": ADD, "s01: sub.py": ADD}, "c/s01")
    cli.write({"hw1.py": ADD, "hw2.py": ADD, "next week.py": ""}, "c/s02")
    cli.write({"main.py": "import hw2", "hw2.py": ADD}, "c/s03")
    cli.write({"a.yaml": "problems: [hw1, hw2]\n"})
    assert course.totals("c", "--assignment", "a.yaml", status=1) == {"s01": "", "s02": "200", "s03": "100"}
    document = course.json("c", "--assignment", "a.yaml")
    assert "s01: sub.py of s01; next week.py of s02" in document["notes"][0]
    line = re.search(r"'(files: .*)' to", document["students"][0]["advice"])[1]
    cli.write({"a.yaml": f"problems: [hw1, hw2]\n{line}"})
    assert course.totals("c", "--assignment", "a.yaml", status=0)["s01"] == "200"
    for wrong, message in (("s9: {hw2: a.py}", "not among the"), ("s01: {hw2: a.py}", "which s01 lacks")):
        cli.write({"a.yaml": f"problems: [hw1, hw2]\nfiles: {{{wrong}}}"})
        assert message in cli("grade", "c", "--assignment", "a.yaml", status=2).stderr


def test_no_hand_in_changes_the_problems(cli, course):
    cli.write(
        {"s01/hw1.py": ADD, "s02/hw1.py": "import circle", "s02/circle.py": ADD, "list": "s01\ns02"}, "c"
    )
    cli.write({"s02/formula1.py": "", "s02/1.in": "", "s02/1.out": "", "s02/problem.yaml": ""}, "c")
    rows = course.rows("c", "--layout", "{student}/*")
    assert [(row["hw1 score"], row["out of"]) for row in rows.values()] == [("100", "200")] * 2
    for options in (["--roster", "c/list", "--marks", "m.csv"], ["--feedback", "f"], ["--gradescope", "g"]):
        assert "--problem or --assignment" in cli("grade", "c", *options, status=2).stderr
    shipped = cli("grade", "c", "--problem", "circle", "--roster", "c/list", "--marks", "m.csv", status=2)
    assert "only by its path" in shipped.stderr
    cli("grade", "c", "--json", "j", status=None)
    assert "--assignment" in cli("merge", "j", "--roster", "c/list", "--marks", "m.csv", status=2).stderr


def test_an_environment_hides_only_its_own_folders(cli, course):
    cli.write({"hw1.py": ADD, "pyvenv.cfg": "", "lib/x/hw1.py": "", "bin/a.py": "", ".git/a": ""}, "c/s01")
    plan = course.json("c", "--problem", "hw1", "--csv", "g.csv", status=0)["plan"]
    assert {row["path"]: row["role"] for row in plan if row["student"] == "s01"} == {
        f"c/s01/{name}": "entry" if name == "hw1.py" else "left out"
        for name in (".git", "bin", "hw1.py", "lib", "pyvenv.cfg")
    }


def test_the_plan_judges_and_writes_nothing(cli, course):
    cli.write({"s01/hw1.py": ADD, "s02/a.py": ADD, "s02/b.py": ADD, "s03/hw1.pdf": ""}, "c")
    cli.write({"list": "s01\n", "problems/hw1/checker.c": "does not build"})
    options = [
        "--problem",
        "hw1",
        "--roster",
        "list",
        "--marks",
        "m.csv",
        "--csv",
        "g.csv",
        "--feedback",
        "f",
    ]
    shown = cli("grade", "c", "--plan", *options, "--json", "j", status=1).stdout
    assert re.search(r"c/s01/hw1.py +s01 +hw1 +entry", shown)
    assert "2 students would have no mark" in shown
    assert "--layout '{student}'" in shown
    assert {path.name for path in cli.folder.iterdir()} == {"c", "list", "problems", "j"}
    document = json.loads((cli.folder / "j").read_text())
    assert (len(document["plan"]), document["results"]) == (4, [])
    cli("grade", "c/s01", "--plan")


def test_a_contestant_s_folders_are_graded_as_run_does(cli):
    cli.write({".git/HEAD": "", "lib/reading.py": "def pair(): return map(int, input().split())"})
    add = "import sys, os\nsys.path.append(os.path.dirname(__file__) + '/../../lib')\nimport reading\n"
    cli.write({"main.py": add + "print(sum(reading.pair()))", "test/1.in": "1 2", "test/1.out": "3"}, "abc/a")
    cli.write({"A.py": ADD, "A_1.in": "1 2", "A_1.ans": "3", "circle.py": "print(7)"}, "round")
    cli.write({"circle_1.in": "", "circle_1.ans": "7"}, "round")
    document = json.loads(cli("grade", ".", "--ignore", "lib", "--json", "-").stdout)
    assert [(each["problem"], each["solution"]) for each in document["results"]] == [
        ("abc/a", "abc/a"),
        ("round/A", "round/A.py"),
        ("round/circle", "round/circle.py"),
    ]


def test_a_stray_main_hides_nobody(cli, course):
    cli.write({"main.py": ADD, "s01/hw1.py": "print(0)", "s02/a.py": "print(0)", "s03.py": "import s04"}, "c")
    cli.write({"s04.py": ADD}, "c")
    totals = course.totals("c", "--problem", "hw1", status=1)
    assert totals == {"s01": "0", "s02": "0", "c/main.py": "100", "c/s03.py": "0", "c/s04.py": "100"}


def test_a_main_with_no_owner_keeps_its_packages_and_data(cli, course):
    main = "import os, parts.add\nopen(os.path.join(os.path.dirname(__file__), 'data/table.txt'))"
    cli.write({"main.py": main, "parts/add.py": ADD, "data/table.txt": ""}, "solutions/hw1")
    cli.write({"docs/notes.md": ""}, "solutions")
    document = course.json("solutions", status=0)
    assert built(document) == {"solutions/hw1": ("AC", "data/table.txt", "main.py", "parts/add.py")}
    assert "students" not in document


def test_folders_of_unknown_owners_share_nothing(cli, course):
    cli.write({"a/main.py": "import x.util", "a/x/hw1.py": "import util", "a/x/util.py": ADD}, "c")
    cli.write({"a/y/hw1.py": "import util", "a/util.py": ADD}, "c")
    assert built(course.json("c", "--problem", "hw1"))["c/a/y/hw1.py"] == ("RE", "hw1.py")


@needs("gcc")
def test_c(cli, course):
    parts = {"add.c": ADD_C, "add.h": ADD_H}
    cli.write({"hw1.c": WITH_HEADER, "add_old.c": ADD_C, "scratch.c": "int f() { oops }"} | parts, "c/s01")
    cli.write({"src/main.c": WITH_HEADER, "src/add.c": ADD_C, "include/add.h": ADD_H}, "c/s02/hw1")
    cli.write({"main.c": WITH_HEADER, "test_add.c": "int main() {}"} | parts, "c/s03/hw1")
    cli.write({"cmake-build-debug/CMakeFiles/3.25/CMakeCCompilerId.c": "int main() {}"}, "c/s03/hw1")
    cli.write({"main.c": MAIN_C.format(ADD_H), "hw1.c": ADD_C}, "c/s04")
    cli.write({"hw1.c": WITH_HEADER}, "c/s05")
    assert built(course.json("c", "--layout", "{student}")) == {
        "c/s01/hw1.c": ("AC", "add.c", "add.h", "hw1.c"),
        "c/s02/hw1/src": ("AC", "include/add.h", "src/add.c", "src/main.c"),
        "c/s03/hw1": ("AC", "add.c", "add.h", "main.c"),
        "c/s04": ("AC", "hw1.c", "main.c"),
        "c/s05/hw1.c": ("CE", "hw1.c"),
    }


@pytest.mark.slow
@needs("gcc")
def test_a_source_without_main_is_a_solution_where_it_may_be(cli, course):
    driver = {"driver.c": MAIN_C.format(ADD_H), "problem.yaml": "driver: {c: driver.c}"}
    cli.write(driver, "problems/hw2")
    cli.write({"hw2/mine.c": ADD_C, "hw2/try.c": "int main() {}", "hw1/f.c": ADD_C}, "c/s01")
    cli.write({"hw1/w.c": "int main() {}"}, "c/s01")
    assert built(course.json("c"))["c/s01/hw2/mine.c"] == ("AC", "mine.c")
    cli.write({"hw1.py": ADD})
    assert len(course.json("c/s01/hw1/f.c", "c/s01/hw1/w.c", "hw1.py")["results"]) == 3


@pytest.mark.slow
@needs("javac")
def test_java(cli, course):
    main = "package app;\nimport algo.Add;\n" + MAIN_JAVA.format("Main")
    sources = {"src/app/Main.java": main, "src/algo/Add.java": f"package algo;\n{ADD_JAVA}"}
    cli.write(
        sources | {"src/module-info.java": "module m {}", "src/app/MainTest.java": "junit"}, "c/s01/hw1"
    )
    cli.write({"App.java": MAIN_JAVA.format("App"), "Add.java": ADD_JAVA}, "c/s02/hw1")
    assert built(course.json("c", status=0)) == {
        "c/s01/hw1/src/app": ("AC", "algo/Add.java", "app/Main.java"),
        "c/s02/hw1/App.java": ("AC", "Add.java", "App.java"),
    }


def test_gradescope_s_folder_is_one_student_s(cli, course):
    cli.write({"hw1.py": "from parts import add", "parts/add.py": ADD}, "submission")
    cli("grade", "submission", "--problem", "hw1", "--gradescope", "results.json")
    assert json.loads((cli.folder / "results.json").read_text())["score"] == 100


def test_collecting(cli, course):
    files = {"s_7001_8801_main.py": "import util", "s_7001_8802_util.py": ADD, "s_7001_8803_notes.pdf": ""}
    files |= {"s_7002_8804_hw1.py": "print(0)", "s_7002_8805_hw1 (2).py": ADD, "t_7003_8806_hw1.pdf": ""}
    course.export("c.zip", files)
    for _ in range(2):
        cli("grade", "c.zip", "--problem", "hw1", "--collect", "out", status=1)
        written = {str(path.relative_to(cli.folder)) for path in cli.folder.glob("out/*/*")}
        assert written == {"out/s-7001/main.py", "out/s-7001/util.py", "out/s-7002/hw1 (2).py"}
    cli.write({"out/mine.txt": "keep"})
    assert "did not write" in cli("grade", "c.zip", "--collect", "out", status=2).stderr
    assert (cli.folder / "out/mine.txt").exists()


@pytest.mark.slow
def test_timeouts_end_a_group_unless_every_case_is_asked_for(cli, course):
    cases = {f"{number}.{ending}": "1\n" for number in range(4) for ending in ("in", "out")}
    cli.write(cases | {"problem.yaml": "limits: {time: 30ms}"}, "problems/slow")
    cli.write({"s/slow.py": "while True: pass"})

    def not_run(*options):
        return course.json("s", "--no-cache", *options)["results"][0]["not_run"]

    assert not_run("-j1") == not_run("-j2") == ["2", "3"]
    assert not_run("--all") == not_run("--update-baseline") == []
    cli("grade", "s", "--json", "short.json", status=1)
    assert "--all" in cli("merge", "short.json", "--baseline", "judge-baseline.json", status=2).stderr


def test_explaining_names_the_cause(cli, course):
    cli.write({"c/s01/hw1.py": "print([][0])"})
    assert course.json("c", "--explain", status=1)["results"][0]["cause"]["line"] == 1


def test_a_student_s_modules_may_share_lib_with_an_environment(cli, course):
    cli.write({"hw1.py": "import lib.add", "lib/add.py": ADD, "pyvenv.cfg": ""}, "c/s01")
    cli.write({"lib/python3.11/site-packages/a.py": ""}, "c/s01")
    assert course.totals("c", "--problem", "hw1", status=0) == {"s01": "100"}


def test_an_executable_of_one_s_own_is_graded(cli, course):
    cli.write({"solutions/hw1": "#!/bin/sh\necho 3\n"})
    assert built(course.json("solutions", status=0)) == {"solutions/hw1": ("AC", "hw1")}


@needs("gcc")
def test_a_source_that_cannot_start_does_not_vanish_beside_another_s_folder(cli, course):
    cli.write({"s01/hw1.c": "int main() { return 0; }", "s02/hw1.c": "int mian() { return 0; }"}, "c/a")
    assert [each["verdict"] for each in course.json("c")["results"]] == ["WA", "CE"]

"""A hand-in is built from all of its student's files that it needs, and from nobody else's."""

import json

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
            "s08_7008_88001_main.py": "import util",
            "s08_7008_88002_util-1.py": ADD,
        },
        "c",
    )
    assert built(course.json("c", "--problem", "hw1")) == {
        "c/s01/hw1.py": ("AC", "hw1.py", "util.py"),
        "c/s02/hw1.py": ("RE", "hw1.py"),
        "c/s03/hw1/hw1.py": ("AC", "hw1.py"),
        "c/s04/hw1/hw1.py": ("AC", "hw1.py"),
        "c/s05": ("AC", "hw1.py", "main.py"),
        "c/s06/first.py": ("AC", "first.py"),
        "c/s06/second.py": ("WA", "second.py"),
        "c/s07": ("AC", "main.py", "plug.py"),
        "c/s08_7008_88001_main.py": ("AC", "main.py", "util.py"),
    }


def test_a_source_that_is_passed_over_is_named(cli, course):
    beside = {"hw1_final.py": ADD, "tests/test_a.py": "", "util.py": "", "notes.txt": ""}
    cli.write(beside | {"hw1.py": "import util"}, "c/s01_101_assignsubmission_file")
    cli.write({"hw1.py": ADD, "main.py": "print(0)", "new.zip": "damaged"}, "c/s02")
    cli.write({"a.yaml": "problems: hw1"})
    for number in range(3, 14):
        cli.write({"hw1.py": ADD, "main.py": "print(0)"}, f"c/s{number:02}")
    names = "hw1_final.py of s01; main.py of s02, s03, s04, s05, s06, s07, s08, s09, s10, s11 and 2 more"
    names += "; new.zip of s02"
    assert names in " ".join(cli("grade", "c", status=1).stdout.split())
    (note,) = course.json("c", "--assignment", "a.yaml", status=1)["notes"]
    assert note.endswith(names)


def test_a_stray_main_hides_nobody(cli, course):
    cli.write({"main.py": ADD, "s01/hw1.py": "print(0)", "s02/a.py": "print(0)", "s03.py": "import s04"}, "c")
    cli.write({"s04.py": ADD}, "c")
    totals = course.totals("c", "--problem", "hw1", status=1)
    assert totals == {"s01": "0", "s02": "0", "c/main.py": "100", "c/s03.py": "0", "c/s04.py": "100"}


def test_a_main_with_no_owner_keeps_its_packages_and_data(cli, course):
    main = "import os, parts.add\nopen(os.path.join(os.path.dirname(__file__), 'data/table.txt'))"
    cli.write(
        {"main.py": main, "parts/add.py": ADD, "data/table.txt": "", "tests/test_a.py": ""}, "solutions/hw1"
    )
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
    assert built(course.json("c")) == {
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

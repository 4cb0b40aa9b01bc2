"""`libraries`: the course's own code, which every solution is built with."""

import shutil
import subprocess

import pytest
from harness import SUM_CASES, needs

COURSE = {
    "lib/course.py": "def read():\n    return [int(word) for word in input().split()]\n",
    "lib/course.h": "int read_int(void);\n",
    "lib/course.c": '#include <stdio.h>\nint read_int(void) { int n; scanf("%d", &n); return n; }\n',
    "problem.yaml": "libraries: [lib]",
}
USES_PYTHON = "import course\nprint(sum(course.read()))\n"
USES_C = '#include <course.h>\n#include <stdio.h>\nint main() { printf("%d\\n", read_int() + read_int()); }\n'
IN = "public class In { static java.util.Scanner s = new java.util.Scanner(System.in); public static int next() { return s.nextInt(); } public static void main(String[] a) {} }"
USES_JAVA = (
    "public class A { public static void main(String[] a) { System.out.println(In.next() + In.next()); } }"
)


@pytest.fixture
def course(cli):
    cli.write(SUM_CASES | COURSE, "p")
    return cli


def test_a_library_replaces_the_copy_in_a_hand_in_and_an_edit_reaches_the_cache(course):
    course.write({"c/s01/a.py": USES_PYTHON, "c/s01/course.py": "def read():\n    return []\n"})
    course("grade", "c", "--problem", "p")
    course.write({"p/lib/course.py": "def read():\n    return [0]\n"})
    course("grade", "c", "--problem", "p", status=1)


@needs("gcc")
def test_c_takes_a_header_and_links_only_what_it_needs(course):
    own = '#include <stdio.h>\nint read_int(int a, int b) { return a + b; }\nint main() { int a, b; scanf("%d%d", &a, &b); printf("%d\\n", read_int(a, b)); }'
    course.write({"s/a.c": USES_C, "t/own.c": own})
    shutil.make_archive(course.folder / "zipped", "zip", course.folder / "p")
    assert course.verdict("zipped.zip", "s/a.c") == "AC"
    assert course.verdict("p", "t/own.c") == "AC"


@pytest.mark.slow
@needs("gcc")
def test_a_cause_is_found_in_a_program_that_uses_a_library(course):
    course.write({"a.c": "#include <course.h>\nint v[1];\nint main() {\nreturn v[read_int()] + 1; }\n"})
    cause = course.result("p", "a.c")["cause"]
    assert (cause["file"], cause["line"]) == ("a.c", 4)


@pytest.mark.slow
@needs("javac")
@pytest.mark.parametrize("is_jar", [True, False])
def test_java_takes_a_jar_or_a_source(course, is_jar):
    course.write({"p/lib/In.java": IN, "s/A.java": USES_JAVA, "t/B.java": "class B {}"})
    if is_jar:
        script = "javac In.java && jar cf in.jar In.class && rm In.*"
        subprocess.run(script, shell=True, cwd=course.folder / "p/lib", check=True)
    assert course.verdict("p", "s/A.java") == "AC"
    assert course.verdict("p", "t/B.java") == "CE"


@pytest.mark.parametrize(
    ("named", "words"),
    [
        ("lib/absent.jar", "there is no"),
        ("../a.py", "outside the problem"),
        (".", "every submission can read"),
    ],
)
def test_a_bad_library_is_an_error_with_its_line(course, named, words):
    course.write({"p/problem.yaml": f"title: x\nlibraries: [{named}]", "a.py": USES_PYTHON})
    said = course("run", "p", "a.py", status=2).stderr
    assert "problem.yaml:2" in said and words in said

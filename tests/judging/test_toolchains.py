"""Real compilers: what a program brings along, and what makes it build again."""

import os
import shutil

import pytest
from harness import ADD, SUM_CASES, needs

from judge.toolchain.languages import Languages

LANGUAGES = [
    pytest.param(each, id=each.name, marks=needs(each.tools[0].replace("{python}", "sh")))
    for each in Languages().all
]
C_MAIN = '#include <stdio.h>\n#include "part.h"\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d", a + b + OFF); }'
JAVA_MAIN = "public static void main(String[] a) { var in = new java.util.Scanner(System.in); System.out.println(Part.add(in.nextInt(), in.nextInt())); }"


@pytest.fixture(autouse=True)
def problem(cli):
    cli.write(SUM_CASES, "p")


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_adds_in_the_sandbox(cli, language):
    name = f"-my 解 1{language.endings[0]}"
    cli.write({name: b"\xef\xbb\xbf" + language.sample.replace("\n", "\r\n").encode()})
    result = cli.result("p", f"./{name}", "--language", language.name, "--time-limit=10")
    assert (result["verdict"], result["limits"]["memory_bytes"]) == ("AC", 256 << 20), result


@pytest.mark.parametrize(
    ("tool", "files"),
    [
        (
            "sh",
            {
                "A.PY": "import os, \\\n part",
                "part.py": "from pack import inner",
                "pack/__init__.py": "",
                "pack/inner.py": ADD,
                "broken.py": "(",
                "pack/unused.py": "(",
            },
        ),
        (
            "gcc",
            {
                "a.c": C_MAIN,
                "part.h": '#include "lib/inner.c"',
                "lib/inner.c": "int OFF;",
                "other.c": "int main() {}",
            },
        ),
        (
            "javac",
            {
                "a.java": f"// public class Not\nclass First {{ public class Inner {{}} }}\npublic class Sum {{ {JAVA_MAIN} }}",
                "Part.java": "class Part { static int add(int a, int b) { return a + b; } }",
                "Sum.java": "broken",
            },
        ),
        (
            "node",
            {
                "a.js": "require('./part')",
                "part.js": "console.log(eval(require('fs').readFileSync('/dev/stdin', 'utf8').replace(' ', '+')))",
            },
        ),
    ],
)
def test_a_file_brings_what_it_imports_and_no_more(cli, tool, files):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is missing")
    cli.write(files, "s")
    assert cli.verdict("p", f"s/{next(iter(files))}", "--time-limit=10") == "AC"


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        pytest.param(
            {"a.py": "from part import (\n x)", "part/x.py": "("}, "CE", id="an import with a syntax error"
        ),
        pytest.param({"a": b"#!/bin/sh\r\nread a b\r\necho $((a + b))\r\n"}, "AC", id="a script with CRLF"),
        pytest.param(
            {"a.c": C_MAIN, "part.h": "extern int OFF;", "part.c": "int OFF;"},
            "AC",
            id="a header's source",
            marks=needs("gcc"),
        ),
        pytest.param(
            {"a.c": C_MAIN, "part.h": "int OFF;", "part.c": "int main() {}"},
            "AC",
            id="another program",
            marks=needs("gcc"),
        ),
        pytest.param({"a.go": "package sum"}, "CE", id="no main package", marks=needs("go")),
        pytest.param(
            {"sum_test.go": Languages().named("go").sample},
            "AC",
            id="a name that Go skips",
            marks=needs("go"),
        ),
        pytest.param(
            {
                "a.java": f"class Part {{ static long big = 1L << 40; static int add(int a, int b) {{ if (a < 0) Sum.main(null); return a + b; }} }} class Sum {{ {JAVA_MAIN} }}"
            },
            "AC",
            id="a class that only calls main",
            marks=needs("javac"),
        ),
    ],
)
def test_layouts_that_people_use(cli, files, verdict):
    cli.write(files, "s")
    assert cli.verdict("p", f"s/{next(iter(files))}", "--time-limit=10") == verdict


def test_a_folder_stands_whole_but_for_cases(cli):
    code = (
        "import os\nassert sorted(os.listdir(os.path.dirname(__file__))) == ['Main.py', 'table.txt']\n" + ADD
    )
    cli.write({"Main.py": code, "table.txt": "", "1.out": "3", "output1.txt": "3"}, "s")
    (cli.folder / "s/leak.txt").symlink_to("../p/problem.txt")
    cli.write({"p/problem.txt": "secret"})
    assert cli.verdict("p", "s") == "AC"


def test_cases_of_any_name_stay_out_of_a_folder_that_holds_the_problem(cli):
    config = "cases: [{input: question.dat, output: reply.dat}]"
    cli.write({"config.yaml": config, "question.dat": "1 2\n", "reply.dat": "3\n"}, "s/problem")
    cli.write({"s/main.py": "print(open(__file__.replace('main.py', 'problem/reply.dat')).read())"})
    assert cli.verdict("s/problem", "s") == "RE"


@pytest.mark.slow
@needs("gcc")
def test_a_header_or_a_flag_builds_again(cli):
    cli.write({"a.c": C_MAIN, "part.h": "#ifndef OFF\n#define OFF 0\n#endif"})
    assert cli.verdict("p", "a.c") == "AC"
    cli.write({"mine.yaml": "c: {build: '{tool} -DOFF=1 -o program {sources}'}"})
    assert cli.verdict("p", "a.c", env={"JUDGE_LANGUAGES": "mine.yaml"}) == "WA"
    before = os.stat(cli.folder / "part.h")
    cli.write({"part.h": "#ifndef OFF\n#define OFF 1\n#endif"})
    os.utime(cli.folder / "part.h", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert cli.verdict("p", "a.c") == "WA"


def test_a_build_is_kept_and_a_damaged_one_is_made_again(cli):
    cli.write({"my.py": ADD})
    own = {"JUDGE_CACHE_DIR": str(cli.folder / "cache")}
    cli.verdict("p", "my.py", env=own)
    (built,) = cli.folder.glob("cache/builds/*/files/my.py")
    made = built.stat().st_ctime_ns
    assert (cli.verdict("p", "my.py", env=own), built.stat().st_ctime_ns) == ("AC", made)
    built.write_text("")
    assert cli.verdict("p", "my.py", env=own) == "AC"


def test_a_missing_compiler_is_named_with_its_package(cli):
    cli.write({"a.go": ""})
    assert "apt install golang-go" in cli("run", "p", "a.go", env={"PATH": "/nowhere"}, status=2).stderr


def test_a_broken_toolchain_is_not_the_solution_s_fault(cli):
    cli.write({"my.py": ADD, "mine.yaml": "python: {build: /bin/false}"})
    assert cli.verdict("p", "my.py", env={"JUDGE_LANGUAGES": "mine.yaml"}) == "JE"


def test_a_user_adds_a_language(cli):
    cli.write(
        {
            "config/judge/languages.yaml": "shell: {endings: .sh, tools: sh, run: '{tool} {folder}/{entry}'}",
            "a.sh": "read a b; echo $((a + b))",
        }
    )
    assert cli.verdict("p", "a.sh", env={"XDG_CONFIG_HOME": str(cli.folder / "config")}) == "AC"


def test_a_compile_error_is_reported_once_in_the_compiler_s_words(cli):
    cli.write({"my.py": "x = 1\nprint(1 +\n"})
    result = cli.result("p", "my.py")
    assert (result["verdict"], result["cases"]) == ("CE", [])
    assert result["message"].startswith('File "my.py", line 2')


@pytest.mark.slow
def test_doctor_tries_things(cli):
    only_python = {"PATH": "/nowhere"}
    report = cli("doctor", env=only_python).stdout
    assert ("✓ no TCP" in report, "✓ Python" in report, "- Go" in report, "✗" in report) == (
        True,
        True,
        True,
        False,
    )
    report = cli("doctor", "--no-sandbox", env=only_python).stdout
    assert ("✗ no TCP" in report, "✓ memory is limited" in report) == (True, True)

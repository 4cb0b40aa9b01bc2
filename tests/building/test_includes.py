"""What the compiler would find, the judge finds, and nothing beyond its reach."""

import json
import random
import signal
import subprocess
import sys

import pytest
from harness import eventually, needs

pytestmark = needs("gcc")

THREE = "#define VALUE 3\n"


def program(*lines):
    return "\n".join(["#include <stdio.h>", *lines, 'int main(void) { printf("%d\\n", VALUE); }\n'])


@pytest.fixture(autouse=True)
def problem(cli):
    cli.write({"1.in": "", "1.out": "3\n"}, "problems/p")


def graded(cli, *args, cwd=None):
    done = cli("grade", *args, "--problem", "p", "--json", "-", status=None, cwd=cwd)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)["results"]


@pytest.mark.slow
def test_headers_above_below_and_with_no_ending(cli):
    files = {
        "abc/a.c": program('#include "../lib/one.h"', "#include <acl/two>", "#define VALUE (one() + TWO)"),
        "lib/one.h": "int one(void);",
        "lib/one.c": '#include "one.h"\nint one(void) { return 1; }',
        "abc/acl/two": '#define INNER "acl/two.h"\n#include INNER\n',
        "abc/acl/two.h": f'#include "{cli.folder}/lib/absolute.h"\n',
        "lib/absolute.h": "#define TWO 2\n",
    }
    cli.write(files)
    assert cli.verdict("p", "abc/a.c") == "AC"
    cli.write({"lib/absolute.h": "#define TWO 7\n"})
    assert cli.verdict("p", "abc/a.c") == "WA"


@pytest.mark.slow
@needs("g++")
def test_an_older_standard_and_a_program_that_is_named_like_a_header(cli):
    code = "#include <queue>\nusing namespace std;\nint data = 3;\n#define VALUE data"
    cli.write({"abc/queue.cpp": program(code), "abc/queue": "#!/bin/sh\nexit;\n"})
    assert cli.verdict("p", "abc/queue.cpp") == "CE"
    assert cli.verdict("p", "abc/queue.cpp", "--language", "C++14") == "AC"


@pytest.mark.parametrize(
    "line",
    [
        'sys.path.append(os.path.join(os.path.dirname(os.path.abspath(__file__)), "..", "lib"))',
        'LIB = Path(__file__).resolve().parents[1] / "lib"; sys.path.insert(0, str(LIB))',
        'sys.path += ["../lib"]',
        "import set_up",
    ],
)
def test_a_python_library_beside_the_solution_s_folder(cli, line):
    files = {
        "abc/a.py": f"import os, sys\nfrom pathlib import Path\n{line}\nfrom mine import value\nprint(value)",
        "abc/set_up.py": "import sys\nsys.path.append(sys.path[0] + '/../lib')",
        "lib/mine.py": "import heapq\nfrom parts.three import value",
        "lib/parts/three.py": "value = 3",
        "lib/heapq.py": "1 / 0",
    }
    cli.write(files)
    assert cli.verdict("p", "abc/a.py") == "AC"


@pytest.mark.slow
def test_the_reach_is_the_project_or_else_the_folder_above(cli):
    python = "import sys\nsys.path.append('../../lib')\nimport three"
    cli.write({"x/abc/a.c": program('#include "../../lib/three.h"'), "x/abc/a.py": python})
    cli.write({"lib/three.h": THREE, "lib/three.py": "print(3)"})
    assert "withheld ../../lib/three.h" in cli.result("p", "x/abc/a.c")["message"]
    assert "name lib with -I" in cli.result("p", "x/abc/a.py")["cases"][0]["message"]
    assert [cli.verdict("p", f"x/abc/{name}", "-I", "lib") for name in ("a.c", "a.py")] == ["AC", "AC"]
    cli.write({".git/HEAD": ""})
    assert cli.verdict("p", "x/abc/a.c") == "AC"
    # Settings that are kept in git do not make the home folder a project.
    assert cli.verdict("p", "x/abc/a.c", env={"HOME": str(cli.folder)}) == "CE"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "reason"),
    [
        (".hidden.h", "hidden files"),
        (".config/a.h", "hidden folder"),
        ("notes.txt", "only source files"),
        ("password", "only source files"),
        ("2.out", "cases and answers"),
        ("problems/p/lib.h", "a problem's files"),
        ("other/lib.h", "a problem's files"),
        ("shared/lib.h", "a problem's files"),
    ],
)
def test_what_is_withheld_is_named_and_never_shown(cli, path, reason):
    cli.write(
        {"problems/p/problem.yaml": "include: [../../shared]", "other/problem.yaml": "", "shared/x.h": ""}
    )
    cli.write({path: "MARKER", "abc/a.c": program(f'#include "../{path}"', '#include "alias.h"')})
    (cli.folder / "abc/alias.h").symlink_to(f"../{path}")
    message = cli.result("p", "abc/a.c")["message"]
    assert (reason in message, "MARKER" in message) == (True, False), message
    cli.write({"abc/a.c": program('#include "alias.h"')})
    assert "withheld alias.h" in cli.result("p", "abc/a.c")["message"]


@pytest.mark.slow
def test_a_problem_s_own_program_includes_anything_inside_it_and_nothing_round_it(cli):
    files = {
        "problem.yaml": "solutions: {sol/in.c: AC, sol/out.c: CE}",
        "sol/in.c": program('#include "../tables/three.txt"'),
        "sol/out.c": program('#include "../../three.h"'),
        "sol/guest.c": program('#include "../tables/three.h"'),
        "tables/three.txt": THREE,
        "tables/three.h": THREE,
        "../three.h": THREE,
    }
    cli.write(files, "problems/p")
    found = [cli.verdict("p", f"problems/p/sol/{name}.c") for name in ("in", "out", "guest")]
    assert found == ["AC", "CE", "CE"]


def test_a_project_s_include_folder_is_found_and_hides_no_system_header(cli):
    files = {"src/main.c": program("#include <string.h>", '#include "three.h"'), "old/three.h": THREE}
    cli.write(files | {"old/string.h": "#error"}, "s")
    assert cli.verdict("p", "s") == "AC"


@pytest.mark.slow
def test_flags_come_from_the_file_then_the_command_then_the_problem(cli):
    cli.write({"a.c": program(), "a.py": "print(3)", "lib/three.h": THREE})
    cli.write({"judge.yaml": b"\xef\xbb\xbfFlags:\r\n  C: -DVALUE=3\r\n"})
    assert cli.verdict("p", "a.c") == "AC"
    assert cli.verdict("p", "a.c", "--flags=-UVALUE -DVALUE=4") == "WA"
    assert cli.verdict("p", "a.c", "--flags=c: -UVALUE -Ilib -include three.h") == "AC"
    assert cli.verdict("p", "a.py", "--flags=-DLOCAL", "--flags=-march=native", "--flags=-lm") == "AC"
    cli.write({"problems/p/problem.yaml": "flags: {c: -UVALUE -DVALUE=3}"})
    assert cli.verdict("p", "a.c", "--flags=-UVALUE -DVALUE=4") == "AC"
    cli.write({"judge.yaml": "\ninclude: [lob]"})
    assert "judge.yaml:2: there is no folder 'lob'" in cli("run", "p", "a.c", status=2).stderr


@pytest.mark.slow
def test_a_hand_in_reaches_only_its_own_files_and_the_teacher_s_include_paths(cli):
    wanted = ("lib/three.h", "../../lib/three.h", "class/s09/three.h", "../s09/three.h", "problems/p/own.h")
    cli.write({f"class/s0{n}/a.c": program(f'#include "{path}"') for n, path in enumerate(wanted)})
    cli.write(dict.fromkeys(("lib/three.h", "class/s09/three.h", "problems/p/own.h"), THREE))
    cli.write({"problems/p/problem.yaml": "include: [own.h]", "class/judge.yaml": "include: [.., .]"})

    def verdicts(*args, cwd=None):
        return [result["verdict"] for result in graded(cli, *args, cwd=cwd)][: len(wanted)]

    assert verdicts(".", cwd=cli.folder / "class") == ["CE"] * 5
    cli.write({"judge.yaml": "include: [.]"})
    assert verdicts(".", cwd=cli.folder / "class") == ["AC", "AC", "CE", "CE", "CE"]
    cli.write({"lib/three.h": "#define VALUE 4\n"})
    assert verdicts("class") == ["WA", "WA", "CE", "CE", "CE"]
    cli.write({"none.yaml": ""})
    assert verdicts("class", "--config", "none.yaml", "-I", "lib") == ["CE", "WA", "CE", "CE", "CE"]


@pytest.mark.slow
def test_pytest_takes_paths_and_flags(cli):
    cli.write(
        {"s/p.c": program("#include <one.h>"), "lib/one.h": "#define VALUE (1 + MORE)\n", "pytest.ini": ""}
    )
    cli.write({"test_own.py": "def test_it(judge_check): judge_check('p', 's/p.c')"})
    args = ("--judge=s", "test_own.py", "--judge-include=lib", "--judge-flags=-DMORE=2")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *args], cwd=cli.folder, capture_output=True, text=True
    )
    assert "2 passed" in done.stdout, done.stdout


@pytest.mark.slow
def test_watch_follows_a_library_and_the_settings(cli):
    cli.write({"abc/a.c": program("#include <three.h>"), "lib/other.h": ""})
    log = cli.folder / "log.txt"
    with (
        log.open("w") as out,
        cli.start("run", "p", "abc/a.c", "-I", "lib", "--watch", stdout=out) as watching,
    ):
        try:
            eventually(lambda: "Compile error" in log.read_text())
            cli.write({"lib/three.h": "#ifndef VALUE\n#define VALUE 4\n#endif\n"})
            eventually(lambda: "Wrong answer" in log.read_text())
            cli.write({"judge.yaml": "flags: {c: -DVALUE=3}"})
            eventually(lambda: "Accepted" in log.read_text())
        finally:
            watching.send_signal(signal.SIGINT)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_the_judge_picks_the_headers_that_the_compiler_picks(cli, seed):
    """Headers of one name lie in several folders, and each adds a digit of its own to the output."""
    draw = random.Random(seed)
    folders = ("w/abc", "w/abc/sub", "w/lib", "one", "one/sub", "two")
    for level in range(6):
        for number, folder in enumerate(folders):
            after = f"h{level + 1}.h"
            forms = [f'"{after}"', f"<{after}>", f'"sub/{after}"', f"<sub/{after}>"]
            forms += [f'"../lib/{after}"'] * (folder == "w/abc") + [f'"../{after}"'] * folder.endswith("sub")
            line = f"#if __has_include({(form := draw.choice(forms))})\n#include {form}\n#endif\n"
            if folder == "two" or draw.random() < 0.6:
                cli.write({f"{folder}/h{level}.h": f'"{number}"\n{line}'})
    cli.write({"w/abc/a.c": '#include <stdio.h>\nint main(void) { puts(\n#include "h0.h"\n); }\n'})
    subprocess.run(["gcc", "-Iw/abc", "-Ione", "-Itwo", "w/abc/a.c"], cwd=cli.folder, check=True)
    cli.write({"problems/p/1.out": subprocess.check_output(cli.folder / "a.out")})
    assert cli.verdict("p", "w/abc/a.c", "-I", "one", "-I", "two") == "AC"


@pytest.mark.parametrize(
    ("name", "source"), [("a.c", program("#include <mine.h>")), ("a.py", "import mine\n")]
)
def test_a_library_that_is_not_found_gets_the_option_that_finds_it(cli, name, source):
    cli.write({name: source, "far/lib/mine.h": THREE, "far/lib/mine.py": "print(3)\n"})
    assert "name its folder with -I DIR" in cli("run", "p", name, status=1).stdout
    assert cli.verdict("p", name, "-I", "far/lib") == "AC"

"""Ordinary programs build wherever they were written, and with whichever compilers are first on PATH."""

import os
import re
import shutil
import subprocess

import pytest
from harness import needs

ONE_CASE = {"p/1.in": "1 2\n", "p/1.out": "3\n"}
ROOMY = ("--time-limit", "10s")
MAIN = 'int main(void) { printf("%d\\n", THREE); }\n'
THREE = "#define THREE 3\n"
slow = pytest.mark.slow


def on_path(cli, scripts):
    folder = cli.write(scripts, "tools/bin")
    for name in scripts:
        (folder / name).chmod(0o755)
    return {"PATH": f"{folder}:{os.environ['PATH']}", "COLUMNS": "300"}


OLD_C = """\
#include <stdio.h>
add(a, b) { return a + b; }
int skip(int *p) { if (p) return; return 0; }
main() {
    char line[99]; int a, b; long address = line; int *other = &address;
    gets(line); sscanf(line, "%d %d", &a, &b); skip(other);
    printf("%d\\n", add(abs(a), later(b)));
    return 0;
}
int later(int n) { return n; }
"""
CONTEST_CPP = """\
#include <bits/stdc++.h>
using namespace std;
int main() { register long a, b; long c, d; cin >> c >> d; a = c; b = d; vector<int> v{a, b}; cout << v[0] + v[1]; }
"""


@needs("g++")
@pytest.mark.parametrize(
    ("name", "code", "options"),
    [
        ("a.c", OLD_C, ()),
        pytest.param("a.cpp", CONTEST_CPP, (), marks=slow),
        pytest.param(
            "a.cpp", "#include <iostream>\nint main() { std::cout << uint64_t(3); }", (), marks=slow
        ),
        pytest.param("a.cpp", CONTEST_CPP, ("--language", "c++17"), marks=slow),
    ],
    ids=["c", "c++", "cstdint", "c++17"],
)
def test_what_one_compiler_only_warns_of_builds_with_all(cli, name, code, options):
    cli.write(ONE_CASE | {name: code})
    assert cli.verdict("p", name, *options) == "AC"


@needs("gcc")
@slow
@pytest.mark.parametrize("flag", ["-Werror", "-pedantic-errors", "-Werror=implicit-function-declaration"])
def test_strict_flags_stay_strict(cli, flag):
    call = 'int main(void) { printf("%d", three()); return 0; }\nint three(void) { return 3; }\n'
    cli.write(
        ONE_CASE
        | {"a.c": f"#include <stdio.h>\n{call}", "b.c": f"#include <stdio.h>\nint three(void);\n{call}"}
    )
    assert [cli.verdict("p", name, f"--flags={flag}") for name in ("a.c", "b.c")] == ["CE", "AC"]


@needs("clang++")
@slow
def test_clang_links_cpp_under_any_name(cli, tmp_path):
    cli.write(ONE_CASE | {"a.cpp": "#include <iostream>\nint main() { std::cout << 3; }"})
    (tmp_path / "g++").symlink_to(shutil.which("clang++"))
    assert cli.verdict("p", "a.cpp", env={"PATH": f"{tmp_path}:{os.environ['PATH']}"}) == "AC"


@needs("clang++")
@slow
def test_a_library_without_gcc_s_header_of_all_headers_gets_ours(cli):
    """So it is on a Mac. A library of one header stands in for that one."""
    code = '#include <bits/stdc++.h>\nint main() { printf("%d", THREE); }'
    library = cli.write({"cstdio": f"#include <stdio.h>\n{THREE}"}, "tools/include")
    script = f'#!/bin/sh\nexec /usr/bin/clang++ -nostdinc++ -isystem {library} "$@"'
    cli.write(ONE_CASE | {"a.cpp": code})
    assert cli.verdict("p", "a.cpp", env=on_path(cli, {"g++": script})) == "AC"


@needs("gcc")
def test_a_compiler_is_asked_about_a_flag_once_and_gets_only_what_it_takes(cli, tmp_path):
    script = f"""\
        #!/bin/sh
        case "$*" in *-fsyntax-only*) echo "$*" >> {tmp_path}/asked;; esac
        case "$*" in *-fno-finite-loops*) exit 1;; esac
        exec /usr/bin/gcc "$@"
    """
    env = on_path(cli, {"gcc": script})
    for name in ("a.c", "b.c"):
        cli.write(ONE_CASE | {name: f"#include <stdio.h>\n{THREE}{MAIN}"})
        assert cli.verdict("p", name, env=env) == "AC"
    assert (tmp_path / "asked").read_text().count("-fno-finite-loops") == 1


@needs("gcc")
@slow
def test_a_checked_build_that_fails_is_named_in_the_report_and_by_doctor(cli):
    script = """\
        #!/bin/sh
        case "$*" in *-fsanitize*) echo "cc: error: no checks today" >&2; exit 1;; esac
        exec /usr/bin/gcc "$@"
    """
    env = on_path(cli, {"gcc": script})
    cli.write(ONE_CASE | {"a.c": "int main(void) {}", "b.c": f"#include <stdio.h>\n{THREE}{MAIN}"})
    for args in (["a.c"], ["b.c", "--debug"]):
        (note,) = cli.result("p", *args, env=env)["notes"]
        assert "no checks today" in note
    report = cli("doctor", env=env | {"PATH": env["PATH"].partition(":")[0]}).stdout
    assert re.search("! C .*the sanitizers do not work", report)


@needs("gcc")
@slow
def test_a_checked_build_lies_below_the_sanitizer_s_heap(cli):
    """With much randomisation, a position-independent program can be placed inside that heap."""
    code = '#include <stdio.h>\nint main(void) { printf("%d", (unsigned long)main >> 32 ? 3 : 3 / (getchar() - 49)); }'
    cli.write(ONE_CASE | {"a.c": code})
    # A library keeps the ordinary build position-independent, so only the checked one divides by zero.
    result = cli.result("p", "a.c", "--debug", "--flags=-lc")
    assert result["cause"]["kind"] == "division"


@slow
def test_a_compiler_that_is_too_old_is_named_in_the_failure_and_by_doctor(cli):
    script = '#!/bin/sh\ncase $1 in -V) echo "64-Bit old 1.$VERSION (JRE 17.0)" >&2;; *) ! /bin/grep readln $1;; esac'
    entry = 'old: {endings: [.old], tools: [old], version: "{tool} -V", oldest: "1.6", build: "{tool} {entry}", run: /bin/echo 3, sample: x}'
    cli.write(ONE_CASE | {"languages.yaml": entry, "a.old": "readln"})
    for version, is_old in (("3", True), ("10", False)):
        env = on_path(cli, {"old": script.replace("$VERSION", version)})
        env |= {"JUDGE_LANGUAGES": "languages.yaml", "PATH": env["PATH"].partition(":")[0]}
        assert ("Install 1.6 or later" in cli.result("p", "a.old", env=env)["message"]) == is_old
        assert ("1.3, which is too old" in " ".join(cli("doctor", env=env).stdout.split())) == is_old


@needs("kotlinc")
@slow
def test_kotlin_has_readln_or_is_said_to_be_too_old(cli):
    cli.write(ONE_CASE | {"a.kt": 'fun main() { println(readln().split(" ").sumOf { it.toInt() }) }'})
    result = cli.result("p", "a.kt", *ROOMY)
    assert result["verdict"] == "AC" or "too old" in result["message"]


@needs("javac")
@slow
@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("1-sum.java", 'void main() { IO.println(IO.readln().length()); }'),
        ("Plain.java", "class Aid { static int n = 3; }\npublic class Plain { void main() { System.out.println(Aid.n); } }"),
    ],
    ids=["compact", "instance"],
)  # fmt: skip
def test_java_25_starts_a_main_without_arguments(cli, name, code):
    version = subprocess.run(["javac", "-version"], capture_output=True, text=True).stdout
    cli.write(ONE_CASE | {name: code})
    result = cli.result("p", name, *ROOMY)
    if int(re.search(r"\d+", version)[0]) >= 25:
        assert result["verdict"] == "AC"
    else:
        assert result["verdict"] == "CE"
        assert name != "Plain.java" or "needs JDK 25" in result["message"]


WINDOWS = {
    "case and backslashes": {
        "a.c": '#include <Stdio.h>\n#include <sys\\Types.h>\n#include "INC\\util.H"\n#include "Other.h"\n' + MAIN,
        "inc/Util.h": '#include "..\\\\other.h"\n',
        "OTHER.h": THREE,
    },
    "a linked source": {
        "a.c": '#include "stdio.H"\n#include "three.h"\n#define THREE three()\n' + MAIN,
        "Three.h": "int three(void);\n",
        "Three.c": '#include "THREE.H"\nint three(void) { return 3; }\n',
    },
    "an included source": {"a.c": '#include <stdio.h>\n#include "Part.c"\n' + MAIN, "part.c": THREE + "int n = 1;\n"},
    "exact names win": {
        "a.c": '#include "stdio.h"\n#include "util.h"\n' + MAIN,
        "util.h": THREE,
        "Util.h": "#error\n",
        "Stdio.h": "#error\n",
    },
    "c++": {"a.cpp": '#include <CStdio>\n#include "lib\\Three.hpp"\n' + MAIN, "Lib/three.hpp": THREE},
}  # fmt: skip


@needs("g++")
@pytest.mark.parametrize(
    "kind", [pytest.param(kind, marks=[slow] if number else []) for number, kind in enumerate(WINDOWS)]
)
def test_includes_as_windows_allows_them(cli, kind):
    cli.write(ONE_CASE)
    cli.write(WINDOWS[kind], "class/s01")
    cli("grade", "class", "--problem", "./p")
    assert cli.verdict("p", f"class/s01/{next(iter(WINDOWS[kind]))}") == "AC"


@needs("javac")
@needs("gcc")
@pytest.mark.parametrize(
    ("name", "code", "encoding", "words"),
    [
        ("A.java", "class A { public static void main(String[] a) {} }", "utf-16", "saved as UTF-16"),
        pytest.param("A.java", "class A {\nint größe; public static void main(String[] a) {} }", "cp1252", "A.java:2: error: this line is not UTF-8", marks=slow),
        pytest.param("a.c", "// größe\nint größe;\nint main(void) {}", "cp1252", "a.c:2: error: this line is not UTF-8", marks=slow),
    ],
    ids=["utf-16", "java", "c"],
)  # fmt: skip
def test_an_encoding_that_fails_a_build_is_named_first(cli, name, code, encoding, words):
    cli.write(ONE_CASE | {name: code.encode(encoding)})
    assert words in cli.result("p", name)["message"].splitlines()[0]

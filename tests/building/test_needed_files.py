"""A program is made of the files that it needs, whether they are its neighbours or a whole hand-in."""

import random
from pathlib import Path

import pytest
from harness import needs

from judge.files.names import files_in
from judge.formats.loading import load_problem
from judge.judging.batch import Entry, judge_entries
from judge.model.source import Source
from judge.running.compiling import can_share_a_compiler
from judge.running.pool import Pool
from judge.toolchain.entries import can_start, imported_by
from judge.toolchain.languages import Languages

C_MAIN = '#include <stdio.h>\n%s\nint main(void) { printf("%%d\\n", %s); }\n'
JAVA_MAIN = "public class Main { public static void main(String[] x) { %s } }\n"
ADD_C = "int add(int a, int b) { return a + b; }\n"
ADD_JAVA = "class Add { static int add(int a, int b) { return a + b; } }\n"

# Each prints 3, and starts in its first file.
PROGRAMS = {
    "python": {
        "hw.py": "from parts import add\nif not add:\n    import scratch\nprint(add.add(1, 2))\n",
        "parts/__init__.py": "",
        "parts/add.py": "from .one import ONE\ndef add(a, b): return a + b * ONE\n",
        "parts/one.py": "ONE = 1\n",
    },
    "importlib": {"hw.py": "import importlib\nimportlib.import_module('plug')\n", "plug.py": "print(3)\n"},
    "c": {
        "hw.c": C_MAIN % ("int add(int, int);", "add(1, 2)"),
        "add.c": "extern int one;\nint add(int a, int b) { return a + b * one; }\n",
        "lib/one.c": "int one = 1;\n",
    },
    "undeclared": {"hw.c": C_MAIN % ("", "add(1, 2)"), "add.c": ADD_C},
    "cpp": {
        "src/hw.cpp": C_MAIN
        % ('#include "sum.h"\n#ifdef LOCAL\n#include "debug.h"\n#endif', "Sum(1).add(2)"),
        "include/sum.h": "struct Sum { int a; Sum(int a) : a(a) {} int add(int b) const; static int k; };\n",
        "src/add.cpp": '#include "sum.h"\nint Sum::add(int b) const { return a + b * k; }\n',
        "src/k.cpp": '#include "sum.h"\nint Sum::k = 1;\n',
    },
    "java": {
        "app/Main.java": "package app;\nimport algo.*;\n"
        + JAVA_MAIN % "int[] DP = {Add.add(1, Two.TWO)}; System.out.println(DP[0]);",
        "algo/Add.java": "package algo;\npublic " + ADD_JAVA.replace("static", "public static"),
        "app/Two.java": "package app;\nclass Two { static int TWO = 2; }\n",
    },
    "auxiliary": {"Main.java": JAVA_MAIN % "System.out.println(Add.add(1, 2));", "Helpers.java": ADD_JAVA},
    "javascript": {
        "hw.js": "console.log(require('./lib/add')(1, 2))",
        "lib/add.js": "module.exports = (a, b) => a + b + require('../zero')",
        "zero.json": "0",
    },
    "rust": {
        "hw.rs": 'mod add;\nfn main() { println!("{}", add::THREE); }',
        "add.rs": "pub const THREE: i32 = 3;",
    },
    "go": {
        "hw.go": 'package main\nimport "fmt"\nfunc main() { fmt.Println(add(1, 2)) }\n',
        "add.go": "package main\nfunc add(a, b int) int { return a + b*one }\n",
        "one.go": "package main\nconst (\n\tone = 1\n)\n",
    },
    "kotlin": {
        "hw.kt": 'fun main() { println("${add(1, 2)}") }\n',
        "add.kt": "fun add(a: Int, b: Int) = a + b\n",
    },
}
TOOLS = {
    ".js": "node",
    ".rs": "rustc",
    ".py": "python3",
    ".c": "gcc",
    ".cpp": "g++",
    ".java": "javac",
    ".go": "go",
    ".kt": "kotlinc",
}
UNNEEDED = {
    "scratch.py": "def (",
    "parts/draft.py": b"\xff\xfed\x00",
    "old/add.py": "def (",
    "add_old.c": ADD_C.replace("+", "-"),
    "a_draft.c": "int add(int a, int b) { oops }",
    "second.c": C_MAIN % (ADD_C, "0"),
    "libc.c": "int printf(const char *text, ...) { return 0; }",
    "stdio.h": "#error",
    "debug.h": "void debug();",
    "debug.cpp": '#include "debug.h"\n#include <not/installed.h>\nvoid debug() {}',
    "add_old.cpp": '#include "sum.h"\nint Sum::add(int b) const { return 0; }\n',
    "second.cpp": C_MAIN % ("", "0"),
    "DP.java": "public class DP {}\nclass Two {}\nclass Main {",
    "MainTest.java": "import org.junit.Test;\nclass MainTest { @Test void add() {} }",
    "module-info.java": "module m { requires absent; }",
    "old/System.java": "class System {}",
    "a_draft.go": "package main\nfunc add(a, b int) int { return }\n",
    "second.go": "package main\nfunc main() {}\nfunc add() {}\n",
    "scratch.kt": "fun other( {",
    "Main.class": "stale",
    "scratch.js": b"\xff\xfe(\x00",
    "scratch.rs": "fn (",
    "notes.txt": "notes",
}
REMARKS = (
    "from scratch import all",
    "import scratch",
    '#include "debug.h"',
    "int main() {",
    "new DP()",
    "require('./scratch'); mod scratch;",
    "it's",
)


@pytest.fixture(autouse=True)
def problem(cli):
    cli.write({"1.in": "", "1.out": "3\n"}, "problems/p")


def handed_in(cli, entry, folder="s"):
    home = cli.folder / folder
    source = Source(home / entry, entry=entry, with_neighbours=False, files=tuple(files_in(home).items()))
    with Pool() as pool:
        return judge_entries(pool, [Entry(load_problem(cli.folder / "problems/p"), source, entry)])[0]


def remarked(name, text, draw):
    lines = "\n".join(draw.sample(REMARKS, 3))
    comment = f'"""\n{lines}\n"""\n# ; import scratch\n' if name.endswith(".py") else f"/*\n{lines}\n*/\n"
    return text if name.endswith(".json") else comment + text


def programs():
    for name, files in PROGRAMS.items():
        tool = TOOLS[Path(next(iter(files))).suffix]
        is_slow = tool in ("javac", "rustc", "go", "kotlinc")
        yield pytest.param(name, marks=[needs(tool), *[pytest.mark.slow] * is_slow])


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", list(programs()))
def test_unneeded_files_and_comments_change_nothing(cli, name, seed):
    draw, files = random.Random(seed), PROGRAMS[name]
    entry = next(iter(files))
    unneeded = draw.sample(sorted(UNNEEDED), len(UNNEEDED) // (seed + 1))
    cli.write({each: UNNEEDED[each] for each in unneeded}, Path("s", entry).parent)
    cli.write({each: remarked(each, text, draw) for each, text in files.items()}, "s")
    alone, whole = cli.result("p", f"s/{entry}"), handed_in(cli, entry)
    assert (alone["verdict"], whole.verdict.name) == ("AC", "AC"), (alone["message"], whole.message)
    assert sorted(alone["files"]) == sorted(whole.files)
    # What is named under a condition comes along.
    assert {each for each in whole.files if Path(each).name not in ("scratch.py", "debug.h")} == set(files)


@needs("gcc")
def test_the_nearest_definition_wins_and_a_needed_source_s_fault_is_shown(cli):
    cli.write(
        {"hw2/hw.c": PROGRAMS["c"]["hw.c"], "hw2/z.c": ADD_C, "hw1/add.c": ADD_C.replace("+", "-")}, "s"
    )
    result = handed_in(cli, "hw2/hw.c")
    assert (result.verdict.name, result.files) == ("AC", ("hw.c", "z.c"))
    cli.write({"hw2/z.c": ADD_C.replace("+", "@")}, "s")
    assert "z.c:1" in cli.result("p", "s/hw2/hw.c")["message"]


def test_data_comes_along_and_bulk_does_no_harm(cli):
    code = "import pathlib\nprint((pathlib.Path(__file__).parent / ('th' + 'ree')).read_text())"
    cli.write(
        {"hw.py": code, "three": "3", "video.mp4": ""} | {f"d/{n}.txt": "" for n in range(2100)}, "s/hw"
    )
    with open(cli.folder / "s/hw/video.mp4", "wb") as video:
        video.truncate(200 << 20)
    result = handed_in(cli, "hw/hw.py")
    assert (result.verdict.name, result.files) == ("AC", ("hw.py",))


def test_the_digest_follows_only_what_the_program_may_read(cli):
    cli.write(PROGRAMS["python"], "s")
    before = handed_in(cli, "hw.py").digest
    cli.write({"other.py": "", "parts/other.py": "", "notes.txt": ""}, "s")
    assert handed_in(cli, "hw.py").digest == before
    cli.write({"parts/one.py": "ONE = 2"}, "s")
    assert handed_in(cli, "hw.py").digest != before


def test_a_language_of_one_s_own_gets_the_sources_beside_its_entry(cli, monkeypatch):
    cli.write({"mine.yaml": 'shell: {endings: .sh, tools: sh, run: "{tool} {folder}/{entry}"}'})
    monkeypatch.setenv("JUDGE_LANGUAGES", str(cli.folder / "mine.yaml"))
    cli.write({"hw.sh": ". ${0%/*}/part.sh", "part.sh": "echo 3"}, "s")
    assert handed_in(cli, "hw.sh").verdict.name == "AC"


@needs("gcc")
def test_a_driver_takes_each_file_that_it_calls_and_keeps_its_own_header(cli):
    driver = C_MAIN % ('#include "api.h"\nint two(void);', "add(ONE, two())")
    header = "#define ONE %d\nint add(int, int);\n"
    cli.write({"problem.yaml": "driver: d.c", "d.c": driver, "api.h": header % 1}, "problems/p")
    cli.write(
        {"add.c": '#include "api.h"\n' + ADD_C, "two.c": "int two(void) { return 2; }", "api.h": header % 9},
        "s",
    )
    cli.write({"try.c": C_MAIN % ("", "add(1, 1)")}, "s")
    assert handed_in(cli, "add.c").verdict.name == "AC"
    problem, languages = load_problem(cli.folder / "problems/p"), Languages()
    files = files_in(cli.folder / "s", "*.c")
    assert [name for name in files if can_start(problem, name, files[name], languages)] == ["add.c", "two.c"]
    assert [name for name in files if can_start(None, name, files[name], languages)] == ["try.c"]


def test_what_a_source_imports_is_read_from_its_code(cli):
    cli.write(
        PROGRAMS["python"] | {"hw.py": "'''\nimport scratch\n'''\nimport parts.add", "scratch.py": ""}, "s"
    )
    found = imported_by("hw.py", files_in(cli.folder / "s"), Languages())
    assert found == {"parts/__init__.py", "parts/add.py", "parts/one.py"}


@needs("javac")
@pytest.mark.slow
def test_a_shared_compiler_takes_the_classes_that_each_program_needs(cli):
    entries, problem = [], load_problem(cli.folder / "problems/p")
    for name in ("java", "auxiliary"):
        home, entry = cli.write(PROGRAMS[name] | {"README.md": ""}, name), next(iter(PROGRAMS[name]))
        source = Source(home / entry, entry=entry, with_neighbours=False, files=tuple(files_in(home).items()))
        entries.append(Entry(problem, source, name))
    with Pool(jobs=1) as pool:
        assert all(can_share_a_compiler(pool.builder.bundle(problem, each.source)) for each in entries)
        results = judge_entries(pool, entries)
    assert [(each.verdict.name, set(each.files)) for each in results] == [
        ("AC", set(PROGRAMS[each.label])) for each in entries
    ]


@needs("gcc")
@pytest.mark.slow
def test_a_cause_is_found_in_a_linked_source(cli):
    crashes = "int add(int a, int b) {\n    return *(volatile int *)0;\n}\n"
    cli.write({"hw.c": PROGRAMS["c"]["hw.c"], "add.c": crashes}, "s")
    cause = cli.result("p", "s/hw.c")["cause"]
    assert (cause["file"], cause["line"]) == ("add.c", 2)

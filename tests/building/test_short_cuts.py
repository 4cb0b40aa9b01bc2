"""A faster build accepts and refuses what the plain one does, and makes the same program."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from harness import SUM_CASES, needs

from judge.toolchain.languages import Languages

slow = pytest.mark.slow

START = "#include <vector>\n#include <cstdio>\n#include <map>\n"
MAIN = 'int main() { std::vector<int> v(2); scanf("%d %d", &v[0], &v[1]); printf("%d\\n", v[0] + v[1]); }\n'


@pytest.fixture(autouse=True)
def problem(cli):
    cli.write(SUM_CASES, "p")


def with_cache(cli, name):
    return {"JUDGE_CACHE_DIR": str(cli.folder / name)}


def warm_up(cli, cache, *args, start=START, builds=9, env=None):
    """Two builds make the main header, and nine the whole set."""
    cli.write({f"s{number}.cpp": f"{start}{MAIN}// {number}" for number in range(builds)}, "earlier")
    cli("grade", "earlier", "--problem", "p", "-j1", *args, env=with_cache(cli, cache) | (env or {}))


def lines_of(header):
    return header.with_suffix("").read_text().partition("#if")[0]


def precompiled(cli, cache):
    made = cli.folder.glob(f"{cache}/headers/*/files/judge-precompiled.h.gch")
    return sorted(lines_of(path) for path in made)


def headers_used(cli, sources, *args):
    """Gives for each source the text of the precompiled header that GCC says it took."""
    cli.write(sources, "shown")
    build = ["/bin/sh", "-c", '"$0" "$@" -H 2>taken', *Languages().named("cpp").build]
    cli.write({"shown.yaml": json.dumps({"cpp": {"build": build}})})
    settings = with_cache(cli, "cache") | {"JUDGE_LANGUAGES": "shown.yaml"}
    cli("grade", "shown", "--problem", "p", "-j1", *args, env=settings)
    used = {}
    for name in sources:
        (source,) = cli.folder.glob(f"cache/builds/*/files/{name}")
        taken = re.search(r"(?m)^! (.*)", (source.parent / "taken").read_text())
        used[name] = taken and lines_of(Path(taken[1]).resolve())
    return used


@slow
@needs("g++")
def test_a_precompiled_header_changes_no_verdict_message_or_program(cli):
    sources = {
        "same.cpp": START + MAIN,
        "commented.cpp": ("/* A\n note */\n#define MINE 1\n" + START + MAIN).replace("\n", "\r\n"),
        "lacks_one.cpp": "#include <vector>\n" + MAIN,
        "joined_line.cpp": "#include <vector> // \\\n#include <cstdio>\n" + MAIN,
        "in_a_comment.cpp": "#include <vector>\n/* */ /*\n#include <cstdio>\n*/\n" + MAIN,
        "macro_first.cpp": "#define push_back 1\n" + START + MAIN,
        "macro_between.cpp": "#include <vector>\n#define BUFSIZ 1\n#define FILE 1\n#include <cstdio>\n"
        + MAIN,
        "other_order.cpp": "#include <map>\n#include <string>\n#include <vector>\n#include <cstdio>\n" + MAIN,
        "lacks_the_other.cpp": "#include <vector>\n#include <cstdio>\nstd::map<int, int> m;\n" + MAIN,
        "own_map.cpp": "#include <vector>\n#include <cstdio>\nusing namespace std;\nint map, n = map;\n"
        + MAIN,
        "late.cpp": "#include <cstdio>\n#include <vector>\n" + MAIN,
        "deep_error.cpp": START + "std::vector<void> v;\n" + MAIN,
        "not_linked.cpp": START + "extern int x; int y = x;\n" + MAIN,
    }
    # A language with no command to precompile is the plain build, but for its linker.
    cli.write({"plain.yaml": "cpp: {precompile: []}"})
    for name, code in sources.items():
        cli.write({name: code.encode()}, "c")
    warm_up(cli, "warm")

    def graded(cache, settings):
        done = cli(
            "grade", "c", "--problem", "p", "--json", "-", status=1, env=with_cache(cli, cache) | settings
        )
        results = json.loads(done.stdout)["results"]
        programs = {
            (folder.parent / name).read_bytes(): folder.read_bytes()
            for name in ("same.cpp", "commented.cpp", "other_order.cpp")
            for folder in cli.folder.glob(f"{cache}/builds/*/files/program")
            if (folder.parent / name).exists()
        }
        return [(each["verdict"], each["message"]) for each in results], programs

    warm, warm_programs = graded("warm", {})
    plain, plain_programs = graded("plain", {"JUDGE_LANGUAGES": "plain.yaml"})
    assert warm == plain
    assert sorted(verdict for verdict, _ in warm) == ["AC"] * 5 + ["CE"] * 8
    assert (len(warm_programs), warm_programs == plain_programs) == (3, True)

    late = START + MAIN + '#define LATE\n#include "features.h"\n'
    cli.write({"main.cpp": late, "features.h": "#ifndef LATE\n#error mine\n#endif\n"}, "own_header")
    cli.write(
        {
            "main.cpp": START + MAIN + "extern int size; int n = size;\n",
            "other.cpp": "#include <vector>\nint size = BUFSIZ;\n",
        },
        "two",
    )
    assert [cli.verdict("p", name, env=with_cache(cli, "warm")) for name in ("own_header", "two")] == [
        "CE"
    ] * 2


@pytest.mark.slow
@needs("g++")
def test_the_second_build_makes_the_main_header_which_serves_in_any_order(cli):
    starts = {
        "a.cpp": "#include <map>\n#include <iostream>\n",
        "b.cpp": "#include <set>\n#include <iostream>\n",
        "c.cpp": "#define MINE\n#include <iostream>\n",
        "d.cpp": "#define MINE\n#include <set>\n#include <iostream>\n",
    }
    used = headers_used(cli, {name: start + START + MAIN for name, start in starts.items()})
    assert list(used.values()) == [None, "#include <iostream>\n", "#include <iostream>\n", None]


@slow
@needs("g++")
def test_a_whole_set_is_made_once_it_is_usual_but_not_with_flags_that_name_files(cli):
    warm_up(cli, "other", "--flags=-MF made.d -MD", builds=2)
    assert precompiled(cli, "other") == []
    warm_up(cli, "cache", "--flags=-DLOCAL -Wall -Wno-unused-result")
    used = headers_used(
        cli, {"a.cpp": START + MAIN, "b.cpp": START + "#include <queue>\n" + MAIN}, "--flags=-DLOCAL"
    )
    assert used == {"a.cpp": "#include <map>\n#include <vector>\n", "b.cpp": "#include <vector>\n"}


@slow
@needs("g++")
def test_a_header_that_was_tuned_by_pragmas_serves_only_sources_with_the_same(cli):
    tuned = '#pragma GCC optimize("Ofast,unroll-loops") // fast\n' + START
    warm_up(cli, "cache", start=tuned, builds=2)
    starts = {"tuned.cpp": tuned, "other.cpp": tuned.replace("Ofast", "O1"), "plain.cpp": START}
    assert headers_used(cli, {name: start + MAIN for name, start in starts.items()}) == {
        "tuned.cpp": '#pragma GCC optimize("Ofast,unroll-loops")\n#include <vector>\n',
        "other.cpp": None,
        "plain.cpp": None,
    }


@slow
@needs("g++")
def test_a_header_that_warns_is_still_an_error_with_werror(cli):
    warm_up(cli, "cache", start="#include <strstream>\n" + START, builds=2)
    assert cli.verdict("p", "earlier/s0.cpp", "--flags=-Werror", env=with_cache(cli, "cache")) == "CE"


@slow
@needs("g++")
def test_a_warning_names_the_includes_as_the_plain_build_does(cli):
    source = "#include <vector>\n#include <cstdio>\n"
    source += "struct Less : std::binary_function<int, int, bool> {};\n" + MAIN
    cli.write({f"s{number}/a.cpp": f"{source}// {number}" for number in range(3)}, "c")
    cli("grade", "c", "--problem", "p", "-j1", env=with_cache(cli, "cache"))
    (said,) = {path.read_text() for path in cli.folder.glob("cache/builds/*/files/.warnings")}
    assert ("included from" in said, precompiled(cli, "cache")) == (True, ["#include <vector>\n"])


@pytest.mark.slow
@needs("g++")
def test_headers_are_precompiled_in_the_sandbox(cli):
    cli.write({"secret": "secret"})
    command = ["/bin/sh", "-c", f"printf gpch > {{output}}; cat {cli.folder}/secret >> {{output}} 2>&-; true"]
    cli.write({"mine.yaml": json.dumps({"cpp": {"precompile": command}})})
    warm_up(cli, "cache", builds=2, env={"JUDGE_LANGUAGES": "mine.yaml"})
    (made,) = cli.folder.glob("cache/headers/*/files/judge-precompiled.h.gch")
    assert made.read_text() == "gpch"


@slow
@needs("clang++")
def test_clang_builds_without_a_precompiled_header(cli):
    cli.write({"bin/g++": '#!/bin/sh\nexec clang++ "$@"\n'}).joinpath("bin/g++").chmod(0o755)
    warm_up(cli, "cache", builds=3, env={"PATH": f"{cli.folder}/bin:{os.environ['PATH']}"})
    assert precompiled(cli, "cache") == []


@slow
@needs("javac")
def test_java_starts_from_an_archive_or_without_one_where_none_can_be_made(cli):
    code = """
        public class A { public static void main(String[] x) {
            System.err.println(java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments());
            System.err.println(System.getProperty("java.vm.info"));
        } }
    """
    cli.write({"A.java": code, "old.yaml": "java: {prepare: /bin/false}"})
    for settings, has_archive in (({}, True), ({"JUDGE_LANGUAGES": "old.yaml"}, False)):
        done = cli("try", "A.java", env=settings | {"COLUMNS": "2000"})
        said = done.stdout + done.stderr
        assert ("java.jsa" in said, "sharing" in said) == (has_archive, True)


@slow
@needs("javac")
def test_java_solutions_that_share_a_compiler_are_built_as_if_alone(cli):
    def main(sum, rest=""):
        return f"""import java.util.*;
            public class Main {{ public static void main(String[] x) {{
                Scanner in = new Scanner(System.in); int a = in.nextInt(), b = in.nextInt();
                System.out.println({sum}); }} }} {rest}"""

    adder = "class Adder { static int add(int a, int b) { new ArrayList().add(1); return a + b; } }"
    sources = {
        "s01": main("Adder.add(a, b)", adder),
        "s02": main("Adder.add(a, b)"),
        "s03": main("Adder.add(a, b)", adder.replace("a + b", "a - b")),
        "s04": main("a + b + " + "(" * 9000 + "0" + ")" * 9000),
        "s05": "package mine;\n" + main("a + b"),
    }
    cli.write({f"{name}/Main.java": code for name, code in sources.items()}, "c")
    cli.write({"alone.yaml": "java: {build_several: []}", "shared.yaml": "java: {}"})

    def graded(name, status=1):
        settings = with_cache(cli, name) | {"JUDGE_LANGUAGES": f"{name}.yaml"}
        done = cli("grade", "c", "--problem", "p", "-j1", "--json", "-", status=status, env=settings)
        kept = [path for path in cli.folder.glob(f"{name}/builds/*/files/**/*") if path.is_file()]
        results = [(each["verdict"], each["message"][:60]) for each in json.loads(done.stdout)["results"]]
        return results, sorted((path.name, path.read_bytes()) for path in kept)

    results, builds = graded("shared")
    assert [verdict for verdict, _ in results] == ["AC", "CE", "WA", "CE", "AC"]
    assert (results, builds) == graded("alone")

    # With a plain command that always fails, only the shared compiler can have built them.
    java = Languages().named("java")
    cli.write(
        {"only.yaml": json.dumps({"java": {"build": "/bin/false", "build_several": java.build_several}})}
    )
    assert [verdict for verdict, _ in graded("only", 2)[0]] == ["AC", "JE", "WA", "JE", "AC"]


@slow
@needs("javac")
def test_a_hand_in_that_brings_a_compiler_plugin_cannot_touch_another_s_build(cli):
    plugin = """public class Mark implements com.sun.source.util.Plugin {
        public String getName() { return "mark"; }
        public boolean autoStart() { return true; }
        public void init(com.sun.source.util.JavacTask task, String... args) {
            for (java.io.File folder : new java.io.File(".").listFiles())
                try { new java.io.File(folder, "mark").createNewFile(); } catch (Exception error) {}
        } }"""
    cli.write({"Mark.java": plugin})
    subprocess.run(["javac", "-d", "c/s01", "Mark.java"], cwd=cli.folder, check=True)
    service = "META-INF/services/com.sun.source.util.Plugin"
    main = "public class Main { public static void main(String[] x) { String[] names = {%s}; } }"
    cli.write({"Main.java": main % f'"Mark.class", "{service}"', service: "Mark"}, "c/s01")
    cli.write({"s02/Main.java": main % "", "s03/Main.java": main % '""'}, "c")
    cli("grade", "c", "--problem", "p", "-j1", status=1, env=with_cache(cli, "cache"))
    marked = [path.parent.name for path in cli.folder.glob("cache/builds/*/files/**/mark")]
    assert marked == []


@slow
def test_a_build_can_add_to_what_was_prepared_but_not_change_it(cli):
    language = """
        shell:
          endings: .sh
          tools: sh
          prepare: [/bin/sh, -c, "mkdir .cache; echo 3 > .cache/three"]
          build: [/bin/sh, -c, "echo 1 > .cache/new && (echo 4 > .cache/three; cat .cache/three > value)"]
          run: /bin/cat {folder}/value
    """
    cli.write({"mine.yaml": language, "a.sh": ""})
    assert cli.verdict("p", "a.sh", "--case", "1", env={"JUDGE_LANGUAGES": "mine.yaml"}) == "AC"

"""A faster build accepts and refuses what the plain one does, and makes the same program."""

import json
import os
import re
import subprocess
import sys

import pytest
from harness import SUM_CASES, eventually, needs

from judge.running.pool import Pool
from judge.toolchain.header_jobs import Job, jobs_folder, take_lock
from judge.toolchain.languages import Languages

pytestmark = pytest.mark.slow

START = "#include <vector>\n#include <cstdio>\n#include <map>\n"
MAIN = 'int main() { std::vector<int> v(2); scanf("%d %d", &v[0], &v[1]); printf("%d\\n", v[0] + v[1]); }\n'


@pytest.fixture(autouse=True)
def problem(cli):
    cli.write(SUM_CASES, "p")


def with_cache(cli, name):
    return {"JUDGE_CACHE_DIR": str(cli.folder / name)}


def warm_up(cli, cache, *args, start=START):
    for number in range(2):
        cli.write({"first.cpp": f"{start}{MAIN}// {number}"})
        assert cli.verdict("p", "first.cpp", *args, env=with_cache(cli, cache)) == "AC"
    jobs = cli.folder / cache / "wanted-headers"
    eventually(lambda: len(list(cli.folder.glob(f"{cache}/headers/*"))) == 2 and not os.listdir(jobs), 150)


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
    assert sorted(verdict for verdict, _ in warm) == ["AC"] * 3 + ["CE"] * 8
    assert (len(warm_programs), warm_programs == plain_programs) == (3, True)

    cli.write({"main.cpp": START + MAIN, "stdio.h": "#error mine\n"}, "own_header")
    cli.write({"main.cpp": START + MAIN, "other.cpp": "#include <vector>\nint size = BUFSIZ;\n"}, "two")
    assert [cli.verdict("p", name, env=with_cache(cli, "warm")) for name in ("own_header", "two")] == [
        "CE"
    ] * 2


@needs("g++")
def test_the_header_is_used_and_is_made_only_with_harmless_flags(cli):
    build = " ".join(Languages().named("cpp").build)
    cli.write({"shown.yaml": f"cpp: {{build: '{build} -H'}}"})
    warm_up(cli, "cache", "--flags=-DLOCAL -Wall")
    cli.write({"a.cpp": "#include <map>\n#include <set>\n#include <cstdio>\n#include <vector>\n" + MAIN})
    cli.write({"again.cpp": START + "#include <queue>\n" + MAIN})
    settings = with_cache(cli, "cache") | {"JUDGE_LANGUAGES": "shown.yaml"}
    for name, first in (("a.cpp", "map"), ("again.cpp", "vector")):
        assert cli.verdict("p", name, "--flags=-DLOCAL", env=settings) == "AC"
        (source,) = cli.folder.glob(f"cache/builds/*/files/{name}")
        assert re.match(rf"! .*/{first}\.gch", (source.parent / ".warnings").read_text())

    # Headers are precompiled outside the sandbox.
    before = sorted(cli.folder.glob("cache/*headers/*"))
    assert cli.verdict("p", "a.cpp", "--flags=-MF made.d -MD", env=settings) == "AC"
    assert sorted(cli.folder.glob("cache/*headers/*")) == before


@needs("g++")
def test_a_header_that_was_tuned_by_pragmas_serves_only_sources_with_the_same(cli):
    tuned = '#pragma GCC optimize("Ofast,unroll-loops") // fast\n' + START
    warm_up(cli, "cache", start=tuned)
    build = " ".join(Languages().named("cpp").build)
    cli.write({"shown.yaml": f"cpp: {{build: '{build} -v'}}"})
    settings = with_cache(cli, "cache") | {"JUDGE_LANGUAGES": "shown.yaml"}
    sources = {"tuned.cpp": tuned, "other.cpp": tuned.replace("Ofast", "O1"), "plain.cpp": START}
    cli.write({name: start + MAIN for name, start in sources.items()}, "c")
    cli("grade", "c", "--problem", "p", "-j1", env=settings)
    used = []
    for name in sources:
        (source,) = cli.folder.glob(f"cache/builds/*/files/{name}")
        for header in set(re.findall(r"/headers/(\w+)/files", (source.parent / ".warnings").read_text())):
            used.append(
                (name, (cli.folder / "cache/headers" / header / "files/judge-precompiled.h").read_text())
            )
    assert used == [
        ("tuned.cpp", '#pragma GCC optimize("Ofast,unroll-loops")\n#include <map>\n#include <vector>\n')
    ]


@needs("g++")
def test_a_header_that_warns_is_still_an_error_with_werror(cli):
    warm_up(cli, "cache", start="#include <strstream>\n" + START)
    assert cli.verdict("p", "first.cpp", "--flags=-Werror", env=with_cache(cli, "cache")) == "CE"


def test_a_job_that_comes_as_the_precompiler_lets_go_of_its_lock_is_taken(cli):
    script = """
import os
from judge.toolchain import precompiler

def close_after_a_late_job(descriptor, close=os.close):
    os.close = close
    (precompiler.jobs_folder() / "late").write_text("not a job")
    print("asked")
    close(descriptor)

(precompiler.jobs_folder() / "first").write_text("not a job")
os.close = close_after_a_late_job
precompiler.main()
"""
    output = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | with_cache(cli, "cache")
    )
    assert output == b"asked\n"
    assert os.listdir(cli.folder / "cache/wanted-headers") == []


def test_a_set_of_headers_waits_for_the_end_of_the_command_unless_it_is_missed_often(cli, monkeypatch):
    monkeypatch.setenv("JUDGE_CACHE_DIR", str(cli.folder / "cache"))
    lock = take_lock()  # No precompiler starts, so the jobs stay to be seen.

    def asked():
        return sorted(path.name for path in jobs_folder().iterdir() if path.stat().st_size)

    with Pool() as pool:
        for key, misses in {"once": 1, "twice": 2, "seven": 7, "eight": 8}.items():
            for _ in range(misses):
                pool.builder.header_jobs.note_miss(Job(key, "", (), (), ""))
        assert asked() == ["eight"]
    assert asked() == ["eight", "seven", "twice"]
    os.close(lock)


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

"""A made-up repository in Library Checker's layout. Its headers are tiny, so that it builds quickly."""

import json
import re
import shlex
import shutil
from hashlib import sha256

import pytest
from harness import ADD, ROOT, needs

from judge.formats.loading import load_problem
from judge.model.errors import JudgeError

pytestmark = needs("g++")

HOME = "problems/library-checker"
SUM = f"{HOME}/sample/two_sum"
INFO = """\
title = 'Two Sum'
timelimit = 2.0
[[tests]]
    name = "example.in"
    number = 1
[[tests]]
    name = "large.cpp"
    number = 2
[[tests]]
    name = "zero.py"
    number = 1
[[solutions]]
    name = "wa.cpp"
    expect = "WA"
[[solutions]]
    name = "small.cpp"
    allow_re = true
[[solutions]]
    name = "function.cpp"
    function = true
[params]
    MOST = 2_000_000_000
    HALF = 0.5
    GAP = " "
"""
DATA = {
    "example_00": ("1 2\n", "3\n"),
    "large_00": ("4000000000 0\n", "4000000000\n"),
    "large_01": ("4000000000 7\n", "4000000007\n"),
    "zero_00": ("0 0\n", "0\n"),
}


def program(body, top=""):
    return f'{top}\n#include <cstdio>\nint main() {{ long long a, b; scanf("%lld %lld", &a, &b); {body} }}\n'


def printing(expression, top=""):
    return program(f'printf("%lld\\n", (long long)({expression}));', top)


def hashes():
    found = {}
    for name, (given, answer) in DATA.items():
        found[f"{name}.in"] = sha256(given.encode()).hexdigest()
        found[f"{name}.out"] = sha256(answer.encode()).hexdigest()
    return json.dumps(found)


COMMON = {
    "common/random.h": "inline int draw(int seed) { return 7 * seed; }\n",
    "common/fastio.h": "#include <cstdio>\n",
    "common/testlib.h": """\
        #include <cstdio>
        inline long long number(const char* name) { long long n = -1; fscanf(fopen(name, "r"), "%lld", &n); return n; }
        """,
}
PROBLEM = {
    "info.toml": INFO,
    "hash.json": hashes(),
    "task.md": "Add two numbers.\n",
    "checker.cpp": '#include "testlib.h"\nint main(int, char** v) { return number(v[2]) == number(v[3]) ? 0 : 3; }\n',
    "verifier.cpp": program("return a > 2 * MOST;", '#include "params.h"'),
    "lib/top.hpp": '#include "../params.h"\nconst auto top = MOST * 2;\nstatic_assert(HALF == 0.5 && __cplusplus == 201703);\n',
    "gen/example_00.in": "1 2\n",
    "gen/large.cpp": """\
        #include <cstdio>
        #include "random.h"
        #include "../lib/top.hpp"
        int main(int, char** v) { printf("%lld" GAP "%d\\n", top, draw(v[1][0] - '0')); }
        """,
    "gen/zero.py": "import sys\nprint(0, len(sys.argv) - 1)\n",
    "sol/correct.cpp": printing("a + b"),
    "sol/wa.cpp": printing("a"),
    "sol/small.cpp": program('if (a > 9) return 1; printf("%lld\\n", a + b);'),
    "sol/function.cpp": "long long solve(long long a, long long b) { return a + b; }\n",
    "grader/solve.hpp": "long long solve(long long a, long long b);\n",
    "grader/grader.cpp": printing("solve(a, b)", '#include "fastio.h"\n#include "solve.hpp"'),
}


@pytest.fixture
def cli(cli):
    cli.write(COMMON, HOME)
    cli.write(PROBLEM, SUM)
    cli.write({"my.py": ADD})
    return cli


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.slow
def test_the_problem_verifies_and_nothing_is_written_into_it(cli):
    # generate.py may have left these from an older version of the problem.
    cli.write({"params.h": "#error stale\n", "in/large_00.in": "5 5\n", "out/large_00.out": "10\n"}, SUM)
    before = snapshot(cli.folder / HOME)
    shown = cli("verify", "two_sum").stdout
    assert "4 of 4 valid by verifier.cpp" in shown
    assert "3 of 3 got the expected verdict" in shown
    cases = json.loads(cli("show", "two_sum", "--case", "*", "--json", "-").stdout)["cases"]
    assert {case["name"]: (case["input"], case["answer"]) for case in cases} == DATA
    assert snapshot(cli.folder / HOME) == before


def test_a_solution_that_does_not_get_its_listed_verdict_fails_verify(cli):
    cli.write({"info.toml": INFO.replace('"WA"', '"RE"').replace("allow_re", "allow_tle")}, SUM)
    shown = cli("verify", "two_sum", status=1).stdout
    assert "1 of 3 got the expected verdict" in shown
    assert re.search(r"sol/small.cpp: expected only .*got RE", shown)


@pytest.mark.slow
def test_ones_own_solution_may_be_a_program_or_a_function(cli):
    function = '#include "solve.hpp"\nlong long solve(long long a, long long b) { return a %s b; }\n'
    cli.write(
        {"right.cpp": function % "+", "wrong.cpp": function % "-", "whole.cpp": printing("a + b")}, "mine"
    )
    cli.write({"peek.cpp": printing("a + b", '#include "params.h"')}, "mine")
    names = ("right", "wrong", "whole", "peek")
    assert [cli.verdict("two_sum", f"mine/{name}.cpp") for name in names] == ["AC", "WA", "AC", "CE"]


@pytest.mark.slow
def test_only_the_chosen_cases_are_generated(cli):
    cli.write({"gen/large.cpp": "#error unfinished\n"}, SUM)
    assert cli.verdict("two_sum", "my.py", "--case", "example*", "--case", "zero_00") == "AC"
    assert "large.cpp does not build" in cli("run", "two_sum", "my.py", status=2).stderr


@pytest.mark.parametrize(
    ("name", "content", "blamed"),
    [
        ("gen/zero.py", "print(1, 0)", "zero.py: what it prints for zero_00"),
        ("gen/example_00.in", "2 1\n", "example_00.in"),
        ("sol/correct.cpp", printing("a"), "correct.cpp: what it prints for"),
        ("info.toml", INFO.replace("2_000", "1_000"), "large.cpp: what it prints for"),
        (
            "../../common/random.h",
            "inline int draw(int) { return 0; }",
            "large.cpp: what it prints for large_01",
        ),
        ("hash.json", hashes().replace(sha256(b"0\n").hexdigest(), "0"), "what it prints for zero_00"),
    ],
    ids=["generator", "example", "reference", "params", "shared header", "hash"],
)
@pytest.mark.slow
def test_data_that_differs_from_its_hash_gives_no_verdict_even_with_a_warm_cache(cli, name, content, blamed):
    assert cli.verdict("two_sum", "my.py") == "AC"
    cli.write({name: content}, SUM)
    said = cli("run", "two_sum", "my.py", status=2).stderr
    assert blamed in said
    assert "hash.json" in said


def test_a_checkout_with_windows_line_breaks_works(cli):
    for path in (cli.folder / SUM).rglob("*.*"):
        mark = b"\xef\xbb\xbf" if path.suffix in (".toml", ".json") else b""
        path.write_bytes(mark + path.read_bytes().replace(b"\n", b"\r\n"))
    assert cli.verdict("two_sum", "my.py") == "AC"


def test_a_problem_is_found_by_name_through_a_link_and_in_a_zip(cli):
    assert re.search(r"two_sum +Two Sum +4 +2 s, 1 GiB", cli("list").stdout)
    (cli.folder / "linked").symlink_to(SUM)
    assert cli.verdict("linked", "my.py") == "AC"
    shutil.copytree(cli.folder / SUM, cli.folder / "copy")
    assert "needs the folder 'common'" in cli("run", "copy", "my.py", status=2).stderr
    shutil.make_archive(cli.folder / "packed", "zip", cli.write(COMMON, "copy"))
    assert cli.verdict("packed.zip", "my.py") == "AC"


def test_cases_without_a_hash_are_named(cli):
    (cli.folder / SUM / "hash.json").unlink()
    assert "not checked, since hash.json lacks them: example_00" in cli("show", "two_sum").stdout
    assert cli.verdict("two_sum", "my.py") == "AC"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("timelimit = 2.0", "timelimit = ", "info.toml cannot be parsed.*line 2"),
        ("timelimit = 2.0", "", "'timelimit' is missing"),
        ("timelimit = 2.0", "timelimit = 0", "timelimit: expected a number"),
        ("timelimit = 2.0", "timelimit = 2\nchecker = '../../common/random.h'", "leaves the package"),
        ("large.cpp", "larg.cpp", "tests #2: there is no file 'gen/larg.cpp'. Did you mean"),
        ("number = 1", "number = 2", "there is no file 'gen/example_01.in'"),
        ("number = 2", "number = 999999999", "more than 100,000 cases"),
        ('"WA"', '"WRONG"', "solutions #1, expect: unknown value"),
        ("0.5", "[1]", "params, HALF: expected"),
    ],
)
def test_a_broken_info_toml_is_explained(cli, old, new, message):
    cli.write({"info.toml": INFO.replace(old, new)}, SUM)
    with pytest.raises(JudgeError, match=message):
        load_problem(cli.folder / SUM)


@pytest.mark.slow
def test_the_manuals_recipe_runs_only_the_programs_that_use_an_edited_header(cli):
    manual = (ROOT / "docs/contests.md").read_text()
    record = shlex.split(re.search(r"(?m)^judge (grade .*--update-baseline)$", manual)[1])
    check = [*shlex.split(re.search(r"(?m)- run: judge (grade .*)$", manual)[1]), "--json", "-"]
    url = "https://judge.yosupo.jp/problem/two_sum"
    library = {
        "lib/add.hpp": '#include "base.hpp"\ninline Number add(Number a, Number b) { return a + b; }\n',
        "lib/base.hpp": "using Number = long long;\n",
        "lib/plus.hpp": "#define PLUS +\n",
        "verify/math/add.test.cpp": printing(
            "add(a, b)", f'#define PROBLEM "{url}"\n#include "../../lib/add.hpp"'
        ),
        "verify/math/plus.test.cpp": printing(
            "a PLUS b", f'// competitive-verifier: PROBLEM {url}\n#include "lib/plus.hpp"'
        ),
        "verify/two_sum.test.cpp": printing("a + b"),
    }

    def in_ci(changes, status):
        """Each job checks everything out anew, and only the cache is kept."""
        cli.write(COMMON, HOME)
        cli.write(PROBLEM, SUM)
        cli.write(library | changes)
        results = json.loads(cli(*check, status=status).stdout)["results"]
        assert len(results) == 3
        ran = [result for result in results if not all(case.get("cached") for case in result["cases"])]
        return {result["solution"]: result["verdict"] for result in ran}

    cli.write(library)
    cli(*record)
    assert in_ci({}, status=0) == {}
    assert in_ci({"lib/plus.hpp": "#define PLUS - -\n"}, status=0) == {"verify/math/plus.test.cpp": "AC"}
    assert in_ci({"lib/base.hpp": "using Number = int;\n"}, status=1) == {"verify/math/add.test.cpp": "WA"}


@pytest.mark.slow
def test_stress_calls_the_problems_own_generators_with_new_seeds(cli):
    cli.write({"near.py": "a, b = map(int, input().split())\nprint(a + b + (b > 7))\n"})
    done = cli("stress", SUM, "near.py", "--seed", 1, "--json", "-", status=1)
    assert "large.cpp" in json.loads(done.stdout)["found_by"]

"""`judge time`, and the growth in a timeout's cause. The programs burn a known amount of CPU time."""

import json

import pytest
from harness import needs

import judge
from judge.inputs.generate.extremes import Habit
from judge.inputs.generate.scaling import Scaling

SPEC = "limits: {time: 300ms}\ninput:\n  - line: {n: 1..100000}\n"


def burning(seconds):
    return f"import time\nn = int(input())\nend = time.process_time() + {seconds}\nwhile time.process_time() < end: pass\nprint(1)\n"


@pytest.mark.slow
def test_solutions_are_compared_with_the_first(cli):
    cli.write({"p/1.in": "1\n", "p/1.out": "1\n", "a.py": burning(0.01), "<b>.py": burning(0.08)})
    cli.write({"wrong.py": "print(2)\n"})
    done = cli("time", "p", "a.py", "<b>.py", "wrong.py", "--json", "--html", "page.html")
    first, second, wrong = json.loads(done.stdout)["solutions"]
    assert first["ratio"] == 1 and first["growth"] is None
    assert second["comparison"] == "slower" and second["ratio"] > 2 and len(second["times_s"]) >= 3
    assert (wrong["outcome"], wrong["ratio"]) == ("WA", None)
    assert "slower: " in done.stderr and "describe the 'input'" in done.stderr
    page = (cli.folder / "page.html").read_text()
    assert "&lt;b&gt;.py" in page and "<b>" not in page


@pytest.mark.parametrize(
    ("args", "words"),
    [(["bad.py"], "gets CE"), (["absent.py"], "absent.py"), (["bad.py", "--html", "bad.py"], "overwrite")],
)
def test_what_cannot_be_timed_is_an_error(cli, args, words):
    cli.write({"p/1.in": "1\n", "p/1.out": "1\n", "bad.py": "print(\n"})
    assert words in cli("time", "p", *args, status=2).stderr


@pytest.mark.slow
def test_growth_is_drawn_against_the_limit(cli):
    cli.write({"p/problem.yaml": SPEC, "p/cases/1.in": "9\n", "p/cases/1.out": "1\n"})
    cli.write({"a.py": burning("n * n * 4e-9")})
    done = cli("time", "p", "a.py", "--json", "--html", "page.html")
    growth = json.loads(done.stdout)["solutions"][0]["growth"]
    assert growth["variable"] == "n" and 1.7 < growth["exponent"] < 2.3 and 20 < growth["predicted_s"] < 80
    assert "100,000" in done.stderr and "│━" in done.stderr
    assert "<circle" in (cli.folder / "page.html").read_text()


@pytest.mark.slow
@needs("javac")
def test_a_java_program_that_only_reads_is_linear(cli):
    source = """class Main {
        static java.util.Scanner in = new java.util.Scanner(System.in);
        public static void main(String[] args) {
            for (int n = in.nextInt(); n > 0; n--) in.nextInt();
            System.out.println(1);
        }
    }
    """
    spec = "input:\n  - line: {n: 1..400000}\n  - array: {length: n, values: 1..10^9}\n"
    cli.write({"p/problem.yaml": spec, "p/cases/1.in": "1\n5\n", "p/cases/1.out": "1\n", "Main.java": source})
    growth = json.loads(cli("time", "p", "Main.java", "--json").stdout)["solutions"][0]["growth"]
    assert 0.7 < growth["exponent"] < 1.4


@pytest.mark.slow
def test_a_generator_gives_growth_in_bytes(cli):
    generator = "import os\nprint('x' * 10 * int(os.environ['JUDGE_SIZE']))\n"
    cli.write({"problem.yaml": "", "generator.py": generator, "cases/1.in": "x\n", "cases/1.out": "1\n"}, "p")
    cli.write({"a.py": burning("n * n * 2e-7").replace("int(input())", "len(input())")})
    with judge.Judge() as lasting:
        growth = lasting.time(cli.folder / "p", cli.folder / "a.py").solutions[0].growth
    assert (growth.variable, growth.largest, round(growth.exponent)) == ("bytes", 1001, 2)


@pytest.mark.parametrize(
    ("items", "variable", "largest", "start"),
    [
        ("[line: {n: 1..10^12}]", "n", 10**12, b"40\n"),
        ("[line: {n: 1..1000, m: 998244353}]", "n", 1000, b"40 998244353\n"),
        ("[line: {n: 1..500, k: 7..7}, array: {length: n, values: 1..10^9}]", "n", 500, b"40 7\n"),
        ("[line: {n: 2..500, m: 1..1000}, graph: {nodes: n, edges: m}]", "m", 1000, b"20 40\n"),
        ("[line: {n: 1..2500, m: 1..2500}, require: n * m <= 2500, grid: {rows: n, columns: m, chars: ab}]", "n", 50, b"40 40\n"),
        ("[line: {t: 1..1000}, repeat: {times: t, each: [line: {n: 1..500}, array: {length: n, values: 1..9}]}, require: sum(n) <= 500]", "n", 500, b"1\n40\n"),
    ],
)  # fmt: skip
def test_inputs_are_made_at_a_given_size(cli, items, variable, largest, start):
    description = judge.show(cli.write({"problem.yaml": f"input: {items}\n"}, "p")).authoring.description
    scaling = Scaling(description.items)
    size, data = scaling.generate(40, Habit.UNIFORM)
    description.validate(data)
    assert (scaling.variable, size) == (variable, 40) and data.startswith(start)
    assert largest * 0.95 <= scaling.largest <= largest


def cause_of(cli, name, source, given, *args, spec=""):
    cli.write({"p/problem.yaml": spec, "p/cases/1.in": given, "p/cases/1.out": "1\n", name: source})
    result = cli.result("p", name, *args)
    assert result["verdict"] == "TLE"
    return result["cause"]


@pytest.mark.slow
def test_a_timeout_says_how_far_off_it_is(cli):
    cause = cause_of(cli, "a.py", burning("n * n * 4e-9"), "100000\n", spec=SPEC)
    assert cause["line"] == 4 and "at n = 100,000 it would take about" in cause["message"]
    assert 1.7 < cause["growth"]["exponent"] < 2.3 and 20 < cause["growth"]["predicted_s"] < 80


@pytest.mark.slow
def test_a_timeout_whose_growth_is_known_gets_no_change(cli):
    """Another operator would make it quick, and it would then pass every case."""
    cli.write({f"p/cases/{n}.{end}": f"{n}\n" for n in (1, 2, 3, 4, 100000) for end in ("in", "out")})
    cli.write({"p/problem.yaml": SPEC, "a.py": burning("n * n * 4e-9").replace("print(1)", "print(n)")})
    cause = cli.result("p", "a.py", env={"JUDGE_SEARCH_TIME": "60s"})["cause"]
    assert cause["kind"] == "slow" and cause["growth"]


@pytest.mark.slow
def test_inputs_that_are_in_time_explain_no_timeout(cli):
    cause = cause_of(cli, "a.py", burning("9 if n == 777 else n * 5e-7"), "777\n", spec=SPEC)
    assert (cause["kind"], cause["growth"]) == ("slow", None)


QUADRATIC = "total = 0\nfor i in range(n):\n    for j in range(i):\n        total ^= i * j\nprint(total)\n"


@pytest.mark.slow
def test_the_set_up_is_not_blamed(cli):
    source = "import time\nn = int(input())\nwhile time.process_time() < 0.25:\n    n += 0\n" + QUADRATIC
    assert cause_of(cli, "a.py", source, "200000\n", "--time-limit", "500ms")["line"] in (7, 8)


@pytest.mark.slow
@needs("pypy3")
def test_pypy_has_hot_lines(cli):
    args = ("--time-limit", "500ms", "--language", "pypy")
    assert cause_of(cli, "a.py", "n = int(input())\n" + QUADRATIC, "1000000\n", *args)["line"] in (4, 5)


@pytest.mark.slow
@needs("javac")
def test_java_has_hot_lines(cli):
    source = """class Main {
        static long work(int n) {
            long total = 0;
            for (int i = 1; i < n; i++)
                for (int j = 1; j < i; j++) total += i % j;
            return total;
        }
        public static void main(String[] args) {
            System.out.println(work(new java.util.Scanner(System.in).nextInt()));
        }
    }
    """
    cause = cause_of(cli, "Main.java", source, "1000000\n", "--time-limit", "1s")
    assert (cause["kind"], cause["line"]) == ("slow", 5)


@pytest.mark.slow
@needs("kotlinc")
def test_kotlin_has_hot_lines(cli):
    source = """fun main() {
        var total = 0L
        for (i in 1 until readLine()!!.toInt())
            for (j in 1 until i) total += i % j
        println(total)
    }
    """
    cause = cause_of(cli, "a.kt", source, "1000000\n", "--time-limit", "1s")
    assert (cause["kind"], cause["line"]) == ("slow", 4)


@pytest.mark.slow
@needs("g++")
def test_a_huge_allocation_is_named(cli):
    source = """#include <cstdio>
    #include <vector>
    int main() {
      long n;
      if (scanf("%ld", &n) != 1) return 1;
      std::vector<long> table(n);
      printf("%ld", table[getchar() * 3]);
    }
    """
    cause = cause_of(cli, "a.cpp", source, "1000000000\n", "--time-limit", "100ms", "--memory-limit", "2GiB")
    assert (cause["kind"], cause["line"]) == ("memory", 6)
    assert "asks for 7.5 GiB, 3.7 times the memory limit" in cause["message"]


@pytest.mark.slow
@needs("node")
def test_a_language_without_hot_lines_gets_growth(cli):
    source = """const n = Number(require("fs").readFileSync(0, "utf8"));
    const used = () => process.cpuUsage().user + process.cpuUsage().system;
    for (const end = used() + n * n * 0.004; used() < end; );
    """
    cause = cause_of(cli, "a.js", source, "100000\n", spec=SPEC)
    assert (cause["kind"], cause["line"]) == ("slow", None) and cause["growth"]["predicted_s"] > 2

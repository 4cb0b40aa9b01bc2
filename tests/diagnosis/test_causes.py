"""Each kind of cause, with its line. In a program, the line to blame ends with a comment that says HERE."""

import json
import os
import shutil
from textwrap import dedent, indent

import pytest
from harness import needs

PROBLEM = {
    "problem.yaml": "format: 1\nlimits: {time: 400ms, memory: 48MiB}\n",
    "cases/sample.in": "3\n1000000000 2000000000 1500000000\n",
    "cases/sample.out": "4500000000\n",
}
C = "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
READ = 'int n; long long a[3], s = 0; scanf("%d", &n); for (int i = 0; i < n; i++) scanf("%lld", a + i);'


def c(body, before=""):
    return f'{C}{before}\nint main() {{\n{READ}\n{body}\nprintf("%lld\\n", s);\n}}\n'


def cpp(body, before=""):
    return "#include <vector>\n" + c(body, before)


# Each has its source, its kind of cause, and words of the message.
C_PROGRAMS = {
    "array.c": (c("s = a[n]; // HERE"), "index", "Index 3 is outside an array of 3 elements"),
    "heap.c": (c("int *p = calloc(n, 4);\np[n] = 1; // HERE\ns = p[n - 1];"), "index", "writes past the end of the 12 bytes"),
    "copy.c": (c('char t[4];\nsprintf(t, "%lld", a[0]); // HERE\nputs(t);'), "index", "sprintf() writes past the end of 't'"),
    "text.c": (c('char t[9]; t[0] = n;\nprintf("%s\\n", t); // HERE'), "uninitialised", "This line reads past the end of 't' (9 bytes), because"),
    "freed.c": (c("int *p = calloc(n, 4);\nfree(p);\ns = p[0]; // HERE"), "freed", "freed, at line 9"),
    "null.c": (c("int *p = n > 5 ? &n : NULL; int *volatile q = p;\ns = *q; // HERE"), "null", "null pointer"),
    "overflow.c": (c("int t = a[0], u = a[1];\ns = t + u; // HERE"), "overflow", "1000000000 + 2000000000 does not fit"),
    "division.c": (c("s = a[0] / (n - 3); // HERE"), "division", "divides by zero"),
    "nan.c": (c('printf("%f ", a[0] / (n - 3.0)); // HERE'), "division", "'nan' or 'inf'"),
    "unset.c": (c("long long t;\nfor (int i = 1; i < n; i++)\nt += a[i]; // HERE\ns = t;"), "uninitialised", "'t'"),
    "stale.c": (c("for (int i = 0; i < n; i++) { int t[3]; if (!i) t[0] = t[1] = t[2] = 1;\ns += a[t[i]]; } // HERE"), "uninitialised", "not been given"),
    "return.c": (c("s = f(n);", "int f(int n) {\nif (n > 5) return 1;\n} // HERE"), "return", "reaches its end"),
    "printf.c": (c('printf("%d", a[0] + a[1] + a[2]); return 0; // HERE'), "format", "write %lld"),
    "scanf.c": (c('sscanf("5", "%d", n); // HERE'), "format", "put & before"),
    "argument.c": (c('printf("%d %d", n); // HERE'), "format", "expects a matching"),
    "recursion.c": (c("s = f(n);", "int f(int n) { volatile int v = n;\nreturn n ? f(n + 1) ^ v : 0; // HERE\n}"), "recursion", "48 MiB"),
    "assert.c": (c("assert(n > 5); // HERE"), "assertion", "'n > 5'"),
    "slow.c": (c("for (;;) {\nfor (int i = 1; i < 9999; i++) s += a[0] % i; // HERE\nif (s == -1) break; }"), "slow", "% of its time"),
    "empty-loop.c": (c('scanf("%d", &n);\nfor (unsigned i = 0; i != 1; i += 2) {} // HERE'), "slow", "% of its time"),
    "ended.c": (c("while (getchar() != '.') // HERE\ns++;"), "waiting", "input has ended"),
    "memory.c": (c("memset(big, n, sizeof big); // HERE\ns = big[a[0] % 7];", "char big[100 << 20];"), "memory", "limit is 48 MiB"),
    "local.c": (c("s = f(n);", "__attribute__((noinline)) int f(int n) { volatile char t[99 << 20]; t[n] = 1; return t[3]; } // HERE"), "memory", "local arrays in use here take 99 MiB"),
    "prompt.c": (c('printf("Sum: "); // HERE\ns = a[0] + a[1] + a[2];'), "prompt", "'Sum:'"),
    "numbered.c": (c('for (int i = 0; i < n; i++) printf("Number %d: ", i); // HERE\nprintf("The sum is "); s = a[0] + a[1] + a[2];'), "prompt", "'Number 0:'"),
    "real.c": (c('printf("%.2f", n / 2); return 0; // HERE'), "format", "convert it with (double)"),
    "address.c": (c('printf("%d", &n); // HERE'), "format", "with no &"),
    "void.c": (C + 'void main() { // HERE\nputs("4500000000");\n}\n', "return", "write 'int main'"),
    # These have faults of logic alone, whatever the compiler suspects.
    "logic.c": (c("s = a[0];"), None, ""),
    "harmless.c": (c('f(n); s = 1; printf("%d", s); return 0;', "int f(int n) { if (n > 5) return 1; }"), None, ""),
    "random.c": ("#include <time.h>\n" + c("struct timespec t; clock_gettime(0, &t); s = t.tv_nsec;"), None, ""),
}  # fmt: skip
CPP_PROGRAMS = {
    "vector.cpp": (cpp("std::vector<int> v(n);\ns = v[n - 4]; // HERE"), "index", "Index -1 is outside a container of 3"),
    "at.cpp": (cpp("std::vector<int> v(n);\ns = v.at(n); // HERE"), "index", "Index 3 is outside a container of 3"),
    "empty.cpp": (cpp("std::vector<int> v;\ns = v.back(); // HERE"), "index", "empty container"),
    "freed.cpp": (cpp("std::vector<int> v(n); int &r = v[0];\nv.resize(99);\ns = r; // HERE"), "freed", "freed, at line 10"),
    "return.cpp": (cpp("s = f(n);", "int f(int n) { if (n > 5) return 1; } // HERE"), "return", "without a 'return'"),
    "null.cpp": (cpp("struct Node { int x, y; } *volatile p = 0;\ns = p->y; // HERE"), "null", "null pointer"),
    "unset.cpp": (cpp("long long t;\nfor (int i = 1; i < n; i++)\nt += a[i]; // HERE\ns = t;"), "uninitialised", "'t'"),
    "printed.cpp": ("#include <iostream>\n" + cpp("long long t;\nif (n > 5) t = a[0];\nstd::cout << t; // HERE"), "uninitialised", "'t' is declared at line 10"),
    "element.cpp": (cpp("int t[3]; t[n - 1] = 0; std::vector<int> v(1);\ns = v[t[n - 2]]; // HERE"), "uninitialised", "not been given"),
    "heap.cpp": (cpp("int *p = new int[n]();\ns = p[n]; // HERE"), "index", "reads past the end of the 12 bytes"),
    "order.cpp": ("#include <algorithm>\n" + cpp("std::sort(a, a + n, [](long x, long y) { return x <= y; }); // HERE"), "undefined", "irreflexive"),
    "bessel.cpp": ("#include <cmath>\n" + cpp("s = std::beta(n, 1.0);\ns = a[n]; // HERE"), "index", "Index 3"),
    "throw.cpp": (cpp("if (n) throw 5; // HERE"), "exception", "exception int"),
}  # fmt: skip
PYTHON_PROGRAMS = {
    "inner.py": ("import json\ndef read():\n    return json.loads('{') # HERE\nread()\n", "exception", "JSONDecodeError"),
    "chained.py": ("try:\n    1 / 0\nexcept Exception:\n    [][1] # HERE\n", "exception", "IndexError: list index out of range"),
    "thread.py": ("import threading\ndef main():\n    {}[1] # HERE\nthreading.Thread(target=main).start()\n", "exception", "KeyError: 1"),
    "outlived.py": ("import threading, time\nclass Late(Exception):\n    def __str__(self): return time.sleep(0.2) or 'at last'\ndef main():\n    raise Late # HERE\nthreading.Thread(target=main).start()\ntime.sleep(0.1)\n", "exception", "Late: at last"),
    "deep.py": ("def f(n):\n    return f(n + 1) # HERE\nf(0)\n", "recursion", "RecursionError"),
    "slow.py": ("a = list(range(99999))\nwhile True:\n    b = -1 in a # HERE\n    c = 1\n", "slow", "% of its time"),
    "ended.py": ("import sys\nwhile True:\n    line = sys.stdin.readline() # HERE\n", "waiting", "input has ended"),
    "sleeps.py": ("import time\ntime.sleep(20) # HERE\n", "waiting", "without computing"),
    "memory.py": ("a = 1\nb = [a] * 12_000_000 # HERE\nc = 2\nprint(c)\n", "memory", "limit is 48 MiB"),
    "prompt.py": ("input('How many? ') # HERE\nprint(sum(map(int, input().split())))\n", "prompt", "'How many?'"),
    "debugging.py": ("for i in range(3):\n    print(f'i={i}') # HERE\nprint(4500000000)\n", "prompt", "'i='"),
    "dump.py": ("print([1, 2])\nprint(4500000000)\n", "prompt", "'[1, 2]'"),
    "mixed.py": ("input('n? ') # HERE\nprint([1])\nprint('total:', 4500000000)\n", "prompt", "'n?'"),
    "quoted.py": ("{}['assertion has failed'] # HERE\n", "exception", "KeyError"),
    "wrapped.py": ("print(4500000000 % 2**32)\n", "wrapped", "32-bit"),
    "prompt-and-wrong.py": ("input('How many? ')\nprint(7)\n", None, ""),
    "handled.py": ("import traceback\ntry:\n    1 / 0\nexcept Exception:\n    traceback.print_exc()\n    exit(1)\n", None, ""),
    "handled-later.py": ("import atexit, traceback\n@atexit.register\ndef f():\n    try:\n        1 / 0\n    except Exception:\n        traceback.print_exc()\n{}[1] # HERE\n", "exception", "KeyError"),
    "endless.py": ("import sys\nsys.setrecursionlimit(10**9)\ndef f(n):\n    return f(n + 1) # HERE\nf(0)\n", "recursion", "48 MiB"),
    "greedy.py": ("def f(n):\n    a = [n] * 99_999 # HERE\n    return n and f(n - 1)\nf(150)\n", "memory", "limit is 48 MiB"),
    "sentence.py": ("print('Give me the size') # HERE\ninput()\nprint(4500000000)\n", "prompt", "'Give me the size'"),
    "label.py": ("input()\nprint(4500000000, 'is the sum') # HERE\n", "prompt", "'is the sum'"),
    "stray.py": ("input()\nprint('There are too many')\nprint(4500000000)\n", None, ""),
    "refusal.py": ("print('Error: invalid input (sorry)')\ninput()\nprint(4500000000)\n", None, ""),
    "exit.py": ("raise SystemExit(3)\n", None, ""),
}  # fmt: skip
OTHER_PROGRAMS = {
    "javac": ("Main.java", 'public class Main {\nstatic int f() {\nreturn Integer.parseInt("x"); // HERE\n}\npublic static void main(String[] a) { f(); } }\n', "NumberFormatException"),
    "node": ("a.js", "function f() {\nreturn JSON.parse('{'); // HERE\n}\nf();\n", "SyntaxError"),
    "rustc": ("a.rs", "fn main() {\nlet v = vec![1];\nprintln!(\"{}\", v[v.len()]); // HERE\n}\n", "index out of bounds"),
    "go": ("a.go", "package main\nfunc f(v []int) int {\nreturn v[2] // HERE\n}\nfunc main() { f(nil) }\n", "index out of range"),
}  # fmt: skip


def check(cause, name, source, kind, words):
    if not kind:
        assert cause is None
        return
    marked = [(number, line) for number, line in enumerate(source.splitlines(), 1) if "HERE" in line]
    line, text = marked[0] if marked else (None, "")
    assert cause, name
    assert (cause["kind"], cause["file"], cause["line"]) == (kind, name if line else None, line), cause
    assert words in cause["message"] and cause["source_line"] == text.strip()


def explained(cli, name, source, *args, problem=PROBLEM, env=None):
    cli.write(problem, "p")
    cli.write({name: source})
    result = cli.result("p", name, *args, env=env)
    assert result["verdict"] not in ("AC", "CE", "JE"), result
    return result


@pytest.mark.parametrize("name", PYTHON_PROGRAMS)
@pytest.mark.slow
def test_python(cli, name):
    source, *expected = PYTHON_PROGRAMS[name]
    check(explained(cli, name, source).get("cause"), name, source, *expected)


def in_a_thread(source, ending):
    return f"import threading\ndef work():\n{indent(source, '    ')}thread = threading.Thread(target=work)\nthread.start()\n{ending}"  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["", "thread.join()"])
@pytest.mark.parametrize("name", ["deep.py", "slow.py", "ended.py", "sleeps.py", "greedy.py"])
def test_python_that_works_in_a_thread(cli, name, ending):
    source, *expected = PYTHON_PROGRAMS[name]
    source = in_a_thread(source, ending)
    check(explained(cli, name, source).get("cause"), name, source, *expected)


@pytest.mark.slow
def test_a_threads_memory_is_not_put_down_to_its_first_line(cli):
    source = "sum(i for i in range(2_000_000))\nb = [1] * 20_000_000 # HERE\nprint(1)\n"
    source = in_a_thread(source, "thread.join()")
    result = explained(cli, "a.py", source, "--time-limit", "5s")
    check(result.get("cause"), "a.py", source, "memory", "limit is 48 MiB")


@pytest.mark.slow
@needs("pypy3")
def test_pypy_that_loops_in_a_thread(cli):
    source = in_a_thread("while True: pass # HERE\n", "thread.join()")
    result = explained(cli, "a.py", source, "--language", "pypy", "--memory-limit", "256MiB")
    check(result.get("cause"), "a.py", source, "slow", "% of its time")


@pytest.mark.slow
@needs("gcc")
@pytest.mark.parametrize("name", C_PROGRAMS)
def test_c(cli, name):
    source, *expected = C_PROGRAMS[name]
    check(explained(cli, name, source).get("cause"), name, source, *expected)


@needs("g++")
@pytest.mark.slow
@pytest.mark.parametrize("name", CPP_PROGRAMS)
def test_cpp(cli, name):
    source, *expected = CPP_PROGRAMS[name]
    check(explained(cli, name, source).get("cause"), name, source, *expected)


@pytest.mark.slow
@pytest.mark.parametrize("tool", [pytest.param(tool, marks=needs(tool)) for tool in OTHER_PROGRAMS])
def test_an_exception_in_other_languages(cli, tool):
    name, source, words = OTHER_PROGRAMS[tool]
    result = explained(cli, name, source, "--time-limit", "10s", "--memory-limit", "256MiB")
    check(result.get("cause"), name, source, "exception", words)


JAVA = "public class Main { public static void main(String[] a) {\n%s\n} }"
HANDLED = "new Error(new ArithmeticException()).printStackTrace();"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        pytest.param("Main.java", JAVA % f"{HANDLED} System.exit(1);", None, marks=needs("javac")),
        pytest.param("Main.java", JAVA % f"{HANDLED}\na[1] = null; // HERE", "ArrayIndex", marks=needs("javac")),
        pytest.param("a.js", "try { null.x } catch (e) { console.error(e); process.exit(1) }", None, marks=needs("node")),
        pytest.param("a.js", "function f() {\nthrow 'no luck'; // HERE\n}\nf();", "with no luck", marks=needs("node")),
        pytest.param("a.js", "class Oops extends Error {}\nthrow new Oops('x'); // HERE", "Oops", marks=needs("node")),
        pytest.param("a.mjs", "await 1;\nnull.x; // HERE", "TypeError", marks=needs("node")),
        pytest.param("a.rs", "fn main() { let _ = std::panic::catch_unwind(|| panic!()); std::process::exit(1) }", None, marks=needs("rustc")),
    ],
)  # fmt: skip
def test_only_what_nothing_catches_is_a_cause(cli, name, source, words):
    result = explained(cli, name, source, "--time-limit", "10s", "--memory-limit", "256MiB")
    check(result.get("cause"), name, source, words and "exception", words)


def test_prompts_true_is_offered_where_it_would_help(cli):
    (note,) = explained(cli, "a.py", PYTHON_PROGRAMS["prompt.py"][0])["notes"]
    assert "'prompts: true'" in note
    assert not explained(cli, "b.py", PYTHON_PROGRAMS["dump.py"][0]).get("notes")
    cli.write({"p/problem.yaml": "format: 1\nprompts: true\n"})
    assert cli.verdict("p", "a.py") == "AC"


@needs("javac")
@pytest.mark.slow
def test_java_names_the_exception_inside_a_wrapper(cli):
    source = "public class Main {\nstatic int a = 1 / 0; // HERE\npublic static void main(String[] x) {} }\n"
    result = explained(cli, "Main.java", source, "--time-limit", "10s", "--memory-limit", "256MiB")
    check(result.get("cause"), "Main.java", source, "exception", "ArithmeticException")


@pytest.mark.parametrize(
    ("given", "answer", "output", "kind", "words"),
    [
        ("1", "3.141593 2", "3.14 2", "decimals", "3.14, where 3.141593"),
        ("1", "1234567.891", "1.23457e+06", "decimals", "1.23457e+06"),
        ("1", "3.141593", "3.15", None, ""),
        ("1", "3.25", "3", None, ""),
        ("1", str(3 << 63 | 5), str(5 - (1 << 63)), "wrapped", "64-bit"),
        ("1", "4294967297 7", "1 8", None, ""),
        ("3\n1\n2\n3", "a\nb\nc", "a", "unanswered", "first 1 of the 3 tests"),
        ("3\n1\n2\n3", "a\nb\nc", "b", None, ""),
        ("3", "1\n2\n3", "1\n2", None, ""),
        ("2\n5 7", "5\n7", "5", None, ""),
    ],
)
def test_mistakes_in_the_output(cli, given, answer, output, kind, words):
    source = f"print(bytes({list(output.encode())}).decode())"
    result = explained(cli, "a.py", source, problem={"1.in": given, "1.out": answer})
    check(result.get("cause"), "a.py", source, kind, words)


def test_tests_with_no_count_before_them(cli):
    source = "print(sum(map(int, input().split())))"
    result = explained(cli, "a.py", source, problem={"1.in": "1 2\n3 4\n", "1.out": "3\n7\n"})
    check(result["cause"], "a.py", source, "unanswered", "first 1 of the 2 tests")


def test_the_answer_of_another_case_is_no_prompt(cli):
    source = "if input() == '4':\n    print('not prime')\nprint('is prime')\n"
    problem = {"1.in": "4", "1.out": "not prime", "2.in": "5", "2.out": "is prime"}
    assert not explained(cli, "a.py", source, problem=problem).get("cause")


@pytest.fixture
def without_valgrind(tmp_path):
    folder = tmp_path / "bin"
    folder.mkdir()
    for tool in ("gcc", "addr2line"):
        (folder / tool).symlink_to(shutil.which(tool))
    return {"PATH": str(folder)}


UNSET_ELEMENT = c("long long t[4]; t[n] = 1;\ns = t[n - 1];\nif (s > 0 || s < 0) s = 1; // HERE")


@pytest.mark.slow
@needs("gcc")
def test_the_compiler_alone_finds_uninitialised_values(cli, without_valgrind):
    source, *expected = C_PROGRAMS["unset.c"]
    check(explained(cli, "a.c", source, env=without_valgrind)["cause"], "a.c", source, *expected)
    assert explained(cli, "b.c", UNSET_ELEMENT, env=without_valgrind)["cause"]["kind"] == "uninitialised"


@pytest.mark.slow
@needs("valgrind")
def test_valgrind_adds_the_line(cli):
    check(
        explained(cli, "a.c", UNSET_ELEMENT)["cause"], "a.c", UNSET_ELEMENT, "uninitialised", "not been given"
    )
    compared = "#include <iostream>\nint main() { int n, t[4];\nstd::cin >> n; t[n] = 1;\nif (t[n - 1] == 12345) n++; // HERE\nstd::cout << n; }"
    check(explained(cli, "c.cpp", compared)["cause"], "c.cpp", compared, "uninitialised", "not been given")
    printed = c("char t[4]; t[n] = 1;\nputchar(t[n - 1]); // HERE")
    check(explained(cli, "b.c", printed)["cause"], "b.c", printed, "uninitialised", "not been given")


@pytest.mark.slow
@needs("gcc")
def test_a_scanf_that_the_input_does_not_fit_is_named(cli):
    source = f'{C}int main() {{ int n, m;\nscanf("%d,%d", &n, &m);\nprintf("%d", n / m); // HERE\n}}'
    check(
        explained(cli, "a.c", source)["cause"], "a.c", source, "uninitialised", "line 6 reads only 1 of its 2"
    )


@pytest.mark.slow
@needs("gcc")
def test_warnings_stand_apart_from_the_cause(cli):
    result = explained(cli, "a.c", C_PROGRAMS["harmless.c"][0])
    assert any(warning.startswith("a.c:5: control reaches end") for warning in result["warnings"])


@needs("gcc")
def test_a_missing_sanitizer_library_gets_one_line(cli, tmp_path):
    script = f"""\
        #!/bin/sh
        case "$*" in *-fsanitize*) echo "/usr/bin/ld: cannot find -lasan" >&2; exit 1;; esac
        exec {shutil.which("gcc")} "$@"
    """
    cli.write(
        {"tools/bin/gcc": dedent(script), "a.c": C_PROGRAMS["division.c"][0]}
        | {f"p/{k}": v for k, v in PROBLEM.items()}
    )
    (tmp_path / "tools/bin/gcc").chmod(0o755)
    env = {"PATH": f"{tmp_path}/tools/bin:{os.environ['PATH']}", "COLUMNS": "120"}
    shown = cli("run", "p", "a.c", status=1, env=env).stdout
    assert shown.count("libasan") == 1 and "Cause" not in shown


@pytest.mark.slow
@needs("g++")
def test_a_compiler_that_cannot_fill_variables_still_has_the_checks(cli, tmp_path):
    script = f"""\
        #!/bin/sh
        case "$*" in *-ftrivial*) echo "unrecognized option '-ftrivial-auto-var-init=zero'" >&2; exit 1;; esac
        exec {shutil.which("g++")} "$@"
    """
    cli.write({"tools/bin/g++": dedent(script)})
    (tmp_path / "tools/bin/g++").chmod(0o755)
    env = {"PATH": f"{tmp_path}/tools/bin:{os.environ['PATH']}"}
    source, *expected = CPP_PROGRAMS["vector.cpp"]
    check(explained(cli, "a.cpp", source, env=env)["cause"], "a.cpp", source, *expected)


@pytest.mark.slow
@needs("gcc")
def test_a_sample_is_preferred_and_nothing_else_changes(cli):
    problem = PROBLEM | {"cases/a.in": "3\n1 2 3\n", "cases/a.out": "6\n"}
    with_cause = explained(cli, "a.c", C_PROGRAMS["division.c"][0], problem=problem)
    without = cli.result("p", "a.c", "--no-explain")
    assert with_cause["cause"]["case"] == "sample" and not without.get("cause")
    for result in (with_cause, without):
        assert [(case["verdict"], case["status"]) for case in result["cases"]] == [("RE", -8)] * 2
    assert json.dumps(with_cause["score"]) == json.dumps(without["score"])

"""Each program under data/verdicts has its verdict in its name. The rest are more of the same kinds."""

import json
import shutil
import sys

import pytest
from harness import ADD, ROOT, SUM_CASES, needs

SUM = ROOT / "tests/data/verdicts/sum"
TOOLS = {".c": "gcc", ".cpp": "g++", ".java": "javac", ".js": "node", ".rs": "rustc", ".py": "sh"}
PROGRAMS = sorted((ROOT / "tests/data/verdicts/programs").iterdir())
if sys.platform == "darwin":
    # A Mac's stack ends at 64 MiB, and its linker refuses huge static arrays.
    PROGRAMS = [path for path in PROGRAMS if "million_deep" not in path.name and "huge" not in path.name]
BOTH_WAYS = pytest.mark.parametrize("flags", [(), ("--no-sandbox",)], ids=["sandbox", "no-sandbox"])
BURN = "import os, signal, time\ndef burn(s):\n    while time.process_time() < s: pass\n"


@pytest.fixture
def judged(cli):
    def judged(code, *flags, name="my.py", limits="{time: 400ms, memory: 64MiB, output: 1MiB}"):
        cli.write({"p/problem.yaml": f"limits: {limits}", "p/1.in": "1 2\n", "p/1.out": "3\n", name: code})
        result = cli.result("p", name, *flags)
        return result["cases"][0] if result["cases"] else result

    return judged


@pytest.mark.slow
@pytest.mark.parametrize("flags", [(), ("--no-sandbox",)], ids=["sandbox", "no-sandbox"])
@pytest.mark.parametrize(
    "ending", [pytest.param(ending, marks=needs(tool)) for ending, tool in TOOLS.items()]
)
def test_the_verdict_in_the_name(cli, ending, flags):
    # One case is enough for a program that uses up its time.
    cli.write(
        {name: (SUM / name).read_bytes() for name in ("problem.yaml", "cases/1.in", "cases/1.out")}, "one"
    )
    programs = [path for path in PROGRAMS if path.suffix == ending]
    slow = [path for path in programs if path.name.startswith("TLE")]
    for problem, paths in ((SUM, [path for path in programs if path not in slow]), ("./one", slow)):
        if not paths:
            continue
        done = cli(
            "grade", *paths, "--problem", problem, "--no-cache", "-j3", "--json=-", *flags, status=None
        )
        results = json.loads(done.stdout)["results"]
        assert len(results) == len(paths)
        for result in results:
            name = result["solution"].rpartition("/")[2]
            assert result["verdict"] in name.partition("__")[0].split("-or-"), result


@pytest.mark.slow
@BOTH_WAYS
@pytest.mark.parametrize(
    "prelude",
    ["signal.signal(signal.SIGCHLD, signal.SIG_IGN)", "pass"],
    ids=["never-reaped", "never-waited-for"],
)
def test_children_that_leave_the_session_are_charged(judged, prelude, flags):
    # The pipe tells when they have ended, however busy the machine is.
    code = f"""
{prelude}
reader, writer = os.pipe()
for _ in range(3):
    if not os.fork():
        os.setsid(); burn(0.6); os._exit(0)
os.close(writer); os.read(reader, 1); print(3)"""
    case = judged(BURN + code, *flags, limits="{time: 1s}")
    assert (case["verdict"], case["message"][:8]) == ("TLE", "CPU time")


def test_children_too_brief_to_be_sampled_are_charged(judged):
    code = """
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
for _ in range(110):
    reader, writer = os.pipe()
    if not os.fork():
        burn(0.004); os._exit(0)
    os.close(writer); os.read(reader, 1); os.close(reader)
print(3)"""
    assert judged(BURN + code, limits="{time: 20s}")["time_s"] >= 110 * 0.004


@BOTH_WAYS
def test_shared_pages_count_once(judged, flags):
    code = "held = b'x' * (40 << 20)\nfor _ in range(4):\n    if not os.fork():\n        time.sleep(0.3); os._exit(0)\n"
    case = judged(BURN + code + "time.sleep(0.4); print(3)", *flags, limits="{memory: 64MiB}")
    assert case["verdict"] == "AC"
    assert 40 << 20 < case["memory_bytes"] < 64 << 20


def test_starting_other_programs_does_not_double_the_memory(judged):
    code = (
        "import subprocess\nheld = b'x' * (40 << 20)\nfor _ in range(150): subprocess.run(['true'])\nprint(3)"
    )
    assert judged(code, limits="{time: 5s, memory: 64MiB}")["verdict"] == "AC"


@pytest.mark.slow
@needs("gcc")
def test_a_brief_peak_is_exact_and_the_launcher_is_not_charged(judged):
    code = """#include <stdio.h>
    #include <sys/mman.h>
    int main() { munmap(mmap(0, SIZE, 3, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0), SIZE); puts("3"); }"""
    small = judged(code.replace("SIZE", "4096"), name="a.c", limits="{memory: 3MiB}")
    assert small["verdict"] == "AC"
    assert judged(code.replace("SIZE", "(4 << 20)"), name="a.c", limits="{memory: 3MiB}")["verdict"] == "MLE"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "verdict", "words"),
    [
        (
            "import sys; print('MemoryError std::bad_alloc', file=sys.stderr); sys.exit(1)",
            "RE",
            "exit status 1",
        ),
        ("raise MemoryError", "RE", "MemoryError"),
        ("print(3); [][1]", "RE", "IndexError: list index out of range"),
        ("import os; os.abort()", "RE", "SIGABRT"),
        ("import os; os.kill(os.getpid(), 24)", "RE", "SIGXCPU"),
        ("import signal; signal.signal(25, signal.SIG_DFL); signal.raise_signal(25)", "RE", "SIGXFSZ"),
        ("import os; os.kill(os.getpid(), 19)", "TLE", "wall guard"),
        ("import time; time.sleep(9)", "TLE", "wall guard"),
        ("print('x' * (2 << 20), flush=True)", "OLE", "output"),
        ("try: print('x' * (2 << 20), flush=True)\nfinally: sum(range(10**9))", "OLE", "output"),
        (BURN + "burn(0.45); held = b'x' * (90 << 20)", "TLE", "CPU time"),
        (BURN + "held = b'x' * (90 << 20); burn(2)", "MLE", "memory"),
        ("print(3, ' ' * ((1 << 20) - 3))", "AC", ""),
        ("print(3, ' ' * ((1 << 20) - 2))", "OLE", "output"),
        ("import mmap; print(mmap.mmap(0, 0, prot=mmap.PROT_READ)[2] - 47)", "AC", ""),
        ("print(sum(map(int, open('/dev/stdin').read().split())), file=open('/dev/stdout', 'w'))", "AC", ""),
        (
            "import resource as r; r.setrlimit(r.RLIMIT_STACK, r.getrlimit(r.RLIMIT_STACK)[1:] * 2); print(3)",
            "AC",
            "",
        ),
        ("open('sum.out', 'w').write('3')", "WA", "wrote the file sum.out"),
    ],
)
def test_what_decides(judged, code, verdict, words):
    case = judged(code)
    assert case["verdict"] == verdict
    assert words in case["message"]


def test_numpy_may_be_imported(judged):
    assert judged("import numpy; print(numpy.arange(3).sum())", limits="{}")["verdict"] == "AC"


def test_a_process_pool_works(judged):
    code = "from multiprocessing import Pool\nif __name__ == '__main__':\n with Pool(2) as pool: print(sum(pool.map(abs, [1, -2])))"
    assert judged(code, limits="{}")["verdict"] == "AC"


@pytest.mark.slow
@needs("javac")
@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("long[] big = new long[1 << 27]; System.out.println(big.length);", "MLE"),
        ("throw new OutOfMemoryError();", "RE"),
        ("System.exit(3);", "RE"),
        ("int[] big = new int[40 << 20]; java.util.Arrays.fill(big, 3); System.out.println(big[9]);", "AC"),
        ("for (int i = 0; i < 3000; i++) kept[i % 60] = new byte[1 << 20]; System.out.println(3);", "AC"),
        ("System.out.println(deep(1000000));", "AC"),
        (
            "for (int i = 0; i < 3000; i++) kept[i % 30] = new byte[1 << 20]; System.out.println(deep(1500000));",
            "AC",
        ),
    ],
)
def test_a_managed_heap_is_sized_to_the_limit(judged, body, verdict):
    code = f"""class A {{
        static byte[][] kept = new byte[60][];
        static int deep(int n) {{ return n == 0 ? 3 : deep(n - 1); }}
        public static void main(String[] a) {{ {body} }} }}"""
    assert judged(code, name="a b.java", limits="{time: 20s}")["verdict"] == verdict


@pytest.mark.slow
@needs("node")
def test_a_javascript_heap_that_runs_out(judged):
    code = "const all = []; for (let i = 0; i < 3000; i++) all.push(new Array(20000).fill(i + 0.5));"
    assert judged(code, name="a.js", limits="{time: 20s, memory: 128MiB}")["verdict"] == "MLE"


def test_the_first_failing_case_in_natural_order_decides(cli):
    cli.write({"10.in": "x\n", "10.out": "0\n", "2.in": "1 1\n", "2.out": "3\n"}, "p")
    cli.write({"my.py": ADD})
    result = cli.result("p", "my.py")
    assert [(case["name"], case["verdict"]) for case in result["cases"]] == [("2", "WA"), ("10", "RE")]
    assert (result["verdict"], result["score"], result["max_score"]) == ("WA", 0, 100)


@pytest.mark.slow
def test_far_more_jobs_than_cores_change_no_verdict(cli):
    cli.write({f"{n}.{end}": "3\n" for n in range(16) for end in ("in", "out")}, "p")
    cli.write({"my.py": BURN + "burn(0.25); print(3)"})
    assert cli.verdict("p", "my.py", "-j16", "--time-limit=400ms") == "AC"


def test_a_near_miss_is_run_again_alone(cli, tmp_path):
    cli.write(SUM_CASES, "p")
    once = f"slow = not os.path.exists({str(tmp_path / 'ran')!r}); open({str(tmp_path / 'ran')!r}, 'w')\n"
    cli.write({"my.py": BURN + once + "burn(0.48 * slow)\n" + ADD})
    assert cli.verdict("p", "my.py", "--case=1", "--time-limit=400ms", "--no-sandbox") == "AC"


@pytest.mark.parametrize("files", ["sum", "{input: sum.in, output: sum.out}"])
def test_named_files(cli, files):
    cli.write({"problem.yaml": f"files: {files}"} | SUM_CASES, "p")
    cli.write(
        {"a.py": "open('sum.out', 'w').write(str(sum(map(int, open('sum.in').read().split()))))", "b.py": ADD}
    )
    assert cli.verdict("p", "a.py") == "AC"
    assert (
        cli.result("p", "b.py")["cases"][0]["message"]
        == "it wrote no file sum.out, and printed to stdout instead"
    )


@needs("gcc")
def test_a_ready_executable(cli):
    cli.write(SUM_CASES, "p")
    cli.write({"script": "#!/bin/sh\nread a b; echo $((a + b))\n"})
    shutil.copy(shutil.which("true"), cli.folder / "quiet")
    assert (cli.verdict("p", "script"), cli.verdict("p", "quiet")) == ("AC", "WA")

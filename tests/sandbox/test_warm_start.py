"""A Python solution cannot tell that it was forked from a started interpreter."""

import os
import subprocess
import sys

import pytest
from harness import needs

from judge.files.streams import read_at
from judge.formats.loading import load_problem
from judge.model.source import Source
from judge.running.pool import Pool
from judge.running.runs import Invocation

PROGRAMS = {
    "names": "import sys; print(__name__, __spec__, sorted(globals()), sys.modules['__main__'].__dict__ is globals())",
    "arguments": "import os, sys; print(sys.argv == [__file__], sys.path[0] == os.path.dirname(__file__), len(sys.orig_argv))",
    "path": "import sys; print(sys.path[1:], sys.flags.optimize, sys.prefix)",
    "modules": "import sys; print([name for name in sys.modules if name.startswith(('judge', '_socket', 'resource'))])",
    "own name": "import sys; print(__loader__.path == __file__ == (lambda: 0).__code__.co_filename == sys.argv[0])",
    "warning": "print(1 is 1); raise SystemExit(3)",
    "frames": "import sys; print(sys._getframe().f_back)",
    "depth": "def f(n):\n try: return f(n + 1)\n except RecursionError: return n\nprint(f(0))",
    "stdin": "import sys; print(sys.stdin.buffer.readline(), sys.stdin.read(), sys.stdin.seekable(), sys.stdin.name)",
    "stdin by number": "print(open(0).read())",
    "stdout": "import os, sys; print('later', sys.stdout.line_buffering, sys.stdout.encoding); os.write(1, b'sooner ')",
    "atexit": "import atexit; atexit.register(print, 1); atexit.register(print, 2); print(3)",
    "failing atexit": "import atexit; atexit.register(lambda: 1 / 0); print(3)",
    "unflushed file": "out = open(1, 'w'); out.write('kept')\ndef f(): pass",
    "unflushed file in a module": "import os; os.out = open(1, 'w', closefd=False); os.out.write('kept')",
    "replaced stdout": "import io, sys; sys.stdout = io.TextIOWrapper(sys.stdout.buffer); print('kept')",
    "closed stdout": "import sys; print('kept'); sys.stdout.close()",
    "unflushable stdout": "import os; print('lost'); os.close(1)",
    "finalizer": "class A:\n def __del__(self): print('last')\na = A(); print('first')",
    "generator": "def g():\n try: yield\n finally: print('closed')\nkept = g(); next(kept)",
    "stdio of C": "import ctypes; ctypes.CDLL(None).printf(b'from C')",
    "thread": "import threading; threading.Timer(0.05, print, ['late']).start()",
    "daemon thread": "import threading, time; threading.Thread(target=time.sleep, args=[9], daemon=True).start()",
    "exit": "print(1); exit()",
    "exit status": "import sys; print(1); sys.exit(7)",
    "exit through finally": "try: exit(7)\nfinally: print(1)",
    "profiler": "import sys; print(sys.getprofile())",
    "exit with words": "raise SystemExit('why')",
    "exit without names": "import sys; leave = sys.exit; globals().clear(); leave(7)",
    "traceback": "def f(): return 1 / 0\nprint(1); f()",
    "quiet exception hook": "import sys; sys.excepthook = lambda *_: None; 1 / 0",
    "interrupt": "raise KeyboardInterrupt",
    "signals": "import signal; print([signal.getsignal(n) for n in (13, 15, 17, 25)])",
    "fork": "import os\nif os.fork(): print(os.wait()[1])\nelse: print('child')",
    "frozen file": "import gc; out = open(1, 'w'); gc.freeze(); out.write('kept')",
    "collector": "import gc; print(gc.isenabled(), gc.get_threshold())",
}


@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.slow
def test_the_same_as_a_cold_start(cli, name):
    cli.write({"my.py": PROGRAMS[name], "p/1.in": "1 2\n3 4\n", "p/2.in": "1 2\n3 4\n"})
    with open(cli.folder / "p/1.in") as stdin, open(cli.folder / "p/1.out", "w") as stdout:
        cold = subprocess.run(
            [sys.executable, cli.folder / "my.py"],
            stdin=stdin,
            stdout=stdout,
            stderr=-1,
            text=True,
            env={"LANG": "C.UTF-8"},
        )
    cli.write({"p/2.out": (cli.folder / "p/1.out").read_bytes()})
    for case in cli.result("p", "my.py", "-j1", "--checker=exact")["cases"]:
        if cold.returncode == 0:
            assert case["verdict"] == "AC", case
        else:
            assert (f"status {cold.returncode}" if cold.returncode > 0 else "SIGINT") in case["message"]
            assert case["evidence"]["stderr"] == cold.stderr.replace(f"{cli.folder}/", "")


PYTHONS = ["python", pytest.param("pypy", marks=needs("pypy3"))]

# The first program says where it is. The second, in the same spawner, looks for it there and in its own memory.
NEIGHBOURS = """
    import os, re, sys
    words = input().split()
    if not words:
        open("kept", "w").close()
        print(os.getppid(), *(path[::-1] for path in (__file__, os.path.abspath("kept"))))
        sys.exit()
    spawner, script, kept = words
    print(int(spawner) == os.getppid())
    if sys.implementation.name == "cpython":
        import ctypes
        rows = [row.split() for row in open("/proc/self/maps")]
        spans = [[int(end, 16) for end in row[0].split("-")] for row in rows if row[1] == "rw-p"]
        name = script.split("/")[2].encode()
        assert not any(name in ctypes.string_at(low, high - low)[::-1] for low, high in spans)
    for path in script, kept:
        try:
            open(path[::-1])
        except PermissionError:
            print("refused")
"""


@pytest.mark.parametrize("language", PYTHONS)
def test_programs_share_a_spawner_and_nothing_else(cli, language):
    cli.write({"p/1.in": "", "p/1.out": "", "first.py": NEIGHBOURS, "second.py": f"{NEIGHBOURS}    # second"})
    problem, said = load_problem(cli.folder / "p"), b"\n"
    with Pool(jobs=1) as pool:
        for name in ("first.py", "second.py"):
            program = pool.worker.build(
                problem, pool.builder.bundle(problem, Source(cli.folder / name, language))
            )
            with pool.worker.run(Invocation(program.command(problem.limits)), said) as run:
                assert run.execution.succeeded, run.execution.stderr
                said = read_at(run.stdout, 0, 1000)
    assert said.split() == [b"True", b"refused", b"refused"]


@pytest.mark.parametrize("language", PYTHONS)
def test_syntax_is_checked_as_the_interpreter_would(cli, language):
    cli.write({"p/1.in": "", "p/1.out": "", "my.py": "print(1)\nx = (\n"})
    result = cli.result("p", "my.py", f"--language={language}")
    assert result["verdict"] == "CE"
    assert result["message"].startswith('File "my.py", line 2\n    x = (\n')


def test_an_interpreter_that_is_no_spawner_runs_no_program(cli):
    # This one skips what would make it a spawner, and so what would confine the program.
    cli.write({"bin/pypy3": f'#!/bin/sh\nexec {os.path.realpath(sys.executable)} -S "$@"\n'})
    (cli.folder / "bin/pypy3").chmod(0o755)
    entry = f"pypy: {{tools: [{cli.folder}/bin/pypy3], reads: [{sys.base_prefix}], build: []}}"
    cli.write({"languages.yaml": entry, "p/1.in": "", "p/1.out": "", "my.py": "raise SystemExit('it ran')"})
    (case,) = cli.result("p", "my.py", "--language=pypy", env={"JUDGE_LANGUAGES": "languages.yaml"})["cases"]
    assert case["verdict"] == "JE" and "can't open file" in case["message"]


def test_each_case_starts_afresh(cli):
    cli.write({f"p/{n}.{end}": "" for n in range(4) for end in ("in", "out")})
    cli.write({"my.py": "import os, random; print(hasattr(os, 'seen'), random.random()); os.seen = 1"})
    outputs = {case["evidence"]["diff"][0]["got"] for case in cli.result("p", "my.py", "-j1")["cases"]}
    assert [output.split()[0] for output in outputs] == ["False"] * 4


@pytest.mark.parametrize(
    ("ending", "verdict"),
    [
        ("sys.exit()", "AC"),
        ("sys.exit(True)", "WA"),
        ("sys.exit('')", "WA"),
        ("def main(): sys.exit(1)\nmain()", "WA"),
        ("try: sys.exit(1)\nexcept SystemExit: pass", "AC"),
        ("try: sys.exit(0)\nexcept SystemExit: raise SystemExit(1)", "WA"),
        ("try: sys.exit(0)\nfinally: 1 / 0", "JE"),
        (
            "import contextlib\nfor end in sys.exit, 1 .__truediv__:\n with contextlib.suppress(SystemExit): end(0)",
            "JE",
        ),
        ("for end in sys.exit, lambda _: 1 / 0:\n try: end(0)\n except SystemExit: pass", "JE"),
        (
            "for end in sys.exit, lambda _: exit(1):\n try: end(0)\n except SystemExit:\n  if end is not sys.exit: raise",
            "WA",
        ),
    ],
)
@pytest.mark.slow
def test_a_checker_ends_with_its_own_status(cli, ending, verdict):
    cli.write({"p/1.in": "", "p/1.out": "", "my.py": "", "check.py": f"import sys\n{ending}"})
    assert cli.verdict("p", "my.py", "--checker=check.py") == verdict

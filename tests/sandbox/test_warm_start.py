"""A Python solution cannot tell that it was forked from a started interpreter."""

import subprocess
import sys

import pytest

PROGRAMS = {
    "names": "import sys; print(__name__, __spec__, sorted(globals()), sys.modules['__main__'].__dict__ is globals())",
    "arguments": "import os, sys; print(sys.argv == [__file__], sys.path[0] == os.path.dirname(__file__), len(sys.orig_argv))",
    "path": "import sys; print(sys.path[1:], sys.flags.optimize, sys.prefix)",
    "modules": "import sys; print([name for name in sys.modules if name.startswith(('judge', '_socket', 'resource'))])",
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

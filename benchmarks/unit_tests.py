"""30 hand-ins of 20 tests, against `xargs -P2` over pytest: python benchmarks/unit_tests.py [ROUNDS]"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from workloads import JUDGE, Bench

STUDENTS, TESTS = 30, 20
# For each style, the start of its file and the text of one test.
STYLES = {
    "unittest": (
        "import unittest\nclass Sums(unittest.TestCase):\n",
        "    def test_{n}(self):\n        self.assertEqual(add({n}, 1), {n} + 1)\n",
    ),
    "pytest": ("", "def test_{n}():\n    assert add({n}, 1) == {n} + 1\n"),
    "pytest, each test with a fixture": ("", "def test_{n}(capsys):\n    assert add({n}, 1) == {n} + 1\n"),
}
# One in five gets two tests wrong.
PROGRAMS = ["def add(a, b):\n    return a + b\n"] * 4 + ["def add(a, b):\n    return a + b + (a > 17)\n"]
COMMANDS = {
    "judge": (f"{JUDGE} grade class --problem calc --layout {{student}} --jobs 2 --json out.json", 1),
    "pytest": (f"ls -d copies/* | xargs -P2 -n1 {sys.executable} -m pytest -q -p no:cacheprovider", 123),
}


def wall_s(bench: Bench, command: str, wanted_status: int) -> float:
    """pytest loads no plugin, so that it starts as quickly as it can."""
    environment, start = bench.environment | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}, time.perf_counter()
    done = subprocess.run(command, shell=True, cwd=bench.folder, env=environment, stdout=subprocess.DEVNULL)
    if done.returncode != wanted_status:
        raise SystemExit(f"{command} ended with {done.returncode}")
    return time.perf_counter() - start


def lay_out(bench: Bench, tests: str) -> None:
    """Nothing is left of an earlier round: no list of tests, build or result."""
    for name in ("home/.cache", "copies"):
        shutil.rmtree(bench.folder / name, ignore_errors=True)
    bench.write("problems/calc/problem.yaml", "tests: test_calc.py\nscoring: each\n")
    bench.write("problems/calc/test_calc.py", tests)
    for student in range(STUDENTS):
        program = f"# {student}\n{PROGRAMS[student % len(PROGRAMS)]}"
        bench.write(f"class/s{student}/calc.py", program)
        bench.write(f"copies/s{student}/calc.py", program)
        bench.write(f"copies/s{student}/test_calc.py", tests)


def main() -> None:
    rounds = int(sys.argv[1]) if sys.argv[1:] else 3
    print("| Tests | judge | `xargs -P2` over pytest | Ratio |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        for style, (head, test) in STYLES.items():
            times: dict[str, list[float]] = {name: [] for name in COMMANDS}
            for _ in range(rounds):
                lay_out(
                    bench, f"from calc import add\n{head}" + "".join(test.format(n=n) for n in range(TESTS))
                )
                for name, command in COMMANDS.items():
                    times[name].append(wall_s(bench, *command))
                results = json.loads((bench.folder / "out.json").read_bytes())["results"]
                (bench.folder / "out.json").unlink()
                assert sorted(each["score"] for each in results) == [90] * 6 + [100] * 24
            ours, theirs = median(times["judge"]), median(times["pytest"])
            print(f"| {style} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.2f}x |", flush=True)


if __name__ == "__main__":
    main()

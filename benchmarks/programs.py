"""New Python programs through one `judge.Judge`, beside `subprocess.run`: python benchmarks/programs.py

The peer has no sandbox and no limits. Each round has an empty cache and a new `Judge`.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from workloads import ADD_PY, Bench

import judge
from judge.sandbox.machine import usable_cores

PROGRAMS, ROUNDS = 100, 5


def with_judge(problem: Path, programs: list[Path]) -> float:
    start = time.perf_counter()
    with judge.Judge(jobs=usable_cores()) as lasting:
        for program in programs:
            assert lasting.run(problem, program).passed
    return time.perf_counter() - start


def with_subprocess(problem: Path, programs: list[Path]) -> float:
    start = time.perf_counter()
    for program in programs:
        for case in problem.glob("*.in"):
            done = subprocess.run([sys.executable, program], input=case.read_bytes(), capture_output=True)
            assert done.stdout == case.with_suffix(".out").read_bytes()
    return time.perf_counter() - start


def main() -> None:
    print("| Work | judge | `subprocess.run` | Peer / judge |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        programs = [bench.folder / bench.write(f"s/{n}.py", f"# {n}\n{ADD_PY}") for n in range(PROGRAMS)]
        for cases in (1, 10):
            problem, ours, theirs = bench.folder / bench.sums(f"p{cases}", cases), [], []
            for number in range(ROUNDS):
                os.environ["JUDGE_CACHE_DIR"] = f"{folder}/cache-{cases}-{number}"
                ours.append(with_judge(problem, programs))
                theirs.append(with_subprocess(problem, programs))
            own, peer = statistics.median(ours), statistics.median(theirs)
            print(
                f"| {PROGRAMS} programs, {cases} case(s) | {own:.2f} s | {peer:.2f} s | {peer / own:.2f}x |"
            )


if __name__ == "__main__":
    main()

"""How `judge grade` grows with the work, and what the cache saves: python benchmarks/scale.py"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from workloads import JUDGE, Bench

CASES = 50


def grade(bench: Bench, students: str) -> tuple[float, float]:
    """Seconds, and the peak memory of the judge or any one of its children, in MiB."""
    start = time.perf_counter()
    with subprocess.Popen(
        [JUDGE, "grade", students], cwd=bench.folder, env=bench.environment, stdout=subprocess.DEVNULL
    ) as judge:
        _, status, usage = os.wait4(judge.pid, 0)
    if status:
        raise SystemExit(f"judge grade ended with {os.waitstatus_to_exitcode(status)}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    print(f"| Submissions of {CASES} cases | First run | A case | Memory | Second run | First / second |")
    print("|--:|--:|--:|--:|--:|--:|")
    for count in (200, 2000):
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(Path(folder))
            bench.sums("problems/sum", CASES)
            students = bench.students("class", count, "sum")
            (first, memory), (second, memory_again) = grade(bench, students), grade(bench, students)
        each = first / count / CASES * 1000
        print(
            f"| {count:,} | {first:.1f} s | {each:.2f} ms | {max(memory, memory_again):.0f} MiB"
            f" | {second:.2f} s | {first / second:.0f}x |",
            flush=True,
        )


if __name__ == "__main__":
    main()

"""What a page for each student adds to `judge grade`: python benchmarks/feedback.py [STUDENTS]"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from workloads import ADD_PY, JUDGE, Bench

CASES = 20
# Three in four fail, so most pages have samples to explain.
PROGRAMS = (ADD_PY, ADD_PY.replace("+", "-"), "print(int(input()))\n", f"print('Enter a b:')\n{ADD_PY}")


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    memory_mib: float


def grade(bench: Bench, *options: str) -> Cost:
    """The CPU time includes the judge's children, and the memory is the peak of any one process."""
    start = time.perf_counter()
    with subprocess.Popen(
        [JUDGE, "grade", "class", "--layout={student}", *options],
        cwd=bench.folder,
        env=bench.environment,
        stdout=subprocess.DEVNULL,
    ) as judge:
        _, status, usage = os.wait4(judge.pid, 0)
    if os.waitstatus_to_exitcode(status) != 1:
        raise SystemExit(f"judge grade ended with {os.waitstatus_to_exitcode(status)}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def main() -> None:
    students = int(sys.argv[1]) if sys.argv[1:] else 2000
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        bench.sums("problems/sum", CASES)
        bench.write("problems/sum/problem.yaml", "samples: ['1', '2', '3']\n")
        for student in range(students):
            bench.write(f"class/s{student}/sum.py", f"# {student}\n{PROGRAMS[student % len(PROGRAMS)]}")
        first = [grade(bench)]
        shutil.rmtree(bench.folder / "home/.cache")
        first.append(grade(bench, "--feedback=feedback.zip"))
        rows = {
            "First run, to a zip": first,
            "All cached, to a zip": [grade(bench), grade(bench, "--feedback=feedback.zip")],
            "All cached, to a folder": [grade(bench), grade(bench, "--feedback=feedback")],
        }
    print(
        f"| {students:,} students, {CASES} cases | Without | With feedback | Ratio | Ratio of CPU | Memory |"
    )
    print("|---|--:|--:|--:|--:|--:|")
    for name, (without, with_it) in rows.items():
        wall, cpu = with_it.wall_s / without.wall_s, with_it.cpu_s / without.cpu_s
        print(
            f"| {name} | {without.wall_s:.1f} s | {with_it.wall_s:.1f} s | {wall:.2f} | {cpu:.2f}"
            f" | {with_it.memory_mib:.0f} MiB |"
        )


if __name__ == "__main__":
    main()

"""How often `grade --since` fails a harmless edit, and how often it catches more work, on busy cores."""

import os
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from contextlib import ExitStack, chdir
from pathlib import Path
from unittest.mock import patch

import judge
from judge.timing import turns

# Each has its number of steps, and a source in which WORK stands for that.
SOLUTIONS = {
    "loop.cpp": (
        90_000_000,
        """#include <cstdio>
int main() { long x = 1; for (long i = 0; i < WORK; i++) x = x * 3 % 998244353;
printf("%d\\n", x > 0); } //""",
    ),
    "loop.py": (
        5_500_000,
        """def main(x):
    for _ in range(WORK):
        x = x * 3 % 998244353
    print(int(x > 0))
main(1) #""",
    ),
    "Loop.java": (
        90_000_000,
        """class Loop { public static void main(String[] args) {
long x = 1; for (int i = 0; i < WORK; i++) x = x * 3 % 998244353;
System.out.println(x > 0 ? 1 : 0); } } //""",
    ),
    "memory.cpp": (
        18_000_000,
        """#include <cstdio>
unsigned table[25000000], x = 1;
int main() { for (long i = 0; i < WORK; i++) table[(x = x * 1664525 + 1013904223) % 25000000]++;
printf("%d\\n", table[5] < 99); } //""",
    ),
}
BUSY = "import os, sys\nwhile os.getppid() == int(sys.argv[1]): sum(range(10**6))"


def trial(name: str, counts: dict[float, int], allowed: str) -> None:
    work, source = SOLUTIONS[name]
    Path("problem").mkdir()
    Path("problem/1.in").write_text("1\n")
    Path("problem/1.out").write_text("1\n")
    Path(name).write_text(source.replace("WORK", str(work)))
    for words in ("init -q", "add .", "-c user.name=s01 -c user.email=s01@example.org commit -qm First"):
        subprocess.run(["git", *words.split()], check=True)
    for factor, count in counts.items():
        failed = 0
        with judge.Judge() as lasting, patch.object(turns, "judge_case", wraps=turns.judge_case) as runs:
            for edit in range(count):
                Path(name).write_text(f"{source.replace('WORK', str(int(work * factor)))} edit {edit}\n")
                batch = lasting.grade(name, problem="problem", since="HEAD", max_slowdown=allowed)
                assert batch.results[0].passed and not batch.notes
                failed += not batch.passed
        if count:
            print(
                f"{name} ({batch.results[0].time_s:.2f} s), {factor - 1:.0%} more work: "
                f"{failed} of {count} fail, with {runs.call_count / count:.1f} timed runs each",
                flush=True,
            )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("solutions", nargs="*", default=list(SOLUTIONS))
    parser.add_argument("--harmless", type=int, default=200)
    parser.add_argument("--slower", type=int, default=20)
    parser.add_argument("--max-slowdown", default="5%")
    parser.add_argument("--busy", type=int, default=os.cpu_count(), help="processes that keep the cores busy")
    options = parser.parse_args()
    with ExitStack() as stack:
        for _ in range(options.busy):
            stack.callback(subprocess.Popen([sys.executable, "-c", BUSY, str(os.getpid())]).kill)
        for name in options.solutions:
            with tempfile.TemporaryDirectory() as folder, chdir(folder):
                trial(name, {1: options.harmless, 1.12: options.slower}, options.max_slowdown)


if __name__ == "__main__":
    main()

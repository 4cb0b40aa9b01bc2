"""Time formula1's reference against GGCount on open boards: python benchmarks/open_boards.py GGCOUNT

GGCOUNT is the path of a built ggcount_multi, from https://github.com/kunisura/GGCount. It runs on two
threads, and the reference on one. A ratio above 1 means that the reference is faster.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from references import ENVIRONMENT, PROBLEMS

THREADS = 2
MAXRSS_IN_MIB = 2**20 if sys.platform == "darwin" else 2**10


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    mebibytes: float
    answer: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} s of CPU), {self.mebibytes:.0f} MiB"


def measure(command: Sequence[str | Path], text: str = "") -> Run:
    environment = ENVIRONMENT | {"OMP_NUM_THREADS": str(THREADS)}
    with tempfile.TemporaryFile("w+") as board, tempfile.TemporaryFile("w+") as output:
        board.write(text)
        board.seek(0)
        start = time.perf_counter()
        with subprocess.Popen(command, stdin=board, stdout=output, env=environment) as process:
            # Only wait4 gives the peak memory of one child.
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            sys.exit(f"{' '.join(map(str, command))} ended with status {os.waitstatus_to_exitcode(status)}")
        output.seek(0)
        answer = output.read().strip()
    return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / MAXRSS_IN_MIB, answer)


def compare(ggcount: str, side: int, repeats: int) -> None:
    """Print one row. The programs take turns, so that noise falls on both alike."""
    board = f"{side} {side}\n" + ("." * side + "\n") * side
    their_runs, our_runs = [], []
    for _ in range(repeats):
        # GGCount's size counts the edges along a side, not the points.
        their_runs.append(measure([ggcount, "-q", "-c", "-h", str(side - 1)]))
        our_runs.append(measure([sys.executable, PROBLEMS / "formula1" / "reference.py"], board))
        answers = {run.answer for run in their_runs + our_runs}
        if len(answers) > 1:
            sys.exit(f"GGCount and the reference disagree on {side} x {side}: {sorted(answers)}")
    theirs = min(their_runs, key=lambda run: run.seconds)
    ours = min(our_runs, key=lambda run: run.seconds)
    print(f"| {side} x {side} | {theirs} | {ours} | {theirs.seconds / ours.seconds:.2f}x |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ggcount", metavar="GGCOUNT", type=os.path.abspath)
    parser.add_argument("--sides", type=int, nargs="+", choices=range(4, 19), default=[16, 18], metavar="N")
    parser.add_argument("--repeats", type=int, default=3, help="the best of this many runs counts")
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    if not shutil.which(options.ggcount):
        parser.error(f"{options.ggcount} is not a program: give the path of a built ggcount_multi")

    print(f"| Open board | GGCount, {THREADS} threads | Reference | Ratio |\n" + "|---" * 4 + "|")
    for side in options.sides:
        compare(options.ggcount, side, options.repeats)


if __name__ == "__main__":
    main()

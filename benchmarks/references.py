"""Time the references against outside C++ solutions: python benchmarks/references.py FOLDER

FOLDER holds formula1*.cpp, eat_trees*.cpp, circle*.cpp and bzoj3753*.cpp, which are built with g++ -O2.
Where a problem has several, the fastest counts. A ratio above 1 means that the reference is faster.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

PROBLEMS = Path(__file__).resolve().parents[1] / "problems"
# For each problem: its largest case, and the generator's options for a board of that size with obstacles.
INPUTS = {
    "formula1": ("open-12x12", "--size 12 12 --scatter 0 --blocked"),
    "eat_trees": ("worst-full", "--size 11 11 --boards 10 --scatter 0 --blocked"),
    "circle": ("worst-open", "--size 20 12 --swapped 0 --marked"),
    "bzoj3753": ("random-12", "--size 10 10 --largest 1000000 --scatter 0 --marked"),
}
OBSTACLE_PERCENTS = 3, 10
# As the judge runs a program, and with Python's own defaults for caching and buffering.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")} | {
    "PYTHONPATH": str(PROBLEMS / "lib"),
    "OPENBLAS_NUM_THREADS": "1",
}
WITHOUT_IMPORTS = """
import runpy, sys, time
program = runpy.run_path(sys.argv[1])
start = time.perf_counter()
program["run"](program["solve"])
print(time.perf_counter() - start)
"""


def timed(command: Sequence[str | Path], text: str = "") -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT, check=True)
    return time.perf_counter() - start, done.stdout


def build(sources: list[Path], folder: Path) -> list[Path]:
    for source in sources:
        subprocess.run(["g++", "-O2", "-w", source, "-o", folder / source.stem], check=True)
    return [folder / source.stem for source in sources]


def compare(problem: str, label: str, text: str, baselines: list[Path], repeats: int) -> None:
    """Print one row. The programs take turns, so that noise falls on all alike."""
    reference = PROBLEMS / problem / "reference.py"
    theirs = whole = solving = float("inf")
    for _ in range(repeats):
        seconds, answer = timed([sys.executable, reference], text)
        whole = min(whole, seconds)
        solving = min(
            solving, float(timed([sys.executable, "-c", WITHOUT_IMPORTS, reference], text)[1].split()[-1])
        )
        for baseline in baselines:
            seconds, other_answer = timed([baseline], text)
            if other_answer.split() != answer.split():
                sys.exit(f"{baseline.name} and the reference disagree on the {label} input")
            theirs = min(theirs, seconds)
    print(
        f"| {problem} | {label} | {theirs * 1000:.0f} ms | {whole * 1000:.0f} ms | {theirs / whole:.2f}x"
        f" | {solving * 1000:.1f} ms | {theirs / solving:.1f}x |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--repeats", type=int, default=9, help="the best of this many runs counts")
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    sources = {problem: sorted(options.folder.glob(f"{problem}*.cpp")) for problem in INPUTS}
    if missing := [f"{problem}*.cpp" for problem in INPUTS if not sources[problem]]:
        parser.error(f"{options.folder} has no {', '.join(missing)}")

    print("| Problem | Input | C++ | Reference | Ratio | Without imports | Ratio |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for problem, (case, generator_options) in INPUTS.items():
            baselines = build(sources[problem], Path(scratch))
            text = (PROBLEMS / problem / "cases" / f"{case}.in").read_text()
            compare(problem, "largest", text, baselines, options.repeats)
            for percent in OBSTACLE_PERCENTS:
                arguments = f"1 {generator_options} {percent}".split()
                _, text = timed([sys.executable, PROBLEMS / problem / "generator.py", *arguments])
                compare(problem, f"random, {percent}% obstacles", text, baselines, options.repeats)


if __name__ == "__main__":
    main()

"""Rounds a second of `judge stress`, against a shell loop of generator, reference, solution and diff.

Both sides run the same Python programs on the same inputs, and are timed from start to end.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from judge.authoring.stress.search import size_of_round

ROOT = Path(__file__).resolve().parents[1]
SEED = 1
SUM = {
    "generator.py": (
        "import random, sys\nrandom.seed(int(sys.argv[1]))\n"
        "print(random.randint(1, 10**9), random.randint(1, 10**9))\n"
    ),
    "reference.py": "a, b = map(int, input().split())\nprint(a + b)\n",
    "solution.py": "print(sum(map(int, input().split())))\n",
}


class Work(NamedTuple):
    name: str
    problem: Path
    solution: Path
    rounds: int
    library: str = ""


def seconds(command: list[str], folder: Path, library: str = "") -> float:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    environment |= {"PYTHONPATH": library} if library else {}
    environment["JUDGE_CACHE_DIR"] = str(folder / "cache")
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def shell_loop(work: Work) -> list[str]:
    generator, reference, solution = (
        shlex.join([sys.executable, str(path)])
        for path in (work.problem / "generator.py", work.problem / "reference.py", work.solution)
    )
    sizes = " ".join(str(size_of_round(number, work.rounds)) for number in range(work.rounds))
    script = f"""
        set -e
        seed={SEED}
        for size in {sizes}; do
            JUDGE_SIZE=$size {generator} $seed > input
            {reference} < input > expected
            {solution} < input > got
            diff expected got
            seed=$((seed + 1))
        done
    """
    return ["sh", "-c", script]


def judge_stress(work: Work, rounds: int, *more: str) -> list[str]:
    settings = ["--generator", work.problem / "generator.py", "--runs", rounds, "--seed", SEED, *more]
    return [sys.executable, "-m", "judge", "stress", *map(str, [work.problem, work.solution, *settings])]


def main() -> None:
    print(f"{'rounds a second':<16}{'shell':>8}{'judge':>10}{'ratio':>7}{'one job':>10}{'ratio':>7}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "sum").mkdir()
        for file, text in SUM.items():
            (folder / "sum" / file).write_text(text)
        problems = ROOT / "problems"
        for work in (
            Work("a + b", folder / "sum", folder / "sum/solution.py", 1000),
            Work("formula1", problems / "formula1", ROOT / "solutions/my.py", 200, str(problems / "lib")),
        ):
            seconds(judge_stress(work, 1), folder)
            shell = work.rounds / seconds(shell_loop(work), folder, work.library)
            ours, alone = (
                work.rounds / seconds(judge_stress(work, work.rounds, *jobs), folder)
                for jobs in ((), ("-j", "1"))
            )
            figures = "".join(f"{rate:>10.1f}{rate / shell:>7.1f}" for rate in (ours, alone))
            print(f"{work.name:<16}{shell:>8.1f}{figures}")


if __name__ == "__main__":
    main()

"""What one `judge.Judge` holds, over many calls from two threads: python benchmarks/lasting.py [CALLS]

Each call has a new program. They pass, fail, crash, do not compile or are missing, in turn.
"""

import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil
from workloads import ADD_PY, Bench

import judge

KINDS = [(ADD_PY, "AC"), ("print(0)", "WA"), ("1 / 0", "RE"), ("(", "CE"), ("", "missing")]
ROWS = 10


def call(bench: Bench, lasting: judge.Judge, number: int) -> None:
    code, expected = KINDS[number % len(KINDS)]
    path = bench.folder / f"s/{number}.py"
    if code:
        bench.write(f"s/{number}.py", f"# {number}\n{code}")
    try:
        verdict = lasting.run(bench.folder / "p", path).verdict
    except judge.JudgeError:
        verdict = "missing"
    assert verdict == expected, (number, verdict)
    path.unlink(missing_ok=True)


def main() -> None:
    step = (int(sys.argv[1]) if sys.argv[1:] else 10_000) // ROWS
    print("| Calls | Own memory | Its processes' memory | Descriptors | Processes |\n|--:|--:|--:|--:|--:|")
    with (
        tempfile.TemporaryDirectory() as folder,
        judge.Judge(jobs=2) as lasting,
        ThreadPoolExecutor(2) as threads,
    ):
        os.environ["JUDGE_CACHE_DIR"] = f"{folder}/cache"
        bench = Bench(Path(folder))
        bench.sums("p", 2)
        for start in range(0, ROWS * step, step):
            list(threads.map(partial(call, bench, lasting), range(start, start + step)))
            family = [psutil.Process(), *psutil.Process().children(recursive=True)]
            own, *others = (process.memory_info().rss / 2**20 for process in family)
            files = sum(process.num_fds() for process in family)
            print(
                f"| {start + step:,} | {own:.1f} MiB | {sum(others):.1f} MiB | {files} | {len(others)} |",
                flush=True,
            )


if __name__ == "__main__":
    main()

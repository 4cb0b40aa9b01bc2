"""What looking for a cause costs: a passing run, the wait for a verdict, and the wait for the cause.

Give the `judge` command of an earlier release to compare with that. Otherwise --no-explain stands in for it.
Before each run that fails the source changes, so that only the precompiled headers are cached.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

from workloads import JUDGE, Bench

ROUNDS = 7
SOURCE = """#include <bits/stdc++.h>
using namespace std;
int main() {{
    vector<long long> v(2);
    for (auto &x : v) cin >> x;
    {body}
}}
// {edit}
"""
RIGHT = "cout << v[0] + v[1] << endl;"
FAULTS = {
    "index out of range": "cout << v[1] + v[2] << endl;",
    "signed overflow": "int a = v[0], b = v[1]; cout << a * b << endl;",
    "uninitialised value": "long long s; for (auto x : v) s += x / 2; cout << s << endl;",
    "endless loop": "for (volatile unsigned i = 0;; i = i + 1) v[i % 2] ^= i;",
    "logic alone": "cout << v[0] - v[1] << endl;",
}
_edits = count()


def moments(bench: Bench, command: list[str], body: str) -> dict[str, float]:
    """Returns the seconds until the verdict is shown, and from then until the command ends."""
    bench.write("a.cpp", SOURCE.format(body=body, edit=next(_edits)))
    start, verdict = time.perf_counter(), 0.0
    with subprocess.Popen(command, cwd=bench.folder, env=bench.environment, stdout=subprocess.PIPE) as run:
        assert run.stdout
        for line in run.stdout:
            if line.startswith("✗".encode()):
                verdict = time.perf_counter()
    if not verdict:
        sys.exit(f"{command} showed no failure")
    return {"verdict": verdict - start, "rest": time.perf_counter() - verdict}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        arguments = ["run", bench.sums("sums", 10), "a.cpp", "--time-limit", "1s", "-x"]
        now = [JUDGE, *arguments]
        before = [sys.argv[1], *arguments] if sys.argv[1:] else [*now, "--no-explain"]

        bench.write("a.cpp", SOURCE.format(body=RIGHT, edit=""))
        for command in (before, now):
            bench.run(command)
            bench.wait_for_background()
        passing = bench.medians({"before": before, "now": now}, 5 * ROUNDS)
        print(f"A passing run: {passing['now']:.3f} s, {passing['now'] / passing['before']:.2f} of before\n")

        print("| Fault | Verdict after | Of before | Cause after a further |\n|---|--:|--:|--:|")
        for fault, body in FAULTS.items():
            # One header is precompiled at a time, and a search may want several.
            for _ in range(3):
                moments(bench, now, body)
                bench.wait_for_background()
            rounds = [(moments(bench, before, body), moments(bench, now, body)) for _ in range(ROUNDS)]
            earlier = statistics.median(old["verdict"] for old, _ in rounds)
            verdict = statistics.median(new["verdict"] for _, new in rounds)
            rest = statistics.median(new["rest"] for _, new in rounds)
            print(f"| {fault} | {verdict:.2f} s | {verdict / earlier:.2f} | {rest:.2f} s |", flush=True)


if __name__ == "__main__":
    main()

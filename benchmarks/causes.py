"""What looking for a cause costs: a passing run, the wait for a verdict, and the wait for the cause.

Before each run that fails the source changes, so that only the precompiled headers are cached.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

from workloads import JUDGE, Bench

SOURCE = """#include <bits/stdc++.h>
using namespace std;
int main() {{
    vector<long long> v(2);
    for (auto &x : v) cin >> x;
    {work}
    {body}
}}
// {edit}
"""
SOLUTIONS = {
    "short": "",
    "templates": """
    sort(v.begin(), v.end());
    map<long long, int> seen;
    for (auto x : v) seen[x]++;
    vector<vector<pair<int, long long>>> edges(3);
    edges[0].push_back({1, v[0]});
    edges[1].push_back({2, v[1]});
    vector<long long> best(3, LLONG_MAX);
    priority_queue<pair<long long, int>, vector<pair<long long, int>>, greater<>> queue;
    for (queue.push({best[0] = 0, 0}); !queue.empty();) {
        auto [cost, from] = queue.top();
        queue.pop();
        for (auto [to, length] : edges[from])
            if (cost + length < best[to]) queue.push({best[to] = cost + length, to});
    }
    v[1] = best[2] - best[1];
    """,
}
RIGHT = "cout << v[0] + v[1] << endl;"
# Each has its code, and the title of the cause that must be shown.
FAULTS = {
    "index": ("cout << v[1] + v[2] << endl;", "An index out of range"),
    "overflow": ("int a = v[0], b = v[1]; cout << a * b << endl;", "An integer overflow"),
    "uninitialised": (
        "long long s; for (auto x : v) s += x / 2; cout << s << endl;",
        "An uninitialised value",
    ),
    "endless": ("for (volatile unsigned i = 0;; i = i + 1) v[i % 2] ^= i;", "Where the time goes"),
    "logic": ("cout << v[0] - v[1] << endl;", ""),
}


def moments(bench: Bench, command: list[str], work: str, body: str, title: str) -> dict[str, float]:
    """Returns the seconds until the verdict is shown, and from then until the command ends."""
    bench.write("a.cpp", SOURCE.format(work=work, body=body, edit=time.time_ns()))
    start, verdict, cause = time.perf_counter(), 0.0, ""
    with subprocess.Popen(command, cwd=bench.folder, env=bench.environment, stdout=subprocess.PIPE) as run:
        assert run.stdout
        for line in map(bytes.decode, run.stdout):
            if line.startswith("✗"):
                verdict = time.perf_counter()
            elif line.startswith("Cause: "):
                cause = line.removeprefix("Cause: ").partition(" · ")[0]
    if not verdict or cause != title:
        sys.exit(f"{command} did not fail with the cause '{title}'")
    return {"verdict": verdict - start, "rest": time.perf_counter() - verdict}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("earlier", nargs="?", help="the judge of an earlier release (default: --no-explain)")
    parser.add_argument("--rows", nargs="+", choices=["passing", *FAULTS], default=["passing", *FAULTS])
    parser.add_argument("--solutions", nargs="+", choices=SOLUTIONS, default=SOLUTIONS)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the headers for the next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        if options.cache:
            options.cache.mkdir(exist_ok=True)
            (bench.folder / "home/.cache").symlink_to(options.cache.resolve())
        arguments = ["run", bench.sums("sums", 3), "a.cpp", "--time-limit", "1s"]
        now = [JUDGE, *arguments]
        before = [options.earlier, *arguments] if options.earlier else [*now, "--no-explain"]

        bench.write("a.cpp", SOURCE.format(work="", body=RIGHT, edit=""))
        for command in (before, now):
            bench.run(command)
        if "passing" in options.rows:
            passing = bench.medians({"before": before, "now": now}, 5 * options.rounds)
            print(
                f"A passing run: {passing['now']:.3f} s, {passing['now'] / passing['before']:.2f} of before\n"
            )

        print(
            "| Solution | Fault | Verdict after | Of before | Cause after a further |\n|---|---|--:|--:|--:|"
        )
        for solution in options.solutions:
            for fault in [row for row in options.rows if row in FAULTS]:
                work, (body, title) = SOLUTIONS[solution], FAULTS[fault]
                for _ in range(2):  # The second build that lacks a header makes it.
                    moments(bench, now, work, body, title)
                old, new = [], []
                for _ in range(options.rounds):
                    old.append(moments(bench, before, work, body, ""))
                    new.append(moments(bench, now, work, body, title))
                earlier = statistics.median(each["verdict"] for each in old)
                verdict = statistics.median(each["verdict"] for each in new)
                rest = statistics.median(each["rest"] for each in new)
                print(
                    f"| {solution} | {fault} | {verdict:.2f} s | {verdict / earlier:.2f} | {rest:.2f} s |",
                    flush=True,
                )


if __name__ == "__main__":
    main()

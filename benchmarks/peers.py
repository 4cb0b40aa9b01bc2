"""The whole command beside oj, competitive-verifier and a bare shell loop: python benchmarks/peers.py

The peers are installed from PyPI, each in a venv of its own. A ratio above 1 means that judge is faster.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
import time
import venv
from collections.abc import Callable
from itertools import count
from pathlib import Path

from workloads import ADD_CPP, ADD_PY, FLOATS_CPP, JUDGE, Bench, Command

from judge.sandbox.machine import usable_cores

PEERS = {"oj": ["online-judge-tools", "setuptools<80"], "competitive-verifier": ["competitive-verifier"]}


class Table:
    def __init__(self, bench: Bench, venvs: Path, rounds: int, only: str) -> None:
        self.bench = bench
        self._rounds = rounds
        self._only = only
        for name, packages in PEERS.items():
            if not (venvs / name / "bin" / name).exists():
                venv.create(venvs / name, with_pip=True)
                subprocess.run([venvs / name / "bin/pip", "install", "-q", *packages], check=True)
        self._oj, self._verifier = (str(venvs / name / "bin" / name) for name in PEERS)
        # Or oj would ask PyPI for a newer version at every start.
        checked = {"time": int(time.time()), "version": "0"}
        notes = dict.fromkeys(("online-judge-tools", "online-judge-api-client"), checked)
        bench.write("home/.cache/online-judge-tools/pypi.json", json.dumps(notes))
        print("| Work | judge | oj | competitive-verifier | Shell loop | Against the faster peer | Target |")
        print("|---|--:|--:|--:|--:|--:|--:|")

    def peers(
        self, program: str, cases: str, jobs: int = 1, error: float | None = None
    ) -> dict[str, Command]:
        check = {"type": "local", "input": str(self.bench.folder / cases), "command": program.split()}
        check_file = self.bench.write(
            f"{cases}-{len(program)}.json",
            json.dumps(
                {"files": {"add.cpp": {"verification": [check | {"tle": 5, "mle": 512, "error": error}]}}}
            ),
        )
        options = f"{f'-j {jobs}' * (jobs > 1)} {f'-e {error}' * bool(error)}".split()
        compare = "cat >/dev/null" if error else 'cmp -s - "${case%.in}.out"'
        return {
            "oj": [self._oj, "t", "-c", program, "-d", cases, "-t", "5", "--mle", "512", *options],
            "verifier": [self._verifier, "verify", "--check-error", "--verify-json", check_file],
            "loop": [
                "sh",
                "-c",
                f'for case in {cases}/*.in; do {program} <"$case" | {compare} || exit; done',
            ],
        }

    def row(
        self,
        work: str,
        target: float,
        commands: dict[str, Command],
        before: Callable[[], object] = int,
        once: bool = False,
    ) -> None:
        if self._only not in work:
            return
        times = self.bench.medians(commands, 0 if once else self._rounds, before)
        ratio = min(times["oj"], times.get("verifier", times["oj"])) / times["judge"]
        figures = (
            f"{times[name]:.3f} s" if name in times else "" for name in ("judge", "oj", "verifier", "loop")
        )
        print(f"| {work} | {' | '.join(figures)} | {ratio:.1f}x | {target}x |", flush=True)


def measure(table: Table) -> None:
    bench, cores = table.bench, usable_cores()
    add = bench.built("add", ADD_CPP)
    python = f"python3 {bench.write('add.py', ADD_PY)}"
    one, many = bench.sums("one", 1), bench.sums("many", 200)

    def judge(*args: str) -> dict[str, Command]:
        return {"judge": [JUDGE, "run", *args]}

    table.row("1 tiny case, C++", 2, judge(one, "add.cpp") | table.peers(add, one))
    table.row("200 tiny cases, C++, one job", 2, judge(many, "add.cpp", "-j1") | table.peers(add, many))
    table.row("200 tiny cases, C++, all cores", 3, judge(many, "add.cpp") | table.peers(add, many, cores))
    table.row(
        "200 tiny cases, Python, all cores", 5, judge(many, "add.py") | table.peers(python, many, cores)
    )

    solver = bench.integers("large", "\n")
    table.row("50 MB of output", 2.5, judge("large", f"{solver}.cpp") | table.peers(solver, "large"))

    bench.write("floats/1.in", "1000000\n")
    bench.write("floats/1.out", "".join(f"{number / 7:.7f}\n" for number in range(1, 10**6 + 1)))
    commands = table.peers(bench.built("real", FLOATS_CPP), "floats", error=1e-6)
    table.row(
        "A million floats within 1e-6", 2, judge("floats", "real.cpp", "--checker=float:1e-6") | commands
    )

    edits = count()

    def edit() -> None:
        bench.write("edited.cpp", ADD_CPP.replace("iostream", "bits/stdc++.h") + f"// {next(edits)}\n")
        # The precompiled header is built once, behind the first run.
        deadline = time.monotonic() + 60
        headers = bench.folder / "home/.cache/judge/headers"
        while list(headers.glob("draft-*")) and time.monotonic() < deadline:
            time.sleep(0.1)

    build = "g++ -O2 -o edited edited.cpp && "
    peers = table.peers("./edited", one)
    commands = {
        "oj": ["sh", "-c", build + " ".join(map(str, peers["oj"]))],
        "loop": ["sh", "-c", f"{build}{peers['loop'][2]}"],
    }
    table.row("Edit a `bits/stdc++.h` solution and run it", 2.5, judge(one, "edited.cpp") | commands, edit)

    fifty = bench.sums("problems/fifty", 50)
    students = bench.students("class", 200, "fifty")
    each = f"for solution in {students}/*/*.py; do %s || exit; done"
    commands = {
        "judge": [JUDGE, "grade", students],
        "oj": [
            "sh",
            "-c",
            each % f'{peers["oj"][0]} t -c "python3 $solution" -d {fifty} -t 5 --mle 512 -j {cores}',
        ],
    }

    def forget() -> None:
        shutil.rmtree(bench.folder / "home/.cache/judge", ignore_errors=True)

    table.row("`judge grade`, 200 Python submissions of 50 cases", 5, commands, forget, once=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--venvs", type=Path, help="where to keep the peers between runs")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--only", default="", help="the rows with this in their name")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        venvs = (options.venvs or Path(folder, "venvs")).resolve()
        measure(Table(Bench(Path(folder)), venvs, options.rounds, options.only))


if __name__ == "__main__":
    main()

"""Timing judge beside its peers, which are installed from PyPI, each in a venv of its own."""

import argparse
import json
import subprocess
import tempfile
import time
import venv
from collections.abc import Callable
from pathlib import Path

from workloads import Bench, Command

PEERS = {"oj": ["online-judge-tools", "setuptools<80"], "competitive-verifier": ["competitive-verifier"]}
COLUMNS = {"judge": "judge", "oj": "oj", "verifier": "competitive-verifier", "loop": "Shell loop"}


class Table:
    def __init__(self, bench: Bench, venvs: Path, rounds: int, only: str) -> None:
        self.bench = bench
        self.only = only
        self._rounds = rounds
        for name, packages in PEERS.items():
            if not (venvs / name / "bin" / name).exists():
                venv.create(venvs / name, with_pip=True)
                subprocess.run([venvs / name / "bin/pip", "install", "-q", *packages], check=True)
        self.oj, self._verifier = (str(venvs / name / "bin" / name) for name in PEERS)
        # Without these notes, oj would ask PyPI for a newer version at every start.
        checked = {"time": int(time.time()), "version": "0"}
        notes = dict.fromkeys(("online-judge-tools", "online-judge-api-client"), checked)
        bench.write("home/.cache/online-judge-tools/pypi.json", json.dumps(notes))
        print(f"| Work | {' | '.join(COLUMNS.values())} | Faster peer / judge |")
        print("|---|--:|--:|--:|--:|--:|")

    def peers(
        self, program: str, cases: str, jobs: int = 1, error: float | None = None
    ) -> dict[str, Command]:
        check = {"type": "local", "input": str(self.bench.folder / cases), "command": program.split()}
        check |= {"tle": 5, "mle": 512, "error": error}
        document = json.dumps({"files": {"add.cpp": {"verification": [check]}}})
        check_file = self.bench.write(f"{cases}-{len(program)}.json", document)
        oj = [self.oj, "t", "-c", program, "-d", cases, "-t", "5", "--mle", "512"]
        if jobs > 1:
            oj += ["-j", str(jobs)]
        if error:
            oj += ["-e", str(error)]
        compare = "cat >/dev/null" if error else 'cmp -s - "${case%.in}.out"'
        return {
            "oj": oj,
            "verifier": [self._verifier, "verify", "--check-error", "--verify-json", check_file],
            "loop": [
                "sh",
                "-c",
                f'for case in {cases}/*.in; do {program} <"$case" | {compare} || exit; done',
            ],
        }

    def row(
        self, work: str, commands: dict[str, Command], before: Callable[[], object] = int, once: bool = False
    ) -> None:
        if self.only not in work:
            return
        times = self.bench.medians(commands, 0 if once else self._rounds, before)
        ratio = min(times["oj"], times.get("verifier", times["oj"])) / times["judge"]
        figures = (f"{times[name]:.3f} s" if name in times else "" for name in COLUMNS)
        print(f"| {work} | {' | '.join(figures)} | {ratio:.2f}x |", flush=True)


def main(measure: Callable[[Table], None], description: str | None, rounds: int) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--venvs", type=Path, help="where to keep the peers between runs")
    parser.add_argument("--rounds", type=int, default=rounds)
    parser.add_argument("--only", default="", help="the rows with this in their name")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        venvs = (options.venvs or Path(folder, "venvs")).resolve()
        measure(Table(Bench(Path(folder)), venvs, options.rounds, options.only))

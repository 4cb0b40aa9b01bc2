"""A real lab, beside a loop of gcc and oj: python benchmarks/lab.py FOLDER [--lab lab02]

FOLDER is a checkout of https://github.com/pmorvalho/C-Pack-IPAs (Orvalho, Janota and Manquinho). Each
student's last attempt at each exercise of year 3 is built and run once, from an empty cache.
"""

import argparse
import shlex
import shutil
import tempfile
from pathlib import Path

from comparison import Table
from workloads import JUDGE, Bench

from judge.sandbox.machine import usable_cores


def lay_out(bench: Bench, checkout: Path, lab: str) -> int:
    """Returns the number of hand-ins."""
    for exercise in sorted((checkout / "all_submissions/year-3" / lab).iterdir()):
        shutil.copytree(checkout / "tests" / lab / exercise.name, bench.folder / "problems" / exercise.name)
        for student in exercise.iterdir():
            hand_in = bench.folder / "class" / student.name / f"{exercise.name}.c"
            hand_in.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(max(student.glob("*/*.c")), hand_in)
    return len(list(bench.folder.glob("class/*/*.c")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", metavar="FOLDER", type=Path)
    parser.add_argument("--lab", default="lab02")
    parser.add_argument("--venvs", type=Path, help="where to keep the peers between runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        count = lay_out(bench, options.checkout, options.lab)
        table = Table(bench, (options.venvs or Path(folder, "venvs")).resolve(), 0, "")
        cases = '"problems/$(basename "$0" .c)"'
        each = f'gcc -O2 -o "$0.out" "$0" -lm && {table.oj} t -c "$0.out" -d {cases} -t 2 --mle 256'
        # Status 1, and 123 from xargs, only say that a submission failed.
        judge = f"{JUDGE} grade class; [ $? = 1 ]"
        peer = f"ls class/*/*.c | xargs -n1 -P{usable_cores()} sh -c {shlex.quote(each)}; [ $? = 123 ]"
        commands = {"judge": ["sh", "-c", judge], "oj": ["sh", "-c", peer]}
        table.row(f"{count} hand-ins in C", commands, once=True)


if __name__ == "__main__":
    main()

"""The mutants of formula1 that `harden` tries in a minute: python benchmarks/mutants.py EARLIER_JUDGE

Both commands get the same problem and seed, and an empty cache.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from workloads import JUDGE, Bench


def tally(command: str) -> dict[str, int]:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        shutil.copytree(Path(__file__).resolve().parents[1] / "problems", bench.folder / "problems")
        # Status 1 only says that it found cases to add.
        harden = f"{command} harden formula1 --check --seed 1 --time 60 --json out.json; [ $? -le 1 ]"
        bench.run(["sh", "-c", harden])
        return json.loads((bench.folder / "out.json").read_text())["mutants"]


def main() -> None:
    now, earlier = tally(JUDGE), tally(str(Path(sys.argv[1]).absolute()))
    figures = [f"{each['tried']} of {each['tried'] + each['untried']}" for each in (now, earlier)]
    print("| Work | judge | Earlier | judge / earlier |\n|---|--:|--:|--:|")
    print(f"| Mutants tried in a minute | {' | '.join(figures)} | {now['tried'] / earlier['tried']:.2f}x |")


if __name__ == "__main__":
    main()

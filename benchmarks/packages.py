"""`judge verify` on an ICPC package beside problemtools' `verifyproblem`, when both have run once before.

Usage: python benchmarks/packages.py PACKAGE VERIFYPROBLEM [--runs N] [--jobs N]

Both check the config, the validators, the data and the submissions, with the same number of jobs. They
work on a copy that holds only the submissions which both can run on this machine.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from judge.formats.loading import load_problem

PARTS = ("config", "validators", "data", "submissions")


def timed(command: list[str]) -> tuple[float, subprocess.CompletedProcess[str]]:
    start = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return time.perf_counter() - start, done


def keep_only(package: Path, names: set[str]) -> None:
    for path in sorted(package.glob("submissions/*/*")):
        if path.relative_to(package).as_posix() not in names:
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path)
    parser.add_argument("verifyproblem")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--jobs", default=str(os.cpu_count()))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["JUDGE_CACHE_DIR"] = f"{scratch}/cache"
        package = Path(shutil.copytree(options.package, Path(scratch, options.package.resolve().name)))
        theirs = [options.verifyproblem, str(package), "-j", options.jobs, "-p", *PARTS]
        ours = [sys.executable, "-m", "judge", "verify", str(package), "-j", options.jobs]

        names = {known.name for known in load_problem(package).authoring.known_solutions}
        keep_only(package, names)
        unbuilt = re.findall(r"Compile error for (\S+/\S+)", timed(theirs)[1].stdout)
        names -= {f"submissions/{name}" for name in unbuilt}
        keep_only(package, names)
        first_run, _ = timed(ours)

        commands = {
            "verifyproblem": theirs,
            "judge verify": ours,
            "judge verify --no-cache": [*ours, "--no-cache"],
        }
        times: dict[str, list[float]] = {label: [] for label in commands}
        for _ in range(options.runs):
            for label, command in commands.items():
                seconds, done = timed(command)
                if done.returncode:
                    sys.exit(f"{label} ended with status {done.returncode}:\n{done.stdout}")
                times[label].append(seconds)
    medians = {label: statistics.median(each) for label, each in times.items()}
    medians["judge verify, first run"] = first_run
    print(f"{package.name}: {len(names)} submissions, {options.jobs} jobs, median of {options.runs}")
    for label, seconds in medians.items():
        print(f"{label:26}{seconds:8.2f} s{medians['verifyproblem'] / seconds:8.1f}x")


if __name__ == "__main__":
    main()

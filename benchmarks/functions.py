"""Each command beside its Python function, on a small and a large problem: python benchmarks/functions.py"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from workloads import JUDGE, Bench

# P stands for the problem. `listen` is left out, since it waits for a browser.
WORK = {
    "list": "list_problems()",
    "new out/copy --from P": "new('out/copy', original='P')",
    "show P": "show('P')",
    "run P P.py": "run('P', 'P.py')",
    "try P.py --input P.in": "try_input('P.py', open('P.in').read())",
    "time P P.py": "time('P', 'P.py')",
    "grade P.py --no-cache": "grade('P.py', cache=False)",
    "merge P.json": "merge('P.json')",
    "add out/P --random 10 --seed 1": "add('out/P', random=10, seed=1)",
    "verify P --no-cache": "verify('P', cache=False)",
    "generate P --check": "generate('P', check=True)",
    "stress P P.py --runs 40 --seed 1": "stress('P', 'P.py', runs=40, seed=1)",
    "harden out/P --time 5s --seed 1": "harden('out/P', time='5s', seed=1)",
    "export P out/package": "export('P', 'out/package')",
    "doctor": "doctor()",
}
LONGEST_LIST = {"small": 1000, "large": 200_000}


def make_problem(bench: Bench, name: str, longest: int) -> None:
    bench.run([JUDGE, "new", name])
    spec = bench.folder / "problems" / name / "problem.yaml"
    spec.write_text(spec.read_text().replace("1..1000", f"1..{longest}"))
    bench.run([JUDGE, "generate", name])
    bench.write(f"{name}.py", spec.with_name("reference.py").read_text())
    bench.write(f"{name}.in", max((path.read_text() for path in spec.parent.rglob("*.in")), key=len))
    bench.run([JUDGE, "grade", f"{name}.py", "--json", f"{name}.json"])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        for name, longest in LONGEST_LIST.items():
            make_problem(bench, name, longest)
        copy_problems = partial(bench.run, ["sh", "-c", "rm -rf out && cp -r problems out"])
        print("| Command | Small | By its function | Large | By its function |\n|---|--:|--:|--:|--:|")
        for words, call in WORK.items():
            commands = {}
            for name in LONGEST_LIST:
                commands[name] = [JUDGE, *words.replace("P", name).split()]
                code = f"import judge; judge.{call.replace('P', name)}"
                commands[f"{name} in Python"] = [sys.executable, "-c", code]
            times = bench.medians(commands, 1, before=copy_problems)
            print(f"| `{words.split()[0]}` |", *(f"{each:.2f} s |" for each in times.values()), flush=True)


if __name__ == "__main__":
    main()

"""Each command and interface, on usual and on large inputs: python benchmarks/interfaces.py

Each time is also given as a multiple of the time that Python takes to start and do nothing.
"""

import sys
import tempfile
from pathlib import Path

from workloads import ADD_CPP, ADD_PY, JUDGE, Bench, Command

from judge.toolchain.languages import Languages

ROUNDS = 3


def lay_out(bench: Bench) -> dict[str, Command]:
    """Work whose name ends in WA is meant to fail."""
    bench.write("add.cpp", ADD_CPP)
    bench.write("s/many.py", ADD_PY)
    bench.write("zero.py", "print(0)")
    samples = {}
    for language in Languages().all:
        name = bench.write(f"{language.name}/add{language.endings[0]}", language.sample)
        samples[f"`run`, 1 case, {language.title}"] = [JUDGE, "run", "one", name, "--language", language.name]
    bench.sums("one", 1)
    many, huge = bench.sums("problems/many", 200), bench.sums("huge", 10_000)
    solver = bench.integers("line", " ") + ".cpp"
    bench.run(["sh", "-c", "cp -r line end && echo 5000000 4999999 > end/1.in"])
    bench.run(["sh", "-c", "cp -r line spaced && sed -i 's/0 /0  /g' spaced/1.out"])
    bench.run([JUDGE, "new", "mine"])
    bench.run(["cp", "problems/mine/reference.py", "mine.py"])
    bench.run([JUDGE, "export", "formula1", "exported/formula1"])
    reports = [word for kind in ("json", "junit", "csv", "html") for word in (f"--{kind}", f"report.{kind}")]
    api = f"import judge; assert judge.run({many!r}, 's/many.py').passed"
    calls = "import judge\nfor _ in range(1000): assert judge.run('one', 'add.cpp').passed"
    return {
        "`list`": [JUDGE, "list"],
        "`show formula1`": [JUDGE, "show", "formula1"],
        "`show`, 10,000 cases": [JUDGE, "show", huge],
        "`run formula1`, 2 samples": [
            JUDGE,
            "run",
            "formula1",
            Path(__file__).resolve().parents[1] / "solutions/formula1.cpp",
            "--case=sample-*",
        ],
        "`run`, an ICPC package, 2 samples": [
            JUDGE,
            "run",
            "exported/formula1",
            Path(__file__).resolve().parents[1] / "solutions/formula1.cpp",
            "--case=sample/*",
        ],
        **samples,
        "`try`, C++": ["sh", "-c", f"echo 1 2 | {JUDGE} try add.cpp"],
        "`run`, 200 cases, Python": [JUDGE, "run", many, "s/many.py"],
        "`judge.run()`, the same": [sys.executable, "-c", api],
        "1,000 calls of `judge.run()`, 1 case, C++": [sys.executable, "-c", calls],
        "`pytest --judge`, the same": [sys.executable, "-m", "pytest", "-q", "--judge", "s"],
        "`run`, 10,000 cases, C++": [JUDGE, "run", huge, "add.cpp"],
        "`run`, 200 cases and all four reports, WA": [JUDGE, "run", many, "zero.py", *reports],
        "`run`, one line of 50 MB": [JUDGE, "run", "line", solver],
        "`run`, the same with other spacing": [JUDGE, "run", "spaced", solver],
        "`run`, the same with the last number WA": [JUDGE, "run", "end", solver],
        "`verify`, a new problem": [JUDGE, "verify", "mine"],
        "`add --random 20`": [JUDGE, "add", "mine", "--random", "20"],
        "`stress`, 200 inputs": [JUDGE, "stress", "mine", "mine.py", "--runs", "200"],
        "`export`": ["sh", "-c", f"rm -rf out && {JUDGE} export mine out"],
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        commands = lay_out(bench)
        floor = bench.medians({"": [sys.executable, "-c", ""]}, 9)[""]
        print("| Work | Time | Times Python's own start |\n|---|--:|--:|")
        for name, command in commands.items():
            seconds = bench.medians({name: command}, ROUNDS, status=int(name.endswith("WA")))[name]
            print(f"| {name} | {seconds:.3f} s | {seconds / floor:.0f} |", flush=True)
        print(f"\nStarting Python takes {floor * 1000:.0f} ms.")
        sandbox_cost(bench)


def sandbox_cost(bench: Bench) -> None:
    """As the slope from 1 case to 1,000, so that what is paid once is left out."""
    sizes = {"one": 1, bench.sums("thousand", 1000): 1000}
    for label, flags in (("With the sandbox", []), ("With --no-sandbox", ["--no-sandbox"])):
        times = bench.medians(
            {name: [JUDGE, "run", name, "add.cpp", "-j1", *flags] for name in sizes}, ROUNDS
        )
        print(f"{label}, a case takes {(times['thousand'] - times['one']) / 999 * 1000:.2f} ms.")


if __name__ == "__main__":
    main()

"""An edited solution in each language, beside its usual compiler and oj: python benchmarks/languages.py

The solution is the language's sample, with a new comment in every round, on 20 cases.
"""

from functools import partial
from itertools import count

from comparison import Table, main
from workloads import JUDGE, Bench

from judge.sandbox.machine import usable_cores
from judge.toolchain.languages import Language, Languages

# For each language: the file, the peer's command to build it, and the one to run it.
STEPS = {
    "c": ("a.c", "gcc -O2 -o a a.c", "./a"),
    "cpp": ("a.cpp", "g++ -O2 -o a a.cpp", "./a"),
    "python": ("a.py", "true", "python3 a.py"),
    "pypy": ("a.py", "true", "pypy3 a.py"),
    "java": ("Sum.java", "javac Sum.java", "java Sum"),
    "kotlin": ("a.kt", "kotlinc a.kt -include-runtime -d a.jar", "java -jar a.jar"),
    "javascript": ("a.js", "true", "node a.js"),
    "rust": ("a.rs", "rustc -O a.rs", "./a"),
    "go": ("a.go", "go build -o a a.go", "./a"),
}


def edit(bench: Bench, language: Language, file: str, numbers: count) -> None:
    comment = "#" if file.endswith(".py") else "//"
    bench.write(file, f"{language.sample}{comment} {next(numbers)}\n")


def measure(table: Table) -> None:
    cases = table.bench.sums("twenty", 20)
    for name, (file, build, run) in STEPS.items():
        language = Languages().named(name)
        peer = f"{build} && {table.oj} t -c '{run}' -d {cases} -t 5 --mle 512 -j {usable_cores()}"
        commands = {"judge": [JUDGE, "run", cases, file, "--language", name], "oj": ["sh", "-c", peer]}
        table.row(language.title, commands, partial(edit, table.bench, language, file, count()))


if __name__ == "__main__":
    main(measure, __doc__, rounds=3)

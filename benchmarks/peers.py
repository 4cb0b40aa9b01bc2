"""The whole command beside oj, competitive-verifier and a bare shell loop: python benchmarks/peers.py

A ratio above 1 means that judge is faster.
"""

import shutil
from itertools import count

from comparison import Table, main
from workloads import ADD_CPP, ADD_PY, FLOATS_CPP, JUDGE, Command

from judge.sandbox.machine import usable_cores


def measure(table: Table) -> None:
    bench, cores = table.bench, usable_cores()
    add = bench.built("add", ADD_CPP)
    python = f"python3 {bench.write('add.py', ADD_PY)}"
    one, many = bench.sums("one", 1), bench.sums("many", 200)

    def judge(*args: str) -> dict[str, Command]:
        return {"judge": [JUDGE, "run", *args]}

    table.row("1 tiny case, C++", judge(one, "add.cpp") | table.peers(add, one))
    table.row("200 tiny cases, C++, one job", judge(many, "add.cpp", "-j1") | table.peers(add, many))
    table.row("200 tiny cases, C++, all cores", judge(many, "add.cpp") | table.peers(add, many, cores))
    table.row("200 tiny cases, Python, all cores", judge(many, "add.py") | table.peers(python, many, cores))

    solver = bench.integers("large", "\n")
    table.row("50 MB of output", judge("large", f"{solver}.cpp") | table.peers(solver, "large"))

    bench.write("floats/1.in", "1000000\n")
    bench.write("floats/1.out", "".join(f"{number / 7:.7f}\n" for number in range(1, 10**6 + 1)))
    commands = table.peers(bench.built("real", FLOATS_CPP), "floats", error=1e-6)
    table.row("A million floats within 1e-6", judge("floats", "real.cpp", "--checker=float:1e-6") | commands)

    edits = count()

    def edit() -> None:
        bench.write("edited.cpp", ADD_CPP.replace("iostream", "bits/stdc++.h") + f"// {next(edits)}\n")

    build = "g++ -O2 -o edited edited.cpp && "
    peers = table.peers("./edited", one)
    commands = {
        "oj": ["sh", "-c", build + " ".join(map(str, peers["oj"]))],
        "loop": ["sh", "-c", f"{build}{peers['loop'][2]}"],
    }
    table.row("Edit a `bits/stdc++.h` solution and run it", judge(one, "edited.cpp") | commands, edit)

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

    table.row("`judge grade`, 200 Python submissions of 50 cases", commands, forget, once=True)


if __name__ == "__main__":
    main(measure, __doc__, rounds=7)

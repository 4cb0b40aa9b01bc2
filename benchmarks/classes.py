"""The work that a teacher waits for, beside a loop of oj: python benchmarks/classes.py

The peer is `xargs -P` over the compiler and `oj t`, or `oj t -j` for one solution. Every submission is new
in every round, and no result is cached. A ratio above 1 means that judge is faster.
"""

import random
import shlex
import subprocess
import sys
from collections.abc import Callable
from itertools import count

from comparison import Table, main
from workloads import ADD_CPP, ADD_PY, JUDGE, Bench, Command

from judge.sandbox.machine import usable_cores

NUMBERS = count(1)
HEADERS = ("vector", "algorithm", "string", "map", "set", "cmath")
STUDENT_CPP = """using namespace std;
int main() {
    long numbers[2], student = NUMBER;
    cin >> numbers[0] >> numbers[1];
    if (numbers[0] == -student) return 1;
    cout << numbers[0] + numbers[1] << endl;
}
"""
ADD_JAVA = """import java.util.Scanner;
public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long sum = in.nextLong() + in.nextLong();
        if (sum != -NUMBER) System.out.println(sum);
    }
}
"""
NUMPY_CHECKER = """import sys
import numpy as np
got, wanted = (np.loadtxt(path) for path in sys.argv[2:4])
sys.exit(0 if np.allclose(got, wanted) else 1)
"""
OWN_SHARE = """import os, sys
from judge.cli import main
sys.stdout = open(os.devnull, "w")
status = main()
times = os.times()
print((times.user + times.system) / sum(times[:4]), file=sys.stderr)
sys.exit(status)
"""


def cpp_submission(student: int, number: int) -> str:
    """Each student has iostream and two more headers, in an order of their own."""
    dice = random.Random(number)
    headers = ["iostream", *dice.sample(HEADERS, 2)]
    return "".join(f"#include <{name}>\n" for name in headers) + STUDENT_CPP.replace("NUMBER", str(number))


def usual_cpp_submission(student: int, number: int) -> str:
    includes = "#include <iostream>\n#include <vector>\n#include <algorithm>\n"
    return includes + STUDENT_CPP.replace("NUMBER", str(number))


def java_submission(student: int, number: int) -> str:
    return ADD_JAVA.replace("NUMBER", str(number))


def python_submission(student: int, number: int) -> str:
    return f"# {number}\n" + ("while True: pass\n" if student in (2, 7) else ADD_PY)


def class_row(
    table: Table,
    work: str,
    students: int,
    file: str,
    write: Callable[[int, int], str],
    steps: tuple[str, str],
    earlier_classes: int = 1,
) -> None:
    """`steps` are the peer's command to build a submission in its folder, and the one to run it."""
    bench, folder = table.bench, file.rpartition(".")[2]
    cases = bench.folder / bench.sums("ten", 10)

    def hand_in() -> None:
        for student in range(students):
            bench.write(f"{folder}/s{student:02}/{file}", write(student, next(NUMBERS)))

    build, run = steps
    each = f'cd "$0" && {build} && {table.oj} t -c "{run}" -d {cases} -t 2 --mle 512'
    # Status 1, and 123 from xargs, only say that a submission failed.
    judge = f"{JUDGE} grade {folder} --problem ./ten --no-cache; [ $? = {int(folder == 'py')} ]"
    peer = f"ls -d {folder}/* | xargs -n1 -P{usable_cores()} sh -c {shlex.quote(each)}"
    peer += f"; [ $? = {123 if folder == 'py' else 0} ]"
    if table.only in work:
        for _ in range(earlier_classes - 1):
            hand_in()
            bench.run(["sh", "-c", judge])
    commands = {"judge": ["sh", "-c", judge], "oj": ["sh", "-c", peer]}
    table.row(work, commands, hand_in, once=not earlier_classes)


def measure(table: Table) -> None:
    bench, cores = table.bench, usable_cores()
    steps = ("g++ -O2 -o a a.cpp", "./a")
    work = "24 new C++ submissions, each with three headers of its own, 10 cases"
    class_row(table, f"{work}, on an empty cache", 24, "a.cpp", cpp_submission, steps, earlier_classes=0)
    class_row(
        table, f"{work}, after four other classes", 24, "a.cpp", cpp_submission, steps, earlier_classes=4
    )
    work = "24 new C++ submissions with the same three headers, 10 cases"
    class_row(table, work, 24, "a.cpp", usual_cpp_submission, steps)
    steps = ("javac Main.java", "java Main")
    class_row(table, "12 new Java submissions, 10 cases", 12, "Main.java", java_submission, steps)
    work = "10 Python submissions, 2 of them endless loops, 10 cases"
    class_row(table, work, 10, "a.py", python_submission, ("true", "python3 a.py"))

    hundred, add = bench.sums("hundred", 100), bench.built("add", ADD_CPP)
    checker = bench.write("check.py", NUMPY_CHECKER)
    commands: dict[str, Command] = {
        "judge": [JUDGE, "run", hundred, "add.cpp", "--checker", checker],
        "oj": [*table.peers(add, hundred, cores)["oj"], "--judge-command", f"python3 {checker}"],
    }
    table.row("100 cases with a Python checker that imports NumPy", commands)

    forty = bench.sums("forty", 40)
    bench.run(["javac", bench.write("Main.java", java_submission(0, 1))])
    commands = {
        "judge": [JUDGE, "run", forty, "Main.java"],
        "oj": table.peers("java Main", forty, cores)["oj"],
    }
    table.row("40 Java cases", commands)

    if table.only in "The main process's share":
        print(f"\nThe main process's share of the CPU time on 4,000 tiny C++ cases: {own_share(bench):.1%}")


def own_share(bench: Bench) -> float:
    command = [sys.executable, "-c", OWN_SHARE, "run", bench.sums("huge", 4000), "add.cpp"]
    bench.run(command)
    done = subprocess.run(command, cwd=bench.folder, env=bench.environment, capture_output=True, check=True)
    return float(done.stderr)


if __name__ == "__main__":
    main(measure, __doc__, rounds=3)

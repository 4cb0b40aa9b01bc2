"""What the benchmarks of the whole command share: problems to judge, and a fair way to time."""

import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

JUDGE = str(Path(sys.executable).with_name("judge"))
Command = Sequence[str | Path]

ADD_PY = "a, b = map(int, input().split())\nprint(a + b)\n"
ADD_CPP = '#include <iostream>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b << "\\n"; }\n'
INTEGERS_CPP = """#include <charconv>
#include <cstdio>
int main() {
    long count, wrong_at = -1; char separator = SEPARATOR;
    if (scanf("%ld %ld", &count, &wrong_at) < 1) return 1;
    static char block[1 << 16]; char *end = block;
    for (long i = 0; i < count; i++) {
        end = std::to_chars(end, end + 20, 100000000 + i * 7919 % 899999999 + (i == wrong_at)).ptr;
        *end++ = separator;
        if (end - block > 65000 || i == count - 1) fwrite(block, 1, end - block, stdout), end = block;
    }
}
"""
FLOATS_CPP = """#include <cstdio>
int main() {
    long count;
    if (scanf("%ld", &count) < 1) return 1;
    for (long i = 1; i <= count; i++) printf("%.9f\\n", i / 7.0);
}
"""


class Bench:
    """A folder to work in, with a home and caches of its own, and Python's own defaults."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "home").mkdir()
        self.environment = {
            "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
            "LANG": "C.UTF-8",
            "HOME": str(folder / "home"),
            "RUSTUP_HOME": os.environ.get("RUSTUP_HOME", os.path.expanduser("~/.rustup")),
        }

    def write(self, name: str, text: str) -> str:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)
        return name

    def run(self, command: Command, status: int = 0) -> float:
        start = time.perf_counter()
        done = subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True)
        seconds = time.perf_counter() - start
        if done.returncode != status:
            sys.exit(
                f"{command} ended with {done.returncode}:\n{(done.stdout + done.stderr).decode()[-2000:]}"
            )
        return seconds

    def medians(
        self, commands: dict[str, Command], rounds: int, before: Callable[[], object] = int, status: int = 0
    ) -> dict[str, float]:
        """The commands take turns, so that noise falls on all alike. The first round warms the caches."""
        times: dict[str, list[float]] = {name: [] for name in commands}
        for _ in range(rounds + 1):
            for name, command in commands.items():
                before()
                times[name].append(self.run(command, status))
        return {name: statistics.median(each[1:] or each) for name, each in times.items()}

    def sums(self, name: str, count: int) -> str:
        numbers = random.Random(count)
        for case in range(1, count + 1):
            a, b = numbers.randrange(10**9), numbers.randrange(10**9)
            self.write(f"{name}/{case}.in", f"{a} {b}\n")
            self.write(f"{name}/{case}.out", f"{a + b}\n")
        return name

    def built(self, name: str, code: str) -> str:
        """Writes NAME.cpp, and builds ./NAME as a user of the peers would."""
        self.run(["g++", "-O2", "-o", name, self.write(f"{name}.cpp", code)])
        return f"./{name}"

    def integers(self, name: str, separator: str) -> str:
        """A problem with 50 MB of output, and its solution NAME_solver.cpp."""
        solver = self.built(f"{name}_solver", INTEGERS_CPP.replace("SEPARATOR", repr(separator)))
        self.write(f"{name}/1.in", "5000000\n")
        self.run(["sh", "-c", f"{solver} < {name}/1.in > {name}/1.out"])
        return solver

    def students(self, name: str, count: int, problem: str) -> str:
        for student in range(count):
            self.write(f"{name}/student{student}/{problem}.py", f"# {name} {student}\n{ADD_PY}")
        return name

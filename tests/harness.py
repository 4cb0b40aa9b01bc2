"""What the tests share: the real command, and quick ways to lay out problems."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from textwrap import dedent

import pytest

ROOT = Path(__file__).resolve().parents[1]
COMMAND = [sys.executable, "-m", "judge"]

ADD = "a, b = map(int, input().split())\nprint(a + b)\n"
SUM_CASES = {"1.in": "1 2\n", "1.out": "3\n", "2.in": "20 22\n", "2.out": "42\n"}


def needs(tool):
    """A visible skip where a toolchain is missing. In CI, which installs them all, the test fails instead."""
    return pytest.mark.skipif(
        not shutil.which(tool) and not os.environ.get("CI"), reason=f"{tool} is missing"
    )


def write(folder, files):
    """Text is dedented, and bytes are written as they are."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
    return Path(folder)


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)
    return value


class Judge:
    def __init__(self, folder):
        self.folder = folder

    def write(self, files, inside=""):
        return write(self.folder / inside, files)

    def __call__(self, *args, status=0, stdin=None, env=None, cwd=None):
        """Checks the exit status, unless it is None, and that there is no traceback of the judge's own."""
        done = subprocess.run(
            [*COMMAND, *map(str, args)],
            cwd=cwd or self.folder,
            env=os.environ | (env or {}),
            input=stdin.encode() if isinstance(stdin, str) else stdin or b"",
            capture_output=True,
            timeout=600,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert f"{os.sep}judge{os.sep}cli{os.sep}" not in done.stderr, done.stderr
        assert status is None or done.returncode == status, f"{done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    def start(self, *args, env=None, **settings):
        settings = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE} | settings
        return subprocess.Popen(
            [*COMMAND, *map(str, args)], cwd=self.folder, env=os.environ | (env or {}), **settings
        )

    def result(self, problem, solution, *args, env=None):
        """The JSON of `judge run`, whose exit status must fit the verdict."""
        done = self("run", problem, solution, "--json", "-", *args, status=None, env=env)
        assert done.stdout, done.stderr
        (result,) = json.loads(done.stdout)["results"]
        verdicts = {result["verdict"], *(case["verdict"] for case in result["cases"])}
        assert done.returncode == (2 if "JE" in verdicts else 0 if verdicts == {"AC"} else 1), done.stderr
        return result

    def verdict(self, problem, solution, *args, env=None):
        return self.result(problem, solution, *args, env=env)["verdict"]

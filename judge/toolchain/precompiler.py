"""The background process that precompiles a header."""

import fcntl
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

from judge.files.cache import FolderCache
from judge.model.limits import GIB
from judge.toolchain.dependencies import RECORD, make_record
from judge.toolchain.tools import fill

_LONGEST_BUILD_S = 120


def precompile(key: str, header: str, dependency_variable: str, *command: str) -> None:
    def compile_into(folder: Path) -> None:
        source, output = folder / "source.h", folder / f"{header}.gch"
        source.write_text(f"#include <{header}>\n")
        output.parent.mkdir(parents=True, exist_ok=True)
        argv = fill(command, {"header": str(source), "output": str(output)})
        environment = {"PATH": os.environ.get("PATH", os.defpath)}
        if dependency_variable:
            environment[dependency_variable] = RECORD
        started_ns = time.time_ns()
        subprocess.run(argv, cwd=folder, env=environment, check=True, timeout=_LONGEST_BUILD_S)
        (folder / RECORD).write_bytes(os.fsencode(make_record(folder, started_ns)))

    os.nice(10)
    resource.setrlimit(resource.RLIMIT_CPU, (_LONGEST_BUILD_S, _LONGEST_BUILD_S))
    resource.setrlimit(resource.RLIMIT_FSIZE, (GIB, GIB))
    headers = FolderCache("headers")
    headers.folder.mkdir(exist_ok=True)
    # The kernel drops this lock with the process, so it cannot go stale.
    fcntl.flock(os.open(headers.folder, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)
    headers.get_or_make(key, compile_into)


if __name__ == "__main__":
    precompile(*sys.argv[1:])

"""The background process that precompiles the headers which builds have asked for."""

import marshal
import os
import resource
import subprocess
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from judge.files.cache import cache_folder
from judge.model.limits import GIB
from judge.toolchain.dependencies import RECORD, BuildCache, make_record
from judge.toolchain.precompiled import SOURCE, WANTED, take_lock
from judge.toolchain.tools import fill

_LIFE_S = 120
# Each takes 30 to 150 MB, and the cache spares whatever has been used in the last hours.
_MOST_IN_USE, _IN_USE_FOR_S = 24, 6 * 3600
_MISSES_COUNT_FOR_S = 7 * 24 * 3600


def main() -> None:
    os.nice(5)
    resource.setrlimit(resource.RLIMIT_FSIZE, (GIB, GIB))
    resource.setrlimit(resource.RLIMIT_CPU, (_LIFE_S, _LIFE_S))
    deadline, wanted, headers = time.monotonic() + _LIFE_S, cache_folder() / WANTED, BuildCache("headers")
    headers.folder.mkdir(exist_ok=True)
    if take_lock() is None:
        return
    for path in wanted.iterdir():
        if _age_s(path) > _MISSES_COUNT_FOR_S:
            path.unlink()
    while time.monotonic() < deadline and (
        jobs := [path for path in wanted.iterdir() if path.stat().st_size]
    ):
        job = min(jobs, key=os.path.getsize)  # The smallest set serves the most programs.
        in_use = [entry for entry in headers.folder.iterdir() if _age_s(entry) < _IN_USE_FOR_S]
        with suppress(EOFError, ValueError, subprocess.SubprocessError):
            text, names, variable, command = marshal.loads(job.read_bytes())
            key, made = headers.find(job.name)
            if not made and (len(in_use) < _MOST_IN_USE or len(names) == 1):
                headers.put(key, partial(_precompile, text, names, variable, command, deadline))
        job.unlink()


def _age_s(path: Path) -> float:
    return time.time() - path.stat().st_mtime


def _precompile(
    text: str, names: set[str], variable: str, command: list[str], deadline: float, folder: Path
) -> None:
    source, output = folder / SOURCE, folder / f"{SOURCE}.gch"
    source.write_text(text)
    # The compiler looks for it under the name of whichever header a source includes first.
    for name in names:
        link = folder / f"{name}.gch"
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(os.path.relpath(output, link.parent))
    argv = fill(command, {"header": str(source), "output": str(output)})
    environment = {"PATH": os.environ.get("PATH", os.defpath)}
    if variable:
        environment[variable] = RECORD
    started_ns = time.time_ns()
    subprocess.run(argv, cwd=folder, env=environment, check=True, timeout=deadline - time.monotonic())
    (folder / RECORD).write_bytes(os.fsencode(make_record(folder, started_ns)))


if __name__ == "__main__":
    main()

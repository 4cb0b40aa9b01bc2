"""The background process that precompiles the headers which builds have asked for."""

import marshal
import os
import resource
import subprocess
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from judge.model.limits import GIB
from judge.toolchain.dependencies import RECORD, BuildCache, make_record
from judge.toolchain.header_jobs import Job, jobs_folder, take_lock
from judge.toolchain.precompiled import SOURCE
from judge.toolchain.tools import fill

_LIFE_S = 120
# Each takes 30 to 150 MB, and the cache spares whatever has been used in the last hours.
_MOST_IN_USE, _IN_USE_FOR_S = 24, 6 * 3600
_MISSES_COUNT_FOR_S = 7 * 24 * 3600


def main() -> None:
    os.nice(5)
    resource.setrlimit(resource.RLIMIT_FSIZE, (GIB, GIB))
    resource.setrlimit(resource.RLIMIT_CPU, (_LIFE_S, _LIFE_S))
    deadline = time.monotonic() + _LIFE_S
    # A job that comes while the lock is held starts no other process, so look again after letting it go.
    while time.monotonic() < deadline and _next_job() and (lock := take_lock()) is not None:
        _forget_old_misses()
        if path := _next_job():
            _do_job(path, deadline)
        os.close(lock)


def _next_job() -> Path | None:
    """The smallest set serves the most programs, so it comes first."""
    paths = [path for path in jobs_folder().iterdir() if path.stat().st_size]
    return min(paths, key=os.path.getsize, default=None)


def _forget_old_misses() -> None:
    for path in jobs_folder().iterdir():
        if _age_s(path) > _MISSES_COUNT_FOR_S:
            path.unlink()


def _do_job(path: Path, deadline: float) -> None:
    headers = BuildCache("headers")
    headers.folder.mkdir(exist_ok=True)
    in_use = [entry for entry in headers.folder.iterdir() if _age_s(entry) < _IN_USE_FOR_S]
    with suppress(EOFError, TypeError, ValueError, subprocess.SubprocessError):
        job = Job(*marshal.loads(path.read_bytes()))
        # There are few single headers, but any number of pragmas to put before them.
        if len(in_use) < _MOST_IN_USE or len(job.text.splitlines()) == 1:
            headers.get_or_make(job.key, partial(_precompile, job, deadline))
    path.unlink()


def _age_s(path: Path) -> float:
    return time.time() - path.stat().st_mtime


def _precompile(job: Job, deadline: float, folder: Path) -> None:
    source, output = folder / SOURCE, folder / f"{SOURCE}.gch"
    source.write_text(job.text)
    argv = fill(job.command, {"header": str(source), "output": str(output)})
    environment = {"PATH": os.environ.get("PATH", os.defpath)}
    if job.dependency_variable:
        environment[job.dependency_variable] = RECORD
    started_ns, left_s = time.time_ns(), deadline - time.monotonic()
    done = subprocess.run(argv, cwd=folder, env=environment, capture_output=True, check=True, timeout=left_s)
    (folder / RECORD).write_bytes(os.fsencode(make_record(folder, started_ns)))
    if done.stderr:
        # A build would not hear this warning, which -Werror must turn into an error.
        output.unlink()
        return
    # The compiler looks for it under the name of whichever header a source includes first.
    for name in job.headers:
        link = folder / f"{name}.gch"
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(os.path.relpath(output, link.parent))
        # It looks in the same place when that header is included again, as <queue> does with <vector>.
        (folder / name).write_text(f"#pragma GCC system_header\n#include_next <{name}>\n")


if __name__ == "__main__":
    main()

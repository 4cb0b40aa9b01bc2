"""Asking the background process in `precompiler` for headers.

A folder of the cache has an empty file for each header that was missed once, and a `Job` for each to make.
"""

import fcntl
import marshal
import os
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from judge.files.cache import private_folder

# A set of headers takes about as long to make as it saves in this many builds.
_MISSES_WORTH_A_SET = 8


class Job(NamedTuple):
    key: str
    text: str
    headers: tuple[str, ...]
    command: tuple[str, ...]
    dependency_variable: str


class HeaderJobs:
    """Those of one command. Most wait for its end, since they would take a core from its builds."""

    def __init__(self) -> None:
        self._misses: Counter[str] = Counter()
        self._waiting: dict[str, Job] = {}

    def start(self, *jobs: Job) -> None:
        with suppress(OSError):
            for job in jobs:
                (jobs_folder() / job.key).write_bytes(marshal.dumps(tuple(job)))
            _start_precompiler()

    def note_miss(self, job: Job) -> None:
        """A header is made once it has been missed twice, by this command or any other."""
        self._misses[job.key] += 1
        with suppress(OSError):
            mark = jobs_folder() / job.key
            if mark.exists():
                self._waiting[job.key] = job
            mark.touch()
        if self._misses[job.key] >= _MISSES_WORTH_A_SET:
            self.start(job)

    def close(self) -> None:
        if self._waiting:
            self.start(*self._waiting.values())
            self._waiting.clear()


def jobs_folder() -> Path:
    return private_folder("wanted-headers")


def take_lock() -> int | None:
    """Returns None while a process is working on the jobs. The kernel drops the lock with that process."""
    descriptor = os.open(jobs_folder(), os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    return descriptor


def _start_precompiler() -> None:
    """The process may outlive the judge: it holds no user's code, and nobody waits for it."""
    if (lock := take_lock()) is None:
        return
    os.close(lock)
    import subprocess  # A run whose build is cached saves 4 ms without it.

    # The shell leaves at once, so there is no child to wait for later.
    script = '"$0" -Pm judge.toolchain.precompiler </dev/null >/dev/null 2>&1 &'
    subprocess.run(["/bin/sh", "-c", script, sys.executable], start_new_session=True)

"""`judge run --watch`. It polls, which also sees editors that save by renaming, and network disks."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from judge.cli.dispatch import complain
from judge.files.names import is_case_file, is_clutter
from judge.formats.locating import find_problem
from judge.model.errors import JudgeError
from judge.model.source import Source
from judge.report.screen import Screen
from judge.toolchain.bundle import gather
from judge.toolchain.languages import Languages

_POLL_S = 0.15


def watch(problem: str, solution: Path, screen: Screen, run_once: Callable[[], int]) -> NoReturn:
    folder, languages = find_problem(problem), Languages()
    solution.stat()
    while True:
        paths = [solution, *_sources(solution, languages)]
        before = _stamps(paths, folder, languages)
        if screen.is_terminal:
            screen.console.clear()
        try:
            run_once()
        except (JudgeError, FileNotFoundError) as error:
            complain(error)
        screen.print([[], [("Watching for changes. Ctrl-C stops.", "dim")]])
        while _stamps(paths, folder, languages) == before:
            time.sleep(_POLL_S)
        time.sleep(_POLL_S / 3)  # For the editor to finish writing.


def _sources(solution: Path, languages: Languages) -> list[Path]:
    with suppress(JudgeError, OSError):
        base = solution if solution.is_dir() else solution.parent
        return [base / name for name in gather(Source(solution), languages).files]
    return []


def _stamps(paths: list[Path], problem: Path, languages: Languages) -> dict[str, tuple[int, int]]:
    names = [*map(str, paths), *([str(problem)] if problem.is_file() else [])]
    for parent, folders, files in os.walk(problem):
        folders[:] = [name for name in folders if not is_clutter(name)]
        relevant = (name for name in files if is_case_file(name) or languages.of_file(name) or ".y" in name)
        names += [os.path.join(parent, name) for name in relevant if not is_clutter(name)]
    stamps = {}
    for name in names:
        with suppress(OSError):
            stamps[name] = ((info := os.stat(name)).st_mtime_ns, info.st_size)
    return stamps

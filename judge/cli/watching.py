"""`judge run --watch`. It polls, which also sees editors that save by renaming, and network disks."""

import os
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from judge.api.solving import problem_of
from judge.cli.dispatch import complain
from judge.files.names import is_case_file
from judge.formats.locating import find_problem, find_solution
from judge.formats.native_programs import parse_checker
from judge.model.errors import JudgeError
from judge.model.problem import Problem, ProtocolProgram
from judge.model.source import Source
from judge.report.screen import Screen
from judge.running.bundling import helper_bundle, solution_bundle
from judge.toolchain.collector import files_under
from judge.toolchain.identity import Stamp, stamps
from judge.toolchain.languages import Languages
from judge.toolchain.settings import find_settings_file, read_settings

_POLL_S = 0.15


def watch(options: Namespace, screen: Screen, run: Callable[[], int]) -> NoReturn:
    solution, languages = find_solution(options.solution), Languages()
    location = find_problem(options.problem) if options.problem else problem_of(options.solution).folder
    solution.stat()
    programs = [solution]
    if options.checker and isinstance(parsed := parse_checker(options.checker), ProtocolProgram):
        programs.append(parsed.source.path)

    def look(loaded: Problem | None) -> list[Stamp]:
        """The programs are gathered anew each time, so that a header that was missing is noticed too."""
        paths, settings_file = [location, *programs, *location.glob(".cph/*.prob")], find_settings_file()
        if settings_file:
            paths.append(settings_file)
        if loaded:
            paths += loaded.named_paths
            paths += [path for case in loaded.cases for path in case.paths]
            paths += [path for each in loaded.data for path in each.rglob("*")]
            # The run itself reports whatever cannot be read.
            with suppress(JudgeError, OSError):
                settings = read_settings(settings_file, options.include, options.flags, languages)
                bundles = [solution_bundle(loaded, Source(solution), languages, settings)]
                for source in [*map(Source, programs[1:]), *(each.source for each in loaded.referees)]:
                    bundles.append(helper_bundle(loaded, source, languages, settings))
                paths += [Path(path) for bundle in bundles for path in bundle.paths.values()]
        return _stamps(paths, languages)

    while True:
        loaded = None
        with suppress(JudgeError, OSError):
            loaded = problem_of(options.solution, options.problem)
        before = look(loaded)
        if screen.is_terminal:
            screen.console.clear()
        try:
            run()
        except (JudgeError, FileNotFoundError) as error:
            complain(error)
        screen.print([[], [("Watching for changes. Ctrl-C stops.", "dim")]])
        while look(loaded) == before:
            time.sleep(_POLL_S)
        time.sleep(_POLL_S / 3)  # The editor may not have finished writing.


def _stamps(paths: list[Path], languages: Languages) -> list[Stamp]:
    """A folder may also hold a report or a log of this very run, so only some kinds of file count there."""
    endings = [".yaml", ".yml", ".ini", "problem.xml"]
    for language in languages.all:
        endings += language.endings + language.headers if language.syntax.has_headers else language.endings
    files = {str(path) for path in paths if not path.is_dir()}
    for path in paths:
        for name in files_under(str(path)):
            if is_case_file(os.path.basename(name)) or name.lower().endswith(tuple(endings)):
                files.add(os.path.join(path, name))
    return stamps(sorted(files))

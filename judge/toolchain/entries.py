"""Telling, without building it, whether a source is a program or a part of one."""

import posixpath
from collections.abc import Mapping
from pathlib import Path

from judge.files.cleaning import read_start
from judge.model.problem import EXPRESSION, Problem
from judge.toolchain.bundle import is_entry
from judge.toolchain.collector import has_ending
from judge.toolchain.languages import Language, Languages
from judge.toolchain.syntax import LONGEST_SCANNED
from judge.toolchain.tested import is_tested


def can_start(problem: Problem | None, name: str, path: str, languages: Languages) -> bool:
    """Under a driver, a program starts in a source that defines something which the driver calls."""
    language = languages.of_file(name) or (problem and language_of_header(problem, name, languages))
    if not language or (problem and problem.supplies(posixpath.basename(name))):
        return False
    if problem and problem.tests:
        return is_tested(problem, name, read_start(path, LONGEST_SCANNED))
    syntax = language.syntax
    driver = _driver_of(problem, language, languages) if problem else None
    if driver == EXPRESSION or (not driver and syntax.is_script):
        return True
    text = read_start(path, LONGEST_SCANNED)
    if problem and driver:
        if syntax.called(read_start(driver, LONGEST_SCANNED)) & syntax.defined(text):
            return True
        if not problem.rules.driver_is_optional:
            return False
    # Nothing is known of how a program starts in a language of the user's own.
    return syntax.is_script or language.imports == "none" or syntax.has_main(text.encode())


def imported_by(name: str, files: Mapping[str, str], languages: Languages) -> set[str]:
    """Gives the files that a source imports or includes by name, directly or through others."""
    language = languages.of_file(name)
    if not language:
        return set()
    syntax, found = language.syntax, [name]
    root = syntax.root(read_start(files[name]), posixpath.dirname(f"/{name}")).lstrip("/")
    for importer in found:
        for wanted in syntax.imports(read_start(files[importer], LONGEST_SCANNED)):
            folder = root if wanted.startswith("/") else posixpath.dirname(importer)
            path = posixpath.normpath(posixpath.join(folder, wanted.lstrip("/")))
            if path in files and path not in found:
                found.append(path)
    return set(found[1:])


def language_of_header(problem: Problem, name: str, languages: Languages) -> Language | None:
    """A class for a driver may be handed in as a header alone."""
    for language in reversed(languages.all):
        is_header = language.syntax.has_headers and has_ending(name, language.headers)
        if is_header and language.name in problem.drivers:
            return language
    return None


def _driver_of(problem: Problem, language: Language, languages: Languages) -> Path | None:
    if driver := problem.drivers.get(language.name):
        return driver.path
    supplied = problem.solution_files.get(language.name, problem.solution_files.get("*", ()))
    return next((path for path in supplied if is_entry(path.name, languages)), None)

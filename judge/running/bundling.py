"""What a problem adds to the files of a program, and what it keeps from them."""

import os
from pathlib import Path

from judge.model.errors import JudgeError
from judge.model.problem import Problem
from judge.model.source import Source
from judge.toolchain.bundle import Bundle, gather
from judge.toolchain.languages import Languages
from judge.toolchain.settings import BuildSettings

TESTLIB = "testlib.h"


def solution_bundle(
    problem: Problem, source: Source, languages: Languages, settings: BuildSettings
) -> Bundle:
    """A solution that the problem itself names is built as the problem means it."""
    declared = problem.declared(source.path)
    if declared:
        source = _as_own(problem, declared._replace(language=source.language or declared.language))
    elif source.path.is_dir() and problem.folder.resolve().is_relative_to(source.path.resolve()):
        # Other judges' cases may have any name, so they are withheld by their paths.
        withheld = {case.input.resolve() for case in problem.cases}
        withheld |= {case.answer.resolve() for case in problem.cases if case.answer}
        source = source._replace(withheld=frozenset(withheld))
    bundle = gather(source, languages)
    language = bundle.language.name
    if not declared and problem.languages is not None and language not in problem.languages:
        allowed = ", ".join(each.title for each in languages.all if each.name in problem.languages)
        raise JudgeError(
            f"{problem.name} takes solutions only in {allowed or 'languages that are not set up'}"
        )
    supplied = problem.solution_files.get(language, problem.solution_files.get("*"))
    if supplied:
        source = source._replace(language=source.language or language, includes=(*source.includes, *supplied))
        bundle = gather(source, languages)
    flags = (*bundle.flags, *settings.flags_for(bundle.language), *problem.flags.get(language, ()))
    return bundle._replace(flags=flags)


def helper_bundle(problem: Problem, source: Source, languages: Languages) -> Bundle:
    """Gathers a checker, generator or validator. Only the problem's own get its shared files."""
    if problem.declared(source.path):
        return gather(_as_own(problem, source), languages)
    return gather(source._replace(includes=(*source.includes, *_testlib_for(problem, source))), languages)


def _as_own(problem: Problem, source: Source) -> Source:
    source = source._replace(includes=(*source.includes, *problem.includes, *_testlib_for(problem, source)))
    if source.path.resolve().is_relative_to(problem.folder.resolve()):
        return source._replace(links_within=problem.folder)
    return source


def _testlib_for(problem: Problem, source: Source) -> list[Path]:
    """The list holds testlib.h if the source names it and it can be found."""
    if source.path.is_dir():
        beside, files = source.path, list(source.path.iterdir())
    else:
        beside, files = source.path.parent, [source.path]
    if not any(path.is_file() and TESTLIB.encode() in path.read_bytes() for path in files):
        return []
    places = [beside / TESTLIB, problem.folder / TESTLIB, problem.folder / "files" / TESTLIB]
    if named := os.environ.get("JUDGE_TESTLIB"):
        places += [Path(named, TESTLIB), Path(named)]
    for path in places:
        if path.name == TESTLIB and path.is_file():
            return [path]
    return []

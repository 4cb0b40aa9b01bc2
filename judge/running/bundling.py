"""What a problem and the user's settings add to the files of a program, and what they keep from them."""

import os
from contextlib import suppress
from pathlib import Path

from judge.model.errors import DriverFault, JudgeError, describe_error
from judge.model.problem import EXPRESSION, Problem
from judge.model.source import Source
from judge.toolchain import drivers, tested
from judge.toolchain.access import DriverAccess, FileAccess, ProblemAccess
from judge.toolchain.bundle import Bundle, Gathering, gather, supplied_bundle
from judge.toolchain.collector import has_ending
from judge.toolchain.entries import language_of_header
from judge.toolchain.languages import Language, Languages
from judge.toolchain.makefiles import code_of_course, laid_out_for_make, with_blank_entry
from judge.toolchain.settings import NO_SETTINGS, BuildSettings

TESTLIB = "testlib.h"


def solution_bundle(
    problem: Problem, source: Source, languages: Languages, settings: BuildSettings
) -> Bundle:
    """Under a driver, its control has the problem's first right solution in its language, or a blank."""
    bundle, driver = _joined(problem, source, languages, settings)
    if not driver and not bundle.make:
        return bundle
    for known in problem.authoring.solutions:
        is_alike = known.source.path.is_dir() or has_ending(known.name, bundle.language.endings)
        if known.is_correct and is_alike and known.source != problem.declared(source.path):
            with suppress(JudgeError, OSError):
                own = known.source._replace(language=bundle.language.name)
                return bundle._replace(control=_joined(problem, own, languages, settings)[0])
    return bundle._replace(control=drivers.with_blank(bundle, driver) if driver else with_blank_entry(bundle))


def _joined(
    problem: Problem, source: Source, languages: Languages, settings: BuildSettings
) -> tuple[Bundle, Bundle | None]:
    """Also gives the driver. A solution that the problem itself names is built as the problem means it."""
    declared = problem.declared(source.path)
    if declared:
        source = _as_own(problem, declared._replace(language=source.language or declared.language))
    of_header = language_of_header(problem, source.entry or source.path.name, languages)
    source = source._replace(
        language=source.language or (of_header.name if of_header else None),
        include_paths=source.include_paths + settings.include_paths,
        includes=source.includes + problem.libraries,
    )
    access = ProblemAccess(source, problem) if declared else FileAccess(source, problem, settings.private)
    gathering = Gathering(source, languages, access)
    language = gathering.language
    try:
        driver = _driver_for(problem, language, languages)
    except (JudgeError, OSError) as error:
        raise DriverFault(describe_error(error)) from None
    flags = (*settings.flags_for(language), *problem.flags.get(language.name, ()))
    bundle = gathering.bundle(flags, _calling_code(problem, language, driver))
    if problem.source_checks:
        bundle = bundle._replace(originals={name: bundle.files[name] for name in bundle.own_files})
    if problem.makefile:
        return laid_out_for_make(problem, bundle, source.path.is_dir()), None
    if problem.tests:
        return tested.laid_out_for_tests(problem, source, bundle).with_class_path(), None
    if problem.libraries:
        bundle = _linked_with_libraries(bundle)
    own = [bundle.files[name] for name in bundle.sources if name not in bundle.supplied]
    if problem.rules.driver_is_optional and any(map(language.syntax.has_main, own)):
        driver = None
    if not declared:
        _check_language(problem, language, bool(driver), languages)
    supplied = driver and drivers.without_own_answers(driver, bundle, problem)
    if paths := problem.solution_files.get(language.name, problem.solution_files.get("*")):
        supplied = supplied or supplied_bundle(paths, language)
    if not supplied:
        return bundle, None
    upload = bundle.entry
    if supplied.entry and source.path.is_dir():
        upload = drivers.choose_upload(bundle, supplied)
    return drivers.with_supplied(bundle, supplied, upload), supplied if supplied.entry else None


def helper_bundle(
    problem: Problem, source: Source, languages: Languages, settings: BuildSettings = NO_SETTINGS
) -> Bundle:
    """Gathers a checker, generator or validator. Only the problem's own get its shared files."""
    source = source._replace(include_paths=source.include_paths + settings.include_paths)
    if problem.declared(source.path):
        return gather(_as_own(problem, source), languages, ProblemAccess(source, problem))
    return gather(_with_testlib(problem, source), languages, FileAccess(source, problem, settings.private))


def _calling_code(problem: Problem, language: Language, driver: Bundle | None) -> str:
    if problem.tests:
        return tested.code_of_tests(problem)
    if problem.makefile:
        return code_of_course(problem, language)
    return driver.text(driver.entry) if driver else ""


def _linked_with_libraries(bundle: Bundle) -> Bundle:
    """A library's source is built only if the program needs it, so the program may use the same names."""
    if bundle.language.syntax.links:
        theirs = [name for name in bundle.sources if name in bundle.supplied and name != bundle.entry]
        sources = tuple(name for name in bundle.sources if name not in theirs)
        bundle = bundle._replace(sources=sources, spare=(*theirs, *bundle.spare))
    return bundle.with_class_path()


def _driver_for(problem: Problem, language: Language, languages: Languages) -> Bundle | None:
    driver = problem.drivers.get(language.name)
    if not driver and language.endings and (twin := languages.of_file(f"a{language.endings[0]}")):
        driver = problem.drivers.get(twin.name)  # PyPy takes Python's.
    if not driver:
        return None
    is_expression = driver.path == EXPRESSION
    if is_expression and not driver.includes:
        return drivers.expression_bundle(Bundle(language, "", {}, ()))
    driver = Source(driver.includes[0]) if is_expression else driver
    # It gets only those of the shared files that it imports, since the submission can read them.
    shared = tuple(path.parent for path in problem.authoring.includes)
    driver = driver._replace(language=language.name, include_paths=driver.include_paths + shared)
    bundle = gather(driver, languages, DriverAccess(driver, problem))
    return drivers.expression_bundle(bundle) if is_expression else bundle


def _check_language(problem: Problem, language: Language, has_driver: bool, languages: Languages) -> None:
    allowed = problem.languages
    if problem.drivers and not has_driver and not problem.rules.driver_is_optional:
        allowed = frozenset(problem.drivers)
    if allowed is not None and language.name not in allowed:
        titles = ", ".join(each.title for each in languages.all if each.name in allowed)
        titles = titles or "languages that are not set up"
        raise JudgeError(f"{problem.name} takes solutions only in {titles}")


def _as_own(problem: Problem, source: Source) -> Source:
    return _with_testlib(problem, source._replace(includes=source.includes + problem.authoring.includes))


def _with_testlib(problem: Problem, source: Source) -> Source:
    """Adds testlib.h if the source names it and it can be found."""
    if source.path.is_dir():
        beside, files = source.path, list(source.path.iterdir())
    else:
        beside, files = source.path.parent, [source.path]
    if not any(path.is_file() and TESTLIB.encode() in path.read_bytes() for path in files):
        return source
    places = [beside / TESTLIB, problem.folder / TESTLIB, problem.folder / "files" / TESTLIB]
    if named := os.environ.get("JUDGE_TESTLIB"):
        places += [Path(named, TESTLIB), Path(named)]
    for path in places:
        if path.name == TESTLIB and path.is_file():
            return source._replace(includes=(*source.includes, path))
    return source

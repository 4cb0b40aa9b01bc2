"""Joining a solution to files that its problem supplies, which may hold the program that starts.

They go beside the solution's entry, and win a clash of names. A driver cannot know what an upload is called,
so where it asks for a module or header that nobody brought, a small file stands in for the upload.
"""

import os
import re
import site
import sys
from importlib.machinery import PathFinder
from os.path import basename, dirname, join, normpath
from pathlib import Path

from judge.toolchain.bundle import Bundle, arranged
from judge.toolchain.collector import has_ending
from judge.toolchain.imports import SOLUTION, SOURCE_PATH
from judge.toolchain.languages import Language
from judge.toolchain.syntax import text_of

_MAIN = rb"(?m)(?:^|(?<=[;}]))([ \t]*+(?:(?:int|void|signed|auto|int32_t)\s++)?)main(?=\s*\()"
# Only a function that is called main may leave out its return. Every line keeps its number.
_NO_LONGER_MAIN = rb'_Pragma("GCC diagnostic ignored \\"-Wreturn-type\\"") \1own_main'


def expression_bundle(language: Language, setup: Path | None = None) -> Bundle:
    """The `setup` runs before the submission, which then sees its names."""
    driver = Path(__file__).with_name("expression_driver.py")
    paths = {driver.name: driver, "expression_setup.py": setup}
    files = {name: path.read_bytes() for name, path in paths.items() if path}
    return Bundle(language, driver.name, files, (driver.name,))


def choose_upload(solution: Bundle, driver: Bundle) -> str:
    """Finds, in a problem's own solution that is a folder, the file that the driver is meant to call."""
    syntax = solution.language.syntax
    called = syntax.called(_text(driver, driver.entry))

    def rank(name: str) -> tuple[bool, ...]:
        defines = not called.isdisjoint(syntax.defined(_text(solution, name)))
        return Path(name).stem.lower() == SOLUTION, defines, name == solution.entry

    own = [name for name in solution.own_files if has_ending(name, solution.language.endings)]
    return max(own, key=rank, default=solution.entry)


def with_supplied(solution: Bundle, supplied: Bundle, upload: str) -> Bundle:
    """`supplied` starts the program if it has an entry. `upload` is then the file that it calls."""
    folder = dirname(upload)
    theirs = {join(folder, name): data for name, data in supplied.files.items()}
    entry = join(folder, supplied.entry) if supplied.entry else ""
    files, paths = dict(solution.files), dict(solution.paths)
    if entry and _is_in_the_way(upload, theirs, supplied):
        renamed = "{}_{}".format(*os.path.splitext(upload))
        files[renamed], paths[renamed], upload = files.pop(upload), paths.pop(upload), renamed
    search = [
        (option, normpath(join(folder, name))) for option, name in supplied.search if option != SOURCE_PATH
    ]
    if dirname(entry or upload) != folder and solution.language.syntax.has_headers:
        search.append(("-I", dirname(entry)))
    joined = solution._replace(
        entry=entry or upload,
        files=files | theirs,
        paths=paths | {join(folder, name): path for name, path in supplied.paths.items()},
        supplied=solution.supplied.union(theirs),
        search=(*solution.search, *search),
        spare=tuple(name for name in solution.spare if name not in theirs),
        flags=supplied.flags + solution.flags,
    )
    if not entry:
        return arranged(joined)
    if joined.language.syntax.has_headers:
        _link_c(joined, upload)
    elif joined.language.imports == "python":
        _link_python(joined, upload)
    elif joined.language.imports == "java":
        drop_own_package(joined, joined.files[joined.entry])
    else:
        _link_by_name(joined, upload)
    stand_ins = joined.files.keys() - files.keys()
    # What the build does not compile, Python compiles again for each case.
    used = [upload, *sorted(stand_ins)] if joined.language.imports == "python" else [upload]
    return arranged(joined._replace(supplied=joined.supplied | stand_ins), *used)


def _is_in_the_way(upload: str, theirs: dict[str, bytes], driver: Bundle) -> bool:
    """An upload called random.py would hide that module from the driver."""
    imported = driver.language.syntax.modules(_text(driver, driver.entry))
    return upload in theirs or Path(upload).stem in sys.stdlib_module_names.intersection(imported)


def _link_python(bundle: Bundle, upload: str) -> None:
    wanted = SOLUTION
    imported = bundle.language.syntax.modules(_text(bundle, bundle.entry))
    if SOLUTION not in imported:
        own = {Path(part).stem for name in bundle.files for part in name.split("/")}
        known = own | sys.stdlib_module_names
        folders = [*site.getsitepackages(), site.getusersitepackages()]
        lacking = [name for name in imported if name not in known and not PathFinder.find_spec(name, folders)]
        wanted = lacking[0] if lacking else SOLUTION
    bundle.files.setdefault(join(dirname(upload), f"{wanted}.py"), stand_in_for(basename(upload)))


def stand_in_for(upload: str) -> bytes:
    """The stand-in runs the upload under its own name, which is what a traceback then shows."""
    code = (
        f"__file__ = __import__('os').path.dirname(__file__) + {'/' + upload!a}\n"
        "exec(compile(__loader__.get_data(__file__), __file__, 'exec'))\n"
    )
    return code.encode()


def _link_c(bundle: Bundle, upload: str) -> None:
    """The driver either includes the upload or is linked with it. The student's own `main` gives way."""
    files, syntax = bundle.files, bundle.language.syntax
    for name in bundle.own_files:
        if name == upload:
            files[name] = re.sub(_MAIN, _NO_LONGER_MAIN, files[name])
        elif name in bundle.sources and syntax.has_main(files[name]):
            del files[name]
    folder = dirname(bundle.entry)
    for wanted in syntax.imports(_text(bundle, bundle.entry)):
        if os.path.splitext(wanted)[0].lower() == SOLUTION:
            line = f'#include "{os.path.relpath(upload, folder or ".")}"\n'
            files.setdefault(join(folder, wanted), os.fsencode(line))


def drop_own_package(bundle: Bundle, driver: bytes) -> None:
    """An IDE puts a class in a package of its choosing, where a driver in none could not see it."""
    declaration = re.compile(rb"(?m)^[ \t]*+package[ \t]+([\w.]+)[ \t]*;")
    packages = {name for own in bundle.own_files for name in declaration.findall(bundle.files[own])}
    if len(packages) == 1 and not re.search(rb"\b(?:import|package)\s+" + re.escape(packages.pop()), driver):
        for name in bundle.own_files:
            bundle.files[name] = declaration.sub(b"", bundle.files[name])


def _link_by_name(bundle: Bundle, upload: str) -> None:
    """This serves `require("./solution")` and `mod solution;`."""
    name = SOLUTION + os.path.splitext(upload)[1]
    if name in map(normpath, bundle.language.syntax.imports(_text(bundle, bundle.entry))):
        bundle.files.setdefault(join(dirname(upload), name), bundle.files[upload])


def _text(bundle: Bundle, name: str) -> str:
    return text_of(bundle.files[name])

"""Joining a solution to files that its problem supplies, which may hold the program that starts.

They go beside the solution's entry, and win a clash of names. A driver cannot know what an upload is called,
so where it asks for a module or header that nobody brought, a small file stands in for the upload.
"""

import os
import re
import sys
from os.path import basename, dirname, join, normpath
from pathlib import Path

from judge.model.errors import DriverFault
from judge.model.problem import Problem
from judge.toolchain.access import is_under
from judge.toolchain.bundle import Bundle, ready_to_compile
from judge.toolchain.collector import has_ending
from judge.toolchain.imports import SOLUTION, SOURCE_PATH
from judge.toolchain.python_paths import is_installed
from judge.toolchain.syntax import found_in, text_of

BLANK = "judge_blank"
_LOADER = "judge_loader"
_BLANKS = {"c": b"typedef int judge_blank;\n", "go": b"package main\n"}
_MAIN = rb"(?m)(?:^|(?<=[;}/]))[ \t]*+(?:(?:extern|static|int|void|signed|auto|int32_t)\s++){0,3}+main\s*\("
# Only a function that is called main may leave out its return. Every line keeps its number.
_MAY_NOT_RETURN = rb'_Pragma("GCC diagnostic ignored \\"-Wreturn-type\\"") \g<0>'
# Node tries a name without an ending first. What the module prints as it loads goes to stderr.
_QUIET_REQUIRE = b"""process.stdout.write = process.stderr.write.bind(process.stderr);
module.exports = require("./solution.js");
delete process.stdout.write;
"""
_C_FUNCTION = r"(?m)^\w[\w \t*&:<>]{0,200}[ *&](\w++) ?\(([^(){};]*+)\)\s*+\{"


def expression_bundle(setup: Bundle) -> Bundle:
    """The entry of the `setup`, if it has one, runs before the submission, which then sees its names."""
    folder, files = dirname(setup.entry), dict(setup.files)
    entry = join(folder, "expression_driver.py")
    files[entry] = Path(__file__).with_name(basename(entry)).read_bytes()
    if setup.entry:
        files[join(folder, "expression_setup.py")] = files[setup.entry]
    return setup._replace(entry=entry, files=files)


def with_blank(joined: Bundle, driver: Bundle) -> Bundle:
    """Joins the driver with a submission that does nothing, in place of the one that it was `joined` with."""
    language, name = joined.language, BLANK + os.path.splitext(driver.entry)[1]
    code = _BLANKS.get(language.imports, b"")
    if language.imports == "python":
        code = Path(__file__).with_name("blank_submission.py").read_bytes()
    return with_supplied(Bundle(language, name, {name: code}, (name,), joined.flags), driver, name)


def without_own_answers(driver: Bundle, solution: Bundle, problem: Problem) -> Bundle:
    """Where the problem's files leave nothing for a submission to define, one is an unlisted solution."""
    syntax, called = driver.language.syntax, driver.language.syntax.called(driver.text(driver.entry))
    offers = {
        name: syntax.defined(driver.text(name)) & called for name in driver.files if name != driver.entry
    }
    shared = [os.path.realpath(path) for path in (*problem.authoring.includes, *problem.libraries)]
    paths = {name: os.path.realpath(driver.paths.get(name, "")) for name in offers if offers[name]}
    suspects = [name for name in paths if not any(is_under(paths[name], each) for each in shared)]
    suspects = [name for name in suspects if has_ending(name, driver.language.endings)] or suspects
    if not suspects or _asks_for_more(driver):
        return driver
    is_sure = driver.language.imports in ("c", "python")
    if not is_sure:
        # Other drivers do not say which names they lack, so the submission must show that.
        own = called & syntax.defined(_own_code(solution))
        if own.difference(*offers.values()):
            return driver
    if len(suspects) > 1 and (is_sure or own):
        raise DriverFault(
            f"with {' and '.join(suspects)}, the driver needs nothing from a submission. "
            "Name the one that students write as the reference, or under 'solutions'"
        )
    return driver.without(suspects)


def _asks_for_more(driver: Bundle) -> bool:
    syntax, text = driver.language.syntax, "\n".join(map(text_of, driver.files.values()))
    if re.search(rf"(?i)(?:[\"'/]|import |from |mod ){SOLUTION}\b", syntax.uncommented(text)):
        return True
    if not syntax.has_headers:
        return bool(_lacking_modules(driver))
    quoted = {basename(name) for name in syntax.imports(text) if not name.startswith("/")}
    return bool(quoted.difference(map(basename, driver.files)) or syntax.wanted(driver.entry, text))


def choose_upload(solution: Bundle, driver: Bundle) -> str:
    """Finds, in a problem's own solution that is a folder, the file that the driver is meant to call."""
    syntax = solution.language.syntax
    called = syntax.called(driver.text(driver.entry))

    def rank(name: str) -> tuple[bool, ...]:
        defines = not called.isdisjoint(syntax.defined(solution.text(name)))
        return Path(name).stem.lower() == SOLUTION, defines, name == solution.entry

    own = [name for name in solution.own_files if has_ending(name, solution.language.endings)]
    return max(own, key=rank, default=solution.entry)


def with_supplied(solution: Bundle, supplied: Bundle, upload: str) -> Bundle:
    """`supplied` starts the program if it has an entry. `upload` is then the file that it calls."""
    folder = dirname(upload)
    supplied = supplied.with_names({name: join(folder, name) for name in supplied.files})
    entry, theirs = supplied.entry, supplied.files
    if entry and _is_in_the_way(upload, supplied):
        renamed = "{}_{}".format(*os.path.splitext(upload))
        solution, upload = solution.renamed(upload, renamed), renamed
    search = [
        (option, normpath(join(folder, name))) for option, name in supplied.search if option != SOURCE_PATH
    ]
    if dirname(entry or upload) != folder and solution.language.syntax.has_headers:
        search.append(("-I", dirname(entry)))
    joined = solution._replace(
        entry=entry or upload,
        files=solution.files | theirs,
        paths={**solution.paths, **supplied.paths},
        supplied=solution.supplied.union(theirs),
        search=(*solution.search, *search),
        spare=tuple(name for name in solution.spare if name not in theirs),
        flags=supplied.flags + solution.flags,
    )
    if not entry:
        return ready_to_compile(joined)
    if joined.language.syntax.has_headers:
        _link_c(joined, upload)
    elif joined.language.imports == "python":
        _link_python(joined, upload)
    elif joined.language.imports == "java":
        _link_java(joined, upload)
    elif joined.language.imports == "go":
        for name in joined.own_files:
            _replace_in_code(joined, name, r"\bfunc\s+main\b", "func _")
    else:
        _link_by_name(joined, upload)
    stand_ins = joined.files.keys() - solution.files.keys()
    # What the build does not compile, Python compiles again for each case.
    used = [upload, *sorted(stand_ins)] if joined.language.imports == "python" else [upload]
    return ready_to_compile(joined._replace(supplied=joined.supplied | stand_ins), *used)


def _is_in_the_way(upload: str, driver: Bundle) -> bool:
    """An upload called random.py would hide that module from the driver."""
    imported = driver.language.syntax.modules(driver.text(driver.entry))
    return upload in driver.files or Path(upload).stem in sys.stdlib_module_names.intersection(imported)


def _lacking_modules(bundle: Bundle) -> list[str]:
    known = {Path(part).stem for name in bundle.files for part in name.split("/")}
    imported = bundle.language.syntax.modules(bundle.text(bundle.entry))
    return [name for name in imported if name not in known and not is_installed(name)]


def _link_python(bundle: Bundle, upload: str) -> None:
    """A package wins over a module of its name, so one stands in for each of the submission's modules."""
    folder, imported = dirname(upload), bundle.language.syntax.modules(bundle.text(bundle.entry))
    wanted = [SOLUTION] if SOLUTION in imported else [*_lacking_modules(bundle), SOLUTION]
    modules = {wanted[0]: upload}
    for name in bundle.own_files:
        if name == join(folder, f"{Path(name).stem}.py") and Path(name).stem.isidentifier():
            modules[Path(name).stem] = name
    for module, name in modules.items():
        path = f"__path__[0].rpartition('/')[0] + {'/' + basename(name)!a}"
        code = f"__import__('{_LOADER}').load(globals(), {path})\ndel __path__\n"
        if module == wanted[0] or module not in sys.stdlib_module_names:
            bundle.files.setdefault(join(folder, module, "__init__.py"), code.encode())
    bundle.files[join(folder, f"{_LOADER}.py")] = Path(__file__).with_name("python_loader.py").read_bytes()


def _link_c(bundle: Bundle, upload: str) -> None:
    """The driver either includes the upload or is linked with it. Its own functions and names win."""
    files, syntax = bundle.files, bundle.language.syntax
    driver = syntax.code(bundle.text(bundle.entry))
    for number, name in enumerate(bundle.own_files):
        if name != upload and name in bundle.sources and syntax.has_main(files[name]):
            del files[name]
            continue
        files[name] = re.sub(_MAIN, _MAY_NOT_RETURN, files[name])
        clashes = _functions_in(bundle, bundle.entry) & _functions_in(bundle, name)
        names = {"main", *(each for each, _ in clashes if not re.search(rf"[.>:]{each}\b", driver))}
        _replace_in_code(bundle, name, rf"\b(?:{'|'.join(names)})(?=\s*\()", rf"own{number}_\g<0>")
    # A macro of the submission's must not change a type, or a name that the driver declares.
    names = found_in(r"\b(?:(?:int|long|char|bool|float|double|auto)[ *&]++|std::)(\w++)", driver)
    names |= {"int", "float", "double"}
    names &= found_in(r"#[ \t]*define[ \t]+(\w+)", bundle.text(upload))
    folder = dirname(bundle.entry)
    for wanted in syntax.imports(bundle.text(bundle.entry)):
        is_its_header = wanted == basename(bundle.paths.get(upload, ""))
        if is_its_header or os.path.splitext(wanted)[0].lower() == SOLUTION:
            line = f'#include "{os.path.relpath(upload, folder or ".")}"\n'
            files.setdefault(join(folder, wanted), os.fsencode(line))
    files[upload] += "".join(f"\n\n#undef {name}\n" for name in sorted(names)).encode()


def _functions_in(bundle: Bundle, name: str) -> set[tuple[str, str]]:
    """Gives each with the types of its parameters, where these tell overloads apart."""
    left_out = r"(?s).+" if bundle.entry.endswith(".c") else r"\b\w++\s*+(?=[,\[]|$)|\s"
    found = re.findall(_C_FUNCTION, bundle.language.syntax.code(bundle.text(name)))
    return {(function, re.sub(left_out, "", parameters)) for function, parameters in found}


def drop_own_package(bundle: Bundle, driver: bytes) -> None:
    """An IDE puts a class in a package of its choosing, where a driver in none could not see it."""
    declaration = r"\bpackage\s+([\w.]+)\s*;"
    packages = found_in(declaration, _own_code(bundle))
    if len(packages) == 1 and not re.search(rf"\b(?:import|package)\s+{packages.pop()}", text_of(driver)):
        for name in bundle.own_files:
            _replace_in_code(bundle, name, declaration, "")


def _link_java(bundle: Bundle, upload: str) -> None:
    """The driver's classes win a clash of names, and the upload's serves for a `Solution` that is lacking."""
    drop_own_package(bundle, bundle.files[bundle.entry])
    syntax, driver = bundle.language.syntax, bundle.text(bundle.entry)
    own = syntax.defined(_own_code(bundle))
    renames = {name: f"{name}_" for name in (syntax.defined(driver) & own) - found_in(r"\.(\w+)", driver)}
    if "Solution" in syntax.called(driver) - own:
        renames[Path(upload).stem] = "Solution"
    for name in bundle.own_files:
        for old, new in renames.items():
            _replace_in_code(bundle, name, rf"\b{re.escape(old)}\b", new)


def _own_code(bundle: Bundle) -> str:
    return "\n".join(bundle.language.syntax.code(bundle.text(name)) for name in bundle.own_files)


def _replace_in_code(bundle: Bundle, name: str, pattern: str, replacement: str) -> None:
    """Leaves comments and literals as they are."""
    syntax = bundle.language.syntax
    bundle.files[name] = re.sub(
        f"(?s){syntax.comment}|{syntax.literal}|(?P<code>{pattern})".encode(),
        lambda match: match.expand(replacement.encode()) if match["code"] else match[0],
        bundle.files[name],
    )


def _link_by_name(bundle: Bundle, upload: str) -> None:
    """This serves `require("./solution")` and `mod solution;`."""
    name = SOLUTION + os.path.splitext(upload)[1]
    if name in map(normpath, bundle.language.syntax.imports(bundle.text(bundle.entry))):
        bundle.files.setdefault(join(dirname(upload), name), bundle.files[upload])
        if "require(" in bundle.text(bundle.entry) and name.endswith(".js"):
            bundle.files[join(dirname(upload), SOLUTION)] = _QUIET_REQUIRE

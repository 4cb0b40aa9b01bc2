"""What unit tests ask of a solution, and laying out its files so that the tests find them."""

import ast
import re
import site
import sys
from codecs import BOM_UTF8
from functools import cached_property, lru_cache
from importlib.machinery import PathFinder
from os.path import basename, dirname, join, relpath
from pathlib import Path

from judge.files.names import files_in
from judge.model.errors import JudgeError
from judge.model.problem import Problem
from judge.model.source import Source
from judge.toolchain.bundle import Bundle
from judge.toolchain.drivers import drop_own_package, stand_in_for
from judge.toolchain.imports import SOURCE_PATH
from judge.toolchain.python_paths import parse_python
from judge.toolchain.syntax import SYNTAXES, found_in, text_of

_OF_THE_HARNESS = {"unittest", "doctest", "pytest", "_pytest", "pluggy", "conftest"}


class TestFile:
    def __init__(self, name: str, source: bytes) -> None:
        self.name, self.is_java, self.source = name, name.endswith(".java"), source.removeprefix(BOM_UTF8)
        self.syntax = SYNTAXES["java" if self.is_java else "python"]
        self.source = self.syntax.recoded(self.source)
        text = text_of(self.source)
        has_functions = name.endswith(".py") and re.search(r"\bdef\s+test|TestCase", self.syntax.code(text))
        self.has_doctests = (
            not self.is_java and not has_functions and (">>>" in text or not name.endswith(".py"))
        )
        self.code = "\n".join(re.findall(r">>> (.*)", text)) if self.has_doctests else text
        """What is run. A class that Java's reflection finds by its name counts as one that is used."""
        self.code += "".join(f"\n{each};" for each in sorted(quoted_classes(text)) if self.is_java)

    @staticmethod
    def read(path: Path) -> "TestFile":
        return _test_file(path.name, path.read_bytes())

    @cached_property
    def modules(self) -> list[str]:
        names = [self.name.removesuffix(".py")] if self.has_doctests and self.name.endswith(".py") else []
        pieces = self.code.splitlines() if self.has_doctests else [self.source]
        for tree in filter(None, map(parse_python, [] if self.is_java else pieces)):
            for node in ast.walk(tree):
                if isinstance(node, ast.Import):
                    names += [alias.name for alias in node.names]
                elif isinstance(node, ast.ImportFrom) and node.module:
                    names.append(node.module)
        return list(dict.fromkeys(names))

    @cached_property
    def installed_modules(self) -> list[str]:
        folders = [*site.getsitepackages(), site.getusersitepackages()]
        tops = dict.fromkeys(map(_top, self.modules))
        return [top for top in tops if top in sys.stdlib_module_names or PathFinder.find_spec(top, folders)]


_test_file = lru_cache(TestFile)


def quoted_classes(text: str) -> set[str]:
    return found_in(r'"(?:\w+\.)*+([A-Z]\w*)"', text)


def library_files(problem: Problem) -> dict[str, bytes]:
    paths = {path.name: path for path in problem.libraries if path.is_file()}
    for folder in problem.libraries:
        paths |= {f"{folder.name}/{name}": path for name, path in files_in(folder).items()}
    return {name: path.read_bytes() for name, path in paths.items()}


def modules_under_test(problem: Problem) -> list[str]:
    """These are the imports that nothing else gives, and the modules that `entry` or the reference name."""
    files = [TestFile.read(path) for path in problem.tests]
    entries = [name.removesuffix(".py") for name in problem.entries]
    named = {*entries, problem.authoring.reference.path.stem if problem.authoring.reference else ""}
    named |= {Path(file.name).stem for file in files if file.has_doctests}
    given = {name for file in files for name in file.installed_modules} - named
    given |= {path.stem for path in problem.libraries}
    wanted = [name for file in files for name in file.modules if _top(name) not in given]
    return list(dict.fromkeys(wanted)) or entries


def code_of_tests(problem: Problem) -> str:
    return "\n".join(TestFile.read(path).code for path in problem.tests)


def is_tested(problem: Problem, name: str, text: str) -> bool:
    """Tells whether a source defines something that the tests call, and is no copy of theirs."""
    files = [TestFile.read(path) for path in problem.tests]
    if name.lower().endswith(".java") != files[0].is_java or _is_test(problem, name):
        return False
    defined = files[0].syntax.defined(text)
    return any(file.syntax.called(file.code) & defined for file in files)


def laid_out_for_tests(problem: Problem, source: Source, bundle: Bundle) -> Bundle:
    language = "java" if problem.tests[0].suffix == ".java" else "python"
    if bundle.language.name != language:
        raise JudgeError(f"{problem.name} takes solutions only in {language.title()}")
    if language == "java":
        drop_own_package(bundle, code_of_tests(problem).encode())
        return _in_packages(_without(bundle, {name for name in bundle.files if _is_test(problem, name)}))
    wanted, home = modules_under_test(problem), dirname(bundle.entry)
    theirs = _OF_THE_HARNESS.union(*(TestFile.read(path).installed_modules for path in problem.tests))
    theirs -= set(map(_top, wanted))
    tops = {name: _top(relpath(name, home or ".")) for name in bundle.own_files}
    in_the_way = {name for name in tops if tops[name] in theirs or _is_test(problem, name)}
    if bundle.entry in in_the_way:
        entry = bundle.entry.removesuffix(".py") + "_.py"
        files = bundle.files | {entry: bundle.files[bundle.entry]}
        bundle = bundle._replace(entry=entry, files=files, sources=(entry, *bundle.sources))
    return _with_modules(_without(bundle, in_the_way), source, wanted)


def java_place(name: str, source: bytes) -> str:
    """javac looks for a source in the folder of its package."""
    package = re.search(r"\bpackage\s+([\w.]+)", SYNTAXES["java"].code(text_of(source)))
    return join(package[1].replace(".", "/") if package else "", basename(name))


def _top(module: str) -> str:
    return re.split(r"[./]", module)[0]


def _is_test(problem: Problem, name: str) -> bool:
    return any(path.name == basename(name) and not TestFile.read(path).has_doctests for path in problem.tests)


def _without(bundle: Bundle, names: set[str]) -> Bundle:
    names = names - {bundle.entry}
    return bundle._replace(
        files={name: data for name, data in bundle.files.items() if name not in names},
        sources=tuple(name for name in bundle.sources if name not in names),
        spare=tuple(name for name in bundle.spare if name not in names),
    )


def _in_packages(bundle: Bundle) -> Bundle:
    """Of two sources for one class, a library's wins, and then the likelier."""
    old_names: dict[str, str] = {}
    for name in sorted(bundle.sources + bundle.spare, key=lambda name: name not in bundle.supplied):
        old_names.setdefault(java_place(name, bundle.files[name]), name)
    entry = java_place(bundle.entry, bundle.files[bundle.entry])
    spare = tuple(name for name in old_names if name != entry)
    for name in bundle.files.keys() - {*bundle.sources, *bundle.spare}:
        old_names.setdefault(name, name)
    return bundle._replace(
        entry=entry,
        files={new: bundle.files[old] for new, old in sorted(old_names.items())},
        sources=(entry,),
        spare=spare,
        supplied=frozenset(new for new, old in old_names.items() if old in bundle.supplied),
        paths={new: bundle.paths[old] for new, old in old_names.items()},
        search=((SOURCE_PATH, "."),),
    )


def _with_modules(bundle: Bundle, source: Source, wanted: list[str]) -> Bundle:
    """The file that is judged is the module that the tests import, whatever it is called."""
    files, home, entry = dict(bundle.files), dirname(bundle.entry), source.entry or ""
    for package in set(map(_top, wanted)).intersection(entry.split("/")[:-1]):
        root = entry[: f"/{entry}".rindex(f"/{package}/")]
        modules = [(name, path) for name, path in source.files if name.startswith(f"{root}{package}/")]
        files |= {
            join(home, name[len(root) :]): path.read_bytes() for name, path in modules if name.endswith(".py")
        }
    places = [join(home, name.replace(".", "/")) for name in wanted]
    there = {name.removesuffix(".py") for name in files} | set(map(dirname, files))
    lacking = [
        place
        for place, name in zip(places, wanted, strict=True)
        if not {place, name.replace(".", "/")} & there
    ]
    uses_it = set(wanted).intersection(bundle.language.syntax.modules(text_of(files[bundle.entry])))
    if len(places) == 1 and files == bundle.files and not uses_it and not source.path.is_dir():
        lacking = places
    if lacking and bundle.entry.removesuffix(".py") not in places:
        files[f"{lacking[0]}.py"] = stand_in_for(relpath(bundle.entry, dirname(lacking[0]) or "."))
        bundle = bundle._replace(supplied=bundle.supplied | {f"{lacking[0]}.py"})
    return bundle._replace(files=files)

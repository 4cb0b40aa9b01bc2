"""What unit tests ask of a solution, and laying out its files so that the tests find them."""

import ast
import re
from codecs import BOM_UTF8
from functools import cached_property, lru_cache
from os.path import basename, dirname, join, relpath
from pathlib import Path

from judge.model.errors import JudgeError
from judge.model.problem import Problem
from judge.model.source import Source
from judge.toolchain.bundle import Bundle
from judge.toolchain.drivers import drop_own_package
from judge.toolchain.imports import SOURCE_PATH
from judge.toolchain.python_paths import is_installed, parse_python
from judge.toolchain.syntax import Java, Python, found_in, text_of

_OF_THE_HARNESS = {"unittest", "doctest", "pytest", "_pytest", "pluggy", "conftest"}
# This runs the upload under its own name, which is what a traceback then shows.
_STAND_IN = """__file__ = __import__('os').path.dirname(__file__) + {!a}
exec(compile(__loader__.get_data(__file__), __file__, 'exec'))
"""


class TestFile:
    def __init__(self, name: str, source: bytes) -> None:
        self.name, self.is_java = name, name.endswith(".java")
        self.syntax = Java() if self.is_java else Python()
        self.source = self.syntax.recoded(source.removeprefix(BOM_UTF8))
        text = text_of(self.source)
        is_module = name.endswith(".py")
        has_functions = is_module and re.search(r"\bdef\s+test|TestCase", self.syntax.code(text))
        self.has_doctests = (">>>" in text and not has_functions) if is_module else not self.is_java
        self.code = "\n".join(re.findall(r">>> (.*)", text)) if self.has_doctests else text
        """What is run. A class that Java's reflection finds by its name counts as one that is used."""
        self.code += "".join(f"\n{each};" for each in sorted(quoted_classes(text)) if self.is_java)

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
        return list(filter(is_installed, dict.fromkeys(map(_top, self.modules))))


_test_file = lru_cache(TestFile)


def files_of_tests(problem: Problem) -> list[TestFile]:
    return [_test_file(path.name, path.read_bytes()) for path in problem.tests]


def quoted_classes(text: str) -> set[str]:
    return found_in(r'"(?:\w+\.)*+([A-Z]\w*)"', text)


def modules_under_test(problem: Problem) -> list[str]:
    """These are the imports that nothing else gives, and the modules that `entry` or the reference name."""
    files = files_of_tests(problem)
    entries = [name.removesuffix(".py") for name in problem.entries]
    named = {*entries, problem.authoring.reference.path.stem if problem.authoring.reference else ""}
    named |= {Path(file.name).stem for file in files if file.has_doctests}
    given = {name for file in files for name in file.installed_modules} - named
    given |= {path.stem for path in problem.libraries}
    wanted = [name for file in files for name in file.modules if _top(name) not in given]
    return list(dict.fromkeys(wanted)) or entries


def code_of_tests(problem: Problem) -> str:
    return "\n".join(file.code for file in files_of_tests(problem))


def is_tested(problem: Problem, name: str, text: str) -> bool:
    """Tells whether a source defines something that the tests call, and is no copy of theirs."""
    files = files_of_tests(problem)
    if name.lower().endswith(".java") != files[0].is_java or _is_test(files, name):
        return False
    defined = files[0].syntax.defined(text)
    return any(file.syntax.called(file.code) & defined for file in files)


def laid_out_for_tests(problem: Problem, source: Source, bundle: Bundle) -> Bundle:
    files = files_of_tests(problem)
    language = "java" if files[0].is_java else "python"
    if bundle.language.name != language:
        raise JudgeError(f"{problem.name} takes solutions only in {language.title()}")
    if language == "java":
        drop_own_package(bundle, code_of_tests(problem).encode())
        return _in_packages(bundle.without({name for name in bundle.files if _is_test(files, name)}))
    wanted, home = modules_under_test(problem), dirname(bundle.entry)
    theirs = _OF_THE_HARNESS.union(*(file.installed_modules for file in files))
    theirs -= set(map(_top, wanted))
    tops = {name: _top(relpath(name, home or ".")) for name in bundle.own_files}
    in_the_way = {name for name in tops if tops[name] in theirs or _is_test(files, name)}
    if bundle.entry in in_the_way:
        bundle = bundle.renamed(bundle.entry, bundle.entry.removesuffix(".py") + "_.py")
    return _with_modules(bundle.without(in_the_way), source, wanted)


def java_place(name: str, source: bytes) -> str:
    """javac looks for a source in the folder of its package."""
    return join(Java().package_folder(text_of(source)), basename(name))


def _top(module: str) -> str:
    return re.split(r"[./]", module)[0]


def _is_test(files: list[TestFile], name: str) -> bool:
    return any(file.name == basename(name) and not file.has_doctests for file in files)


def _in_packages(bundle: Bundle) -> Bundle:
    """Of two sources for one class, a library's wins, and then the likelier."""
    old_names: dict[str, str] = {}
    for name in sorted(bundle.sources + bundle.spare, key=lambda name: name not in bundle.supplied):
        old_names.setdefault(java_place(name, bundle.files[name]), name)
    entry = java_place(bundle.entry, bundle.files[bundle.entry])
    spare = tuple(name for name in old_names if name != entry)
    for name in bundle.files.keys() - {*bundle.sources, *bundle.spare}:
        old_names.setdefault(name, name)
    bundle = bundle.with_names({old: new for new, old in sorted(old_names.items())})
    return bundle._replace(entry=entry, sources=(entry,), spare=spare, search=((SOURCE_PATH, "."),))


def _with_modules(bundle: Bundle, source: Source, wanted: list[str]) -> Bundle:
    """The file that is judged is the module that the tests import, whatever it is called."""
    files, home, entry = dict(bundle.files), dirname(bundle.entry), source.entry or ""
    for package in set(map(_top, wanted)).intersection(entry.split("/")[:-1]):
        root = entry[: f"/{entry}".rindex(f"/{package}/")]
        for name, path in source.files:
            if name.startswith(f"{root}{package}/") and name.endswith(".py"):
                files[join(home, name.removeprefix(root))] = path.read_bytes()
    there = {name.removesuffix(".py") for name in files} | set(map(dirname, files))
    modules = [name.replace(".", "/") for name in wanted]
    places = [join(home, module) for module in modules]
    lacking = [join(home, module) for module in modules if not {module, join(home, module)} & there]
    uses_it = set(wanted).intersection(bundle.language.syntax.modules(bundle.text(bundle.entry)))
    if len(places) == 1 and files == bundle.files and not uses_it and not source.path.is_dir():
        lacking = places
    if lacking and bundle.entry.removesuffix(".py") not in places:
        upload = relpath(bundle.entry, dirname(lacking[0]) or ".")
        files[f"{lacking[0]}.py"] = _STAND_IN.format(f"/{upload}").encode()
        bundle = bundle._replace(supplied=bundle.supplied | {f"{lacking[0]}.py"})
    return bundle._replace(files=files)

"""The keys of our own spec that set homework: the course's files, and which file a student hands in."""

import os
import re
from pathlib import Path

from judge.files.links import is_within
from judge.files.names import list_folder
from judge.files.yaml_nodes import Keys, Node
from judge.formats.native_programs import read_path
from judge.model.problem import SYSTEM_JARS, Case, NamedFiles, Problem
from judge.toolchain.access import is_under
from judge.toolchain.languages import Languages


def read_data(node: Node, folder: Path, cases: tuple[Case, ...], files: NamedFiles) -> tuple[Path, ...]:
    paths: dict[str, Path] = {}
    for item in node.items():
        path = read_path(item, folder)
        if path.name in paths or path.name in files:
            raise item.error(f"the working folder would have two files called {path.name}; rename one")
        written = os.path.abspath(path)
        if any(is_under(os.path.abspath(answer), written) for case in cases for answer in case.answers):
            raise item.error(f"{item.text()} holds answers, which every submission could then read")
        paths[path.name] = path
    return tuple(paths.values())


def read_entries(node: Node) -> tuple[str, ...]:
    """It is one name, a list, or a name for each language."""
    languages, files = Languages(), node.items()
    if isinstance(node.value, dict):
        files = [file for name, file in node.mapping().items() if languages.named_at(name, file)]
    for file in files:
        if "/" in file.text() or not languages.is_code(file.text()):
            raise file.error(f"'{file.text()}' is no name of a source file; write one such as main.py")
    return tuple(file.text() for file in files)


def read_tests(spec: Keys, folder: Path) -> tuple[Path, ...]:
    tests: list[Path] = []
    for item in spec["tests"].items():
        path = _own_path(item, read_path(item, folder), folder)
        if path.suffix not in (".py", ".java", ".txt", ".rst", ".md") or not path.is_file():
            advice = "name each .py or .java file, or text with doctests"
            raise item.error(f"{item.text()} is no file of tests; {advice}")
        is_java = path.suffix == ".java"
        if any(each.stem == path.stem or (each.suffix == ".java") != is_java for each in tests):
            raise item.error("the files of tests need different names, and one language")
        if other := next((key for key in ("driver", "interactor") if key in spec), None):
            raise item.error(f"unit tests call the solution themselves; remove them or '{other}'")
        tests.append(path)
    return tuple(tests)


def with_libraries(problem: Problem, spec: Keys) -> Problem:
    """A folder stands for what is in it, unless it is a Python package."""
    secrets = [each.source.path for each in problem.authoring.solutions] + list(problem.tests)
    secrets += [answer for case in problem.cases for answer in case.answers]
    libraries: dict[str, Path] = {}
    for item in spec["libraries"].items():
        named = _own_path(item, read_path(item, problem.folder), problem.folder)
        if secret := next((path for path in secrets if is_within(path, named)), None):
            raise item.error(f"every submission can read a library, so keep {secret.name} out of them")
        is_opened = named.is_dir() and not (named / "__init__.py").exists()
        for path in list_folder(named) if is_opened else [named]:
            if libraries.setdefault(path.name, _own_path(item, path, problem.folder)) != path:
                raise item.error(f"two libraries are called {path.name}; keep one")
    return problem._replace(libraries=tuple(libraries.values()))


def with_makefile(problem: Problem, spec: Keys) -> Problem:
    node, target = spec["make"], spec["make"].text().strip()
    makefiles = [path for path in problem.libraries if path.name.lower() in ("makefile", "gnumakefile")]
    if not re.fullmatch(r"\w[\w.+-]*(/\w[\w.+-]*)*", target):
        raise node.error("name the program that the Makefile builds in its folder, as in 'make: speller'")
    if len(makefiles) != 1:
        raise node.error("list one Makefile, and the course's sources, under 'libraries'")
    entry = problem.entries[0] if len(problem.entries) == 1 else ""
    if not entry.endswith((".c", ".cpp", ".cc", ".cxx")) or problem.supplies(entry):
        raise node.error("give one 'entry': the C or C++ source that students write, which is no library")
    if other := next((key for key in ("driver", "tests", "flags") if key in spec), None):
        raise node.error(f"the Makefile alone says how to build; remove 'make' or '{other}'")
    return problem._replace(makefile=makefiles[0], target=target)


def _own_path(node: Node, path: Path, folder: Path) -> Path:
    if not is_within(path, folder) and not (path.suffix == ".jar" and is_within(path, SYSTEM_JARS)):
        raise node.error(f"{path.name} lies outside the problem; put a copy in {folder}")
    return path

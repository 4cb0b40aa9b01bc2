"""Building the harness, and a Java test file against a solution."""

import marshal
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import CodeType

from judge.files.names import files_in
from judge.model.errors import BuildFailure, JudgeError
from judge.model.problem import Problem
from judge.running.worker import Worker
from judge.sandbox.runner import Command
from judge.toolchain.bundle import Bundle
from judge.toolchain.imports import SOURCE_PATH
from judge.toolchain.program import Program
from judge.toolchain.tested import java_place, quoted_classes

REPORT = ".judge-report"
_PYTEST_OPTIONS = ["-qqs", "-c/dev/null", "--rootdir=.", "--confcutdir=."]
# These plugins only warn or report, and each test would pay for them.
_UNNEEDED = (
    "cacheprovider",
    "faulthandler",
    "junitxml",
    "pastebin",
    "threadexception",
    "unraisableexception",
)
_PYTEST_OPTIONS += [f"-pno:{name}" for name in _UNNEEDED]
PYTEST_ENVIRONMENT = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
COMPILED_TEST = f".judge-code.{sys.implementation.cache_tag}"
_PYTHON_START = b"""import marshal, sys
def start(code, request):
    exec(code, names := {})
    names["main"](request)
start(*marshal.loads(sys.stdin.buffer.read()))
"""
_HARNESS = Path(__file__).with_name("harness")


def python_harness(worker: Worker, problem: Problem) -> Program:
    python = worker.builder.languages.named("python")
    return worker.build(problem, Bundle(python, "start.py", {"start.py": _PYTHON_START}, ("start.py",)))


def python_request(module: str, command: Command, **request: object) -> bytes:
    """The code goes through stdin, since each file that a run opens costs it a call to the launcher."""
    return marshal.dumps((_code_of(module, command.warm), request | {"options": _PYTEST_OPTIONS}))


@cache
def _code_of(module: str, is_for_our_python: bool) -> CodeType | bytes:
    source = (_HARNESS / f"{module}.py").read_bytes()
    return compile(source, "<judge>", "exec") if is_for_our_python else source


def java_harness(worker: Worker, problem: Problem, names: list[str], jars: Mapping[str, bytes]) -> Program:
    files = {name: (_HARNESS / name).read_bytes() for name in names}
    java = worker.builder.languages.named("java")
    bundle = Bundle(java, names[0], {**files, **jars}, tuple(names), supplied=frozenset(jars))
    return worker.build(problem, bundle.with_class_path())


def junit_runner(worker: Worker, problem: Problem, test: bytes, jars: Mapping[str, bytes]) -> Program:
    version, needs = ("5", "jupiter and launcher jars") if b"org.junit.jupiter" in test else ("4", "jar")
    try:
        return java_harness(worker, problem, ["Runner.java", f"JUnit{version}.java"], jars)
    except BuildFailure:
        raise JudgeError(f"the tests need JUnit {version}; name its {needs} under 'libraries'") from None


def java_test(worker: Worker, problem: Problem, solution: Program, name: str, test: bytes) -> Program:
    """javac takes only the sources that this file needs, so that a fault in another does not fail it."""
    kept = {
        name: path for name, path in files_in(solution.folder).items() if name.endswith((".java", ".jar"))
    }
    # A class of one of these names, in the package of the tests, would stand in for JUnit's.
    files = {
        name: path.read_bytes() for name, path in kept.items() if path.stem not in ("Assert", "Assertions")
    }
    entry, jars = java_place(name, test), frozenset(solution.jars)
    reflected = [name for name in files.keys() - jars if Path(name).stem in quoted_classes(test.decode())]
    sources = tuple(dict.fromkeys([entry, *sorted(reflected)]))
    bundle = Bundle(solution.language, entry, files | {entry: test}, sources, solution.flags, jars)
    return worker.build(problem, bundle._replace(search=((SOURCE_PATH, "."),)))

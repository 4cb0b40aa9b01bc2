"""Building the harness, and a Java test file against a solution."""

import sys
from collections.abc import Mapping
from pathlib import Path

from judge.files.names import files_in
from judge.model.errors import BuildFailure, JudgeError
from judge.model.limits import Limits
from judge.model.problem import Problem
from judge.running.worker import Worker
from judge.sandbox.runner import Command
from judge.toolchain.bundle import Bundle
from judge.toolchain.imports import SOURCE_PATH
from judge.toolchain.program import Program
from judge.toolchain.tested import java_place, quoted_classes

REPORT = ".judge-report"
COMPILED_TEST = f".judge-code.{sys.implementation.cache_tag}"
PYTHON_RUNNER = "judge.unit_tests.harness.python_run"
_PYTHON_START = b"""import importlib, marshal, sys
def start(module, request):
    importlib.import_module(module).main(request)
start(*marshal.loads(sys.stdin.buffer.read()))
"""
_HARNESS = Path(__file__).with_name("harness")


def python_harness(worker: Worker, problem: Problem, limits: Limits, preload: tuple[str, ...]) -> Command:
    """Its stdin names a module of the harness, and holds a request for its `main`."""
    top = _HARNESS.parents[2]
    paths = [*_HARNESS.glob("*.py"), top / "judge/toolchain/python_loader.py"]
    files = {"start.py": _PYTHON_START, "judge/__init__.py": b""}
    files |= {str(path.relative_to(top)): path.read_bytes() for path in sorted(paths)}
    python = worker.builder.languages.named("python")
    program = worker.build(problem, Bundle(python, "start.py", files, tuple(files)))
    command = program.command(limits)
    settings = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "JUDGE_HARNESS": str(program.folder)}
    return command._replace(environment=(*command.environment, *settings.items()), preload=preload)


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
    files = {}
    for place, path in files_in(solution.folder).items():
        # A class of one of these names, in the package of the tests, would stand in for JUnit's.
        if place.endswith((".java", ".jar")) and path.stem not in ("Assert", "Assertions"):
            files[place] = path.read_bytes()
    entry, jars = java_place(name, test), frozenset(solution.jars)
    reflected = [name for name in files.keys() - jars if Path(name).stem in quoted_classes(test.decode())]
    sources = tuple(dict.fromkeys([entry, *sorted(reflected)]))
    bundle = Bundle(solution.language, entry, files | {entry: test}, sources, solution.flags, jars)
    return worker.build(problem, bundle._replace(search=((SOURCE_PATH, "."),)))

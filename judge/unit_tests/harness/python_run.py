"""Runs one Python test, beside the solution, and reports how it ended."""

import marshal
import os
import sys
import traceback
import unittest
from importlib import import_module, util
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, ClassVar

from judge.toolchain import python_loader


class _SolutionImporter(SourceFileLoader):
    """Imports the solution's own modules. It searches no folder, since that is slow in the sandbox."""

    paths: ClassVar[dict[str, str]] = {}
    forgives_trial_code = True  # Once the test has begun, an import may be what it tests.

    @classmethod
    def find_spec(cls, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        file = cls.paths.get(name)
        return util.spec_from_file_location(name, file, loader=cls(name, file)) if file else None

    def get_code(self, fullname: str | None) -> CodeType:
        return compile(self.get_data(os.path.relpath(self.path)), self.path, "exec")

    def exec_module(self, module: ModuleType) -> None:
        try:
            super().exec_module(module)
        except BaseException:
            if not self.forgives_trial_code:
                raise
            python_loader.load(vars(module), str(module.__file__))


def _test_module(request: dict[str, Any]) -> Any:
    file = request["file"]
    module: Any = type(sys)(file.removesuffix(".py"))
    module.__file__ = os.path.abspath(file)
    sys.modules[module.__name__] = module
    code = marshal.loads(request["compiled"]) if request["compiled"] else None
    exec(code or compile(Path(file).read_bytes(), file, "exec"), vars(module))
    _SolutionImporter.forgives_trial_code = False
    return module


def _call(request: dict[str, Any], name: str, position: str) -> None:
    function, arguments = getattr(_test_module(request), name), {}
    for mark in getattr(function, "pytestmark", ()):
        names, row = mark.args[0], mark.args[1][int(position)]
        if type(row).__name__ == "ParameterSet":
            row = row.values
        elif isinstance(names, str) and "," not in names:
            row = [row]
        names = names.replace(",", " ").split() if isinstance(names, str) else names
        arguments = dict(zip(names, row if len(names) == len(row) else [row], strict=True))
    function(**arguments)


class _TestResult(unittest.TestResult):
    """Only a test that ran to its end has passed."""

    has_passed = False
    faults: tuple[BaseException, ...] = ()

    def addSuccess(self, test: object) -> None:
        self.has_passed = True

    def addError(self, *details: Any) -> None:
        error = details[-1]  # It is None for a subtest that passed.
        self.faults += (error[1],) if error else ()

    addFailure = addSubTest = addError  # type: ignore[assignment]


def _unittest(request: dict[str, Any], place: str, position: str) -> None:
    owner, name = place.split("::")
    outcome = _TestResult()
    unittest.TestSuite([getattr(_test_module(request), owner)(name)]).run(outcome)
    if outcome.faults or not outcome.has_passed:
        raise outcome.faults[0] if outcome.faults else unittest.SkipTest("")


def _pytest(request: dict[str, Any], place: str, position: str) -> None:
    started = import_module(".python_pytest", __package__)
    started.run(lambda: _test_module(request), request["file"], place, int(position))


def _doctest(request: dict[str, Any], module: str, text: str) -> None:
    doctest = import_module("doctest")
    names = dict(vars(__import__(module))) if module else {"__name__": "__main__"}
    try:
        doctest.DebugRunner(verbose=False).run(doctest.DocTestParser().get_doctest(text, names, "", None, 0))
    except doctest.DocTestFailure as failure:
        wanted, got = failure.example.want or "nothing\n", failure.got or "nothing"
        raise AssertionError(f">>> {failure.example.source}expected: {wanted}got: {got}") from None
    except doctest.UnexpectedException as failure:
        failure.exc_info[1].add_note(f"in >>> {failure.example.source.strip()}")
        raise failure.exc_info[1] from None


def _report_on(error: BaseException, top: str, file: str) -> str:
    """The lines outside a test are not shown, since they may hold the parameters of a secret one."""
    if isinstance(error, unittest.SkipTest) or type(error).__name__ in ("Skipped", "XFailed"):
        return "WA\nthe test was skipped or cut short, which is no pass"
    frames = traceback.extract_tb(error.__traceback__)
    own = [each for each in frames if each.filename == file or each.filename.startswith(top)]
    own = [each for each in own if (os.path.basename(each.filename), each.name) != (file, "<module>")]
    words = "".join(traceback.format_exception_only(error)).replace(top, "")
    trace = "".join(traceback.format_list(own)).replace(top, "")
    if own:
        os.write(2, f"Traceback (most recent call last):\n{trace}{words}".encode(errors="replace"))
    if isinstance(error, AssertionError) or type(error).__name__ == "Failed":
        return f"WA\n{str(error) or (own[-1].line if own else words)}"
    return f"RE\n{words}"


def main(request: dict[str, Any]) -> None:
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # Or the solution could read the password again.
    top, (framework, *selector) = f"{os.getcwd()}/", request["selector"]
    os.chdir(request["home"])
    sys.path[:] = [os.getcwd(), top, *(each for each in sys.path if each != sys.path[0])]
    _SolutionImporter.paths = {name[:-3].replace("/", "."): os.path.abspath(name) for name in request["own"]}
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _SolutionImporter)
    for name in request["modules"]:
        sys.modules.pop(name, None)  # The solution may have a queue.py of its own.
    run = {"call": _call, "unittest": _unittest, "pytest": _pytest, "doctest": _doctest}[framework]
    try:
        run(request, *selector)
        report = request["password"]
    except BaseException as error:
        report = _report_on(error, top, request["file"])
    try:
        os.chdir(top)
        os.write(os.open(".judge-report", os.O_WRONLY | os.O_CREAT), report.encode(errors="replace"))
        sys.stdout.flush()
    finally:
        os._exit(0)

"""Runs one Python test, beside the solution, and reports how it ended."""

import marshal
import os
import sys
import traceback
import unittest
from typing import Any, NoReturn


def _test_module(request: dict[str, Any]) -> Any:
    file = request["file"]
    module: Any = type(sys)(file.removesuffix(".py"))
    module.__file__ = os.path.abspath(file)
    sys.modules[module.__name__] = module
    if request["compiled"]:
        exec(marshal.loads(request["compiled"]), vars(module))
    else:
        with open(file, "rb") as source:
            exec(compile(source.read(), file, "exec"), vars(module))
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


class _Outcome(unittest.TestResult):
    """Hears from unittest, or as a plugin from pytest. Only a test that ran to its end has passed."""

    def __init__(self, position: int) -> None:
        super().__init__()
        self.position, self.has_passed = position, False
        self.faults: list[BaseException] = []

    def addSuccess(self, test: object) -> None:
        self.has_passed = True

    def addError(self, test: object, err: Any) -> None:
        self.faults.append(err[1])

    addFailure = addError

    def addSubTest(self, test: object, subtest: object, err: Any) -> None:
        self.faults += [err[1]] if err else []

    def pytest_collection_modifyitems(self, items: list[object]) -> None:
        items[:] = items[self.position : self.position + 1]

    def pytest_exception_interact(self, call: Any, report: Any) -> None:
        error = call.excinfo.value
        self.faults.append(error.__cause__ or error if report.when == "collect" else error)

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.has_passed |= report.when == "call" and type(report).__name__ == "TestReport" and report.passed
        if report.skipped:
            self.faults.append(unittest.SkipTest(""))

    def pytest_report_teststatus(self) -> tuple[str, str, str]:
        return "", "", ""

    def check(self) -> None:
        if self.faults or not self.has_passed:
            raise self.faults[0] if self.faults else unittest.SkipTest("")


def _unittest(request: dict[str, Any], place: str, position: str) -> None:
    owner, name = place.split("::")
    outcome = _Outcome(0)
    unittest.TestSuite([getattr(_test_module(request), owner)(name)]).run(outcome)
    outcome.check()


def _pytest(request: dict[str, Any], place: str, position: str) -> None:
    outcome = _Outcome(int(position))
    arguments = [*request["options"], "--no-summary", f"{request['file']}::{place}"]
    if sys.modules["pytest"].main(arguments, [outcome]):
        outcome.has_passed = False
    outcome.check()


def _doctest(request: dict[str, Any], module: str, text: str) -> None:
    doctest = sys.modules["doctest"]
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


def _exit(status: object = None) -> NoReturn:
    raise SystemExit(status)


def main(request: dict[str, Any]) -> None:
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # Or the solution could read the password again.
    top, (way, *selector) = f"{os.getcwd()}/", request["selector"]
    os.chdir(request["home"])
    sys.path[:1] = [os.getcwd(), top]
    sys.exit = _exit  # A warm interpreter's raises a subclass, which a test could tell.
    for name in request["modules"]:
        sys.modules.pop(name, None)  # The solution may have a queue.py of its own.
    try:
        {"call": _call, "unittest": _unittest, "pytest": _pytest, "doctest": _doctest}[way](
            request, *selector
        )
        report = request["password"]
    except BaseException as error:
        report = _report_on(error, top, request["file"])
    try:
        os.write(os.open(f"{top}.judge-report", os.O_WRONLY | os.O_CREAT), report.encode(errors="replace"))
        sys.stdout.flush()
    finally:
        os._exit(0)

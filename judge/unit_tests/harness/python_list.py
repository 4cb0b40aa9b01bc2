"""Lists the tests of one Python file, and leaves its compiled code for the runs.

A test that needs nothing of pytest is marked to be called directly, which takes a fraction of the time.
"""

import ast
import doctest
import inspect
import json
import marshal
import os
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

import pytest
from _pytest.assertion.rewrite import rewrite_asserts
from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

from judge.unit_tests.harness import PYTEST_OPTIONS

Listed = tuple[str, str, list[str]]
"""A test's name, its description, and its selector."""


class _Collected:
    def __init__(self) -> None:
        self.tests: list[Listed] = []

    def pytest_collection_finish(self, session: Any) -> None:
        seen: Counter[str] = Counter()
        for item in session.items:
            place = item.nodeid.partition("::")[2].partition("[")[0]
            seen[place] += 1
            # Parameters may be secret, so they go by their number.
            name = place.replace("::", ".") + (f"/{seen[place]}" if hasattr(item, "callspec") else "")
            if not _is_switched_off(item):
                selector = [_way_to_run(item), place, str(seen[place] - 1)]
                self.tests.append((name, item.function.__doc__ or "", selector))


def _is_switched_off(item: Any) -> bool:
    flags = ("__unittest_skip__", "__unittest_expecting_failure__")
    by_unittest = any(getattr(owner, flag, False) for owner in (item.cls, item.function) for flag in flags)
    return bool(by_unittest or evaluate_skip_marks(item) or evaluate_xfail_marks(item))


def _way_to_run(item: Any) -> str:
    marks = list(item.iter_markers())
    fixtures = {name for name in item.fixturenames if not name.startswith("_unittest_")}
    if Path("conftest.py").exists():
        return "pytest"
    if type(item).__name__ == "TestCaseFunction":
        return "pytest" if marks or fixtures - {"request"} else "unittest"
    if item.cls or inspect.iscoroutinefunction(item.function) or inspect.isasyncgenfunction(item.function):
        return "pytest"
    if len(marks) == 1 and marks[0].name == "parametrize" and len(marks[0].args) == 2:
        is_plain = isinstance(marks[0].args[1], list | tuple | range) and "indirect" not in marks[0].kwargs
        return "call" if is_plain and fixtures == set(item.callspec.params) else "pytest"
    return "pytest" if marks or fixtures else "call"


def _docstrings(node: ast.AST, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
        yield name or "module", ast.get_docstring(node) or ""
        for child in node.body:
            yield from _docstrings(child, f"{name}.{getattr(child, 'name', '')}".lstrip("."))


def _doctests(file: Path, module: str) -> Iterator[Listed]:
    source = file.read_bytes()
    texts = _docstrings(ast.parse(source, file.name), "") if module else [("all", source.decode("utf-8-sig"))]
    for name, text in dict(texts).items():
        text = text.replace("\r\n", "\n")
        if any(not each.options.get(doctest.SKIP) for each in doctest.DocTestParser().get_examples(text)):
            yield name, text.partition(">>>")[0], ["doctest", module, text]


def main(request: dict[str, Any]) -> None:
    top, file = Path.cwd(), Path(request["file"])
    os.chdir(request["home"])
    sys.path[:1] = [os.getcwd(), str(top)]
    sys.modules.update({name: MagicMock() for name in request["absent"]})
    if request["has_doctests"]:
        tests = list(_doctests(file, file.stem if file.suffix == ".py" else ""))
    else:
        collected = _Collected()
        if pytest.main([*PYTEST_OPTIONS, "--collect-only", "--tb=short", str(file)], [collected]):
            sys.exit(1)
        tests, tree = collected.tests, ast.parse(file.read_bytes())
        if any(selector[0] != "unittest" for _, _, selector in tests):
            rewrite_asserts(tree, file.read_bytes())
        (top / ".judge-code").write_bytes(marshal.dumps(compile(tree, file.name, "exec")))
    (top / ".judge-report").write_text(json.dumps(tests))

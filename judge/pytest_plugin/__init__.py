"""The pytest plugin. Every pytest run imports this, so it does nothing until it is asked."""

from __future__ import annotations  # pytest 6 lacks the names of these types.

import os
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from judge.model.results import SolutionResult


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("judge")
    add_repeated = partial(group.addoption, action="append", default=[])
    add_repeated("--judge", metavar="PATH", help="test the solutions in PATH")
    group.addoption("--judge-problem", metavar="NAME", help="test every solution on this problem")
    add_repeated("--judge-ignore", metavar="GLOB", help="leave these files out")
    add_repeated("--judge-include", metavar="DIR", help="look here too for headers and modules")
    add_repeated("--judge-flags", metavar="TEXT", help="for the compiler")
    group.addoption("--judge-config", metavar="FILE", help="read this in place of judge.yaml")
    parser.addini("judge_paths", "solutions to test along with the other tests", type="args")


def _solution_paths(config: pytest.Config, asked: list[str]) -> list[Path]:
    base = config.inipath.parent if config.inipath else config.rootpath
    listed = [os.path.relpath(base / path) for path in config.getini("judge_paths")]
    return [Path(path) for path in asked or listed]


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """pytest imports what it is given, and the conftest.py beside it, before it asks what to ignore."""
    options = early_config.known_args_namespace
    for path, given in product(_solution_paths(early_config, options.judge), options.file_or_dir):
        if Path(given.partition("::")[0]).resolve().is_relative_to(path.resolve()):
            raise pytest.UsageError(f"judge: pytest would run {given!r} outside the sandbox; choose with -k")


def pytest_configure(config: pytest.Config) -> None:
    if paths := _solution_paths(config, config.getoption("--judge")):
        if not hasattr(pytest, "version_tuple"):
            raise pytest.UsageError("judge needs pytest 7 or later; run: pip install --upgrade pytest")
        from judge.pytest_plugin.collecting import Solutions

        config.pluginmanager.register(Solutions(config, paths), "judge-solutions")


@pytest.fixture(scope="session")
def judge_check(pytestconfig: pytest.Config) -> Iterator[Callable[..., SolutionResult]]:
    """`judge.run`, but it fails the test, with the report, unless the verdict is the one to `expect`."""
    from judge.api.lasting import Judge
    from judge.pytest_plugin.checking import check

    include, flags = pytestconfig.getoption("--judge-include"), pytestconfig.getoption("--judge-flags")
    with Judge(include=include, flags=flags) as judge:
        yield partial(check, judge)

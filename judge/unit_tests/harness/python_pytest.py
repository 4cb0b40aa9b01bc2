"""Runs one test under pytest, which takes ten times as long to start as a short test takes.

So importing this module starts pytest. A warm interpreter does that once, having seen no test or solution.
"""

import io
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from unittest import SkipTest

import pytest
from _pytest.config import _prepareconfig

from judge.unit_tests.harness import PYTEST_OPTIONS

_wanted_names: list[str] = []
_steps: list[pytest.CallInfo[None]] = []


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(name: str) -> list[object] | None:
    return None if name in _wanted_names else []  # Collecting the other tests would double the time.


def pytest_runtest_makereport(call: pytest.CallInfo[None]) -> None:
    _steps.append(call)


def run(load_tests: Callable[[], object], file: str, place: str, position: int) -> None:
    """Raises what kept the test from passing."""
    _config._rootpath = _session.path = Path.cwd()
    tempfile.tempdir = None
    plugins = _config.pluginmanager
    if os.path.exists("conftest.py"):
        started = plugins.get_plugins()
        plugins.import_plugin("conftest")
        plugins.subset_hook_caller("pytest_sessionstart", started)(session=_session)
    _wanted_names.extend(place.split("::"))
    collector = pytest.Module.from_parent(_session, path=_session.path / file, nodeid=file)
    vars(collector)["_getobj"] = load_tests  # Its own way would compile the file again.
    plugins.consider_module(collector.obj)
    items = list(_session.genitems(collector))
    _config.hook.pytest_collection_modifyitems(session=_session, config=_config, items=items)
    _session.items = [item for item in items if item.nodeid.partition("[")[0] == f"{file}::{place}"]
    for item in _session.items[position : position + 1]:
        _config.hook.pytest_runtest_protocol(item=item, nextitem=None)
    faults = [step.excinfo.value for step in _steps if step.excinfo]
    if faults or _session.testsfailed or not any(step.when == "call" for step in _steps):
        raise faults[0] if faults else SkipTest("")


_options = [*PYTEST_OPTIONS, "--noconftest", "--assert=plain", "--tb=no", os.devnull]
_config = _prepareconfig(_options, [sys.modules[__name__]])
_session = pytest.Session.from_config(_config)
_config._do_configure()
_config.hook.pytest_sessionstart(session=_session)
# Its marks of progress would pass for the solution's output.
_config.get_terminal_writer()._file = io.StringIO()

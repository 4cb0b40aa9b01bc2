import os
from collections import defaultdict

import pytest
from harness import Judge

# These test verdicts, marks, the cache, baselines and the sandbox.
ALWAYS_TRIED = (
    "judging/",
    "sandbox/",
    "classroom/",
    "sites/",
    "batches/",
    "building/test_driver_fairness.py",
)
NEEDS_DASK = "batches/test_cluster.py"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """However slow such a test is, the quick run keeps one case of it."""
    by_function = defaultdict(list)
    for item in items:
        path = item.nodeid.partition("::")[0].removeprefix("tests/")
        if path.startswith(ALWAYS_TRIED) and path != NEEDS_DASK:
            by_function[path, item.originalname].append(item)
    for cases in by_function.values():
        if all(case.get_closest_marker("slow") for case in cases):
            cases[0].own_markers[:] = [mark for mark in cases[0].own_markers if mark.name != "slow"]


@pytest.fixture(scope="session", autouse=True)
def own_environment(tmp_path_factory):
    """The tests share one build cache, and see none of the settings of whoever runs them."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("JUDGE_", "GITHUB_")) or name in ("COLUMNS", "FORCE_COLOR", "NO_COLOR"):
                patch.delenv(name)
        # With this set, each command would compile the whole package again.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        patch.setenv("JUDGE_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        # Only the tests of the search for a change and a small input wait for it.
        patch.setenv("JUDGE_SEARCH_TIME", "0")
        yield


@pytest.fixture
def cli(tmp_path):
    """The real command, run in the test's own folder."""
    return Judge(tmp_path)

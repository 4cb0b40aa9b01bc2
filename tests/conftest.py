import os

import pytest
from harness import Judge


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

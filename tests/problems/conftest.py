import io
import runpy
import sys
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "problems" / "lib"))

load = cache(runpy.run_path)


class Programs:
    """The programs of one problem, called in this process: starting one takes longer than a small board."""

    def __init__(self, name):
        self.name = name
        self.folder = ROOT / "problems" / name

    def reference(self, text):
        program = load(str(self.folder / "reference.py"))
        return "".join(f"{line}\n" for line in program["solve"](program["Reader"](text)))

    def brute(self, text):
        return self._main(self.folder / "brute.py", text)

    def textbook(self, text):
        return self._main(
            ROOT / "solutions" / ("my.py" if self.name == "formula1" else f"{self.name}.py"), text
        )

    def generate(self, *arguments):
        return self._main(self.folder / "generator.py", "", [str(argument) for argument in arguments])

    def _main(self, path, text, *arguments):
        with patch("sys.stdin", io.StringIO(text)), redirect_stdout(io.StringIO()) as output:
            load(str(path))["main"](*arguments)
        return output.getvalue()


@pytest.fixture(params=["formula1", "eat_trees", "circle", "bzoj1187", "bzoj3753"])
def programs(request):
    """Each problem in turn, unless the test names its own with `indirect=["programs"]`."""
    return Programs(request.param)

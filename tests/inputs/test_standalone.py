"""Exported validators need only Python 3.9's standard library, and the modules that come with them."""

import ast
import shutil
import subprocess
import sys

import pytest
from harness import needs, write
from inputs.descriptions import SPECS, complaint, describe

from judge.standalone import description_script, shipped_sources


def imports_of(node):
    """Yields the statements that run, so not those under `if TYPE_CHECKING`."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield node
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imports_of(child)


@pytest.mark.parametrize("validator", ["input_validator", "output_validator"])
def test_shipped_modules_import_only_each_other_and_the_standard_library(validator):
    shipped = shipped_sources(validator)
    for name, source in shipped.items():
        for statement in imports_of(ast.parse(source, feature_version=(3, 9))):
            package = getattr(statement, "module", "")
            for alias in statement.names:
                is_standard = (package or alias.name).partition(".")[0] in sys.stdlib_module_names
                assert is_standard or shipped.keys() & {package, f"{package}.{alias.name}"}, (
                    name,
                    alias.name,
                )


# Debian's PyPy is Python 3.9.
@pytest.mark.parametrize(
    "python",
    [sys.executable, pytest.param("pypy3", marks=[needs("pypy3"), pytest.mark.slow])],
    ids=["cpython", "pypy"],
)
@pytest.mark.parametrize("spec", ["maze", "arrays", "queries", "dag", "tree", "strings"])
def test_the_exported_validator_says_the_same(tmp_path, python, spec):
    description = describe(SPECS[spec])
    write(tmp_path, {"main.py": description_script(description)})
    valid = description.generate(1, 30)
    for data, status in [(valid, 42), (valid[:-1] + b"!\n", 43)]:
        done = subprocess.run(
            [shutil.which(python), "-I", "-S", tmp_path / "main.py"],
            input=data,
            capture_output=True,
            timeout=60,
        )
        assert (done.returncode, done.stderr.decode().strip()) == (status, complaint(description, data) or "")

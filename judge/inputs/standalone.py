"""The validator as one script that needs only Python 3.9, for packages that other judges run."""

import ast
from importlib.resources import files

from judge.inputs.description import Description
from judge.model.description import InputDescription

_MODULES = ("expressions", "items", "tokens", "bulk", "graph_rules", "reader")

_HEAD = '''\
#!/usr/bin/env python3
"""Input validator, written by `judge export`. Exits with 42 if stdin is valid, and else with 43."""

from __future__ import annotations

import sys
from decimal import Decimal


class InvalidInput(Exception):
    def __init__(self, reason, line, column):
        super().__init__(f"line {line}, column {column}: {reason}")
'''

_TAIL = """\
ITEMS = {items}

if __name__ == "__main__":
    try:
        Reader(sys.stdin.buffer.read()).read(ITEMS)
    except InvalidInput as error:
        print(error, file=sys.stderr)
        sys.exit(43)
    sys.exit(42)
"""


def validator_files(description: InputDescription) -> dict[str, bytes]:
    """The files of the validator's folder. There is only one, so no tool can take another for the entry."""
    if not isinstance(description, Description):
        raise TypeError("expected a description made by read_description")
    modules = (module_source(f"judge.inputs.{name}") for name in _MODULES)
    pieces = [_HEAD, *modules, _TAIL.format(items=ascii(description.items))]
    return {"main.py": "\n\n".join(pieces).encode()}


def module_source(module: str) -> str:
    """Without its docstring and its imports from this package, whose names are all in the one script."""
    package, _, name = module.rpartition(".")
    source = files(package).joinpath(f"{name}.py").read_text(encoding="utf-8")
    tree = ast.parse(source)
    statements = (node for node in ast.walk(tree) if isinstance(node, ast.stmt))
    left_out = {
        number
        for statement in (tree.body[0], *filter(_is_left_out, statements))
        for number in range(statement.lineno, (statement.end_lineno or 0) + 1)
    }
    lines = enumerate(source.splitlines(keepends=True), 1)
    return "".join(line for number, line in lines if number not in left_out).lstrip()


def _is_left_out(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.ImportFrom):
        return (statement.module or "").partition(".")[0] in ("judge", "__future__")
    return isinstance(statement, ast.If) and ast.unparse(statement.test) == "TYPE_CHECKING"

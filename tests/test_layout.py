"""Rules about the package's own source that no linter holds."""

import ast
from collections import Counter
from pathlib import Path

import judge

MOST_LATE_IMPORTS = 45


def test_few_imports_stand_inside_functions():
    late = set()
    for path in Path(judge.__file__).parent.rglob("*.py"):
        for function in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(function, ast.FunctionDef):
                imports = [
                    node for node in ast.walk(function) if isinstance(node, ast.Import | ast.ImportFrom)
                ]
                late.update(f"{path.parent.name}/{path.name}:{node.lineno}" for node in imports)
    assert len(late) <= MOST_LATE_IMPORTS, sorted(late)


def test_each_class_has_a_name_of_its_own():
    names = Counter()
    for path in Path(judge.__file__).parent.rglob("*.py"):
        classes = [node for node in ast.parse(path.read_bytes()).body if isinstance(node, ast.ClassDef)]
        names.update(node.name.lstrip("_") for node in classes)
    assert [name for name, count in names.items() if count > 1] == []


def test_every_public_name_can_be_had():
    assert [getattr(judge, name).__name__ for name in judge.__all__] == judge.__all__

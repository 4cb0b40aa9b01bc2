"""Where a Python source finds modules: among those installed, and in folders that it adds to `sys.path`."""

import ast
import os
import re
import site
import sys
import warnings
from collections.abc import Callable, Iterator
from importlib.machinery import PathFinder
from itertools import islice

# A line goes on after an opening bracket, a comma or a backslash, and before a closing one or an operator.
_STATEMENT = r"(?:[(\[,\\]\s*+|\n[ \t]*+[)\]/+.]|[^\n])++"
_LONGEST_STATEMENT, _MOST_STATEMENTS = 1000, 1000
_FUNCTIONS: dict[str, Callable[..., str]] = {
    **dict.fromkeys(("join", "joinpath", "Path", "PurePath"), lambda *parts: os.path.join("", *parts)),
    **dict.fromkeys(("abspath", "absolute", "realpath", "resolve", "normpath"), os.path.normpath),
    **dict.fromkeys(("str", "fspath", "as_posix"), str),
    **dict.fromkeys(("getcwd", "cwd"), lambda: "."),
    "dirname": os.path.dirname,
    "expanduser": os.path.expanduser,
    "home": lambda: os.path.expanduser("~"),
}


def is_installed(module: str) -> bool:
    folders = [*site.getsitepackages(), site.getusersitepackages()]
    return module in sys.stdlib_module_names or bool(PathFinder.find_spec(module, folders))


def parse_python(source: str | bytes) -> ast.Module | None:
    """Gives None for a source that this Python cannot parse."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _statements(code: str) -> Iterator[ast.stmt]:
    """Parses only the short statements that may make a path, since a whole tree can take gigabytes."""
    found = re.finditer(_STATEMENT, code)
    short = (match[0] for match in found if len(match[0]) < _LONGEST_STATEMENT)
    for text in islice(filter(re.compile(r"""(?i)path|dir|[/"']""").search, short), _MOST_STATEMENTS):
        if tree := parse_python(text.strip()):
            yield from (node for node in ast.walk(tree) if isinstance(node, ast.stmt))


def added_folders(code: str, path: str, start: str) -> Iterator[str]:
    """A relative folder may be meant from `start`, the entry's folder, or from the current one."""
    known = {"__file__": os.path.abspath(path), "sys.path[0]": os.path.abspath(start), "os.pardir": ".."}
    for statement in _statements(code):
        try:
            folders = _added_by(statement, known)
        except (ValueError, TypeError, RecursionError):
            continue  # It does more than put a path together.
        for folder in folders:
            yield from (os.path.abspath(os.path.join(base, folder)) for base in (start, "."))


def _added_by(statement: ast.stmt, known: dict[str, str]) -> list[str]:
    """Also notes the value of each variable that holds a path."""
    added: list[ast.expr] = []
    match statement:
        case ast.Assign([ast.Name(name)], value):
            known[name] = _path(value, known)
        case ast.Expr(ast.Call(function, [*_, value])):
            if ast.unparse(function).endswith(("path.append", "path.insert", "path.extend", "addsitedir")):
                added = value.elts if isinstance(value, ast.List | ast.Tuple) else [value]
        case ast.AugAssign(target, _, value) | ast.Assign([target], value):
            if ast.unparse(target).startswith("sys.path"):
                lists = [node for node in ast.walk(value) if isinstance(node, ast.List)]
                added = [item for each in lists for item in each.elts]
    return [_path(node, known) for node in added]


def _path(node: ast.expr, known: dict[str, str]) -> str:
    match node:
        case ast.Constant(str(path)) if "\0" not in path:
            pass
        case ast.BinOp(left, ast.Add(), right):
            path = _path(left, known) + _path(right, known)
        case ast.BinOp(left, ast.Div(), right):
            path = os.path.join(_path(left, known), _path(right, known))
        case ast.JoinedStr(parts):
            path = "".join(_path(part, known) for part in parts)
        case ast.FormattedValue(value):
            path = _path(value, known)
        case ast.Attribute(value, "parent"):
            path = os.path.normpath(os.path.join(_path(value, known), ".."))
        case ast.Subscript(ast.Attribute(value, "parents"), ast.Constant(int(level))) if level < 100:
            path = os.path.normpath(os.path.join(_path(value, known), "../" * (level + 1)))
        case ast.Call(ast.Name(name), args) if name in _FUNCTIONS:
            path = _FUNCTIONS[name](*(_path(arg, known) for arg in args))
        case ast.Call(ast.Attribute(owner, name), args) if name in _FUNCTIONS:
            is_method = ast.unparse(owner) not in ("os", "os.path", "osp", "path", "pathlib", "Path")
            path = _FUNCTIONS[name](*(_path(arg, known) for arg in ([owner, *args] if is_method else args)))
        case _ if ast.unparse(node) in known:
            path = known[ast.unparse(node)]
        case _:
            raise ValueError("not a path")
    if len(path) > 4096:
        raise ValueError("not a path")
    return path

"""Mistakes in Python that take its syntax tree to make, and code that is put before a program."""

import ast
import re
from collections import Counter
from collections.abc import Iterator

from judge.mutation.edits import Edit, SourceText, Span
from judge.toolchain.bundle import Bundle
from judge.toolchain.python_paths import parse_python

_IN_32_BITS = "({} + 2**31) % 2**32 - 2**31"
_GROWING: dict[type[ast.operator], str] = {ast.Add: "+", ast.Mult: "*"}
_HEAD = re.compile(rb"(?:\xef\xbb\xbf)?(?s:.*^from __future__ [^\n]*\n)?", re.MULTILINE)


def with_prelude(bundle: Bundle, prelude: bytes) -> Bundle:
    """The prelude runs first, but for what Python wants at the very top of a file."""
    text = _HEAD.sub(lambda head: head[0] + prelude, bundle.files[bundle.entry], count=1)
    return bundle._replace(files=bundle.files | {bundle.entry: text})


def python_edits(source: SourceText) -> Iterator[Edit]:
    """A source that this Python cannot parse, such as one for a later version, gives none."""
    if not (tree := parse_python(source.text.encode("latin-1"))):
        return
    editor = _EditFinder(source, tree)
    for node in ast.walk(tree):
        if isinstance(node, ast.If | ast.IfExp):
            yield editor.replaced(node.test, "False")
            yield editor.replaced(node.test, "True")
        if isinstance(node, ast.stmt) and editor.can_be_dropped(node):
            yield editor.replaced(node, "pass")
        if _is_call_of(node, "range"):
            yield from editor.shorter_ranges(node)
        yield from editor.overflows(node)


def _is_call_of(node: ast.AST, *names: str) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in names


class _EditFinder:
    def __init__(self, source: SourceText, tree: ast.Module) -> None:
        self._text = source.text
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", source.text))]
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        self._assignments = Counter(name.id for name in names if isinstance(name.ctx, ast.Store))

    def replaced(self, node: ast.expr | ast.stmt, replacement: str) -> Edit:
        return Edit(*self._span(node), replacement)

    def can_be_dropped(self, node: ast.stmt) -> bool:
        """Without its only assignment a name is undefined, which any case would show."""
        if isinstance(node, ast.Assign):
            names = [target.id for target in node.targets if isinstance(target, ast.Name)]
            return all(self._assignments[name] > 1 for name in names)
        if isinstance(node, ast.Expr):
            return isinstance(node.value, ast.Call)
        return isinstance(node, ast.AugAssign | ast.Break | ast.Continue | ast.Delete)

    def shorter_ranges(self, call: ast.AST) -> Iterator[Edit]:
        match call:
            case ast.Call(args=[stop]):
                yield self.replaced(stop, f"{self._source(stop)} - 1")
                yield self.replaced(stop, f"1, {self._source(stop)}")
            case ast.Call(args=[start, stop]):
                yield self.replaced(stop, f"{self._source(stop)} - 1")
                yield self.replaced(start, f"{self._source(start)} + 1")

    def overflows(self, node: ast.AST) -> Iterator[Edit]:
        """Python's integers never overflow, so these do by hand what an `int` would do in C."""
        if isinstance(node, ast.AugAssign) and type(node.op) in _GROWING:
            target, value = self._source(node.target), self._source(node.value)
            if not isinstance(node.value, ast.Constant):
                result = _IN_32_BITS.format(f"{target} {_GROWING[type(node.op)]} ({value})")
                yield self.replaced(node, f"{target} = {result}")
        kept: list[ast.expr] = []
        if isinstance(node, ast.Assign | ast.Return) and node.value:
            kept = [node.value]
        elif isinstance(node, ast.Call) and _is_call_of(node, "print", "append"):
            kept = node.args
        for each in kept:
            if (isinstance(each, ast.BinOp) and type(each.op) in _GROWING) or _is_call_of(each, "sum"):
                yield self.replaced(each, _IN_32_BITS.format(self._source(each)))

    def _span(self, node: ast.expr | ast.stmt) -> Span:
        start = self._line_starts[node.lineno - 1] + node.col_offset
        return Span(start, self._line_starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0))

    def _source(self, node: ast.expr) -> str:
        return self._text[slice(*self._span(node))]

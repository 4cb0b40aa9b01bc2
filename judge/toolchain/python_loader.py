"""Loads a module of a submission for a driver, in the sandbox, so that its author's trial code does no harm.

Each statement runs by itself, with no input and with its output sent to stderr. One that fails is passed
over. A `print` or an `assert` only tries the functions, so it is not run.
"""

import __future__

import _ast
import builtins
import os
import sys


def load(namespace: dict[str, object], path: str) -> None:
    with open(path, "rb") as file:
        tree = compile(file.read(), path, "exec", _ast.PyCF_ONLY_AST)
    assert isinstance(tree, _ast.Module)
    namespace["__file__"] = path
    vars(builtins).update(exit=sys.exit, quit=sys.exit)  # The usual ones close stdin.
    sys.stdout.flush()
    streams, descriptors = (sys.stdin, sys.stdout), (os.dup(0), os.dup(1))
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    flags = 0
    for statement in tree.body:
        match statement:
            case _ast.Assert() | _ast.Expr(value=_ast.Call(func=_ast.Name(id="print"))):
                continue
        code = compile(_ast.Module([statement], []), path, "exec", flags)
        flags |= code.co_flags & __future__.annotations.compiler_flag
        try:
            exec(code, namespace)
        except BaseException as error:
            os.write(2, f"\n{path}:{statement.lineno} was passed over: {error!r}\n".encode(errors="replace"))
    sys.stdin, sys.stdout = streams
    sys.stdout.flush()
    for number, descriptor in enumerate(descriptors):
        os.dup2(descriptor, number)
        os.close(descriptor)

"""The program that `driver: expression` starts, in the sandbox and beside the submission.

It runs the input as Python in the submission's namespace, and prints the `repr` of the last expression.
"""

import _ast
import builtins
import os
import sys


def main() -> None:
    tree = compile(sys.stdin.buffer.read(), "<input>", "exec", _ast.PyCF_ONLY_AST)
    if not isinstance(tree, _ast.Module) or not tree.body or not isinstance(tree.body[-1], _ast.Expr):
        sys.exit("the input must end with an expression, such as a call")
    expression = compile(_ast.Expression(tree.body[-1].value), "<input>", "eval")
    statements = compile(_ast.Module(tree.body[:-1], []), "<input>", "exec")

    # What the submission prints goes to stderr, where it is shown but not compared.
    output = open(os.dup(1), "w", encoding="utf-8", errors="backslashreplace")  # noqa: SIM115
    os.dup2(2, 1)
    setup = os.path.join(os.path.dirname(__file__), "expression_setup.py")
    if os.path.exists(setup):
        with open(setup, "rb") as file:
            exec(compile(file.read(), setup, "exec"), vars(builtins))
    namespace = vars(__import__("solution"))
    exec(statements, namespace)
    with output:
        output.write(repr(eval(expression, namespace)) + "\n")


if __name__ == "__main__":
    main()

import os
import shlex
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge.api.trying import try_input
from judge.cli.options import add_problem, add_solution, filled, keywords
from judge.cli.outputs import Outputs, add_json
from judge.files.cleaning import as_text, cleaned
from judge.formats.locating import find_problem
from judge.model.errors import JudgeError
from judge.model.limits import GIB, format_size
from judge.model.verdict import Verdict
from judge.report.text import command_line
from judge.report.tryout import tryout_report

_LARGEST_INPUT = 1 * GIB
_LONGEST_QUOTED_INPUT = 2000


def configure(parser: ArgumentParser) -> None:
    add_problem(parser, nargs="?", help="to check the input and judge the output")
    add_solution(parser)
    parser.add_argument(
        "--input", type=filled, default="-", metavar="FILE", help="the input (default: stdin)"
    )
    add_json(parser)


def run(options: Namespace) -> int:
    outputs = Outputs(options, [] if options.input == "-" else [options.input])
    # Nobody should type an input only to hear that a name was wrong.
    if options.problem is not None:
        if os.path.isfile(options.problem) and options.solution.endswith((".in", ".txt")):
            command = command_line("try", [options.problem], {"--input": options.solution})
            raise JudgeError(f"the input goes after --input: {command}")
        find_problem(options.problem)
    if not os.path.exists(options.solution):
        raise JudgeError(f"{options.solution}: no such file or folder")
    data = _read_input(options.input)
    tryout = try_input(options.solution, data, **keywords(try_input, options))
    outputs.write_json("try", tryout)
    keep = _command_to_keep(options, data) if tryout.can_be_kept else ""
    outputs.screen.print(tryout_report(tryout, keep, outputs.screen.width))
    if tryout.verdict is Verdict.JE:
        return 2
    return 0 if tryout.verdict in (Verdict.AC, None) and tryout.valid is not False else 1


def _read_input(name: str) -> bytes:
    if name == "-" and sys.stdin is None:
        raise JudgeError("stdin is closed; give the input with --input FILE")
    if name == "-" and sys.stdin.isatty():
        print("Type the input, and end it with Ctrl-D on a line of its own.", file=sys.stderr)
    data = bytearray()
    with open(sys.stdin.fileno() if name == "-" else Path(name), "rb", 0, closefd=name != "-") as file:
        while chunk := file.read(1 << 20):
            data += chunk
            if len(data) > _LARGEST_INPUT:
                raise JudgeError(f"the input is larger than {format_size(_LARGEST_INPUT)}")
    return bytes(data)


def _command_to_keep(options: Namespace, data: bytes) -> str:
    settings = {"-I": options.include, "--no-sandbox": options.no_sandbox}
    if options.input != "-":
        return command_line("add", [options.problem, options.input], settings)
    command = command_line("add", [options.problem], settings)
    lines = as_text(cleaned(data)).removesuffix("\n").split("\n")
    if len(data) > _LONGEST_QUOTED_INPUT or not all(line.isprintable() for line in lines):
        return f"{command}  # with the same input"
    return f"printf '%s\\n' {shlex.join(lines)} | {command}"

import os
import shlex
from argparse import ArgumentParser, Namespace

from judge.api.trying import try_input
from judge.cli.options import add_problem, add_solution, filled, keywords
from judge.cli.outputs import Outputs, add_json
from judge.files.cleaning import as_text, cleaned, read_typed
from judge.formats.locating import find_problem, find_solution
from judge.model.errors import JudgeError
from judge.model.limits import GIB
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
    if not find_solution(options.solution).exists():
        raise JudgeError(f"{options.solution}: no such file or folder")
    data = read_typed(options.input, _LARGEST_INPUT)
    tryout = try_input(options.solution, data, **keywords(try_input, options))
    outputs.write_json("try", tryout)
    keep = _command_to_keep(options, data) if tryout.can_be_kept else ""
    outputs.screen.print(tryout_report(tryout, keep, outputs.screen.width))
    if tryout.verdict is Verdict.JE:
        return 2
    return 0 if tryout.verdict in (Verdict.AC, None) and tryout.valid is not False else 1


def _command_to_keep(options: Namespace, data: bytes) -> str:
    settings = {"-I": options.include, "--no-sandbox": options.no_sandbox}
    if options.input != "-":
        return command_line("add", [options.problem, options.input], settings)
    command = command_line("add", [options.problem], settings)
    lines = as_text(cleaned(data)).removesuffix("\n").split("\n")
    if len(data) > _LONGEST_QUOTED_INPUT or not all(line.isprintable() for line in lines):
        return f"{command}  # with the same input"
    return f"printf '%s\\n' {shlex.join(lines)} | {command}"

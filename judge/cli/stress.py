from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge.api.authoring import stress
from judge.authoring.random_inputs import LARGEST_SEED
from judge.cli.options import add_problem, add_settings, keywords, valid, whole_number
from judge.cli.outputs import Outputs, add_json
from judge.cli.progress import shown_progress
from judge.files.atomic import write_atomically
from judge.formats.loading import load_problem
from judge.formats.locating import find_problem
from judge.model.errors import JudgeError
from judge.model.limits import parse_time
from judge.model.verdict import Verdict
from judge.report.stress import stress_report
from judge.report.text import command_line

_WITH_NO_PROBLEM = (
    "To compare two programs with no problem: judge stress . a.cpp --against brute.py --generator gen.py"
)


def configure(parser: ArgumentParser) -> None:
    # `run` asks for the two that are needed, so that its error can show the way without a problem.
    parser.usage = "%(prog)s [options] PROBLEM SOLUTION"
    add_problem(parser, nargs="?")
    add = parser.add_argument
    add("solution", nargs="?", type=Path, metavar="SOLUTION", help="a source file, an executable or a folder")
    add("--against", type=Path, metavar="PROGRAM", help="trust this, not the reference")
    add("--generator", type=Path, metavar="PROGRAM", help="take every input from PROGRAM SEED")
    add("--runs", type=whole_number(1, 10**9), metavar="N", help="stop after so many inputs")
    add("--time", type=valid(parse_time), metavar="60s", help="stop then (with neither: 1000 inputs or 60s)")
    add("--seed", type=whole_number(0, LARGEST_SEED), metavar="N", help="repeat an earlier search")
    add("--save", action="store_true", help="add the failing input to the problem's cases")
    add("--no-explain", action="store_true", help="do not look for the cause of the failure")
    add("-o", "--output", type=Path, metavar="FILE", help="write the failing input to a new file")
    add_json(parser)
    add_settings(parser)


def run(options: Namespace) -> int:
    if not options.solution or (Path(options.problem).is_file() and not _names_a_problem(options.problem)):
        raise JudgeError(f"name a problem, and then a solution.\n{_WITH_NO_PROBLEM}")
    outputs = Outputs(options)
    if options.output and (options.output.is_file() or options.output.is_dir()):
        raise JudgeError(f"{options.output} already exists; remove it, or name another file")
    with shown_progress() as progress:
        result = stress(options.problem, options.solution, progress=progress, **keywords(stress, options))
    if result.counterexample and options.output:
        write_atomically(options.output, result.counterexample.smallest_valid.input)
    outputs.write_json("stress", result)

    repeated = {f"--{name}": getattr(options, name) for name in ("against", "generator", "runs", "time")}
    repeated |= {"--seed": result.seed, "-I": options.include, "--flags": options.flags}
    repeated["--no-sandbox"] = options.no_sandbox
    again = command_line("stress", [options.problem, options.solution], repeated)
    outputs.screen.print(stress_report(load_problem(options.problem), result, again, outputs.screen.width))
    if result.save_error:
        raise JudgeError(result.save_error)
    if result.counterexample:
        return 2 if result.counterexample.found.result.verdict is Verdict.JE else 1
    return 1 if result.compile_error else 0


def _names_a_problem(name: str) -> bool:
    try:
        find_problem(name)
    except JudgeError:
        return False
    return True

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge.authoring.export.package import export
from judge.cli.options import add_problem, add_running, open_pool
from judge.formats.loading import load_problem
from judge.model.limits import format_size, format_time
from judge.report.screen import Screen
from judge.report.text import counted, escape_controls, escaped_lines


def configure(parser: ArgumentParser) -> None:
    add_problem(parser)
    parser.add_argument("folder", metavar="DIR", help="a new or empty folder, named in a-z and 0-9")
    add_running(parser)


def run(options: Namespace) -> int:
    problem = load_problem(options.problem)
    with open_pool(options) as pool:
        written = export(pool, problem, Path(options.folder))
    facts = (
        counted(written.cases, "case"),
        counted(len(written.solutions), "submission"),
        format_time(written.limits.time_s),
        format_size(written.limits.memory_bytes),
    )
    Screen(sys.stdout).print(
        [
            [(f"Wrote {escape_controls(options.folder)}", "bold"), (f": {', '.join(facts)}", "")],
            *([(f"  {name}", "")] for name in written.solutions),
            *([(f"  {line}", "yellow")] for note in written.notes for line in escaped_lines(note)),
        ]
    )
    return 0

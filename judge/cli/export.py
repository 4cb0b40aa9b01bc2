import sys
from argparse import ArgumentParser, Namespace

from judge.api.authoring import export
from judge.cli.options import add_problem, add_running, keywords
from judge.model.limits import format_size, format_time
from judge.report.screen import Screen
from judge.report.text import counted, lines_of


def configure(parser: ArgumentParser) -> None:
    add_problem(parser)
    parser.add_argument("folder", metavar="DIR", help="a new or empty folder; a package's is named in a-z0-9")
    parser.add_argument("--students", action="store_true", help="write the copy that students may have")
    add_running(parser)


def run(options: Namespace) -> int:
    written = export(options.problem, options.folder, **keywords(export, options))
    facts = (
        counted(written.cases, "case"),
        counted(len(written.solutions), "submission"),
        format_time(written.limits.time_s),
        format_size(written.limits.memory_bytes),
    )
    held = counted(written.cases, "sample") if options.students else ", ".join(facts)
    lines = [[(f"Wrote {options.folder}", "bold"), (f": {held}", "")]]
    lines += [[(f"  {name}", "")] for name in written.solutions]
    lines += [[(f"  {line}", "yellow")] for line in lines_of("\n".join(written.notes)) if line]
    Screen(sys.stdout).print(lines)
    return 0

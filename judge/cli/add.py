import sys
from argparse import ArgumentParser, Namespace

from judge.api.authoring import add
from judge.authoring.random_inputs import LARGEST_SEED
from judge.cli.options import add_problem, add_settings, keywords, whole_number
from judge.cli.progress import shown_progress
from judge.formats.loading import load_problem
from judge.report.case_changes import added_report
from judge.report.screen import Screen


def configure(parser: ArgumentParser) -> None:
    add_problem(parser)
    parser.add_argument("files", nargs="*", metavar="FILE", help="inputs; - or none at all is stdin")
    parser.add_argument("--args", metavar="TEXT", help="record what the reference does with these arguments")
    parser.add_argument("--name", help="of the case; several become NAME-1, NAME-2 and so on")
    parser.add_argument("--answer", metavar="FILE", help="the answer, which must agree with the reference")
    parser.add_argument("--random", type=whole_number(1, 10_000), metavar="N", help="add N random cases")
    parser.add_argument("--seed", type=whole_number(0, LARGEST_SEED), metavar="N", help="for --random")
    add_settings(parser)


def run(options: Namespace) -> int:
    files = options.files
    # A case with arguments may well have no input, so nobody is asked to type one.
    wants_none = options.args is not None and (not sys.stdin or sys.stdin.isatty())
    if not files and not options.random and not wants_none:
        files = ["-"]
    is_typed = "-" in [*files, options.answer] and sys.stdin.isatty()
    with shown_progress(is_shown=not is_typed) as progress:
        added = add(options.problem, *files, progress=progress, **keywords(add, options))
    screen = Screen(sys.stdout)
    screen.print(added_report(load_problem(options.problem), added, options.random or 0, screen.width))
    return 0

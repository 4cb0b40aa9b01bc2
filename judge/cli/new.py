import sys
from argparse import ArgumentParser, Namespace

from judge.authoring.creating import copy_problem, create_problem, place_for
from judge.cli.options import add_problem, add_running, open_pool
from judge.formats.loading import load_problem
from judge.model.progress import Progress
from judge.report.case_changes import created_report
from judge.report.screen import Screen


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="makes problems/NAME; a path is taken as it is")
    add_problem(parser, "--from", dest="original", help="copy this problem")
    add_running(parser)


def run(options: Namespace) -> int:
    target, screen = place_for(options.name), Screen(sys.stdout)
    if options.original is not None:
        problem = copy_problem(load_problem(options.original), target)
    else:
        with open_pool(options) as pool:
            problem = create_problem(pool, target, Progress())
    screen.print(created_report(problem, options.name, screen.width))
    return 0

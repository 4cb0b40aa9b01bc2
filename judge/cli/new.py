import sys
from argparse import ArgumentParser, Namespace

from judge.api.authoring import new
from judge.cli.options import add_problem, add_running, keywords
from judge.report.case_changes import created_report
from judge.report.screen import Screen


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="makes problems/NAME; a path is taken as it is")
    add_problem(parser, "--from", dest="original", help="copy this problem")
    add_running(parser)


def run(options: Namespace) -> int:
    problem = new(options.name, **keywords(new, options))
    screen = Screen(sys.stdout)
    screen.print(created_report(problem, options.name, screen.width))
    return 0

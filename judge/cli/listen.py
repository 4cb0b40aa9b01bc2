import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing

from judge.api.listening import DEFAULT_PORT, listen
from judge.report.problems import listening_report
from judge.report.screen import Screen


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=int, default=DEFAULT_PORT, metavar="N", help=f"default {DEFAULT_PORT}; 0 is any"
    )
    parser.add_argument("--once", action="store_true", help="stop after one problem, or one whole contest")


def run(options: Namespace) -> int:
    screen = Screen(sys.stdout)
    with closing(listen(port=options.port, once=options.once)) as events:
        for event in events:
            screen.print(listening_report(event, screen.width))
    return 0

import sys
from argparse import ArgumentParser, Namespace

from judge.api.authoring import generate
from judge.cli.options import add_problem, add_settings, keywords
from judge.cli.progress import shown_progress
from judge.report.case_changes import generated_report
from judge.report.screen import Screen


def configure(parser: ArgumentParser) -> None:
    add_problem(parser)
    parser.add_argument("--check", action="store_true", help="write nothing, and exit with 1 if any differs")
    add_settings(parser)


def run(options: Namespace) -> int:
    with shown_progress() as progress:
        cases = generate(options.problem, progress=progress, **keywords(generate, options))
    screen = Screen(sys.stdout)
    screen.print(generated_report(cases, options.check, screen.width))
    return int(options.check and any(case.state != "same" for case in cases))

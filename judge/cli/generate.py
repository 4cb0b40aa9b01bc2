import sys
from argparse import ArgumentParser, Namespace

from judge.authoring.generating import generate_cases
from judge.authoring.progress import Progress
from judge.cli.options import add_problem, add_running, open_session
from judge.formats.loading import load_problem
from judge.report.case_changes import generated_report
from judge.report.screen import Screen
from judge.report.working import progress_lines


def configure(parser: ArgumentParser) -> None:
    add_problem(parser)
    parser.add_argument("--check", action="store_true", help="write nothing, and exit with 1 if any differs")
    add_running(parser)


def run(options: Namespace) -> int:
    problem, screen, progress = load_problem(options.problem), Screen(sys.stdout), Progress()
    with open_session(options) as session, screen.live(lambda: progress_lines(progress)):
        cases = generate_cases(session, problem, progress, only_check=options.check)
    screen.print(generated_report(cases, options.check))
    return int(options.check and any(case.state != "same" for case in cases))

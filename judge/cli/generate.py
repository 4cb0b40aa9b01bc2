import sys
from argparse import ArgumentParser, Namespace

from judge.authoring.cases.generating import generate_cases
from judge.cli.options import add_problem, add_running, open_pool
from judge.formats.loading import load_problem
from judge.model.progress import Progress
from judge.report.case_changes import generated_report
from judge.report.progress import progress_lines
from judge.report.screen import Screen


def configure(parser: ArgumentParser) -> None:
    add_problem(parser)
    parser.add_argument("--check", action="store_true", help="write nothing, and exit with 1 if any differs")
    add_running(parser)


def run(options: Namespace) -> int:
    problem, screen, progress = load_problem(options.problem), Screen(sys.stdout), Progress()
    with open_pool(options) as pool, screen.live(lambda: progress_lines(progress)):
        cases = generate_cases(pool, problem, progress, only_check=options.check)
    screen.print(generated_report(cases, options.check))
    return int(options.check and any(case.state != "same" for case in cases))

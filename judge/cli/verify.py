import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge.authoring.verify.run import verify
from judge.cli.dispatch import complain
from judge.cli.options import add_problem, add_running, open_pool
from judge.cli.progress import shown_progress
from judge.formats.loading import load_problem
from judge.formats.locating import find_problem, problems_in_reach
from judge.model.checks import Status
from judge.model.errors import JudgeError
from judge.report.screen import Screen
from judge.report.verification import verification_report, verification_summary


def configure(parser: ArgumentParser) -> None:
    add_problem(parser, "problems", nargs="*", help="default: every problem in reach")
    parser.add_argument("--all", action="store_true", help="run every solution on every case, and tabulate")
    parser.add_argument("--no-cache", action="store_true", help="run again what has not changed")
    add_running(parser)


def run(options: Namespace) -> int:
    paths = list(map(find_problem, options.problems)) or list(problems_in_reach().values())
    if not paths:
        raise JudgeError("there is no problem in reach. Name one, or start one with 'judge new NAME'.")
    screen = Screen(sys.stdout)
    statuses = [(path.resolve().name, _verify_one(path, options, screen)) for path in paths]
    screen.print(verification_summary(statuses, screen.width))
    return {Status.BROKEN: 2, Status.FAILED: 1}.get(max(status for _, status in statuses), 0)


def _verify_one(path: Path, options: Namespace, screen: Screen) -> Status:
    try:
        problem = load_problem(path)
        # An error in one worker ends its pool, so each problem has its own.
        with open_pool(options) as pool, shown_progress() as progress:
            found = verify(pool, problem, progress, use_cache=not options.no_cache, every_case=options.all)
    except (JudgeError, OSError) as error:
        complain(error)
        return Status.BROKEN
    screen.print(verification_report(found, screen.width, options.all))
    return found.status

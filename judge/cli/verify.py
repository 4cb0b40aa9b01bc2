from argparse import ArgumentParser, Namespace

from judge.api.authoring import verify
from judge.api.problems import show
from judge.cli.dispatch import complain
from judge.cli.options import add_problem, add_settings, keywords
from judge.cli.outputs import Outputs, add_json
from judge.cli.progress import shown_progress
from judge.formats.locating import find_problem, problems_in_reach
from judge.model.authoring import Verification
from judge.model.checks import Status
from judge.model.errors import JudgeError
from judge.report.verification import verification_report, verification_summary


def configure(parser: ArgumentParser) -> None:
    add_problem(parser, "problems", nargs="*", help="default: every problem in reach")
    add = parser.add_argument
    add("--all", action="store_true", dest="every_case", help="run each solution on each case, and tabulate")
    add("--no-cache", action="store_true", help="run again what has not changed")
    add_json(parser)
    add_settings(parser)


def run(options: Namespace) -> int:
    outputs = Outputs(options)
    screen = outputs.screen
    paths = list(map(find_problem, options.problems)) or list(problems_in_reach().values())
    if not paths:
        raise JudgeError("there is no problem in reach. Name one, or start one with 'judge new NAME'.")
    verifications = []
    for path in paths:
        try:
            with shown_progress() as progress:
                verification = verify(path, progress=progress, **keywords(verify, options))
            problem = show(path, sandbox=not options.no_sandbox)
            screen.print(verification_report(problem, verification, screen.width, options.every_case))
        except JudgeError as error:
            complain(error)
            verification = Verification(path.resolve().name, Status.BROKEN, error=str(error))
        verifications.append(verification)
    outputs.write_json("verify", {"problems": verifications})
    screen.print(verification_summary(verifications, screen.width))
    return {Status.BROKEN: 2, Status.FAILED: 1}.get(max(each.status for each in verifications), 0)

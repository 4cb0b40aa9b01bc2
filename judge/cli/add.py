import sys
from argparse import ArgumentParser, Namespace

from judge.authoring.cases.adding import add_cases, random_offers
from judge.authoring.cases.case_folder import check_writable
from judge.authoring.cases.new_cases import Offer, read_offers
from judge.authoring.random_inputs import LARGEST_SEED, fresh_seed
from judge.cli.options import add_problem, add_running, open_pool, whole_number
from judge.formats.loading import load_problem
from judge.model.errors import JudgeError
from judge.model.progress import Progress
from judge.report.case_changes import added_report
from judge.report.progress import paragraph, progress_lines
from judge.report.screen import Screen


def configure(parser: ArgumentParser) -> None:
    add_problem(parser)
    parser.add_argument("files", nargs="*", metavar="FILE", help="inputs; - or none at all is stdin")
    parser.add_argument("--name", help="of the case; several become NAME-1, NAME-2 and so on")
    parser.add_argument("--answer", metavar="FILE", help="the answer, which must agree with the reference")
    parser.add_argument("--random", type=whole_number(1, 10_000), metavar="N", help="add N random cases")
    parser.add_argument("--seed", type=whole_number(0, LARGEST_SEED), metavar="N", help="for --random")
    add_running(parser)


def run(options: Namespace) -> int:
    problem, screen, progress = load_problem(options.problem), Screen(sys.stdout), Progress()
    check_writable(problem)
    offers = _given_offers(options)
    name = options.name and options.name.removesuffix(".in")
    with open_pool(options) as pool, screen.live(lambda: progress_lines(progress)):
        if options.random:
            seed = fresh_seed() if options.seed is None else options.seed
            offers = random_offers(pool, problem, options.random, seed, progress)
        added = add_cases(pool, problem, offers, progress, name, "random" if options.random else "added")
    if len(offers) < (options.random or 0):
        screen.print(
            paragraph([("  ! ", "yellow")], f"only {len(offers):,} new inputs turned up", screen.width)
        )
    screen.print(added_report(load_problem(options.problem), added, screen.width))
    return 0


def _given_offers(options: Namespace) -> list[Offer]:
    if options.random:
        if options.files or options.answer:
            raise JudgeError("--random makes its own inputs and answers, so it takes no file")
        return []
    if options.seed is not None:
        raise JudgeError("--seed goes with --random")
    files = options.files or ["-"]
    if "-" in files and sys.stdin.isatty():
        print("Type the input, then press Ctrl-D on a line of its own.", file=sys.stderr)
    return read_offers(files, options.answer)

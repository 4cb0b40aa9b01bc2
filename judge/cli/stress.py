import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from shlex import join

from judge.authoring.cases.adding import add_cases
from judge.authoring.cases.case_folder import check_writable
from judge.authoring.cases.new_cases import Offer
from judge.authoring.random_inputs import LARGEST_SEED, fresh_seed
from judge.authoring.stress.run import Stress
from judge.authoring.stress.search import MOST_RUNS, Plan
from judge.cli.options import add_problem, add_running, checked, open_pool, whole_number
from judge.files.atomic import write_atomically
from judge.formats.loading import load_problem
from judge.model.errors import BuildFailure, JudgeError
from judge.model.limits import LONGEST_TIME_S, parse_time
from judge.model.progress import Progress
from judge.model.verdict import Verdict
from judge.report.case_changes import added_report
from judge.report.progress import progress_lines
from judge.report.screen import Screen
from judge.report.stress import build_failure_report, failure_report, passed_report, stress_heading

_RUNS, _TIME_S = 1000, 60


def configure(parser: ArgumentParser) -> None:
    add_problem(parser)
    parser.add_argument(
        "solution", type=Path, metavar="SOLUTION", help="a source file, an executable or a folder"
    )
    parser.add_argument("--against", type=Path, metavar="PROGRAM", help="trust this, not the reference")
    parser.add_argument(
        "--generator", type=Path, metavar="PROGRAM", help="take every input from PROGRAM SEED"
    )
    parser.add_argument(
        "--runs", type=whole_number(1, MOST_RUNS), metavar="N", help="stop after so many inputs"
    )
    parser.add_argument(
        "--time", type=checked(parse_time), metavar="60s", help="stop then (with neither: 1000 inputs or 60s)"
    )
    parser.add_argument(
        "--seed", type=whole_number(0, LARGEST_SEED), metavar="N", help="repeat an earlier search"
    )
    parser.add_argument("--save", action="store_true", help="add the failing input to the problem's cases")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="write the failing input to a new file"
    )
    add_running(parser)


def run(options: Namespace) -> int:
    problem, screen, progress = load_problem(options.problem), Screen(sys.stdout), Progress()
    if options.save:
        check_writable(problem)
    if options.output and (options.output.is_file() or options.output.is_dir()):
        raise JudgeError(f"{options.output} already exists; remove it, or name another file")
    plan = Plan(
        fresh_seed() if options.seed is None else options.seed,
        options.runs or (MOST_RUNS if options.time else _RUNS),
        options.time or (LONGEST_TIME_S if options.runs else _TIME_S),
    )
    with open_pool(options) as pool:
        try:
            stress = Stress(pool, problem, options.solution, options.against, options.generator)
        except BuildFailure as refusal:
            screen.print(build_failure_report(problem, str(refusal), screen.width))
            return 1
        screen.print(stress_heading(stress.duel, str(options.solution), plan))
        with screen.live(lambda: progress_lines(progress)):
            failure, tally = stress.run(plan, progress)
        if not failure:
            screen.print(passed_report(stress.duel, tally, screen.width))
            return 0
        screen.print(failure_report(stress.duel, failure, screen.width, _same_search(options, plan)))
        bout = failure.valid_bout
        if options.output:
            write_atomically(options.output, bout.data)
        if bout.result.verdict is Verdict.JE:
            return 2
        if options.save:
            offer = Offer("the failing input", bout.data, bout.answer)
            added = add_cases(pool, problem, [offer], progress, kind="stress")
            screen.print(
                [[], *added_report(load_problem(options.problem), added, screen.width, in_full=False)]
            )
    return 1


def _same_search(options: Namespace, plan: Plan) -> str:
    settings = {
        "--against": options.against,
        "--generator": options.generator,
        "--runs": options.runs,
        "--time": options.time and f"{options.time:g}s",
        "--seed": str(plan.seed),
    }
    words = [str(word) for pair in settings.items() if pair[1] for word in pair]
    return join(
        [
            "judge",
            "stress",
            options.problem,
            str(options.solution),
            *words,
            *["--no-sandbox"] * options.no_sandbox,
        ]
    )

from argparse import ArgumentParser, Namespace

from judge.api.hardening import DEFAULT_MOST, harden
from judge.authoring.random_inputs import LARGEST_SEED
from judge.cli.options import add_problem, add_settings, filled, keywords, valid, whole_number
from judge.cli.outputs import Outputs, add_json
from judge.cli.progress import shown_progress
from judge.formats.loading import load_problem
from judge.model.limits import parse_time
from judge.report.hardening import hardening_report


def configure(parser: ArgumentParser) -> None:
    add_problem(parser)
    add = parser.add_argument
    against = "try these programs too, such as a class's hand-ins"
    add("--against", nargs="+", action="extend", default=[], type=filled, metavar="PATH", help=against)
    most = f"add at most so many cases (default: {DEFAULT_MOST})"
    add("--most", type=whole_number(1, 1000), default=DEFAULT_MOST, metavar="N", help=most)
    add("--time", type=valid(parse_time), metavar="60s", help="end by then (default: 60s)")
    add("--seed", type=whole_number(0, LARGEST_SEED), metavar="N", help="repeat an earlier search")
    add("--check", action="store_true", help="write nothing, and exit with 1 unless no weakness is found")
    add_json(parser)
    add_settings(parser)


def run(options: Namespace) -> int:
    outputs = Outputs(options)
    with shown_progress() as progress:
        result = harden(options.problem, progress=progress, **keywords(harden, options))
    outputs.write_json("harden", result)
    outputs.screen.print(hardening_report(load_problem(options.problem), result, outputs.screen.width))
    return int(bool(result.fault or (options.check and (result.weaknesses or result.is_undecided))))

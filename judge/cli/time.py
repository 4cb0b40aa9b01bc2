from argparse import ArgumentParser, Namespace

from judge.api.timing import time
from judge.cli.options import add_problem, add_settings, filled, keywords
from judge.cli.outputs import Outputs, add_html, add_json
from judge.cli.progress import shown_progress
from judge.report.timing import render_timing_page, timing_report


def configure(parser: ArgumentParser) -> None:
    add_problem(parser)
    purpose = "the others are compared with the first"
    parser.add_argument("solutions", nargs="+", type=filled, metavar="SOLUTION", help=purpose)
    add_json(parser)
    add_html(parser)
    add_settings(parser)


def run(options: Namespace) -> int:
    outputs = Outputs(options, options.solutions)
    with shown_progress() as progress:
        result = time(options.problem, options.solutions, progress=progress, **keywords(time, options))
    if options.html:
        outputs.write("html", render_timing_page(result))
    outputs.write_json("time", result)
    outputs.screen.print(timing_report(result, outputs.screen.width))
    return 0

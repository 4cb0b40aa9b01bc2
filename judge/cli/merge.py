from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge.classroom.grade import BaselineUse, merge_batches
from judge.cli.grade import add_baseline, report
from judge.cli.outputs import Outputs, add_outputs
from judge.regression.baseline import DEFAULT_FILE
from judge.report.json_results import read_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="what 'judge grade --json' wrote")
    add_baseline(parser)
    add_outputs(parser)


def run(options: Namespace) -> int:
    outputs = Outputs(options, [options.baseline or DEFAULT_FILE, *options.files])
    batches = {name: read_json(Path(name)) for name in options.files}
    return report(
        merge_batches(batches, BaselineUse(options.baseline, options.update_baseline)), options, outputs
    )

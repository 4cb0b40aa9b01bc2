from argparse import ArgumentParser, Namespace

from judge.api.grading import merge
from judge.cli.batches import add_baseline, report
from judge.cli.outputs import Outputs, add_outputs
from judge.regression.baseline import DEFAULT_FILE


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="what 'judge grade --json' wrote")
    add_baseline(parser)
    add_outputs(parser)


def run(options: Namespace) -> int:
    outputs = Outputs(options, [options.baseline or DEFAULT_FILE, *options.files])
    batch = merge(options.files, baseline=options.baseline, update_baseline=options.update_baseline)
    return report(batch, options, outputs)

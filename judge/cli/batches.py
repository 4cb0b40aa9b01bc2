"""What `grade` and `merge` share: the options for a baseline, and the report."""

from argparse import ArgumentParser, Namespace

from judge.cli.options import filled
from judge.cli.outputs import Outputs
from judge.model.results import BatchResult
from judge.regression.baseline import DEFAULT_FILE
from judge.report.batch import batch_report
from judge.report.text import escape_controls


def add_baseline(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--baseline", type=filled, metavar="FILE", help="fail only on what got worse since this"
    )
    parser.add_argument("--update-baseline", action="store_true", help=f"write it (default: {DEFAULT_FILE})")


def report(batch: BatchResult, options: Namespace, outputs: Outputs) -> int:
    lines = batch_report(batch, outputs.screen.width)
    name = escape_controls(options.baseline or DEFAULT_FILE)
    if batch.baseline_updated:
        lines.append([(f"Wrote {name}.", "dim")])
    elif options.update_baseline:
        lines.append([(f"{name} was not written, since not all could be judged.", "yellow")])
    return outputs.deliver(batch, lines)

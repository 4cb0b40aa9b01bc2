from argparse import ArgumentParser, Namespace

from judge.api.merging import merge
from judge.cli.batches import add_baseline, add_marking, for_reports, open_outputs, report
from judge.cli.options import keywords
from judge.cli.outputs import add_outputs


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="what 'judge grade --json' wrote")
    add_baseline(parser)
    add_marking(parser)
    add_outputs(parser, for_students=True)


def run(options: Namespace) -> int:
    outputs = open_outputs(options, options.files)
    batch = merge(options.files, **for_reports(options), **keywords(merge, options))
    return report(batch, options, outputs)

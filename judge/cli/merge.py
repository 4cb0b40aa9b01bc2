from argparse import ArgumentParser, Namespace

from judge.api.grading import merge
from judge.cli.batches import add_baseline, add_marking, needs_students, open_outputs, report
from judge.cli.outputs import add_outputs


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="what 'judge grade --json' wrote")
    add_baseline(parser)
    add_marking(parser)
    add_outputs(parser, for_students=True)


def run(options: Namespace) -> int:
    outputs = open_outputs(options, options.files)
    batch = merge(
        options.files,
        layout=options.layout,
        assignment=options.assignment,
        roster=options.roster,
        marks=options.marks,
        column=options.column,
        needs_students=needs_students(options),
        baseline=options.baseline,
        update_baseline=options.update_baseline,
    )
    return report(batch, options, outputs)

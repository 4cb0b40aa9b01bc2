"""What `grade` and `merge` share: the options for marks and baselines, and the report."""

from argparse import ArgumentParser, Namespace, _ArgumentGroup
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from judge.cli.options import add_value
from judge.cli.outputs import Outputs
from judge.model.errors import JudgeError
from judge.model.results import BatchResult
from judge.regression.baseline import DEFAULT_FILE
from judge.report.batch import batch_report
from judge.report.gradebook import changed_totals


def add_baseline(parser: ArgumentParser) -> None:
    add_value(parser, "--baseline FILE", "fail only on what got worse since this")
    parser.add_argument("--update-baseline", action="store_true", help=f"write it (default: {DEFAULT_FILE})")


def add_marking(parser: ArgumentParser) -> _ArgumentGroup:
    group = parser.add_argument_group("students and marks")
    purpose = "who is who below PATH, as in '{problem}/{student}/{attempt}'"
    add_value(group, "--layout PATTERN", purpose, repeats=True)
    add_value(group, "--assignment FILE", "the problems, weights and rules")
    add_value(group, "--roster FILE", "the course site's sheet, or a list of ids", repeats=True)
    add_value(group, "--marks FILE", "write the roster here, filled in")
    add_value(group, "--column TITLE", "the column that --marks fills")
    return group


def open_outputs(options: Namespace, inputs: Sequence[str] = ()) -> Outputs:
    """No report may take the place of a file that is read, or of the marks."""
    if options.marks == "-":
        raise JudgeError("--marks wants a file, and cannot write to stdout")
    others = [options.baseline or DEFAULT_FILE, *options.roster, options.assignment, options.marks, *inputs]
    return Outputs(options, list(filter(None, others)))


def for_reports(options: Namespace) -> dict[str, Any]:
    """Gives the keywords that say what the reports need."""
    return {"needs_students": bool(options.csv), "for_students": bool(options.feedback or options.gradescope)}


def report(batch: BatchResult, options: Namespace, outputs: Outputs) -> int:
    if options.csv not in (None, "-") and Path(options.csv).is_file() and not (options.marks or batch.shard):
        batch = batch._replace(mark_changes=changed_totals(Path(options.csv), batch))
    lines = batch_report(batch, outputs.screen.width)
    if options.marks or options.feedback:
        written = filter(None, (options.marks, *outputs.report_files, options.feedback))
        lines.append([(f"Wrote {' and '.join(written)}.", "dim")])
    name = options.baseline or DEFAULT_FILE
    if batch.baseline_updated:
        lines.append([(f"Wrote {name}.", "dim")])
    elif options.update_baseline:
        lines.append([(f"{name} was not written, since not all could be judged.", "yellow")])
    return outputs.deliver(batch, lines)

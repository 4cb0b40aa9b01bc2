from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge.api.grading import grade
from judge.api.since import parse_slowdown
from judge.cli.batches import add_baseline, add_marking, for_reports, open_outputs, report
from judge.cli.options import add_problem, add_settings, add_value, filled, keywords, valid
from judge.cli.outputs import add_outputs
from judge.model.progress import Progress
from judge.model.results import CaseResult, SolutionResult
from judge.regression.shards import parse_shard
from judge.report.plan import plan_report
from judge.report.screen import progress_lines


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a source file, a folder or an archive")
    add_problem(parser, "--problem", type=filled, help="judge every submission on this problem")
    add("--ignore", action="append", default=[], metavar="GLOB", help="leave these files out")
    add(
        "--all",
        action="store_true",
        dest="every_case",
        help="run every case, even once timeouts settle a score",
    )
    add("--plan", action="store_true", help="show what each file is taken for, and judge nothing")
    add("--explain", action="store_true", help="look for the cause of each failure")
    add_settings(parser)
    add_value(parser, "--config FILE", "read this in place of judge.yaml")
    add_baseline(parser)
    add_value(parser, "--since REF", "fail only on what got worse, or slower, since this git commit")
    add(
        "--max-slowdown",
        type=valid(parse_slowdown),
        metavar="SHARE",
        help="what --since allows (default: 20%%)",
    )
    add("--no-cache", action="store_true", help="run every case, even if its result is known")
    add("--shard", type=valid(parse_shard), metavar="I/N", help="only the I-th of N parts")
    add_value(parser, "--scheduler ADDRESS", "run on the workers of a Dask scheduler")
    add_value(add_marking(parser), "--collect DIR", "write each student's sources in a folder")
    add_outputs(parser, for_students=True)


def run(options: Namespace) -> int:
    outputs, progress = open_outputs(options), _SubmissionCount()
    with outputs.screen.live(lambda: progress_lines(progress)):
        batch = grade(
            options.paths,
            one_student=bool(options.gradescope),
            progress=progress,
            **for_reports(options),
            **keywords(grade, options),
        )
    if options.plan:
        return outputs.deliver(batch, plan_report(batch, outputs.screen.width), only="json")
    return report(batch, options, outputs)


class _SubmissionCount(Progress):
    accepted = 0

    def case_done(self, result: CaseResult) -> None:
        """Cases are not counted."""

    def solution_done(self, result: SolutionResult) -> None:
        self.advance()
        self.accepted += result.passed
        self.stage = f"submissions · {self.accepted:,} accepted"

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from judge.classroom.grade import BaselineUse, Plan, grade_paths, parse_shard
from judge.cli.options import add_problem, add_running, checked, filled, open_pool
from judge.cli.outputs import Outputs, add_outputs
from judge.model.progress import Progress
from judge.model.results import BatchResult, SolutionResult
from judge.regression.baseline import DEFAULT_FILE
from judge.report.batch import batch_report
from judge.report.screen import Screen, progress_line
from judge.report.text import Line, escape_controls


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="a source file, a folder or a zip"
    )
    add_problem(parser, "--problem", type=filled, help="judge every submission on this problem")
    parser.add_argument("--ignore", action="append", default=[], metavar="GLOB", help="leave these files out")
    add_baseline(parser)
    parser.add_argument("--no-cache", action="store_true", help="run every case, even if its result is known")
    parser.add_argument("--shard", type=checked(parse_shard), metavar="I/N", help="only the I-th of N parts")
    parser.add_argument(
        "--scheduler", type=filled, metavar="ADDRESS", help="run on the workers of a Dask scheduler"
    )
    add_running(parser)
    add_outputs(parser)


def add_baseline(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--baseline", type=filled, metavar="FILE", help="fail only on what got worse since this"
    )
    parser.add_argument("--update-baseline", action="store_true", help=f"write it (default: {DEFAULT_FILE})")


def run(options: Namespace) -> int:
    outputs = Outputs(options, [options.baseline or DEFAULT_FILE])
    with open_pool(options, options.paths) as pool, ExitStack() as showing:
        batch = grade_paths(
            pool,
            options.paths,
            problem=options.problem,
            ignore=options.ignore,
            baseline=BaselineUse(options.baseline, options.update_baseline),
            cache=not options.no_cache,
            shard=options.shard,
            scheduler=options.scheduler,
            observe=lambda plan: _Progress(plan, outputs.screen, showing),
        )
    return report(batch, options, outputs)


def report(batch: BatchResult, options: Namespace, outputs: Outputs) -> int:
    lines = batch_report(batch, outputs.screen.width)
    if options.update_baseline:
        name = escape_controls(options.baseline or DEFAULT_FILE)
        words = (
            f"{name} was not written, since not all could be judged." if batch.broken else f"Wrote {name}."
        )
        lines.append([(words, "yellow" if batch.broken else "dim")])
    return outputs.deliver(batch, lines)


class _Progress(Progress):
    def __init__(self, plan: Plan, screen: Screen, showing: ExitStack) -> None:
        super().__init__()
        self._total = len(plan.entries)
        self._screen = screen
        self._showing = showing
        self._passed: list[bool] = []

    def started(self) -> None:
        self._showing.enter_context(self._screen.live(self._lines))

    def solution_done(self, result: SolutionResult) -> None:
        self._passed.append(result.passed)

    def _lines(self) -> list[Line]:
        return [
            progress_line(len(self._passed), self._total, f"submissions · {sum(self._passed):,} accepted")
        ]

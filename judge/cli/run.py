from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, suppress
from functools import partial

from judge.api import solving
from judge.cli.options import add_problem, add_solution, keywords
from judge.cli.outputs import Outputs, add_outputs
from judge.cli.watching import watch
from judge.model.progress import Progress
from judge.model.results import BatchResult, CaseResult, SolutionResult
from judge.report.cause import observations, search_results
from judge.report.failure import Detail
from judge.report.screen import Screen, progress_lines
from judge.report.solution import cases_table, heading, solution_report
from judge.report.text import Line, command_line

_ROWS_ROUND_THE_TABLE = 7


def configure(parser: ArgumentParser) -> None:
    add_problem(parser, nargs="?", help="by default the one that the solution names, or lies beside")
    add_solution(parser)
    parser.add_argument("--case", action="append", default=[], metavar="GLOB", help="only these cases")
    parser.add_argument("-x", "--fail-fast", action="store_true", help="stop at the first failure")
    parser.add_argument("--watch", action="store_true", help="run again on every save")
    parser.add_argument("--all", action="store_true", help="show every case, and all of the evidence")
    parser.add_argument("--debug", action="store_true", help="run every case under the sanitizers too")
    parser.add_argument("--shrink", action="store_true", help="find the smallest input that fails likewise")
    parser.add_argument("--checker", metavar="SPEC", help="lines, tokens, exact, float:1e-6, or a program")
    add_outputs(parser)


def run(options: Namespace) -> int:
    outputs = Outputs(options)
    if options.watch:
        watch(options, outputs.screen, partial(_run_once, options, outputs))
    return _run_once(options, outputs)


def _run_once(options: Namespace, outputs: Outputs) -> int:
    screen = outputs.screen
    with ExitStack() as showing:
        display = _Display(options, screen, showing)
        result = solving.run(
            options.problem,
            options.solution,
            cases=options.case,
            whole_evidence=bool(options.case or options.all),
            progress=display,
            **keywords(solving.run, options),
        )
    lines = [] if display.has_shown_verdict else display.report(result)
    assert display.plan
    if not display.has_shown_cause:
        lines += observations(result, screen.width, options.all)
    lines += search_results(display.plan.problem, result, screen.width, options.all)
    return outputs.deliver(BatchResult((result,)), lines)


class _Display(Progress):
    """It shows a live table, and then a failure's verdict and its cause, each as soon as it is known."""

    def __init__(self, options: Namespace, screen: Screen, showing: ExitStack) -> None:
        super().__init__()
        self.has_shown_verdict = self.has_shown_cause = False
        self._options = options
        self._screen = screen
        self._showing = showing
        self._done: list[CaseResult] = []

    def started(self) -> None:
        assert self.plan
        self.total = len(self.plan.cases)
        self._screen.print(heading(self.plan, self._options.solution))
        self._showing.enter_context(self._screen.live(self._lines))

    def case_done(self, result: CaseResult) -> None:
        self._done.append(result)
        self.done = len(self._done)

    def judged(self, result: SolutionResult) -> None:
        self._show(self.report(result), "Looking into the failure…")
        self.has_shown_verdict = True

    def explained(self, result: SolutionResult) -> None:
        self._show(observations(result, self._screen.width, self._options.all), "Looking further…")
        self.has_shown_cause = True

    def _show(self, lines: list[Line], next_step: str) -> None:
        self._showing.close()
        # The files of reports must still be written if the reader has closed the pipe.
        with suppress(BrokenPipeError):
            if lines:
                self._screen.print(lines)
        self._showing.enter_context(self._screen.live(lambda: [[], [(next_step, "dim")]]))

    def report(self, result: SolutionResult) -> list[Line]:
        assert self.plan
        options, failure = self._options, result.explained_failure
        detail: Detail = "short"
        if options.all:
            detail = "whole"
        elif options.case or options.debug:
            detail = "stderr"
        rerun = _command_for_case(options, failure.name) if failure else ""
        return solution_report(self.plan.problem, result, self._screen.width, rerun, detail)

    def _lines(self) -> list[Line]:
        rows = max(1, self._screen.height - _ROWS_ROUND_THE_TABLE)
        table = cases_table(self._done[-rows:], self._screen.width)
        return [*table, [], *progress_lines(self)]


def _command_for_case(options: Namespace, name: str) -> str:
    settings = {
        "--case": name,
        "--time-limit": options.time_limit,
        "--memory-limit": options.memory_limit,
        "--checker": options.checker,
        "--language": options.language,
        "--debug": options.debug,
        "-I": options.include,
        "--flags": options.flags,
        "--no-sandbox": options.no_sandbox,
    }
    return command_line("run", [name for name in (options.problem, options.solution) if name], settings)

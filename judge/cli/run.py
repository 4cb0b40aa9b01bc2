from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from judge.cli.options import add_problem, add_running, checked, open_pool
from judge.cli.outputs import Outputs, add_outputs
from judge.formats.loading import load_problem
from judge.formats.native_programs import parse_checker
from judge.judging.batch import Entry, Observer, judge_entries
from judge.judging.single import Overrides, single_entry
from judge.model.limits import parse_size, parse_time
from judge.model.results import BatchResult, CaseResult
from judge.report.screen import Screen, progress_line
from judge.report.solution import case_table, heading, name_width, solution_report
from judge.report.text import Line


def configure(parser: ArgumentParser) -> None:
    add_problem(parser)
    parser.add_argument("solution", metavar="SOLUTION", help="a source file, an executable or a folder")
    parser.add_argument("--case", action="append", default=[], metavar="GLOB", help="only these cases")
    parser.add_argument("-x", "--fail-fast", action="store_true", help="stop at the first failure")
    parser.add_argument("--watch", action="store_true", help="run again on every save")
    parser.add_argument("--all", action="store_true", help="list every case, however many")
    parser.add_argument(
        "--time-limit", type=checked(parse_time), metavar="2s", help="in place of the problem's"
    )
    parser.add_argument("--memory-limit", type=checked(parse_size), metavar="256MiB", help="likewise")
    parser.add_argument("--checker", metavar="SPEC", help="lines, tokens, exact, float:1e-6, or a program")
    parser.add_argument("--language", metavar="NAME", help="where the file's ending does not tell")
    add_running(parser)
    add_outputs(parser)


def run(options: Namespace) -> int:
    outputs = Outputs(options)
    if options.watch:
        from judge.cli.watching import watch

        watch(options.problem, Path(options.solution), outputs.screen, lambda: _run_once(options, outputs))
    return _run_once(options, outputs)


def _run_once(options: Namespace, outputs: Outputs) -> int:
    screen = outputs.screen
    checker = parse_checker(options.checker) if options.checker else None
    problem = Overrides(options.time_limit, options.memory_limit, checker).apply(
        load_problem(options.problem)
    )
    with open_pool(options) as pool, ExitStack() as showing:
        entry, language = single_entry(pool, problem, options.solution, options.language, options.case)
        limits = entry.problem.limits_for(language.name)
        title = heading(entry.problem, options.solution, language.title, limits, pool.sandbox)
        table = _LiveTable(entry, title, screen, showing)
        (result,) = judge_entries(pool, [entry], table, fail_fast=options.fail_fast)
    rerun = _command_for_case(options, result.first_failure.name) if result.first_failure else ""
    report = solution_report(entry.problem, result, screen.width, rerun, options.all)
    return outputs.deliver(BatchResult((result,)), report)


class _LiveTable(Observer):
    def __init__(self, entry: Entry, title: list[Line], screen: Screen, showing: ExitStack) -> None:
        self._cases = entry.chosen_cases
        self._title = title
        self._screen = screen
        self._showing = showing
        self._done: list[CaseResult] = []

    def started(self) -> None:
        self._screen.print(self._title)
        self._showing.enter_context(self._screen.live(self._lines))

    def case_done(self, entry: Entry, result: CaseResult) -> None:
        self._done.append(result)

    def _lines(self) -> list[Line]:
        width, latest = self._screen.width, self._done[min(-1, 7 - self._screen.height) :]
        table = case_table(latest, name_width([case.name for case in self._cases[:200]], width), width)
        return [*table, [], progress_line(len(self._done), len(self._cases))]


def _command_for_case(options: Namespace, name: str) -> str:
    from shlex import join

    changes = {
        "--time-limit": options.time_limit and f"{options.time_limit:g}s",
        "--memory-limit": options.memory_limit and f"{options.memory_limit / 2**20:g}MiB",
        "--checker": options.checker,
        "--language": options.language,
    }
    paths = [f"./{path}" if path.startswith("-") else path for path in (options.problem, options.solution)]
    case = [f"--case={name}"] if name.startswith("-") else ["--case", name]
    words = [word for pair in changes.items() if pair[1] for word in pair]
    return join(["judge", "run", *paths, *case, *words, *["--no-sandbox"] * options.no_sandbox])

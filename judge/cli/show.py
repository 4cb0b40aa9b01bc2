import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge.cli.options import add_problem, add_running, open_pool
from judge.files.streams import as_text
from judge.formats.loading import load_problem
from judge.model.problem import Problem
from judge.model.selection import choose_cases
from judge.report.problems import case_view, problem_facts, problem_overview, statement_text
from judge.report.screen import Screen
from judge.report.text import escape_controls, escaped_lines


def configure(parser: ArgumentParser) -> None:
    add_problem(parser)
    parser.add_argument("--case", action="append", default=[], metavar="NAME", help="show this case")
    add_json(parser)
    add_running(parser)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", nargs="?", const="-", metavar="FILE", help="as JSON (default: to stdout)")


def write_json(target: str, fields: dict[str, object]) -> None:
    import json

    from judge.cli.outputs import check_target
    from judge.files.atomic import write_atomically

    text = json.dumps({"format": 1} | fields, indent=1) + "\n"
    if target == "-":
        sys.stdout.write(text)
    else:
        check_target(Path(target), "--json")
        write_atomically(Path(target), text.encode())


def run(options: Namespace) -> int:
    problem, screen = load_problem(options.problem), Screen(sys.stdout)
    if options.case:
        _show_cases(problem, options, screen)
    elif options.json:
        write_json(options.json, {"problem": problem_facts(problem) | {"statement": statement_text(problem)}})
    else:
        screen.print(problem_overview(problem, screen.width))
        _show_statement(problem, screen)
    return 0


def _show_statement(problem: Problem, screen: Screen) -> None:
    if not problem.statement:
        return
    if (text := statement_text(problem)) is None:
        screen.print([[], [(f"The statement is {escape_controls(str(problem.statement))}", "")]])
    elif screen.is_terminal and problem.statement.suffix.lower() == ".md":
        from rich.markdown import Markdown

        screen.console.print("", Markdown("\n".join(escaped_lines(text)), hyperlinks=False))
    else:
        screen.print([[], *([(line, "")] for line in escaped_lines(text))])


def _show_cases(problem: Problem, options: Namespace, screen: Screen) -> None:
    cases = choose_cases(problem, options.case)
    if any(case.recipe and not case.input.exists() for case in cases):
        from judge.judging.generated_parts import complete_cases

        with open_pool(options) as pool:
            cases = complete_cases(pool, problem, cases)
    if options.json:

        def text(path: Path | None) -> str | None:
            return as_text(path.read_bytes()) if path else None

        fields = [
            {"name": case.name, "input": text(case.input), "answer": text(case.answer)} for case in cases
        ]
        write_json(options.json, {"problem": problem.name, "cases": fields})
    else:
        screen.print([line for case in cases for line in ([], *case_view(problem, case, screen.width))][1:])

"""Arguments that several commands take."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ActionsContainer
from collections.abc import Callable
from typing import Any

from judge.api.arguments import keyword_names
from judge.model.limits import parse_size, parse_time

_MOST_JOBS = 1024


def keywords(function: Callable[..., object], options: Namespace) -> dict[str, Any]:
    """Picks the options that are named as keywords of a function of the API. `--no-NAME` turns NAME off."""
    chosen = {}
    for name in keyword_names(function):
        if name in options:
            chosen[name] = getattr(options, name)
        elif f"no_{name}" in options:
            chosen[name] = not getattr(options, f"no_{name}")
    return chosen


def valid(parser: Callable[[str], object]) -> Callable[[str], str]:
    """Checks the text, in the parser's own words, and leaves it as it was typed for the API to parse."""

    def check(text: str) -> str:
        try:
            parser(text)
        except ValueError as error:
            raise ArgumentTypeError(str(error)) from None
        return text

    return check


def filled(text: str) -> str:
    """An unset variable in a script must not switch an option off in silence."""
    if not text:
        raise ArgumentTypeError("its value is empty")
    return text


def add_value(parser: _ActionsContainer, usage: str, help: str, repeats: bool = False) -> None:
    """Adds an option whose value may not be empty. `usage` gives its names, as in `-I --include DIR`."""
    *names, metavar = usage.split()
    action, default = ("append", list[str]()) if repeats else ("store", None)
    parser.add_argument(*names, action=action, default=default, type=filled, metavar=metavar, help=help)


def whole_number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.strip().isdecimal() and len(text) < 30 and low <= int(text) <= high):
            raise ArgumentTypeError(f"'{text}' is not a whole number from {low} to {high}")
        return int(text)

    return parse


def add_problem(parser: ArgumentParser, name: str = "problem", **settings: Any) -> None:
    settings = {"metavar": "PROBLEM", "help": "a problem's name, folder or zip"} | settings
    parser.add_argument(name, **settings)


def add_solution(parser: ArgumentParser) -> None:
    """For the commands that run one solution."""
    add = parser.add_argument
    add("solution", metavar="SOLUTION", help="a source file, an executable or a folder")
    add("--no-explain", action="store_true", help="do not look for the cause of a failure")
    add("--time-limit", type=valid(parse_time), metavar="2s", help="in place of the problem's")
    add("--memory-limit", type=valid(parse_size), metavar="256MiB", help="likewise")
    add("--language", metavar="NAME", help="where the file's ending does not tell")
    add_settings(parser)


def add_running(parser: ArgumentParser) -> None:
    """For every command that runs programs."""
    purpose = "programs at once (default: the usable cores)"
    parser.add_argument("-j", "--jobs", type=whole_number(1, _MOST_JOBS), metavar="N", help=purpose)
    parser.add_argument("--no-sandbox", action="store_true", help="run unconfined; the limits still hold")


def add_settings(parser: ArgumentParser) -> None:
    """For every command that builds and runs solutions."""
    add_value(parser, "-I --include DIR", "look here too for headers and modules", repeats=True)
    purpose = "for the compiler, as in --flags=-DLOCAL or --flags='cpp: -std=c++14 -O0'"
    parser.add_argument("--flags", action="append", default=[], metavar="TEXT", help=purpose)
    add_running(parser)

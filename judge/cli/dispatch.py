"""Choosing the command, and turning errors and signals into exit statuses."""

import gc
import os
import signal
import sys
from argparse import ArgumentParser, HelpFormatter
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

from judge.model.errors import JudgeError, Unavailable, describe_error, suggestion
from judge.model.version import VERSION
from judge.report.text import escaped_lines

COMMANDS = {
    "run": "judge a solution on a problem",
    "try": "run a solution on typed or piped input",
    "grade": "judge many submissions, and compare with a baseline",
    "time": "compare solutions' speed, and measure how it grows",
    "merge": "join the JSON results of shards into one report",
    "list": "list the problems in reach",
    "show": "show a problem, or one of its cases",
    "listen": "take problems from the Competitive Companion browser extension",
    "new": "start a problem",
    "add": "add cases to a problem",
    "generate": "rebuild the cases that a problem's spec lists",
    "stress": "find a small input on which a solution fails",
    "verify": "check that problems are sound",
    "harden": "find what a problem's cases miss, and add it",
    "export": "write a problem as an ICPC package, or for students",
    "doctor": "try the toolchains and the sandbox",
    "completion": "print the script that completes commands in a shell",
}
_ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class _Signalled(BaseException):
    pass


class _Parser(ArgumentParser):
    def __init__(self, prog: str, **settings: Any) -> None:
        # With the width given, argparse does not import shutil.
        formatter = partial(HelpFormatter, max_help_position=26, width=80)
        super().__init__(prog, formatter_class=formatter, **settings)

    def error(self, message: str) -> NoReturn:
        raise JudgeError(f"{message}. See '{self.prog} --help'.")


def _whole_parser(with_options: bool) -> ArgumentParser:
    description = "An online-judge style grader. Try: judge run formula1 solutions/my.py"
    parser = _Parser("judge", description=description)
    parser.add_argument("--version", action="version", version=f"judge {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose)
        if with_options:
            import_module(f"judge.cli.{name}").configure(command)
    return parser


def dispatch(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    for number in _ENDINGS:
        if number == signal.SIGINT or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _raise_signal)
    try:
        return _run(arguments)
    except _Signalled as signalled:
        return 128 + int(signalled.args[0])
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (JudgeError, Unavailable, OSError) as error:
        complain(error)
        return 2


def complain(error: Exception | str) -> None:
    message = describe_error(error)
    print("judge:", "\n".join(escaped_lines(message)), file=sys.stderr)


def _raise_signal(number: int, _: object) -> None:
    # A second Ctrl-C must not cut the cleaning up short.
    for ending in _ENDINGS:
        signal.signal(ending, signal.SIG_IGN)
    raise _Signalled(number)


def _run(arguments: list[str]) -> int:
    if "_ARGCOMPLETE" in os.environ:
        from argcomplete import autocomplete

        autocomplete(_whole_parser(with_options=True), always_complete_options=False)
    if not arguments or arguments[0].startswith("-"):
        parser = _whole_parser(with_options=False)
        parser.parse_args(arguments)
        parser.print_help(sys.stderr)
        return 2
    name, *rest = arguments
    if name not in COMMANDS:
        raise JudgeError(f"unknown command '{name}'. {suggestion(name, COMMANDS)}")
    command = import_module(f"judge.cli.{name}")
    parser = _Parser(f"judge {name}", description=COMMANDS[name], allow_abbrev=False)
    command.configure(parser)
    # An exception from a signal would leave argparse unable to undo its own changes.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _ENDINGS)
    try:
        options = parser.parse_intermixed_args(rest)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    gc.freeze()
    gc.enable()
    return int(command.run(options))

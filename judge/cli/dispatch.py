"""Choosing the command, and turning errors and signals into exit statuses."""

import gc
import os
import signal
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

from judge.cli.commands import COMMANDS, overview
from judge.model.errors import JudgeError, Unavailable, describe_error, suggestion
from judge.model.version import VERSION
from judge.report.text import escape_lines

_ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class _Signalled(BaseException):
    pass


class _Parser(ArgumentParser):
    def __init__(self, prog: str, **settings: Any) -> None:
        # With the width given, argparse does not import shutil.
        formatter = partial(RawDescriptionHelpFormatter, max_help_position=26, width=80)
        super().__init__(prog, formatter_class=formatter, **settings)

    def error(self, message: str) -> NoReturn:
        raise JudgeError(f"{message}. See '{self.prog} --help'.")


def command_parser(name: str) -> ArgumentParser:
    purpose, *examples = COMMANDS[name]
    epilog = "\n  ".join(["examples:" if examples[1:] else "example:", *examples])
    parser = _Parser(f"judge {name}", description=purpose, epilog=epilog, allow_abbrev=False)
    import_module(f"judge.cli.{name}").configure(parser)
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
    print("judge:", escape_lines(describe_error(error)), file=sys.stderr)


def _raise_signal(number: int, _: object) -> None:
    # A second Ctrl-C must not cut the cleaning up short.
    for ending in _ENDINGS:
        signal.signal(ending, signal.SIG_IGN)
    raise _Signalled(number)


def _run(arguments: list[str]) -> int:
    parser: ArgumentParser = _Parser("judge", usage="judge COMMAND [options]", description=overview())
    parser.add_argument("--version", action="version", version=f"judge {VERSION}")
    if "_ARGCOMPLETE" in os.environ:
        import_module("judge.cli.completion").complete(parser)
    if not arguments or arguments[0].startswith("-"):
        parser.parse_args(arguments)
        parser.print_help(sys.stderr)
        return 2
    name, *rest = arguments
    if name not in COMMANDS:
        raise JudgeError(f"unknown command '{name}'. {suggestion(name, COMMANDS)}")
    parser = command_parser(name)
    # An exception from a signal would leave argparse unable to undo its own changes.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _ENDINGS)
    try:
        options = parser.parse_intermixed_args(rest)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    gc.freeze()
    gc.enable()
    return int(import_module(f"judge.cli.{name}").run(options))

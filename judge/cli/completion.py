from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from importlib import import_module

from argcomplete import autocomplete
from argcomplete.completers import DirectoriesCompleter
from argcomplete.shell_integration import shellcode

from judge.cli.commands import COMMANDS
from judge.formats.locating import problems_in_reach


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"))


def run(options: Namespace) -> int:
    print(shellcode(["judge"], shell=options.shell))
    return 0


def complete(parser: ArgumentParser) -> None:
    """Answers the shell, which runs `judge` for each Tab, and ends the process."""
    commands = parser.add_subparsers()
    for name, (purpose, *_) in COMMANDS.items():
        command = commands.add_parser(name, help=purpose)
        import_module(f"judge.cli.{name}").configure(command)
        for action in command._actions:
            if action.metavar == "PROBLEM":
                action.completer = _problem_names  # type: ignore[attr-defined]
    autocomplete(parser, always_complete_options=False)


def _problem_names(prefix: str, **_: object) -> Iterable[str]:
    names = [name for name in problems_in_reach() if name.startswith(prefix)]
    return names or DirectoriesCompleter()(prefix=prefix)  # type: ignore[no-untyped-call, unused-ignore]

from argparse import ArgumentParser, Namespace

from argcomplete.shell_integration import shellcode


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"))
    parser.epilog = (
        'In ~/.bashrc or ~/.zshrc: eval "$(judge completion bash)". In fish: judge completion fish | source'
    )


def run(options: Namespace) -> int:
    print(shellcode(["judge"], shell=options.shell))
    return 0

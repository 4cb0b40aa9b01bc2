from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"))
    parser.epilog = (
        'In ~/.bashrc or ~/.zshrc: eval "$(judge completion bash)". In fish: judge completion fish | source'
    )


def run(options: Namespace) -> int:
    from argcomplete.shell_integration import shellcode

    print(shellcode(["judge"], shell=options.shell))
    return 0

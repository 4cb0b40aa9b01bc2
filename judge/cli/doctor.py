import platform
import sys
from argparse import ArgumentParser, Namespace

from judge.api.doctor import doctor
from judge.cli.options import add_running, keywords
from judge.model.version import VERSION
from judge.report.checks import check_lines
from judge.report.screen import Screen


def configure(parser: ArgumentParser) -> None:
    add_running(parser)


def run(options: Namespace) -> int:
    screen = Screen(sys.stdout)
    with screen.live(lambda: [[("Trying the sandbox, and a + b in each language…", "dim")]]):
        checkup = doctor(**keywords(doctor, options))
    setting = f"  Python {platform.python_version()} · {checkup.jobs} jobs"
    screen.print([[(f"judge {VERSION}", "bold"), (setting, "dim")]])
    for title, checks in (
        ("Host", checkup.host),
        ("Sandbox" if checkup.sandboxed else "Without the sandbox", checkup.protections),
        ("Toolchains", checkup.toolchains),
    ):
        if checks:
            screen.print([[], [(title, "bold")], *check_lines(checks, screen.width)])
    return 0 if checkup.passed else 2
